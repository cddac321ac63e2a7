//! CMake, Meson, GPU targets, system packages and version banners, through the command line.

mod artefacts;
mod banners;
mod built;
mod configure;
mod drift;
mod features;
mod findings;
mod flags;
mod folders;
mod gpu;
mod options;
mod require;
mod robustness;
mod sources;
#[path = "../support/mod.rs"]
mod support;
mod system;

/// The facts of one kind in a log, sorted, as `name value` with `scope: ` before any not in the main one.
fn facts(log: &str, kind: &str) -> Vec<String> {
    let mut facts = support::facts(&support::show(log), kind);
    facts.sort();
    facts
}

/// The changes of one kind between two logs, as `name how`.
fn changes(old: &str, new: &str, kind: &str) -> Vec<String> {
    let report = support::diff(old, new);
    let of_kind =
        report["changes"].as_array().unwrap().iter().filter(|change| change["kind"] == kind);
    let word = |change: &serde_json::Value, key| change[key].as_str().unwrap().to_owned();
    of_kind.map(|change| format!("{} {}", word(change, "name"), word(change, "change"))).collect()
}

/// What `check` says of `new` against a lock of `old`.
fn gate(old: &str, new: &str) -> String {
    let scratch = support::Scratch::new();
    assert_eq!(
        scratch.write("old", old).write("new", new).run(["lock", "old", "-o", "a.lock"]).code,
        0
    );
    let report = scratch.run(["check", "new", "--lock", "a.lock", "--format", "json"]).json();
    report["status"].as_str().unwrap().to_owned()
}

const NONE: [&str; 0] = [];
const COMPILER: &str = "-- The C compiler identification is GNU 13.1.0\n";
const FAILED: &str = "-- Configuring incomplete, errors occurred!\n";

fn written(folder: &str) -> String {
    format!(
        "-- Configuring done\n-- Generating done\n-- Build files have been written to: {folder}\n"
    )
}

/// A first configure of `/home/ci/project`, with these arguments and these lines of output.
fn configure(arguments: &str, output: &str) -> String {
    format!(
        "$ cmake -S . -B build {arguments}\n{COMPILER}{output}{}",
        written("/home/ci/project/build")
    )
}

/// A step of GitHub Actions that runs `script` with these lines under `env:`.
fn github_step(script: &str, variables: &[&str], output: &str) -> String {
    let title = script.lines().next().unwrap();
    let variables: String = variables.iter().map(|variable| format!("  {variable}\n")).collect();
    let step = format!(
        "##[group]Run {title}\n{script}\nshell: /usr/bin/bash -e {{0}}\nenv:\n{variables}##[endgroup]\n{output}"
    );
    step.lines().map(|line| format!("2026-03-01T10:00:00.0000000Z {line}\n")).collect()
}
