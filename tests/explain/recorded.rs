//! The recorded pairs, whose causes were proven by reverting them.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{fixture, run};

fn diff(folder: &Path, options: &[&str]) -> crate::support::Run {
    let logs = ["old.log", "new.log"].map(|log| folder.join(log).display().to_string());
    run(["diff", &logs[0], &logs[1]].iter().chain(options))
}

fn pairs() -> Vec<(String, Vec<Value>, Value)> {
    let folders = std::fs::read_dir(fixture("pairs")).unwrap().map(|entry| entry.unwrap().path());
    let pairs = folders.filter(|folder| folder.is_dir()).map(|folder| {
        let truth: Value =
            serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        (name, truth["cause"].as_array().unwrap().clone(), diff(&folder, &["--format=json"]).json())
    });
    pairs.collect()
}

#[test]
fn the_cause_ranks_first_and_only_a_cause_is_likely() {
    let (mut missed, mut with_cause, mut likely) = (Vec::new(), 0, 0);
    for (name, causes, report) in pairs() {
        let suspects = report["suspects"].as_array().unwrap();
        let is_cause =
            |suspect: &Value| causes.contains(&json!([suspect["kind"], suspect["name"]]));
        for (rank, suspect) in suspects.iter().enumerate() {
            assert!(!suspect["reasons"].as_array().unwrap().is_empty(), "{name}: {suspect}");
            if suspect["confidence"] == "likely" {
                assert!(rank == 0 && is_cause(suspect), "{name}: {suspect}");
                likely += 1;
            }
        }
        with_cause += usize::from(!causes.is_empty());
        if !causes.is_empty() && !suspects.first().is_some_and(is_cause) {
            missed.push(name);
        }
    }
    assert_eq!(missed, [""; 0], "the cause is not first");
    assert!(
        with_cause >= 50 && likely * 3 >= with_cause * 2,
        "{likely} of {with_cause} are likely"
    );
}

#[test]
fn the_old_builds_deprecation_explains_the_rocm_docs_failure() {
    let text = diff(&fixture("rocm-docs"), &[]).stdout;
    let verdict: Vec<&str> =
        text.lines().take_while(|line| !line.starts_with("Key tools")).collect();
    let verdict = verdict.join("\n");
    for expected in [
        "Likely cause",
        "sphinx 7.3.7 → 8.0.2",
        "warned about `intersphinx_mapping`",
        "try: sphinx==7.3.7",
    ] {
        assert!(verdict.contains(expected), "{expected} is not in\n{verdict}");
    }
}

#[test]
fn a_downgrade_is_traced_to_the_package_that_forced_it() {
    let report = diff(&fixture("pairs/awscli-downgrades-docutils"), &["--format=json"]).json();
    let suspect = &report["suspects"][0];
    assert_eq!(
        suspect["origin"][0]["text"],
        "it was downgraded because awscli (added 1.32.67) requires docutils<0.17,>=0.10"
    );
    assert_eq!(
        suspect["path"],
        json!([
            {"by": "ci/requirements.txt", "package": "awscli", "specifier": ""},
            {"by": "awscli", "package": "docutils", "specifier": "<0.17,>=0.10"},
        ])
    );
}
