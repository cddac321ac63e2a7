//! Real tools in their quiet modes go green, and then red when a package moves.
//!
//! They need Python with `venv`, uv, tox, micromamba, CMake and a C compiler on `PATH`.

use crate::*;

/// Werkzeug 3 lost `url_quote`. The other two move with it and are innocent.
const OLD: &str = "werkzeug==2.3.8\nidna==3.6\nsix==1.16.0\n";
const NEW: &str = "werkzeug==3.0.1\nidna==3.7\nsix==1.17.0\n";
const CHECK: &str = "import idna, six\nfrom werkzeug.urls import url_quote\n";

impl Project {
    /// With this machine's tools and their settings.
    fn real(&self, options: &[&str], command: &[&str]) -> Run {
        let mut run = self.0.command();
        run.env_remove("VIRTUAL_ENV").env_remove("CONDA_PREFIX");
        run.args(["run", "--report", "report.json"]).args(options).arg("--").args(command);
        support::finish(&mut run)
    }

    /// Returns the first suspect of the red run.
    fn green_then_red(&self, command: &[&str], change: impl FnOnce(&Scratch)) -> Value {
        let green = self.real(&[], command);
        assert_eq!(green.code, 0, "{green:?}");
        assert_says(&green.stderr, "builddrift: green, and remembered");
        change(&self.0);
        let red = self.real(&[], command);
        println!("{}{}", red.stdout, red.stderr);
        assert_ne!(red.code, 0);
        self.json("report.json")["suspects"][0].clone()
    }
}

#[track_caller]
fn assert_blames(suspect: &Value, name: &str, old: &str, new: &str) {
    assert_eq!(
        [&suspect["name"], &suspect["old"], &suspect["new"]],
        [name, old, new],
        "{suspect:#}"
    );
}

fn python_project() -> Project {
    let project = Project::new();
    project.0.write("requirements.txt", OLD).write("check.py", CHECK);
    project
}

fn upgrade(scratch: &Scratch) {
    scratch.write("requirements.txt", NEW);
}

#[test]
#[ignore = "installs real packages"]
fn pip() {
    let script = "[ -d .venv ] || python3 -m venv .venv
        .venv/bin/pip install -q -r requirements.txt && .venv/bin/python check.py";
    assert_blames(
        &python_project().green_then_red(&["sh", "-c", script], upgrade),
        "werkzeug",
        "2.3.8",
        "3.0.1",
    );
}

#[test]
#[ignore = "installs real packages"]
fn uv() {
    let (project, command) = (python_project(), ["uv", "run", "-q", "python", "check.py"]);
    let depend_on = |scratch: &Scratch, pins: &str| {
        let head = "[project]\nname = 'app'\nversion = '1'\nrequires-python = '>=3.9'";
        scratch.write(
            "pyproject.toml",
            format!("{head}\ndependencies = {:?}", Vec::from_iter(pins.lines())),
        );
    };
    depend_on(&project.0, OLD);
    let suspect = project.green_then_red(&command, |scratch| depend_on(scratch, NEW));
    assert_blames(&suspect, "werkzeug", "2.3.8", "3.0.1");
}

#[test]
#[ignore = "installs real packages"]
fn tox() {
    let project = python_project();
    project.0.write(
        "tox.ini",
        "[testenv]\nskip_install = true\ndeps = -r requirements.txt\ncommands = python check.py\n",
    );
    assert_blames(&project.green_then_red(&["tox", "-q"], upgrade), "werkzeug", "2.3.8", "3.0.1");
    assert_says(
        &project.real(&["--prove"], &["tox", "-q"]).stderr,
        "-red.log -- python check.py\n",
    );
}

#[test]
#[ignore = "installs real packages"]
fn micromamba_with_an_environment_outside_the_project() {
    let (project, elsewhere) = (Project::new(), Scratch::new());
    let prefix = elsewhere.path("env").display().to_string();
    project.0.write("check.py", "from werkzeug.urls import url_quote\n");
    project.0.write("specs.txt", "python=3.10\nwerkzeug=2.3\n");
    let script = format!(
        "micromamba create -qy -p {prefix} -c conda-forge -f specs.txt > /dev/null && {prefix}/bin/python check.py"
    );
    let suspect = project.green_then_red(&["sh", "-c", &script], |scratch| {
        std::fs::remove_dir_all(&prefix).unwrap();
        scratch.write("specs.txt", "python=3.10\nwerkzeug>=3\n");
    });
    assert_eq!(suspect["name"], "werkzeug", "{suspect:#}");
}

#[test]
#[ignore = "runs CMake"]
fn cmake() {
    let project = Project::new();
    let install = |scratch: &Scratch, name: &str, version: &str, header: &str| {
        let folder = format!("opt/lib/cmake/{name}/{name}");
        scratch.write(&format!("opt/include/{name}/{name}.h"), header);
        scratch.write(
            &format!("{folder}Config.cmake"),
            "include_directories(${CMAKE_CURRENT_LIST_DIR}/../../../include)",
        );
        scratch.write(
            &format!("{folder}ConfigVersion.cmake"),
            format!("set(PACKAGE_VERSION \"{version}\")"),
        );
    };
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(app C)\nfind_package(clay QUIET REQUIRED)\n\
        find_package(kiln QUIET REQUIRED)\nadd_library(app app.c)";
    let source =
        "#include <clay/clay.h>\n#include <kiln/kiln.h>\nint bake(void) { return fire(); }\n";
    project.0.write("CMakeLists.txt", lists).write("app.c", source);
    install(&project.0, "clay", "1.0.0", "");
    install(&project.0, "kiln", "1.4.0", "int fire(void);\n");
    let script = "cmake -B build -DCMAKE_PREFIX_PATH=$PWD/opt --log-level=ERROR > /dev/null && cmake --build build -- -s";
    let suspect = project.green_then_red(&["sh", "-c", script], |scratch| {
        install(scratch, "clay", "2.0.0", "");
        install(scratch, "kiln", "1.5.0", "int fire(int degrees);\n");
    });
    assert_blames(&suspect, "kiln", "1.4.0", "1.5.0");
}

#[test]
#[ignore = "installs real packages"]
fn a_silent_failure_is_proven_and_the_users_environment_is_not_touched() {
    let project = python_project();
    project.0.write(
        "check.py",
        "import sys, werkzeug.urls\nsys.exit(0 if hasattr(werkzeug.urls, 'url_quote') else 5)\n",
    );
    let shell = |line: &str| {
        let script = format!("[ -d .venv ] || uv venv -q; . .venv/bin/activate; {line}");
        support::finish(
            Command::new("sh").current_dir(project.0.path("")).args(["-c", &script, BUILDDRIFT]),
        )
    };
    let build = "\"$0\" run --prove --report report.json -- python -B check.py";
    let install = "uv pip install -q -r requirements.txt";
    assert_eq!(shell(&format!("{install} && {build}")).code, 0);
    upgrade(&project.0);
    assert_eq!(shell(&format!("{install} && touch before")).code, 0);
    let red = shell(build);
    println!("{}", red.stderr);
    assert_eq!((red.code, &*red.stdout), (5, ""));
    assert_says(&red.stderr, "Proven cause\n  werkzeug 2.3.8 → 3.0.1");
    let report = project.json("report.json");
    assert_eq!(
        (&report["cause"][0]["name"], &report["proof"]["status"]),
        (&"werkzeug".into(), &"proved".into())
    );
    assert_eq!(shell("find .venv -newer before").stdout, "");
}
