//! What `capture` finds, on a machine that is laid out in a folder.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Run, finish};
use crate::*;

/// With nothing of the real machine's variables and programs.
fn capture(scratch: &Scratch) -> Command {
    let mut command = scratch.command();
    command.arg("capture").env_clear().env("PATH", scratch.path("bin"));
    for home in ["HOME", "ROCM_PATH", "CUDA_HOME"] {
        command.env(home, scratch.path("home"));
    }
    command
}

fn shown(command: &mut Command) -> Value {
    let Run { code, stdout, stderr } = finish(command);
    assert_eq!((code, stderr.as_str()), (0, ""));
    show(stdout)
}

fn program(scratch: &Scratch, path: &str, script: &str) {
    scratch.write(path, format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(scratch.path(path), PermissionsExt::from_mode(0o755)).unwrap();
}

fn install(scratch: &Scratch, prefix: &str, name: &str, more: &str) -> String {
    let folder = format!("{prefix}/lib/python3.12/site-packages/{name}-1.0.dist-info");
    scratch.write(&format!("{folder}/METADATA"), format!("Name: {name}\nVersion: 1.0\n{more}"));
    folder
}

fn virtualenv(scratch: &Scratch, prefix: &str, names: &[&str]) {
    scratch.write(&format!("{prefix}/pyvenv.cfg"), "version = 3.12.1\n");
    names.iter().for_each(|name| _ = install(scratch, prefix, name, ""));
}

#[test]
fn it_finds_the_active_environments_and_the_projects() {
    let scratch = Scratch::new();
    for prefix in
        [".venv", ".tox/py312", ".tox/.pkg", ".nox/docs", "far/away/active", "far/away/idle"]
    {
        virtualenv(&scratch, prefix, &["six"]);
    }
    for prefix in [".pixi/envs/test", "far/away/libs"] {
        let record =
            r#"{"name": "zlib", "version": "1.3", "build": "h0_1", "channel": "conda-forge"}"#;
        scratch.write(&format!("{prefix}/conda-meta/zlib.json"), record);
    }
    let mut command = capture(&scratch);
    command.env("VIRTUAL_ENV", "far/away/active").env("CONDA_PREFIX", "far/away/libs");
    let shown = shown(&mut command);
    let complete = |names: &[&str]| Vec::from_iter(names.iter().map(|it| format!("{it} complete")));
    assert_eq!(scopes(&shown, "python-package"), complete(&[".venv", "active", "docs", "py312"]));
    assert_eq!(scopes(&shown, "conda-package"), complete(&["libs", "test"]));
    assert_eq!(facts(&shown, "tool"), ["python 3.12.1"]);
}

#[test]
fn a_named_environment_leads_and_a_missing_folder_is_an_error() {
    let scratch = Scratch::new();
    virtualenv(&scratch, "large", &["attrs", "idna"]);
    virtualenv(&scratch, "small", &["six"]);
    let shown = shown(capture(&scratch).arg("small/").env("VIRTUAL_ENV", "large"));
    assert!(facts(&shown, "python-package").contains(&"six 1.0".to_owned()), "{shown}");
    let run = finish(capture(&scratch).arg("gone"));
    assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("gone"), "{run:?}");
}

