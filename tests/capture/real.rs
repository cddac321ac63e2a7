//! Real tools in their quiet modes, with a capture after them.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::*;

/// The script's trace and output, and then a capture.
fn build(scratch: &Scratch, script: &str) -> String {
    let ours = Path::new(env!("CARGO_BIN_EXE_builddrift")).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.arg("-c").arg(format!("exec 2>&1; set -x; {script}; builddrift capture"));
    bash.env("PATH", format!("{}:{}", ours.display(), std::env::var("PATH").unwrap()));
    support::finish(bash.env_remove("VIRTUAL_ENV").current_dir(scratch.path(""))).stdout
}

#[test]
#[ignore = "needs uv and the package index"]
fn a_quiet_install_shows_what_moved_and_a_failed_one_removes_nothing() {
    let scratch = Scratch::new();
    let log =
        |pins| build(&scratch, &format!("rm -rf .venv; uv venv -q; uv pip install -q {pins}"));
    let old = log("six==1.15.0 idna==3.7");
    assert!(scopes(&show(&old), "python-package").contains(&".venv complete".to_owned()), "{old}");
    assert_eq!(changes(&diff(&old, &log("six==1.16.0"))), ["idna removed", "six upgraded"]);
    assert_eq!(changes(&diff(&old, &log("six==99 idna==3.7"))), [""; 0]);
}

#[test]
#[ignore = "needs CMake and a C compiler"]
fn a_quiet_configure_shows_its_compiler_packages_and_options() {
    let log = |version: &str, default: &str| {
        let scratch = Scratch::new();
        let project = format!(
            "cmake_minimum_required(VERSION 3.20)\nproject(app C)\noption(FAST \"\" {default})\nfind_package(Tiles REQUIRED)\n"
        );
        scratch.write("CMakeLists.txt", project).write("deps/TilesConfig.cmake", "");
        scratch.write(
            "deps/TilesConfigVersion.cmake",
            format!("set(PACKAGE_VERSION \"{version}\")\n"),
        );
        build(&scratch, "cmake -B build -DCMAKE_PREFIX_PATH=$PWD/deps > /dev/null")
    };
    let old = log("1.2", "ON");
    assert_eq!(facts(&show(&old), "compiler").len(), 1, "{old}");
    assert_eq!(changes(&diff(&old, &log("2.0", "OFF"))), ["FAST changed", "Tiles upgraded"]);
}
