//! The outcome of a log that no service gives a verdict on.

use crate::outcome;

const START: &str = "Successfully installed six-1.16.0\n";
const TRACEBACK: &str =
    "Traceback (most recent call last):\n  File \"run.py\", line 1, in <module>\nKeyError: 'a'\n";

fn all_are(expected: &str, logs: &[&str]) {
    for log in logs {
        assert_eq!(outcome(format!("{START}{log}\n")), expected, "{log}");
    }
}

#[test]
fn a_summary_of_tests_or_documentation_is_a_verdict() {
    all_are(
        "success",
        &[
            "===== 3 passed, 1 xfailed, 2 warnings in 61.02s (0:01:01) =====",
            "3 passed in 0.02s",
            "Ran 4 tests in 0.1s\n\nOK (skipped=1)",
            "100% tests passed, 0 tests failed out of 4",
            "  congratulations :) (2.1 seconds)",
            "nox > Session docs was successful.",
            "build succeeded, 2 warnings.",
            "INFO    -  Documentation built in 0.31 seconds",
        ],
    );
    all_are(
        "failure",
        &[
            "===== 1 failed, 3 passed in 0.12 seconds =====",
            "2 errors in 0.40s",
            "Ran 4 tests in 0.1s\n\nFAILED (errors=1)",
            "The following tests FAILED:",
            "Ok:       3\nFail:     1",
            "nox > Session lint failed.\nnox > Session docs was successful.\nnox > * lint: failed\nnox > * docs: success",
            "build finished with problems, 1 warning.",
            "Extension error (autoapi):",
        ],
    );
}

#[test]
fn a_fatal_error_is_a_verdict() {
    all_are(
        "failure",
        &[
            "make[2]: *** [tiles.o] Error 1",
            "ninja: build stopped: subcommand failed.",
            "-- Configuring incomplete, errors occurred!",
            "ERROR: No matching distribution found for tiles",
            "  × Failed to build `tiles==1.0`\n      -- Configuring done (0.1s)",
            "E: Unable to locate package tiles",
            TRACEBACK,
            "+ exit 3",
        ],
    );
    all_are(
        "cancelled",
        &["ninja: build stopped: interrupted by user.", "ERROR: Operation cancelled by user"],
    );
}

#[test]
fn finished_work_and_errors_that_were_survived_are_no_verdict() {
    all_are(
        "unknown",
        &[
            "[100%] Built target tiles",
            "make: *** [clean] Error 1 (ignored)",
            "ERROR: pip's dependency resolver does not currently take into account all the packages",
            "ERROR: Failed building wheel for tiles\nSuccessfully installed tiles-1.0",
            "  100% tests passed, 0 tests failed out of 4",
            &format!("{}checked: True", TRACEBACK.replace("<module>", "load")),
            &format!("Exception ignored in: <function close>\n{TRACEBACK}"),
            &format!("{TRACEBACK}{}", "still working\n".repeat(20)),
        ],
    );
}

#[test]
fn the_last_step_that_does_work_decides() {
    all_are("unknown", &["$ pytest\n3 passed in 0.02s\n$ pip install tiles\nCollecting tiles"]);
    all_are("success", &["$ pytest\n1 failed in 0.02s\n$ pytest\n3 passed in 0.02s"]);
    all_are("failure", &["$ pytest\n1 failed in 0.02s\n$ cd ..\n$ echo done\ndone\nci@box:~$ "]);
}
