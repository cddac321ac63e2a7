//! A lock round-trips, for every fixture and for any text.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::logs_under;
use crate::*;

/// `new` passes its own lock if its installs ended, differs from it in nothing, and the lock's lock is the lock.
fn assert_round_trip(scratch: &Scratch, what: &str) {
    let verdict = judged(scratch, &[]);
    let is_unfinished = scratch.read("old").contains("gap = \"unfinished\"");
    assert!(verdict == "pass" || (is_unfinished && verdict == "unverified !(all)"), "{what}");
    let changes = scratch.run(["diff", "new", "old", "--format", "json"]).json()["changes"].take();
    assert_eq!(changes, serde_json::json!([]), "{what}");
    assert_eq!(scratch.run(["lock", "old"]).stdout, scratch.read("old"), "{what}");
    scratch.write("saved.json", scratch.run(["show", "new", "--format", "json"]).stdout);
    assert_eq!(scratch.run(["lock", "saved.json"]).stdout, scratch.read("old"), "{what}");
}

#[test]
fn every_fixture_round_trips() {
    let mut locked = 0;
    for log in logs_under(&support::fixture("")) {
        let scratch = pair("", std::fs::read(&log).unwrap());
        if scratch.run(["lock", "new", "-o", "old"]).code == 0 {
            assert_round_trip(&scratch, &log.display().to_string());
            locked += 1;
        }
    }
    assert!(locked > 60, "only {locked} fixtures lock anything");
}

#[test]
fn the_same_environment_gives_the_same_bytes() {
    let lock = |log: String| pair("", log).run(["lock", "new"]).stdout;
    assert_eq!(
        lock(pip_log("six-1.16.0 idna-3.7")),
        lock(format!("\n\n{}", pip_log("IDNA-3.7 six-1.16.0")))
    );
    assert_has(&lock(pip_log("six-1.16.0 idna-3.7")), "idna = \"3.7\"\nsix = \"1.16.0\"\n");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_names_and_values_round_trip(
        kind in prop::sample::select(&["cmake-option", "cmake-check", "platform", "tool"][..]),
        facts in prop::collection::btree_map("[ -~é漢]{1,12}", "[ -~\t\né漢🦀]{0,20}", 1..8),
    ) {
        let table = toml::to_string(&facts).unwrap();
        let scratch = pair("", lock_of(&[(kind, &table)]));
        prop_assert_eq!(scratch.run(["lock", "new", "-o", "old"]).code, 0);
        assert_round_trip(&scratch, &table);
        let written: toml::Table = scratch.read("old").parse().unwrap();
        let read: BTreeMap<String, String> = written[kind]["default"]["facts"].clone().try_into().unwrap();
        prop_assert_eq!(read, facts);
    }
}
