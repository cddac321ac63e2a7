//! Gives each export to its real consumer, and compares the result with the lock.

use std::collections::BTreeSet;
use std::process::Command;

use crate::reports::{FORMATS, HOSTILE};
use crate::*;

/// Runs a shell script in the folder, and returns its standard output. It must succeed.
pub fn sh(scratch: &Scratch, script: &str) -> String {
    let run = support::finish(
        Command::new("bash").args(["-euo", "pipefail", "-c", script]).current_dir(scratch.path("")),
    );
    assert_eq!(run.code, 0, "{script}\n{}\n{}", run.stdout, run.stderr);
    run.stdout
}

/// The `name==version` lines of a file, with normalised names.
fn pins(text: &str) -> BTreeSet<String> {
    let pins = entries(text).into_iter().filter_map(|line| line.split_once("=="));
    pins.map(|(name, version)| {
        format!("{}=={version}", name.to_lowercase().replace(['_', '.'], "-"))
    })
    .collect()
}

fn assert_passes(scratch: &Scratch, build: &str, lock: &str) {
    assert_eq!(verdict(&scratch.run(["check", build, "--lock", lock, "--format", "json"])), "pass");
}

#[test]
#[ignore = "needs pip and the package index"]
fn pip_rebuilds_the_documentation_environment_from_its_log() {
    let scratch = pair("", read_fixture("rocm-docs/new.log"));
    scratch.run(["lock", "new", "-o", "requirements.txt"]);
    let frozen = sh(
        &scratch,
        "python -m venv env; env/bin/pip install -q --no-compile -r requirements.txt; env/bin/pip freeze --all",
    );
    assert_eq!(pins(&frozen), pins(&scratch.read("requirements.txt")));
    assert_eq!(pins(&frozen), pins(&read_fixture("rocm-docs/new.freeze")));
    assert_passes(&scratch, "env", "requirements.txt");
}

const SMALL: &str = "python-dateutil==2.8.2\nsix==1.15.0\n";

/// Installs with pip and with uv, each into an empty environment.
fn assert_both_install(scratch: &Scratch, arguments: &str) {
    for install in ["pip --python env/bin/python install -q", "uv pip install -q --python env"] {
        let script = format!(
            "rm -rf env; python -m venv --without-pip env; {install} {arguments}; uv pip freeze --python env"
        );
        assert_eq!(sh(scratch, &script), SMALL, "{install} {arguments}");
        assert_passes(scratch, "env", "new");
    }
}

#[test]
#[ignore = "needs pip, uv and the package index"]
fn pip_and_uv_take_requirements_and_constraints() {
    let scratch = pair(pip_log("python-dateutil-2.8.2 six-1.15.0 torch-2.3.0+rocm6.0"), SMALL);
    scratch.run(["lock", "old", "-o", "pins.txt"]);
    assert_both_install(&scratch, "-r pins.txt");
    assert_both_install(&scratch, "-c pins.txt python-dateutil");
}

#[test]
#[ignore = "needs a recent pip, uv and the package index"]
fn pip_and_uv_take_pylock() {
    let scratch = pair("", format!("# Python 3.9.18\n{SMALL}"));
    let index = sh(
        &scratch,
        r#"echo "${PIP_INDEX_URL:-$(pip config get global.index-url || echo https://pypi.org/simple)}""#,
    );
    let run = scratch.run(["lock", "new", "-o", "pylock.toml", "--index-url", index.trim()]);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert_both_install(&scratch, "-r pylock.toml");
}

#[test]
#[ignore = "needs micromamba, conda-forge and the package index"]
fn micromamba_rebuilds_a_conda_environment_from_its_log() {
    let scratch = pair("", read_fixture("python/conda/build.log"));
    scratch.run(["lock", "new", "-o", "environment.yml"]);
    let listed = sh(
        &scratch,
        "micromamba create -qy -p ./env -f environment.yml >&2; micromamba env export -p ./env",
    );
    let packages = |yaml: &str| -> BTreeSet<String> {
        yaml.lines().filter(|line| line.contains('=')).map(|line| line.trim().to_owned()).collect()
    };
    assert_eq!(packages(&listed), packages(&scratch.read("environment.yml")));
    assert_passes(&scratch, "env", "new");
}

#[test]
#[ignore = "needs cmake, ninja and a C compiler"]
fn cmake_repeats_a_configure_from_its_log() {
    let scratch = Scratch::new();
    scratch.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(app C)\noption(TESTS \"\" ON)\n",
    );
    let flags = "-G Ninja -DTESTS=OFF -DCMAKE_BUILD_TYPE=Release '-DGPU_TARGETS=gfx90a;gfx1100' '-DCMAKE_C_FLAGS=-O1 -DX=2'";
    sh(&scratch, &format!("(set -x; cmake -S . -B first {flags}) > new 2>&1"));
    assert_eq!(entries(&scratch.run(["lock", "new", "--format", "cmake"]).stdout).len(), 5);
    scratch.run(["lock", "new", "-o", "init.cmake"]);
    sh(&scratch, "cmake -C init.cmake -S . -B second; test -f second/build.ninja");
    assert_passes(&scratch, "second/CMakeCache.txt", "new");
    assert_passes(&scratch, "second/CMakeCache.txt", "first/CMakeCache.txt");
}

#[test]
#[ignore = "needs cmake"]
fn cmake_reads_any_value_back_as_it_was() {
    let scratch = pair("", lock_of(&[("cmake-option", &format!("ODD = \"{HOSTILE}\""))]));
    scratch.run(["lock", "new", "-o", "init.cmake"]);
    scratch.write("print.cmake", "include(init.cmake)\nfile(WRITE value \"${ODD}\")\n");
    let value: String = serde_json::from_str(&format!("\"{HOSTILE}\"")).unwrap();
    assert_eq!(sh(&scratch, "cmake -P print.cmake; cat value"), value);
}

#[test]
#[ignore = "needs pip and the package index"]
fn the_gate_names_the_one_dependency_that_moved_in_a_real_install() {
    let scratch = Scratch::new();
    for (log, six) in [("first", "1.15.0"), ("new", "1.16.0")] {
        let install = format!(
            "python -m venv --clear env; env/bin/pip install python-dateutil==2.8.2 six=={six}"
        );
        sh(&scratch, &format!("(set -x; {install}) > {log} 2>&1"));
    }
    scratch.run(["lock", "first", "-o", "old"]);
    assert_passes(&scratch, "first", "old");
    assert_eq!(judged(&scratch, &[]), "drift !six");
    assert_eq!(
        verdict(&scratch.run(["check", "env", "--lock", "old", "--format", "json"])),
        "drift !six"
    );
    for format in FORMATS {
        let run = check(&scratch, &["--format", format]);
        assert!(
            run.code == 1 && run.stdout.contains("six==1.15.0") && !run.stdout.contains("dateutil"),
            "{run:?}"
        );
    }
    scratch.write("junit.xml", check(&scratch, &["--format", "junit"]).stdout);
    let failures =
        "import xml.etree.ElementTree as x; print(len(x.parse('junit.xml').findall('.//failure')))";
    assert_eq!(sh(&scratch, &format!("python -c \"{failures}\"")), "1\n");
}
