//! `--project`: what the failing code reaches.

use crate::logs::{failed, install, passed, step};
use crate::support::{Run, Scratch};

const TESTS: &str = "import pytest
from desk import write
from desk.drying import dry

@pytest.mark.slow
def test_write():
    assert write('a') == 'a'

def test_dry():
    assert dry('a')
";
const WRITING: &str = "from quill import parts as nibs

def write(text):
    return nibs.cut(text)
";

fn project(output: &str) -> Scratch {
    let scratch = Scratch::new();
    let build = |packages, output| {
        let collected = "Collecting sand (from quill)\nSuccessfully";
        install("3.11.4", packages).replace("Successfully", collected) + &step("pytest", output)
    };
    scratch.write(
        "old.log",
        passed(&build("blotter-1.0 other-1.0 pytest-7.0 quill-1.4 sand-1.0", "")),
    );
    scratch.write(
        "new.log",
        failed(&build("blotter-1.1 other-2.0 pytest-8.0 quill-1.5 sand-1.1", output)),
    );
    scratch
        .write("tests/test_desk.py", TESTS)
        .write("src/desk/__init__.py", "from .writing import write\n");
    scratch.write("src/desk/writing.py", WRITING);
    scratch.write(
        "src/desk/drying.py",
        "import blotter\n\ndef dry(text):\n    return blotter.press(text)\n",
    );
    scratch.write("src/desk/unused.py", "import other\n");
    scratch
}

fn failing(test: &str) -> Scratch {
    project(&format!(
        "FAILED tests/test_desk.py::{test} - assert 1 == 2\n=== 1 failed, 1 passed in 0.1s ==="
    ))
}

fn diff(scratch: &Scratch, flags: &[&str]) -> Run {
    scratch.run([&["diff", "old.log", "new.log", "--format", "json"], flags].concat())
}

fn reasons(run: &Run) -> Vec<String> {
    let first = |it: &serde_json::Value| {
        format!("{}: {}", it["name"], it["reasons"][0]["text"]).replace('"', "")
    };
    run.json()["suspects"].as_array().unwrap().iter().map(first).collect()
}

#[test]
fn what_the_failing_test_calls_outranks_what_it_only_imports() {
    assert_eq!(
        reasons(&diff(&failing("test_write[short]"), &["--project", "."])),
        [
            "quill: the failing code uses `quill.parts` (src/desk/writing.py:4)",
            "blotter: the failing code imports `blotter` (src/desk/drying.py:1)",
            "sand: the failing code imports quill, which needs it",
        ]
    );
    assert!(reasons(&diff(&failing("test_dry"), &["--project", "."]))[0].starts_with("blotter: "));
}

#[test]
fn the_test_runner_counts_where_the_project_itself_imports_it() {
    let scratch = failing("test_write");
    scratch.write("src/desk/writing.py", WRITING.replace("quill", "pytest"));
    let found = reasons(&diff(&scratch, &["--project", "."]));
    assert!(found.iter().any(|it| it.starts_with("pytest: the failing code uses")), "{found:?}");
}

#[test]
fn a_frame_counts_only_while_the_file_still_has_its_line() {
    let first = |source: &str| {
        let path = "/venv/lib/python3.11/site-packages/desk/writing.py";
        let error = format!(
            "Traceback (most recent call last):\n  File \"{path}\", line 4, in write\n    {source}\nTypeError: too blunt"
        );
        let found = reasons(&diff(&project(&error), &["--project", "."]));
        found.into_iter().find(|it| it.starts_with("quill")).unwrap()
    };
    assert_eq!(
        first("return nibs.cut(text)"),
        "quill: the failing line uses `quill.parts` (src/desk/writing.py:4)"
    );
    assert!(first("return pens.cut(text)").contains("the failing code imports"));
}

#[test]
fn the_current_folder_is_used_only_if_it_is_plainly_the_project() {
    let is_used = |scratch: &Scratch| {
        let run = diff(scratch, &[]);
        assert_eq!(
            run.stderr.contains("taken as --project"),
            reasons(&run)[0].starts_with("quill")
        );
        !run.stderr.is_empty()
    };
    assert!(!is_used(&failing("test_write")));
    assert!(is_used(failing("test_write").write("pyproject.toml", "")));
    assert!(!is_used(failing("test_elsewhere").write("pyproject.toml", "")));
}

#[test]
fn a_folder_that_is_not_there_is_an_error_and_a_broken_file_is_none() {
    let scratch = failing("test_write");
    let run = diff(&scratch, &["--project", "absent"]);
    assert!(run.code == 2 && run.stderr.contains("cannot read the project absent"), "{run:?}");
    scratch.write("src/desk/drying.py", format!("x = {}\ndef (", "(".repeat(50_000)));
    assert!(reasons(&diff(&scratch, &["--project", "."]))[0].starts_with("quill"));
}

#[test]
fn all_tests_stand_in_where_the_runner_names_none() {
    let found = reasons(&diff(&project("Results: 1 failed"), &["--project", "."]));
    let imported = found.iter().filter(|it| it.contains(": the failing code imports `"));
    assert_eq!(imported.count(), 2, "{found:?}");
}
