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

#[test]
fn python_packages_are_no_suspects_for_another_runtimes_error_unless_python_has_a_part() {
    let suspects = |command: &str, output: &str| {
        let build = |packages, output| install("3.11.4", packages) + &step(command, output);
        let report =
            compare(&passed(&build("quill-1.4", "")), &failed(&build("quill-2.0", output)));
        report.first()
    };
    let node = "TypeError: render is not a function\n    at main (/src/site/build.js:2:13)";
    assert_eq!(suspects("make site", node), "");
    assert_eq!(suspects("go test ./...", "--- FAIL: TestSum\nFAIL"), "");
    let bundled = node.replace("/src/site", "/venv/lib/python3.11/site-packages/quill");
    assert_eq!(suspects("make site", &bundled), "possible quill");
}

#[test]
fn a_package_stays_a_suspect_for_an_error_of_rustc_that_arose_while_building_it() {
    let error = "error[E0432]: unresolved import `nib::old`\n --> src/lib.rs:1:5\n";
    let first = |ending: &str| {
        let old = passed(&install("3.11.4", "quill-1.4"));
        let output =
            format!("Collecting quill\n  Downloading quill-2.0.tar.gz (1 kB)\n{error}{ending}");
        compare(&old, &failed(&step("pip install -r requirements.txt", &output))).first()
    };
    assert_eq!(first("  ERROR: Failed building wheel for quill"), "possible quill");
    assert_eq!(first("  ERROR: Failed building wheel for other"), "");
}

#[test]
fn two_passing_builds_have_suspects_only_if_a_result_changed() {
    let first = |old: &str, new: &str| {
        let build = |packages, output| {
            passed(&(install("3.11.4", packages) + &step("python report.py", output)))
        };
        compare(&build("quill-1.4", old), &build("quill-2.0", new)).first()
    };
    assert_eq!(first("sending\nwaiting for a slot\nsent", "sending\nsent"), "");
    assert_eq!(first("sent to https://host.example/a", "sent to https://host.example/b"), "");
    assert_eq!(first("mean of all rows: 0.25", "mean of all rows: 0.5"), "possible quill");
}

#[test]
fn only_a_method_that_unittest_had_is_blamed_on_python() {
    let first = |method: &str| {
        let exception = format!("AttributeError: 'T' object has no attribute '{method}'");
        let error = traceback(&[("/src/t.py", "self.check()")], &exception);
        let build = |python, output| install(python, "quill-1.4") + &step("python t.py", output);
        compare(&passed(&build("3.11.4", "")), &failed(&build("3.12.1", &error))).first()
    };
    assert_eq!(first("assertEquals"), "likely python");
    assert_eq!(first("assertValidOrder"), "possible python");
}
