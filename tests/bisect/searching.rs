//! What is proved, and what is not.

use serde_json::json;

use crate::workshop::{KILN_2_FAILS, Workshop, pip_log};
use crate::{assert_says, names};

fn small() -> Workshop {
    Workshop::new(
        "clay==1.0 glaze==1.0 kiln==1.0 peg==1.0",
        "clay==2.0 glaze==2.0 kiln==2.0 slip==1.0",
    )
}

#[test]
fn one_cause_among_thirty_takes_at_most_twelve_trials() {
    for installer in ["uv", "pip"] {
        let report = Workshop::of_thirty().json(&["--installer", installer], KILN_2_FAILS);
        assert_eq!(names(&report["cause"]), ["kiln"]);
        assert_eq!(
            (&report["cause"][0]["old"], &report["pins"]),
            (&json!("1.0"), &json!(["kiln==1.0"]))
        );
        assert!(report["trials"].as_u64().unwrap() <= 12, "{report:#}");
        assert_eq!(report["trials"], report["log"].as_array().unwrap().len());
    }
}

#[test]
fn a_right_first_suspect_takes_four_trials() {
    let packages = |version: &str| {
        let others = (1..30).map(|n| format!("clay{n}-{version} ")).collect::<String>();
        format!("{others}kiln-{version}")
    };
    let traceback = "$ .venv/bin/python fire.py\nTraceback (most recent call last):\n  \
        File \"/home/ci/project/.venv/lib/python3.40/site-packages/kiln/heat.py\", line 3, in up\n\
        TypeError: too hot\n";
    let old = pip_log("3.40.0", &packages("1.0"), "$ .venv/bin/python fire.py\ndone\n");
    let workshop = Workshop::of_files(&old, &pip_log("3.40.0", &packages("2.0"), traceback));
    let report = workshop.json(&[], KILN_2_FAILS);
    assert_eq!((names(&report["cause"]), &report["trials"]), (vec!["kiln"], &json!(4)));
}

#[test]
fn the_text_gives_the_proof_the_pin_and_each_trial() {
    let run = Workshop::new("clay==1.0 kiln==1.0", "clay==1.0 kiln==2.0").text(&[], KILN_2_FAILS);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert_eq!((run.code, lines[0], run.stderr.as_str()), (0, "Proven cause", ""));
    assert!(lines[1].starts_with("  kiln 1.0 → 2.0"), "{run:?}");
    assert_says(&run.stdout, "the command fails: TypeError: too hot\n");
    assert_says(&run.stdout, "\nPin\n  kiln==1.0\n");
    assert_says(&run.stdout, "Trials  3 of `sh check.sh`, on Python 3.40.0 with uv\n");
    assert_says(&run.stdout, "2  the old environment        passes\n");
}

#[test]
fn added_and_removed_packages_are_causes_too() {
    let vanished = small().json(&[], "has peg");
    assert_eq!(
        (&vanished["cause"][0]["change"], &vanished["pins"]),
        (&json!("removed"), &json!(["peg==1.0"]))
    );
    assert_says(&small().text(&[], "! has slip").stdout, "# keep slip out of the environment");
}

#[test]
fn two_packages_that_must_both_go_are_both_found() {
    let report = Workshop::of_thirty().json(&[], "has clay3 1.0 && has slip20 1.0");
    assert_eq!(names(&report["cause"]), ["clay3", "slip20"]);
}

#[test]
fn mixes_that_fail_differently_or_skip_do_not_mislead() {
    for mismatch in ["fail 'ImportError: no peg'", "exit 125"] {
        let script =
            format!("if has clay 1.0 && has kiln 2.0; then {mismatch}; fi\n{KILN_2_FAILS}");
        let report = small().json(&[], &script);
        assert_eq!(names(&report["cause"]), ["kiln"]);
        assert!(report["log"].as_array().unwrap().iter().any(|trial| trial["result"] == "skip"));
    }
}

#[test]
fn a_package_that_the_old_culprit_needs_is_told_apart() {
    let script = format!("{KILN_2_FAILS}\nhas peg || fail 'ImportError: no peg'");
    let run = small().text(&[], &script);
    assert_says(&run.stdout, "the command fails differently: ImportError: no peg");
    assert_says(&run.stdout, "\nPin\n  kiln==1.0\n  peg==1.0\n");
}

