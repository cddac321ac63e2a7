//! Recorded pairs, with real packages from the index that uv and pip are set up for.
//!
//! They need uv on PATH, and Python 3.10 with `venv` where `bisect` looks for it: the old
//! greenlet of the SQLAlchemy pair has no wheel for a later one.

use serde_json::Value;

use crate::names;
use crate::support::{self, Scratch};

const ENGINE_EXECUTE: &str =
    "import sqlalchemy; sqlalchemy.create_engine('sqlite://').execute('select 1')";

fn log(pair: &str, name: &str) -> String {
    std::fs::read_to_string(support::fixture(&format!("pairs/{pair}/{name}"))).unwrap()
}

/// The reports under uv and under pip.
fn bisect(old: &str, new: &str, program: &str) -> [Value; 2] {
    ["uv", "pip"].map(|installer| {
        let scratch = Scratch::new();
        scratch.write("old.log", old).write("new.log", new);
        let options =
            ["bisect", "old.log", "new.log", "--format", "json", "--installer", installer];
        let run = scratch.run([&options[..], &["--", "python", "-c", program]].concat());
        let report = run.json();
        assert_eq!(run.code == 0, report["status"] == "proved", "{run:?}");
        println!("{installer}: {} trials; {}", report["trials"], report["summary"]);
        report
    })
}

fn assert_proves(reports: [Value; 2], cause: &str, most_trials: u64) {
    for report in reports {
        assert_eq!(names(&report["cause"]), [cause], "{report:#}");
        assert!(report["trials"].as_u64().unwrap() <= most_trials, "{report:#}");
    }
}

#[test]
#[ignore = "installs real packages"]
fn sqlalchemy_2_lost_engine_execute() {
    let pair = "sqlalchemy-2-engine-execute";
    let reports = bisect(&log(pair, "old.log"), &log(pair, "new.log"), ENGINE_EXECUTE);
    assert_proves(reports, "sqlalchemy", 12);
}

#[test]
#[ignore = "installs real packages"]
fn pytz_vanished() {
    let pair = "pytz-vanished-with-babel-212";
    assert_proves(bisect(&log(pair, "old.log"), &log(pair, "new.log"), "import pytz"), "pytz", 4);
}

#[test]
#[ignore = "installs real packages"]
fn logs_cut_before_the_failure_leave_no_suspect_and_still_give_a_proof() {
    let cut = |name| {
        let whole = log("bcrypt-41-passlib-trapped-error", name);
        whole.split_once("$ python tools/").unwrap().0.to_owned()
    };
    let (old, new) = (cut("old.log"), cut("new.log"));
    assert!(!names(&support::diff(&old, &new)["suspects"]).contains(&"bcrypt"));
    assert_proves(bisect(&old, &new, "import bcrypt; bcrypt.__about__"), "bcrypt", 12);
}

#[test]
#[ignore = "installs real packages"]
fn the_projects_own_mistake_has_no_culprit() {
    for report in bisect("six==1.16.0\n", "six==1.17.0\n", "import six; six.misspelt") {
        assert_eq!(report["status"], "old-does-not-pass");
        assert!(names(&report["cause"]).is_empty());
    }
}
