//! Native builds, recorded and then rebuilt with the real micromamba, CMake and compilers.

use std::process::Command;

use crate::resolving::script;
use crate::support::{self, Run, Scratch};
use crate::{assert_says, names};

const BUILD: &str = r#"cmake -C "$BUILDDRIFT_CMAKE_INIT" -B "$BUILDDRIFT_BUILD_DIR" && cmake --build "$BUILDDRIFT_BUILD_DIR" && "$BUILDDRIFT_BUILD_DIR/pot""#;

fn shell(folder: &Scratch, script: &str) -> Run {
    let mut shell = Command::new("bash");
    shell.env("MAMBA_REGISTER_ENVS", "false").env("CONDA_REGISTER_ENVS", "false");
    support::finish(shell.args(["-ec", script]).current_dir(folder.path("")))
}

fn record(project: &Scratch, log: &str, steps: &[&str]) {
    let echoed = steps
        .iter()
        .map(|step| format!("echo {}; {step}\n", shlex::try_quote(&format!("$ {step}")).unwrap()));
    let run = shell(
        project,
        &format!("exec 2>&1; trap 'rm -rf build env' EXIT\n{}", String::from_iter(echoed)),
    );
    assert_eq!(run.code == 0, log == "old.log", "{run:?}");
    let ending = if run.code == 0 { "" } else { "Error: Process completed with exit code 1.\n" };
    project.write(log, run.stdout + ending);
}

fn bisect(project: &Scratch, options: &str, script: &str) -> Run {
    project.run(format!("bisect old.log new.log {options} -- sh -c").split(' ').chain([script]))
}

fn cmake_project() -> Scratch {
    let project = Scratch::new();
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.15)\nproject(pot C)\nadd_executable(pot pot.c)\nif(THIN)\n  target_compile_definitions(pot PRIVATE THIN)\nendif()\n");
    project.write("pot.c", "#ifdef THIN\n#error too thin\n#endif\nint main(void) {\n\tvolatile double zero = 0;\n\treturn !__builtin_isnan(zero / zero);\n}\n");
    project
}

#[test]
#[ignore = "needs CMake and a C compiler"]
fn a_cmake_option_is_proved_and_the_bug_report_reproduces_it() {
    let project = cmake_project();
    record(
        &project,
        "old.log",
        &["cmake -B build -DCMAKE_BUILD_TYPE=Debug", "cmake --build build -v"],
    );
    record(
        &project,
        "new.log",
        &[
            "cmake -B build -DCMAKE_BUILD_TYPE=Release -DTHIN=ON -DGLAZE=blue",
            "cmake --build build -v",
        ],
    );
    assert_eq!(names(&bisect(&project, "--format json", BUILD).json()["cause"]), ["THIN"]);
    let pasted =
        shell(&Scratch::new(), script(&bisect(&project, "--format markdown", BUILD).stdout));
    assert_says(&pasted.stderr, "#error too thin");
}

#[test]
#[ignore = "needs CMake and a C compiler"]
fn a_compile_flag_that_only_the_compile_lines_show_is_proved() {
    let project = cmake_project();
    project.write("old.sh", "export CFLAGS=-O1").write("new.sh", "export CFLAGS='-O2 -ffast-math'");
    for (side, glaze) in [("old", "red"), ("new", "blue")] {
        let steps = [
            &format!(". ./{side}.sh"),
            &format!("cmake -B build -DGLAZE={glaze}"),
            "cmake --build build -v",
            "build/pot",
        ];
        record(&project, &format!("{side}.log"), &steps);
    }
    let report = bisect(&project, "--format json", BUILD).json();
    assert_eq!(names(&report["cause"]), ["C maths"], "{report:#}");
}

fn conda_project(old: &str, new: &str, command: &str) -> Scratch {
    let project = Scratch::new();
    project.write("pot.c", "int main(void) { return undeclared(); }\n");
    project.write("pot.lua", "print(unpack({1}))\n");
    for (log, specs) in [("old.log", old), ("new.log", new)] {
        let create = format!("micromamba create -y -p ./env -c conda-forge {specs}");
        record(&project, log, &[&create, &format!("micromamba run -p ./env sh -c '{command}'")]);
    }
    project
}

#[test]
#[ignore = "needs micromamba and conda-forge"]
fn a_conda_library_is_proved_and_capped_in_the_environment_file() {
    let project = conda_project("lua=5.1 make=4.3", "lua=5.4 make=4.4", "lua pot.lua");
    project.write(
        "environment.yml",
        "channels: [conda-forge]\ndependencies:\n  - lua  # scripts\n  - make\n",
    );
    let known = || support::finish(Command::new("micromamba").args(["env", "list"])).stdout;
    let report = bisect(&project, "--fix --format json", "lua pot.lua").json();
    assert_eq!(
        [&report["cause"][0]["kind"], &report["cause"][0]["name"]],
        ["conda-package", "lua"],
        "{report:#}"
    );
    assert_says(&project.read("environment.yml"), "\n  - lua<5.");
    shell(&project, "micromamba create -q -y -p ./env -f environment.yml");
    assert_eq!(shell(&project, "micromamba run -p ./env lua pot.lua").code, 0);
    assert!(!known().contains("builddrift-"));
}

#[test]
#[ignore = "needs micromamba and conda-forge"]
fn a_conda_compiler_moves_as_one_with_its_parts() {
    let compile = "$CC -fsyntax-only pot.c";
    let project =
        conda_project("gcc_linux-64=13.4 make=4.3", "gcc_linux-64=14.3 make=4.4", compile);
    let report = bisect(&project, "--format json", compile).json();
    let cause = names(&report["cause"]);
    assert!(
        cause[0] == "gcc_linux-64"
            && cause.contains(&"gcc_impl_linux-64")
            && !cause.contains(&"make"),
        "{report:#}"
    );
    assert!(
        report["log"].as_array().unwrap().iter().all(|trial| trial["result"] != "skip"),
        "{report:#}"
    );
}
