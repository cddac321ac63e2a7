//! Failures for which no change may be called likely, however much has moved.

use crate::logs::{broken, compare, failed, install, passed, step, traceback};

const OLD: &str = "quill-1.4 build-1.0 redis-4.0";
const NEW: &str = "quill-2.0 build-2.0 redis-5.0";
const OWN: (&str, &str) = ("/home/ci/project/app.py", "go()");
const LIBRARY: (&str, &str) = ("@/quill/pen.py", "go()");

#[test]
fn the_project_the_network_and_the_disk_are_not_the_environment() {
    for (frames, exception) in [
        ([OWN, LIBRARY], "ConnectionResetError: [Errno 104] Connection reset by peer"),
        ([OWN, LIBRARY], "OSError: [Errno 28] No space left on device"),
        ([OWN, LIBRARY], "FileNotFoundError: [Errno 2] No such file or directory: 'pages.csv'"),
        ([OWN, LIBRARY], "json.decoder.JSONDecodeError: Expecting value: line 1 column 1"),
        ([LIBRARY, OWN], "NameError: name 'total' is not defined"),
        ([LIBRARY, OWN], "ModuleNotFoundError: No module named 'helpers'"),
        (
            [LIBRARY, OWN],
            "AttributeError: module 'quill' has no attribute 'wirte'. Did you mean: 'write'?",
        ),
    ] {
        let report = broken(OLD, NEW, &traceback(&frames, exception));
        assert_eq!(report.conclusion(), "not-environment", "{exception}");
        assert!(!report.first().starts_with("likely"), "{exception}");
    }
}

#[test]
fn addresses_everyday_words_and_data_name_nothing() {
    for exception in [
        "RuntimeError: see https://quill.example/errors/7",
        "RuntimeError: the build is no longer supported",
        "RuntimeError: cannot parse quill.toml",
        "KeyError: 'quill.size'",
        "AttributeError: 'Settings' object has no attribute 'redis_url'",
    ] {
        assert_eq!(
            broken(OLD, NEW, &traceback(&[OWN], exception)).conclusion(),
            "unclear",
            "{exception}"
        );
    }
}

#[test]
fn a_new_warning_or_a_caught_error_does_not_explain_another_failure() {
    let warning =
        "/home/ci/project/app.py:3: DeprecationWarning: quill.dip is deprecated\n  quill.dip()"
            .to_owned();
    let caught = traceback(&[LIBRARY], "AttributeError: module 'redis' has no attribute 'about'");
    for aside in [warning, caught] {
        let output = format!("{aside}\n\n{}", traceback(&[OWN], "AssertionError: 4 != 5"));
        assert_eq!(broken(OLD, NEW, &output).conclusion(), "unclear", "{aside}");
    }
}

#[test]
fn a_step_that_never_passed_has_no_likely_cause() {
    let error = traceback(&[OWN], "AttributeError: module 'quill' has no attribute 'dip'");
    let new = failed(&(install("3.11.4", NEW) + &step("python app.py", &error)));
    assert_eq!(compare(&passed(&install("3.11.4", OLD)), &new).first(), "possible quill");
    let failing_already = failed(&(install("3.11.4", OLD) + &step("python app.py", &error)));
    let report = compare(&failing_already, &new);
    assert_eq!((report.conclusion(), report.first().as_str()), ("nothing-new", ""));
}

#[test]
fn builds_that_behave_alike_have_no_suspects() {
    let build = |packages| passed(&(install("3.11.4", packages) + &step("python app.py", "ok")));
    let report = compare(&build(OLD), &build(NEW));
    assert_eq!((report.conclusion(), report.first().as_str()), ("nothing-new", ""));
}