#[test]
fn a_failure_that_is_not_the_environments_has_no_culprit() {
    let report = small().json(&[], "fail 'SyntaxError: bad'");
    assert_eq!((&report["status"], &report["cause"]), (&json!("old-does-not-pass"), &json!([])));
    assert_eq!(report["trials"], 2);
    let same = Workshop::new("kiln==1.0", "kiln==1.0").text(&[], "false");
    assert_eq!(same.code, 2);
    assert_says(&same.stderr, "the old and new environments are the same");
}

#[test]
fn what_cannot_be_rebuilt_is_listed() {
    let log = |compiler: &str| {
        let configure =
            format!("$ cmake -B build\n-- The C compiler identification is GNU {compiler}\n");
        pip_log("3.40.0", "kiln-1.0", &configure)
    };
    let run = Workshop::of_files(&log("12.2.0"), &log("14.1.0")).text(&[], "true");
    assert_eq!(run.code, 2);
    assert_says(&run.stdout, "the command passes in the new environment");
    assert_says(&run.stdout, "compiler  C  GNU 12.2.0 → GNU 14.1.0");
}

#[test]
fn a_command_that_cures_itself_proves_nothing() {
    let report = small().json(&[], "test -e cache || { touch cache; exit 1; }");
    assert_eq!((&report["status"], &report["cause"]), (&json!("unsteady"), &json!([])));
}

#[test]
fn fail_on_finds_a_warning_in_a_green_run() {
    let script = r"if has kiln 2.0; then printf '\033[33mwarning\033[0m: cracked\r\n' >&2; fi";
    assert_eq!(small().json(&[], script)["status"], "new-does-not-fail");
    let report = small().json(&["--fail-on", "^warning: cracked$"], script);
    assert_eq!(names(&report["cause"]), ["kiln"]);
}

#[test]
fn repeat_catches_a_failure_that_comes_one_run_in_three() {
    let script = "echo >> runs; has kiln 1.0 || test $(($(wc -l < runs) % 3)) != 0";
    assert_eq!(small().json(&[], script)["status"], "new-does-not-fail");
    assert_eq!(names(&small().json(&["--repeat", "3"], script)["cause"]), ["kiln"]);
}

/// The verdict on a mix that prints `later` and fails, where the new environment printed `first`.
fn verdict_on(later: &str, first: &str) -> serde_json::Value {
    let script = format!(
        "has kiln 1.0 && exit 0\nif has clay 2.0; then fail \"{first}\"; fi\nfail \"{later}\""
    );
    let report = Workshop::new("clay==1.0 kiln==1.0", "clay==2.0 kiln==2.0").json(&[], &script);
    let mut trials = report["log"].as_array().unwrap().iter();
    trials.find(|trial| trial["reverted"] == json!(["clay"])).unwrap()["result"].clone()
}

#[test]
fn a_failure_is_known_by_its_error_and_not_by_its_noise() {
    let first =
        "___ test_fire ___\nE   OSError: <Kiln at 0x7f3a> lost /tmp/a1/x\n1 failed in 0.31s";
    assert_eq!(verdict_on("KeyError: 'x'\nOSError: <Kiln at 0x55be> lost /tmp/zz/x", first), "bad");
    assert_eq!(verdict_on("ImportError: no glaze\n1 failed in 0.31s", first), "skip");
    assert_eq!(verdict_on("1 failed in 0.31s", first), "skip");
}

#[test]
fn without_a_known_error_the_complaint_counts() {
    assert_eq!(
        verdict_on("step 2\nbuild failed after 12s", "step 9\nbuild failed after 7s"),
        "bad"
    );
    assert_eq!(verdict_on("error: no theme", "error: bad link"), "skip");
}

#[test]
fn a_package_and_its_core_move_together_and_only_the_needed_one_is_the_cause() {
    let workshop =
        Workshop::new("clay==1.0 kiln==1.0 kiln-core==1.0", "clay==2.0 kiln==2.0 kiln-core==2.0");
    let report = workshop.json(&[], KILN_2_FAILS);
    assert_eq!(names(&report["cause"]), ["kiln"]);
    let mut trials = report["log"].as_array().unwrap().iter();
    assert!(trials.any(|trial| trial["reverted"] == json!(["kiln", "kiln-core"])), "{report:#}");
}

#[test]
fn the_culprit_comes_before_what_had_to_move_with_it() {
    let script = format!(
        "if has kiln 1.0 && has clay 2.0; then fail 'ImportError: no dip'; fi\n{KILN_2_FAILS}"
    );
    assert_eq!(names(&small().json(&[], &script)["cause"]), ["kiln", "clay"]);
}
