//! What `check` says to pin or run is given to the real tool, and the check must then pass.
#![cfg(unix)]

use crate::consumers::sh;
use crate::*;

const COMMIT: &str = "git add -A; git -c user.name=a -c user.email=a@example.org commit -qm step";

/// Builds with `first` and locks it, builds with `second`, and returns the one line of advice.
fn advice(scratch: &Scratch, first: &str, second: &str) -> String {
    sh(scratch, first);
    assert_eq!(scratch.run(["lock", "new", "-o", "old"]).code, 0);
    sh(scratch, second);
    let json = check(scratch, &["--format", "json"]).json();
    assert_eq!(json["status"], "drift", "{json:#}");
    let [line] = &json["restore"].as_array().unwrap()[..] else { panic!("{json:#}") };
    line.as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs pip, uv, git and the package index"]
fn a_pin_brings_back_a_commit() {
    for install in ["pip --python env/bin/python install", "uv pip install --python env"] {
        let scratch = Scratch::new();
        scratch
            .write("kiln/pyproject.toml", "[project]\nname = 'kiln'\nversion = '1.0'\n")
            .write("kiln/kiln.py", "")
            .write("r.txt", "kiln @ git+https://git.example/kiln");
        // Git finds that address in this folder.
        let build = format!(
            "export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://$PWD/.insteadOf GIT_CONFIG_VALUE_0=https://git.example/ UV_CACHE_DIR=$PWD/cache
            (set -x; python -m venv --clear --without-pip env; {install} -r r.txt) > new 2>&1"
        );
        let first = format!("(cd kiln; git init -q; {COMMIT}); {build}");
        let second = format!("(cd kiln; echo >> kiln.py; {COMMIT}); {build}");
        scratch.write("r.txt", advice(&scratch, &first, &second));
        sh(&scratch, &build);
        assert_eq!(judged(&scratch, &[]), "pass", "{install}");
    }
}

#[test]
#[ignore = "needs cargo and git"]
fn a_command_brings_back_a_crates_commit() {
    let scratch = Scratch::new();
    let manifest =
        |name| format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n");
    let dependency =
        format!("[dependencies]\nkiln = {{ git = 'file://{}' }}\n", scratch.path("kiln").display());
    scratch.write("kiln/Cargo.toml", manifest("kiln")).write("kiln/src/lib.rs", "");
    scratch.write("app/Cargo.toml", manifest("app") + &dependency).write("app/src/lib.rs", "");
    let build = |before: &str| {
        format!(
            "export CARGO_HOME=$PWD/home CARGO_TARGET_DIR=$PWD/out; rm -rf out; cd app; {before}; (set -x; cargo build) > ../new 2>&1"
        )
    };
    let first = build(&format!("(cd ../kiln; git init -q; {COMMIT})"));
    let second = build(&format!("(cd ../kiln; echo >> src/lib.rs; {COMMIT}); cargo update"));
    sh(&scratch, &build(&advice(&scratch, &first, &second)));
    assert_eq!(judged(&scratch, &[]), "pass");
}

#[test]
#[ignore = "needs micromamba and conda-forge"]
fn a_pin_brings_back_a_conda_variant() {
    let scratch = Scratch::new();
    let build = |spec: &str| {
        format!(
            "rm -rf env; (set -x; micromamba create -y -p ./env -c conda-forge --no-deps '{spec}') > new 2>&1"
        )
    };
    let pin = advice(&scratch, &build("_openmp_mutex=4.5=*gnu"), &build("_openmp_mutex=4.5=*llvm"));
    sh(&scratch, &build(&pin));
    assert_eq!(judged(&scratch, &[]), "pass", "{pin}");
}
