//! The text reports, as a pipe receives them.

use std::process::Stdio;

use crate::support::{Scratch, command, finish, run};

const OLD: &str = "fixtures/rocm-docs/old.log";
const NEW: &str = "fixtures/rocm-docs/new.log";

#[test]
fn show_lists_a_build() {
    insta::assert_snapshot!(run(["show", "fixtures/python/conflict-notice/build.log"]).stdout);
}

#[test]
fn show_lists_a_toolchain() {
    insta::assert_snapshot!(run(["show", "fixtures/native/hip/build.log"]).stdout);
}

#[test]
fn diff_leads_with_the_answer() {
    insta::assert_snapshot!(run(["diff", OLD, NEW]).stdout);
}

#[test]
fn findings_have_stable_codes_and_lines() {
    let shown = run(["show", OLD, "--format", "json"]).json();
    let findings = shown["findings"].as_array().unwrap();
    let sphinx = findings.iter().find(|finding| finding["subject"] == "sphinx").unwrap();
    assert_eq!((&sphinx["code"], &sphinx["line"]), (&"newest-then-downgraded".into(), &331.into()));
    let backtracked =
        run(["show", "fixtures/python/backtracking/build.log", "--format", "json"]).json();
    assert!(
        backtracked["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["code"] == "backtracking")
    );
}

#[test]
fn show_says_how_to_complete_a_quiet_log() {
    let shown = Scratch::new()
        .write("a.log", "$ pip install -q -r requirements.txt\n$ make\n")
        .run(["show", "a.log"]);
    assert!(
        shown.stdout.contains("ran quietly") && shown.stdout.contains("`pip freeze --all`"),
        "{shown:?}"
    );
}

#[test]
fn show_lists_the_scopes_and_picks_one() {
    let log = "fixtures/python/two-venvs/build.log";
    assert!(run(["show", log]).stdout.contains(".venv-worker"));
    assert!(run(["show", log, "--scope", ".venv-worker"]).stdout.contains("schedule"));
    assert_eq!(run(["show", log, "--scope", "nowhere"]).code, 2);
}

#[test]
fn diff_says_what_it_could_not_compare_and_why() {
    let report =
        run(["diff", "fixtures/python/sphinx/build.log", "fixtures/python/cut-off/build.log"])
            .stdout;
    let line = report.lines().find(|line| line.starts_with("Not compared:")).unwrap();
    assert!(
        line.contains(
            "that the new build does not show, because an install or configure did not finish"
        ),
        "{line}"
    );
}

#[test]
fn diff_exits_with_one_only_when_asked_and_changed() {
    assert_eq!(run(["diff", OLD, NEW]).code, 0);
    assert_eq!(run(["diff", OLD, NEW, "--exit-code"]).code, 1);
    assert_eq!(run(["diff", OLD, OLD, "--exit-code"]).code, 0);
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let has_colour = |variables: &[&str]| {
        finish(command().args(["diff", OLD, NEW]).envs(variables.iter().map(|name| (name, "1"))))
            .stdout
            .contains('\x1b')
    };
    assert_eq!(
        [
            has_colour(&[]),
            has_colour(&["CLICOLOR_FORCE"]),
            has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])
        ],
        [false, true, false]
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        command().args(["show", OLD]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