#[test]
fn a_python_with_no_environment_is_listed_and_not_run() {
    let scratch = Scratch::new();
    program(&scratch, "python/bin/python3.12", "echo > ran");
    std::os::unix::fs::symlink("python3.12", scratch.path("python/bin/python")).unwrap();
    scratch.write("python/lib/python3.12/os.py", "");
    scratch.write("python/include/python3.12/patchlevel.h", "#define PY_VERSION   \"3.12.4\"\n");
    install(&scratch, "python", "six", "");
    install(&scratch, "home/.local", "idna", "");
    let block = finish(capture(&scratch).env("PATH", scratch.path("python/bin"))).stdout;
    let shown = show(format!("$ pip install -q six idna\n{block}"));
    assert_eq!(scopes(&shown, "python-package"), ["default complete"]);
    assert_eq!(facts(&shown, "python-package"), ["idna 1.0", "six 1.0"]);
    assert_eq!(facts(&shown, "tool"), ["python 3.12.4"]);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn packages_have_their_origins_and_the_requirements_that_apply() {
    let scratch = Scratch::new();
    virtualenv(&scratch, ".venv", &["six", "tomli", "pytest"]);
    let requires =
        ["Six (>=1.5, <2)", "tomli; python_version < '3.11'", "pytest; extra == 'test'", "gone"];
    let folder = install(
        &scratch,
        ".venv",
        "lib",
        &requires.map(|it| format!("Requires-Dist: {it}\n")).concat(),
    );
    let origin = r#"{"url": "https://me:hunter2@git.example/lib.git", "vcs_info": {"vcs": "git", "commit_id": "0123abcd"}}"#;
    scratch.write(&format!("{folder}/direct_url.json"), origin);
    let block = finish(&mut capture(&scratch)).stdout;
    let rows: Vec<&str> = block.lines().filter_map(|line| line.strip_prefix("4/")).collect();
    let lib = "lib 1.0 from=git+https://me:****@git.example/lib.git@0123abcd;";
    assert_eq!(rows, [lib, "pytest 1.0;", "six 1.0 for=lib:>=1.5,<2;", "tomli 1.0;"]);
}

#[test]
fn only_the_listed_variables_are_taken_and_they_stay_text() {
    let scratch = Scratch::new();
    let mut command = capture(&scratch);
    command.env("DEPLOY_TARGET", "hunter2").env("CMAKE_ARGS", "-DAPI_TOKEN=hunter2 -DA=1");
    command.env("CFLAGS", "-O2\n::error::no ##[error] \"é\";").env("CC", "absent");
    let block = finish(&mut command).stdout;
    assert!(
        !block.contains("hunter2") && !block.contains("##[") && !block.contains("\n::"),
        "{block}"
    );
    assert_eq!(
        facts(&show(block), "build-variable"),
        [
            "CC absent",
            "CFLAGS -O2\n::error::no ##[error] \"é\";",
            "CMAKE_ARGS -DAPI_TOKEN=**** -DA=1"
        ]
    );
}

#[test]
fn tools_are_named_as_in_logs_and_one_that_hangs_or_fails_is_left_out() {
    let scratch = Scratch::new();
    program(&scratch, "bin/gcc", "echo 'gcc (Debian 12.2.0-14) 12.2.0'");
    program(&scratch, "bin/g++-13", "echo 'g++-13 (GCC) 13.3.0'");
    program(&scratch, "bin/ninja", "echo 1.11.1");
    program(&scratch, "bin/cmake", "exec /bin/sleep 86400");
    program(&scratch, "bin/make", "echo 'GNU Make 4.3'; exit 1");
    scratch.write("home/.info/version", "6.4.1-83\n");
    scratch.write("home/version.json", r#"{"cuda": {"name": "CUDA SDK", "version": "12.4.1"}}"#);
    let shown = shown(capture(&scratch).env("CXX", "ccache g++-13 -m64"));
    assert_eq!(facts(&shown, "tool"), ["cuda 12.4.1", "gcc 13.3.0", "ninja 1.11.1", "rocm 6.4.1"]);
}

#[test]
fn a_damaged_environment_is_named_and_left_out() {
    let scratch = Scratch::new();
    virtualenv(&scratch, "good", &["six"]);
    virtualenv(&scratch, "bad", &["six"]);
    scratch.write(&(install(&scratch, "bad", "idna", "") + "/METADATA"), "");
    let run = finish(&mut capture(&scratch));
    assert!(run.code == 0 && run.stderr.contains("idna-1.0.dist-info/METADATA"), "{run:?}");
    assert_eq!(scopes(&show(run.stdout), "python-package"), ["good complete"]);
}
