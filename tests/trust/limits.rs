//! Past each limit on facts the cut is stated, and what was cut is not called removed.

use serde_json::Value;

use crate::support::{diff, facts, show};

fn repeated(times: usize, line: impl Fn(usize) -> String) -> String {
    (0..times).map(line).collect()
}

fn is_cut(log: &str, words: &str) -> Value {
    let shown = show(log);
    assert!(shown["incomplete"].to_string().contains(words), "{}", shown["incomplete"]);
    shown
}

/// `long` ends with the one package that `short` has, past the limit.
fn is_cut_and_unknown(short: &str, long: &str) {
    is_cut(long, "10000 packages of one install");
    let changes = diff(short, long)["changes"].take();
    let last = changes.as_array().unwrap().iter().find(|change| change["name"] == "zinc");
    assert_eq!(last.unwrap()["change"], "unknown");
}

#[test]
fn a_long_python_listing() {
    let listing = |before| {
        format!("$ pip freeze\n{}zinc==1.0\n", repeated(before, |n| format!("p{n:05}==1.0\n")))
    };
    is_cut_and_unknown(&listing(0), &listing(10_000));
}

#[test]
fn a_long_conda_listing() {
    let listing = |before| {
        let rows = repeated(before, |n| format!("p{n}   1.0   h1   conda-forge\n"));
        format!(
            "# packages in environment at /opt/envs/ci:\n#\n# Name Version Build Channel\n\
             {rows}zinc   1.0   h1   conda-forge\n"
        )
    };
    is_cut_and_unknown(&listing(0), &listing(10_000));
}

#[test]
fn many_facts_and_a_long_one() {
    let version = "1".repeat(16_000);
    let found = |n| format!("-- Performing Test A{version}{n} - Success\n");
    is_cut(&repeated(1600, found), "100000 facts");
    let install = |version: &str| format!("Successfully installed kiln-{version}\n");
    is_cut(&(install("1.0") + &install(&"1.".repeat(9000))), "longer than 16384 bytes");
}

#[test]
fn many_environments_do_not_lend_their_packages_to_the_last_that_is_kept() {
    let log = repeated(1002, |n| {
        format!(
            "+ python -m venv /e/v{n}\n+ /e/v{n}/bin/pip install p\nSuccessfully installed p{n}-1\n"
        )
    });
    let packages = facts(&is_cut(&log, "1000 Python environments"), "python-package");
    let late: Vec<&String> = packages.iter().filter(|fact| fact.contains("p100")).collect();
    assert_eq!(
        late,
        ["other environments: p1000 1", "other environments: p1001 1", "v100: p100 1"]
    );
}

#[test]
fn many_environments_or_stages_over_many_jobs() {
    let in_job = |n: usize, text| format!("j{}\ts\t2026-03-04T05:06:07.1234567Z {text}\n", n / 500);
    let environment = |n| in_job(n, format!("+ python -m venv /e/v{n}"));
    let install = in_job(0, "Successfully installed kiln-1.0".to_owned());
    is_cut(&(install + &repeated(5001, environment)), "5000 Python environments");
    let stage = |n| in_job(n, format!("#{n} [s{n} 2/3] RUN python -m venv /e"));
    is_cut(&repeated(5001, stage), "5000 scopes");
}

#[test]
fn a_pin_counts_however_many_others_require_the_package() {
    let others = repeated(30, |n| format!("Collecting clay (from p{n})\n"));
    let shown = show(format!(
        "$ pip install -r r.txt\n{others}Collecting clay==1.0 (from -r r.txt (line 1))\n\
         Successfully installed clay-1.0\n"
    ));
    assert_eq!(shown["findings"], serde_json::json!([]));
}

#[test]
fn a_pattern_too_deep_to_compile_unsets_nothing() {
    let pattern = format!("*{}{}", "{a,".repeat(600), "}".repeat(600));
    let shown = show(format!("+ cmake -DA=1 -DB=1 -UB '-U{pattern}' .\n-- Configuring done\n"));
    assert_eq!(facts(&shown, "cmake-option"), ["A 1"]);
}
