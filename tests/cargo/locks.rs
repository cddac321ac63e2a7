//! `Cargo.lock` as an input, and crates in builddrift's own formats.

use crate::support::{Scratch, show};
use crate::*;

fn check(log: &str, lock: &str) -> support::Run {
    let scratch = Scratch::new();
    scratch.write("build.log", log).write("Cargo.lock", lock);
    scratch.run(["check", "build.log", "--lock", "Cargo.lock"])
}

#[test]
fn a_lock_and_the_log_of_its_build_agree() {
    let [lock, log] =
        ["Cargo.lock", "build.log"].map(|it| recorded(&format!("cargo/two-versions/{it}")));
    let sources = |input: &str| {
        let shown = show(input);
        shown["facts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|fact| fact["source"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(crates(&lock), crates(&log));
    assert_eq!(sources(&lock), sources(&log));
    assert_eq!(sources(&lock)[2..], ["project", "project"]);
    assert_eq!(check(&log, &lock).code, 0);
}

#[test]
fn a_verbose_build_may_lack_the_crates_of_other_platforms() {
    let lock = recorded("inventories/Cargo.lock");
    assert!(lock.contains("name = \"wasi\""));
    let run = check(&recorded("cargo/fresh/build.log"), &lock);
    assert_eq!(run.code, 0, "{run:?}");
    let one_of_two = verbose_build(&["bitflags v1.3.2"]);
    assert_eq!(changes(&recorded("cargo/two-versions/Cargo.lock"), &one_of_two), NONE);
}

#[test]
fn a_cached_build_does_not_pass_the_gate() {
    let run = check(&recorded("cargo/cached/build.log"), &recorded("inventories/Cargo.lock"));
    assert!(run.code != 0 && run.stdout.starts_with("unverified"), "{run:?}");
}

#[test]
fn two_locks_show_what_went_unless_one_is_cut_short() {
    let lock = recorded("cargo/two-versions/Cargo.lock");
    let tables: Vec<&str> = lock.split_inclusive("\n\n").collect();
    let without = |text: &str| -> String {
        tables.iter().copied().filter(|table| !table.contains(text)).collect()
    };
    let cut = without("name = \"cup\"");
    assert_eq!(changes(&lock, &cut), ["cup unknown"]);
    assert_eq!(changes(&lock, &cut.replace(" \"cup\",\n", "")), ["cup removed"]);
    assert_eq!(changes(&lock, &without("version = \"1.3.2\"")), ["bitflags changed"]);
}

#[test]
fn a_newer_or_broken_lock_is_refused() {
    let lock = recorded("cargo/two-versions/Cargo.lock");
    for (text, cause) in [
        (lock.replace("version = 4", "version = 5"), "Cargo.lock version 5"),
        (lock.replace("name = \"cup\"", ""), "name"),
    ] {
        let run = Scratch::new().write("a.lock", text).run(["show", "a.lock"]);
        assert!(
            run.code == 2 && run.stderr.contains("a.lock") && run.stderr.contains(cause),
            "{run:?}"
        );
    }
}

#[test]
fn no_word_of_a_lock_becomes_an_option_of_the_remedy() {
    let lock = recorded("cargo/two-versions/Cargo.lock");
    assert_eq!(remedies(&lock.replace("\"2.13.2\"", "\"--config=x\""), &lock), NONE);
}

#[test]
fn crates_survive_the_own_lock_and_saved_json() {
    let log = recorded("cargo/two-versions/build.log");
    let scratch = Scratch::new();
    scratch.write("build.log", &log).write("Cargo.lock", "kept");
    let lock = scratch.run(["lock", "build.log"]).stdout;
    assert!(lock.contains("\nbitflags = \"1.3.2, 2.13.2\"\n"), "{lock}");
    assert_eq!(changes(&lock, &log.replace("v1.3.2", "v1.3.1")), ["bitflags downgraded"]);
    assert_eq!(crates(&show(&log).to_string()), crates(&log));
    assert_eq!(scratch.run(["lock", "build.log", "-o", "Cargo.lock"]).code, 2);
    assert_eq!(scratch.read("Cargo.lock"), "kept");
}
