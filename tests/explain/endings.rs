//! How a build ended, where its error does not say it plainly.

use serde_json::{Value, json};

use crate::logs::{compare, passed, step, text};
use crate::support::show;

fn ending(log: &str) -> Value {
    let shown = show(log);
    json!([shown["outcome"], shown["error"]["text"]])
}

#[test]
fn an_interrupted_container_build_is_cancelled() {
    let start = "#5 [2/2] RUN make\n#5 1.20 working\n";
    for end in [
        "#5 CANCELED\nERROR: failed to solve: Canceled: context canceled",
        "#5 ERROR: context canceled\nERROR: failed to build: failed to solve: rpc error: code = Canceled desc = context canceled",
    ] {
        assert_eq!(ending(&format!("{start}{end}\n")), json!(["cancelled", null]));
    }
    let beside = "#6 [b 2/2] RUN ./b\n#6 0.1 error: no ink\n#6 ERROR: process \"./b\" did not complete successfully: exit code: 1\n#5 ERROR: context canceled\n";
    assert_eq!(ending(&format!("{start}{beside}")), json!(["failure", "error: no ink"]));
}

#[test]
fn an_action_that_went_on_after_an_annotation_has_passed() {
    let outcome = |output: &str, next: &str| {
        let action = format!("##[group]Run acme/setup@v1\nwith:\n##[endgroup]\n{output}\n");
        show(passed(&(action + next)))["outcome"].clone()
    };
    let tests = step("./check", "fine");
    assert_eq!(outcome("##[error]WARNING: running as root", &tests), "success");
    assert_eq!(outcome("##[error]no cache\nSuccessfully set up ink", &tests), "success");
    assert_eq!(outcome("##[error]fatal: reset\n[command]/usr/bin/git fetch", &tests), "success");
    // A step may be set to run whatever happens.
    assert_eq!(outcome("##[error]no such version\nTry another", &tests), "failure");
    assert_eq!(
        outcome("##[error]3 issues\nSuccessfully saved them", "Post job cleanup.\n"),
        "failure"
    );
    assert_eq!(
        outcome("##[error]reset\n[command]/usr/bin/git fetch\n##[error]gave up", &tests),
        "failure"
    );
}

#[test]
fn a_service_that_stops_a_build_gives_the_error() {
    for (start, reason) in [
        ("travis_fold:start:a\n$ make\n", "No output has been received in the last 10m0s"),
        (
            "Running with gitlab-runner 17\n$ make\n",
            "ERROR: Job failed: execution took longer than 1h0m0s seconds",
        ),
        (&step("make", ""), "##[error]The action 'Build' has timed out after 5 minutes."),
    ] {
        let log = format!("{start}error: retrying\n{reason}\n");
        assert_eq!(ending(&log), json!(["failure", reason.trim_start_matches("##[error]")]));
    }
}

#[test]
fn travis_may_quote_a_failed_command_over_several_lines() {
    let log = "travis_fold:end:a\n$ if true; then\n  ./a\nfi\nno such target\nThe command \"if true; then\n  ./a\nfi\" exited with 2.\n$ ./b\nerror: too late\nThe command \"./b\" exited with 1.\nDone. Your build exited with 1.\n";
    assert_eq!(ending(log), json!(["failure", "no such target"]));
    let retried =
        "$ git clone a\nfatal: no branch\nThe command \"eval git clone a\" failed 3 times.\n";
    assert_eq!(ending(retried), json!(["failure", "fatal: no branch"]));
}

#[test]
fn a_summary_or_a_fatal_error_is_a_verdict_in_each_wording() {
    for last in [
        "= 1 failed, 12040 passed, 96 warnings in 431.20s (0:07:11) =",
        "error: No solution found when resolving dependencies",
        "error: Failed to download `ink==1.0`",
        "INTERNALERROR> KeyError: 'ink'",
    ] {
        assert_eq!(
            show(format!("$ pip install ink\nSuccessfully installed ink-1.0\n$ ./ci\n{last}\n"))["outcome"],
            "failure"
        );
    }
}

#[test]
fn a_log_with_no_verdict_has_an_error_only_if_it_ends_with_one() {
    let start = "$ pip install ink\nSuccessfully installed ink-1.0\n$ ./ci\n".to_owned()
        + &"test ... ok\n".repeat(250);
    let abort = "./ci: line 3:  31 Aborted                 (core dumped) ./tests";
    assert_eq!(ending(&format!("{start}{abort}\n")), json!(["unknown", abort]));
    assert_eq!(
        ending(&format!("{start}{abort}\ntrying again\ntest ... ok\n")),
        json!(["unknown", null])
    );
}

#[test]
fn a_warning_is_the_same_under_the_categories_of_a_newer_cmake() {
    let build = |headings: [&str; 2]| {
        let warnings = headings.map(|it| format!("CMake {it} at a.cmake:1 (message):\n  old\n"));
        passed(&step("cmake -B b", &warnings.concat()))
    };
    let old = build(["Deprecation Warning", "Warning (dev)"]);
    let new = build(["Warning (deprecated)", "Warning (author)"]);
    assert_eq!(compare(&old, &new).symptoms(), [""; 0]);
    assert_eq!(compare(&old, &new.replacen("old", "other", 1)).symptoms().len(), 2);
}

#[test]
fn a_runners_own_clock_shows_that_tests_became_slower() {
    for summary in [
        "$ pytest\n== 4 passed in @s ==\n",
        "== 4 passed in @s ==\n",
        "$ ./t\nRan 4 tests in @s\n\nOK\n",
    ] {
        let report = |seconds| text(&summary.replace('@', "3.00"), &summary.replace('@', seconds));
        assert!(report("412.00").contains("took 3 s → 412 s"), "{summary}");
        assert!(!report("9.00").contains("slower"), "{summary}");
    }
}
