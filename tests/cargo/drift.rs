//! What differs between builds, and how to undo it.

use crate::support::{Scratch, diff};
use crate::*;

#[test]
fn a_cached_crate_is_unknown_and_not_removed() {
    let changes = changes(&recorded("cargo/fresh/build.log"), &recorded("cargo/cached/build.log"));
    assert_eq!(changes.len(), 10);
    assert!(changes.iter().all(|change| change.ends_with(" unknown")), "{changes:?}");
}

#[test]
fn a_cached_version_is_unknown_too() {
    let both = ["syn v1.0.109", "syn v2.0.50"];
    assert_eq!(changes(&build(&both), &build(&both[1..])), ["syn unknown"]);
    assert_eq!(changes(&build(&both[1..]), &build(&both)), ["syn unknown"]);
    assert_eq!(changes(&verbose_build(&both), &verbose_build(&both[1..])), ["syn changed"]);
}

#[test]
fn only_whole_verbose_runs_show_that_a_crate_is_gone() {
    let old = verbose_build(&["itoa v1.0.9", "semver v1.0.20"]);
    let new = verbose_build(&["itoa v1.0.9"]);
    assert_eq!(changes(&old, &new), ["semver removed"]);
    assert_eq!(
        changes(&old, &recorded("cargo/add/build.log")),
        ["itoa upgraded", "semver removed", "dice added"]
    );
    let failed = new.replace(FINISHED, "error: could not compile `dice`\n");
    for partial in [
        new.replace(FINISHED, ""),
        new.replace("$ cargo build --verbose\n", ""),
        format!("{new}$ cargo test\n{FINISHED}"),
        format!("{failed}{new}"),
        failed,
    ] {
        assert_eq!(changes(&old, &partial), ["semver unknown"], "{partial}");
    }
}

#[test]
fn the_projects_own_crates_do_not_drift() {
    let version =
        |it| build(&[&format!("dice v{it} (/src/dice)"), &format!(r"pips v{it} (C:\src\pips)")]);
    let [old, new] = ["0.3.0", "0.4.0"].map(|it| build(&["itoa v1.0.9"]) + &version(it));
    let run =
        Scratch::new().write("old", old).write("new", new).run(["check", "new", "--lock", "old"]);
    assert_eq!(run.code, 0, "{run:?}");
}

#[test]
fn a_crate_is_not_the_python_package_of_its_name() {
    let with = |version| {
        format!("$ pip install regex\nSuccessfully installed regex-{version}\n")
            + &build(&[&format!("regex v{version}")])
    };
    let report = diff(&with("1.9.0"), &with("1.10.0"));
    assert_eq!(
        words(&report["changes"], ["kind", "name"]),
        ["python-package regex", "cargo-package regex"]
    );
}

#[test]
fn the_remedy_names_the_version_that_moved() {
    let remedy = |old: &[&str], new: &[&str]| remedies(&build(old), &build(new));
    assert_eq!(
        remedy(&["rand v0.8.5"], &["rand v0.9.5"]),
        ["cargo update rand@0.9 --precise 0.8.5"]
    );
    assert_eq!(
        remedy(&["syn v1.0.109", "syn v2.0.50"], &["syn v1.0.109", "syn v2.0.51"]),
        ["cargo update syn@2 --precise 2.0.50"]
    );
    assert_eq!(
        remedy(&["syn v1.0.1", "syn v2.0.1"], &["syn v1.0.2", "syn v2.0.2"]),
        ["cargo update syn@1 --precise 1.0.1 && cargo update syn@2 --precise 2.0.1"]
    );
    assert_eq!(
        remedy(&["syn v1.0.1", "syn v2.0.1"], &["syn v3.0.0"]),
        NONE,
        "which did it replace?"
    );
    let from_git = "cup v0.2.0 (https://git.example/cup#3fb923b6)";
    assert_eq!(remedy(&["cup v0.1.0"], &[from_git]), NONE);
}

#[test]
fn history_names_the_crate_that_broke_the_build() {
    let scratch = Scratch::new();
    for (name, log) in [("1.log", "old"), ("2.log", "old"), ("3.log", "new")] {
        scratch.write(name, recorded(&format!("pairs/rand-09-distributions/{log}.log")));
    }
    let text = scratch.run(["history", "1.log", "2.log", "3.log"]).stdout;
    assert!(text.contains("try: cargo update rand@0.9 --precise 0.8.5"), "{text}");
}
