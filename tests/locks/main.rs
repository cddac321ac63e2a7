//! `lock`, `check`, and the lockfiles and environments that stand in for a log.

#[path = "../support/mod.rs"]
mod support;

mod action;
mod action_install;
mod as_saved;
mod consumers;
mod exports;
mod frozen;
mod gate;
mod inputs;
mod jobs;
mod matrix;
mod nightly;
mod pasted;
mod policy;
mod project;
mod properties;
mod pylock;
mod reports;
mod variants;
mod writing;

use support::{Run, Scratch};

/// The log of one pip install of these `name-version` words into a new environment.
fn pip_log(packages: &str) -> String {
    format!(
        "+ python -m venv .venv\n+ .venv/bin/pip install -r requirements.txt\nSuccessfully installed {packages}\n"
    )
}

/// A lock with these lines of facts under each kind, all complete and in the main scope.
fn lock_of(kinds: &[(&str, &str)]) -> String {
    let tables = kinds.iter().map(|(kind, facts)| {
        let coverage = if *kind == "tool" { "partial" } else { "complete" };
        format!("[{kind}.default]\nrole = 'main'\ncoverage = '{coverage}'\n[{kind}.default.facts]\n{facts}\n")
    });
    format!("builddrift-lock = 1\n{}", tables.collect::<String>())
}

/// A folder with the files `old` and `new`.
fn pair(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("old", old).write("new", new);
    scratch
}

/// `check new --lock old`.
fn check(scratch: &Scratch, flags: &[&str]) -> Run {
    scratch.run([&["check", "new", "--lock", "old"], flags].concat())
}

/// The status, then each violation as `!name` and each warning as `?name`. The exit code must agree.
fn verdict(run: &Run) -> String {
    let json = run.json();
    assert_eq!(run.code, i32::from(json["status"] != "pass"), "{run:?}");
    let mut words = json["status"].as_str().unwrap().to_owned();
    for (list, mark) in [("violations", " !"), ("warnings", " ?")] {
        for judged in json[list].as_array().unwrap() {
            words.extend([mark, judged["name"].as_str().unwrap_or("(all)")]);
        }
    }
    words
}

fn judged(scratch: &Scratch, flags: &[&str]) -> String {
    verdict(&check(scratch, &[flags, &["--format", "json"]].concat()))
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected `{part}` in:\n{text}");
}

#[track_caller]
fn assert_refused(run: &Run, part: &str) {
    assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{run:?}");
    assert_has(&run.stderr, part);
}

/// The lines that are neither blank nor comments.
fn entries(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

fn read_fixture(path: &str) -> String {
    std::fs::read_to_string(support::fixture(path)).unwrap()
}
