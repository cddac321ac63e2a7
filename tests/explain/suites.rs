//! A project's test suite fails, and its error names nothing.

use crate::logs::{Report, SITE, broken, compare, failed, install, passed, step, traceback};

const OWN: &str = "/home/ci/project/tests/test_pen.py";

/// `blotter` takes the largest step, and is innocent.
fn suite(project: &str, warning: &str, error: &str) -> Report {
    let run = |packages: [&str; 4], output| {
        let rows = packages.map(|it| format!(" + {it}\n")).concat();
        let rows = format!(
            "Installed 5 packages in 1ms\n{rows} + {project}==1.0 (from file:///home/ci/project)"
        );
        step("uv venv", "") + &step("uv pip install .", &rows) + &step("pytest", output)
    };
    compare(
        &passed(&run(["blotter==1.0", "pytest==7.4", "pytest-quill==1.0", "quill==1.4"], warning)),
        &failed(&run(["blotter==2.0", "pytest==8.0", "pytest-quill==1.0", "quill==1.5"], error)),
    )
}

fn own(exception: &str) -> String {
    traceback(&[(OWN, "go()")], exception)
}

#[test]
fn a_project_is_broken_by_what_it_is_named_after() {
    let first = |project| suite(project, "", &own("AssertionError: 1 != 2")).first();
    assert_eq!(first("pytest-pens"), "possible pytest");
    assert_eq!(first("quill-cases"), "possible quill");
    assert_eq!(first("pens"), "possible blotter");
}

#[test]
fn the_runner_answers_for_how_tests_are_set_up_and_for_what_it_calls_itself() {
    let has_rule = |error: &str| suite("pens", "", error).0.to_string().contains("test-machinery");
    assert!(has_rule(&own("AttributeError: 'TestPens' object has no attribute 'ink'")));
    assert!(has_rule(&traceback(&[("@/blotter/base.py", "go()")], "KeyError: 3")));
    assert!(!has_rule(&traceback(&[("@/pens/base.py", "go()")], "KeyError: 3")));
    assert!(!has_rule(&own("AttributeError: 'Pens' object has no attribute 'ink'")));
    assert!(!has_rule(&traceback(&[(OWN, "go()"), ("@/blotter/base.py", "go()")], "KeyError: 3")));
}

#[test]
fn a_plugins_own_exception_points_at_what_the_plugin_runs() {
    let report = suite("pens", "", &own("pytest_quill.report.Mismatch: other output"));
    assert!(report.0["suspects"].to_string().contains("it is extended by pytest-quill"));
    assert_ne!(report.first(), "possible blotter");
}

#[test]
fn an_old_warning_about_a_test_class_foretells_only_that_classs_error() {
    let warning = format!(
        "{SITE}/_pytest/old.py:4: PytestRemovedIn8Warning: This way of test_pen.py::TestPens::test_ink is deprecated\n  warnings.warn(text)"
    );
    let first = |class| {
        let error = own(&format!("AttributeError: '{class}' object has no attribute 'nib'"));
        suite("pens", &warning, &error).first()
    };
    assert_eq!(first("TestPens"), "likely pytest");
    assert!(first("TestPapers").starts_with("possible"));
}

#[test]
fn a_package_that_went_back_outranks_one_that_went_forward() {
    let error = own("AssertionError: 1 != 2");
    let report = broken("blotter-1.0 quill-2.0", "blotter-2.0 quill-1.5", &error);
    assert_eq!(report.first(), "possible quill");
}

#[test]
fn a_test_is_named_after_what_it_tests() {
    let first = |test| {
        let output =
            format!("FAILED tests/test_pen.py::{test} - assert 1 == 2\n=== 1 failed in 0.1s ===");
        suite("pens", "", &output).first()
    };
    assert_eq!(first("test_with_quill"), "possible quill");
    assert_eq!(first("test_tranquillity[quill]"), "possible blotter");
}

#[test]
fn a_plugin_of_the_program_answers_for_its_topic() {
    let has_rule = |error| {
        let run =
            |packages, output| install("3.11.4", packages) + &step("sphinx-build . out", output);
        let report = compare(
            &passed(&run("sphinx-ink-theme-1.0", "")),
            &failed(&run("sphinx-ink-theme-1.1", error)),
        );
        report.0.to_string().contains("plugin-topic")
    };
    assert!(has_rule("ERROR: get_html_theme_path is gone") && !has_rule("ERROR: no index"));
}

#[test]
fn a_call_is_not_blamed_on_a_package_that_may_only_hand_on_anothers_class() {
    let error = traceback(
        &[(OWN, "quill.testing.CliRunner(mix=False)")],
        "TypeError: CliRunner.__init__() got an unexpected keyword argument 'mix'",
    );
    assert!(
        broken("click-8.1 quill-1.4", "click-8.2 quill-1.5", &error)
            .first()
            .starts_with("possible")
    );
    assert_eq!(
        broken("click-8.1 quill-1.4", "click-8.1 quill-1.5", &error).first(),
        "likely quill"
    );
}

#[test]
fn of_two_modules_that_stand_in_for_each_other_neither_is_likely() {
    let missing = |name| {
        traceback(
            &[(OWN, &format!("import {name}"))],
            &format!("ModuleNotFoundError: No module named '{name}'"),
        )
    };
    let error = format!(
        "{}\n\nDuring handling of the above exception, another exception occurred:\n\n{}",
        missing("quill"),
        missing("blotter")
    );
    assert_eq!(
        broken("blotter-1.0 quill-1.4 sand-1.0", "sand-1.0", &error).first(),
        "possible quill"
    );
}
