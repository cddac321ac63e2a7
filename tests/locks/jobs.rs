//! A build of several jobs, against a lock or a log of one.

use super::{Scratch, assert_has, pip_log, verdict};

const ERROR: &str = "+ python app.py\nTraceback (most recent call last):\n  File \"app.py\", line 1, in <module>\nImportError: cannot import name 'fire' from 'kiln'\n";

fn two_jobs() -> Scratch {
    let good = pip_log("glaze-1.0 kiln-1.0") + "+ python app.py\nready\n";
    let scratch = Scratch::new();
    scratch.write("good.log", &good).write("ci/unit.log", format!("\n\n\n\n\n\n{good}"));
    scratch
        .write("ci/wide.log", &good)
        .write("ci/smoke.log", pip_log("glaze-1.0 kiln-2.0") + ERROR);
    scratch
}

#[test]
fn every_job_is_judged_against_a_lock_without_jobs() {
    let scratch = two_jobs();
    for lock in ["one.lock", "requirements.txt"] {
        scratch.run(["lock", "good.log", "-o", lock]);
        let check =
            |flags: &[&str]| scratch.run([&["check", "ci", "--lock", lock], flags].concat());
        assert_eq!(verdict(&check(&["--format", "json"])), "drift !kiln");
        let text = check(&[]).stdout;
        assert_has(&text, "kiln in smoke");
        assert_has(&text, "--job");
        assert_eq!(check(&["--job", "unit"]).code, 0);
    }
    scratch.run(["lock", "ci", "-o", "all.lock"]);
    assert_eq!(scratch.run(["check", "ci", "--lock", "all.lock"]).code, 0);
}

#[test]
fn diff_compares_the_job_that_failed_and_names_it() {
    let text = two_jobs().run(["diff", "good.log", "ci"]).stdout;
    for part in ["ci (job `smoke`): failed", "kiln 1.0 → 2.0", "2 other jobs", "--job"] {
        assert_has(&text, part);
    }
    assert!(!text.contains("did not run"), "{text}");
}
