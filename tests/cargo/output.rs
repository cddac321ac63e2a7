//! What one log says.

use serde_json::json;

use crate::support::{Scratch, diff, show};
use crate::*;

#[test]
fn a_crate_that_is_only_locked_or_downloaded_is_not_built() {
    let log = build(&["itoa v1.0.9", "cfg-if v1.0.5"]) + &recorded("cargo/update-only/build.log");
    assert_eq!(crates(&log), ["cfg-if 1.0.5"], "the update replaced itoa");
}

#[test]
fn a_dry_run_replaces_nothing() {
    let updates = recorded("cargo/update-only/build.log");
    let (dry_run, _) = updates.split_once("$ cargo update\n").unwrap();
    assert_eq!(crates(&(build(&["itoa v1.0.9"]) + dry_run)), ["itoa 1.0.9"]);
}

#[test]
fn a_build_after_an_update_has_the_new_version_alone() {
    let update = "$ cargo update\n    Updating itoa v1.0.9 -> v1.0.19\n";
    let log = build(&["itoa v1.0.9"]) + update + &build(&["itoa v1.0.19"]);
    assert_eq!(crates(&log), ["itoa 1.0.19"]);
}

#[test]
fn several_versions_are_one_fact_in_order() {
    let log = build(&["rand v0.10.1", "rand v0.9.5", "rand v0.10.1", "rand v0.10.1-rc.1"]);
    assert_eq!(crates(&log), ["rand 0.9.5, 0.10.1-rc.1, 0.10.1"]);
}

#[test]
fn the_crates_of_an_installed_tool_are_not_the_projects() {
    let install = format!(
        "$ cargo install abacus\n  Installing abacus v2.0.0\n{}{FINISHED}",
        status("Compiling", &["itoa v0.4.8", "abacus v2.0.0"])
    );
    assert_eq!(
        crates(&(install + &build(&["itoa v1.0.9"]))),
        ["cargo install abacus: abacus 2.0.0", "cargo install abacus: itoa 0.4.8", "itoa 1.0.9"]
    );
}

#[test]
fn lines_that_only_look_like_cargos_are_no_crates() {
    let lines = "Compiling shaders v2\nChecking for v1.2.3 (yes)x\nCompiling src/a.c v1.0.0\n";
    let printed = "$ cat notes.rs\n   Compiling rand v0.8.5\n";
    assert_eq!(
        crates(&format!("{}$ make\n{lines}{printed}", build(&["itoa v1.0.9"]))),
        ["itoa 1.0.9"]
    );
}

#[test]
fn colour_and_crlf_change_nothing() {
    let log = recorded("pairs/rand-09-distributions/old.log");
    let coloured = log.replace("    Checking", "\x1b[1m\x1b[32m    Checking\x1b[0m");
    assert_eq!(crates(&log).len(), 11);
    assert_eq!(crates(&coloured.replace('\n', "\r\n")), crates(&log));
}

#[test]
fn a_failed_test_gives_its_panic_and_the_totals() {
    let log = recorded("cargo/two-versions/build.log");
    assert_eq!(show(&log)["outcome"], "failure");
    let old = format!(
        "$ cargo test\n{FINISHED}test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured\n"
    );
    let behaviour = &diff(&old, &log)["behaviour"];
    assert_eq!(
        behaviour["failure"]["error"]["text"],
        "main.rs:10: panicked: assertion `left == right` failed"
    );
    assert_eq!(behaviour["failed_tests"][0]["name"], "is_fair");
    let totals = json!({"passed": 1, "failed": 1, "errors": 0, "skipped": 0});
    assert!(
        behaviour["test_totals"].to_string().contains(totals.to_string().trim_matches(['{', '}'])),
        "{behaviour:#}"
    );
}

#[test]
fn a_run_with_nothing_to_build_says_how_to_list_the_crates() {
    let text = Scratch::new().write("a.log", build(&[])).run(["show", "a.log"]).stdout;
    assert!(
        text.contains("a step was cached") && text.contains("`cargo build --verbose`"),
        "{text}"
    );
}

#[test]
fn an_older_panic_has_its_message_before_its_place() {
    let old = build(&["itoa v1.0.9"]);
    let panic = "thread 'main' panicked at 'no sixes', build.rs:3:5\nnote: run with a backtrace\n";
    let ending = format!("{panic}error: could not compile `dice`\n");
    let report = diff(&old, &old.replace(FINISHED, &ending));
    assert_eq!(report["behaviour"]["failure"]["error"]["text"], "build.rs:3: panicked: no sixes");
}
