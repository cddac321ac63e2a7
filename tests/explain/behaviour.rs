//! Warnings, tests, steps, commits and printed files that differ.

use serde_json::json;

use crate::logs::{compare, failed, passed, step, strings, text};

/// A Read the Docs log. Each command has its duration and its output.
fn read_the_docs(commit: &str, success: bool, commands: &[(&str, u32, &str)]) -> String {
    let (state, success) = if success { ("finished", "True") } else { ("cancelled", "False") };
    let command = |(command, seconds, output): &(&str, u32, &str)| {
        format!(
            "[rtd-command-info] start-time: 2025-01-02T03:04:05Z, end-time: 2025-01-02T03:04:06Z, duration: {seconds}, exit-code: 0\n{command}\n{output}\n\n"
        )
    };
    format!(
        "Read the Docs build information\nBuild id: 1\nProject: demo\nVersion: latest\nCommit: {commit}\n\
         Date: 2025-01-02T03:04:05Z\nState: {state}\nSuccess: {success}\n\n\n{}",
        commands.iter().map(command).collect::<String>()
    )
}

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const INSTALL: (&str, u32, &str) =
    ("python -m pip install sphinx", 5, "Successfully installed sphinx-7.0.0");
const WARNINGS: &str =
    "/docs/a.rst:3: WARNING: unknown term 'ink'\n/docs/b.rst:9: WARNING: unknown term 'nib'";

#[test]
fn a_warning_that_only_moved_is_not_new() {
    let build = |folder: &str, line: u32, address: &str| {
        let output = format!(
            "{folder}/src/a.c:{line}:2: warning: unused variable 'n' [-Wunused-variable]\nWARNING: <Pen at {address}> took {line}.5s in {folder}/out"
        );
        passed(&step("make", &output))
    };
    let report = compare(&build("/home/ci/one", 4, "0x7f01"), &build("/srv/two", 19, "0x55aa"));
    assert_eq!(report.symptoms(), [""; 0]);
}

#[test]
fn warnings_are_grouped_and_counted_once_across_sphinx_runs() {
    let build = |output| {
        let runs = ["python -m sphinx -b html . out", "python -m sphinx -b epub . out"];
        read_the_docs(COMMIT, true, &[INSTALL, (runs[0], 5, output), (runs[1], 5, output)])
    };
    let report = compare(&build("WARNING: logo is too small"), &build(WARNINGS));
    assert_eq!(
        report.symptoms(),
        ["new 2 WARNING: unknown term 'ink'", "gone 1 WARNING: logo is too small"]
    );
}

#[test]
fn nothing_is_new_in_a_step_that_the_old_build_never_reached() {
    let old = read_the_docs(COMMIT, false, &[INSTALL]);
    let new =
        read_the_docs(COMMIT, true, &[INSTALL, ("python -m sphinx -b html . out", 5, WARNINGS)]);
    let report = compare(&old, &new);
    assert_eq!((report.conclusion(), report.symptoms().len()), ("not-compared", 0));
    assert_eq!(strings(&report.behaviour()["steps"], "status"), ["both", "not-reached"]);
    assert_eq!(
        strings(&report.behaviour()["not_compared"], "text"),
        ["2 warnings from `sphinx`: the old build was cancelled without running it"]
    );
}

#[test]
fn nothing_is_gone_from_a_step_that_stopped_early() {
    let report =
        compare(&passed(&step("make", WARNINGS)), &failed(&step("make", "ERROR: no input")));
    assert_eq!(report.symptoms(), ["new 1 ERROR: no input"]);
}

#[test]
fn each_runner_gives_its_totals_and_newly_failing_tests() {
    for (old, new, name) in [
        (
            "=== 3 passed in 0.20s ===",
            "FAILED t.py::test_a[x y] - assert 1\n=== 1 failed, 2 passed, 1 warning in 61.00s (0:01:01) ===",
            "t.py::test_a[x y]",
        ),
        (
            "100% tests passed, 0 tests failed out of 3",
            "67% tests passed, 1 tests failed out of 3\n\nThe following tests FAILED:\n\t  2 - spin (SEGFAULT)",
            "spin",
        ),
        (
            "Ran 3 tests in 0.1s\n\nOK",
            "FAIL: test_a (t.A)\nRan 3 tests in 0.1s\n\nFAILED (failures=1)",
            "test_a (t.A)",
        ),
    ] {
        let report = compare(&passed(&step("./check", old)), &failed(&step("./check", new)));
        let totals = &report.behaviour()["test_totals"][0];
        assert_eq!(totals["old"], json!({"passed": 3, "failed": 0, "errors": 0, "skipped": 0}));
        assert_eq!(totals["new"], json!({"passed": 2, "failed": 1, "errors": 0, "skipped": 0}));
        assert_eq!(strings(&report.behaviour()["failed_tests"], "name"), [name]);
    }
}

#[test]
fn steps_commits_and_printed_files_are_worded() {
    let old = [
        ("cat conf.py", 0, "a = 1\nb = 2"),
        ("doxygen", 3, ""),
        ("python -m sphinx -b html . out", 20, ""),
    ];
    let new = [
        ("cat conf.py", 0, "a = 1\nb = 3"),
        ("python -m sphinx -W -b html . out", 95, ""),
        ("latexmk", 3, ""),
    ];
    let text = text(&read_the_docs(COMMIT, true, &old), &read_the_docs(&COMMIT[..8], true, &new));
    for expected in [
        "Same commit (01234567), so only the environment moved",
        "slower: `python -m sphinx -W -b html . out` took 20 s → 95 s",
        "sphinx: now with `-W`",
        "added: latexmk",
        "removed: doxygen",
        "  -b = 2\n  +b = 3\n",
    ] {
        assert!(text.contains(expected), "{expected} is not in\n{text}");
    }
}

#[test]
fn other_output_differs_by_its_results_and_not_by_its_timing() {
    let build = |output| passed(&step("python report.py", output));
    let report = compare(&build("mean 3.5\ndone in 1.2s"), &build("mean 3.25\ndone in 4.0s"));
    let change = &report.behaviour()["output"][0];
    assert_eq!(
        [strings(&change["gone"], "text"), strings(&change["new"], "text")],
        [["mean 3.5"], ["mean 3.25"]]
    );
}

#[test]
fn a_credential_in_an_error_is_masked() {
    let new = failed(&step("make", "ERROR: cannot fetch https://ci:hunter2@files.example/a"));
    let text = text(&passed(&step("make", "")), &new);
    assert!(text.contains("cannot fetch") && !text.contains("hunter2"), "{text}");
}

fn script(lines: &str) -> String {
    let first = lines.lines().next().unwrap();
    format!("##[group]Run {first}\n{lines}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\nran\n")
}

#[test]
fn a_program_is_given_only_its_own_arguments() {
    let report = |old, new| text(&passed(&script(old)), &passed(&script(new)));
    let guarded = report("mypy src", "set +e\nmypy src\nset -e");
    assert!(!guarded.contains("now with"), "{guarded}");
    let second = report("make\nmypy src", "make\nmypy --strict src");
    assert!(second.contains("  mypy: now with `--strict`"), "{second}");
    let longer = report("make\nmypy src", "make\nmypy src\nruff check");
    assert!(longer.contains("the step that runs make: now with `ruff check`"), "{longer}");
}

#[test]
fn a_failed_script_is_named_by_its_program() {
    let script = script("conda activate kiln\ncd app\nmypy src");
    let text = text(&passed(&script), &failed(&script));
    assert!(text.contains("failed in `mypy …`"), "{text}");
}
