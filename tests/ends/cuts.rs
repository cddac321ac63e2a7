//! Recorded logs, cut at random bytes and compared with their whole.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::claimed;
use crate::support::{Scratch, fixture, logs_under};

/// The main environment's facts whose change fails the default policy.
fn guarded(shown: &Value) -> BTreeSet<String> {
    let kinds = ["python-package", "conda-package", "cargo-package", "compiler", "gpu-target"];
    let is_guarded = |fact: &&Value| {
        (kinds.iter().any(|kind| fact["kind"] == *kind) || fact["kind"] == "cmake-option")
            && fact["scope"].is_null()
            && fact["source"] != "project"
            && !["pip", "setuptools", "wheel"].iter().any(|seed| fact["name"] == *seed)
    };
    let facts = shown["facts"].as_array().unwrap().iter().filter(is_guarded);
    facts.map(|fact| format!("{} {} {}", fact["kind"], fact["name"], fact["value"])).collect()
}

proptest! {
    #![proptest_config(Config {
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_cut_log_claims_nothing_and_passes_only_on_what_it_shows(
        log in select(logs_under(&fixture(""))),
        end in any::<Index>(),
    ) {
        let whole = std::fs::read(&log).unwrap();
        let end = end.index(whole.len());
        let scratch = Scratch::new();
        scratch.write("whole", &whole).write("cut", &whole[..end]);
        let json = |args: &[&str]| scratch.run([args, &["--format", "json"]].concat());

        let (diff, check) = (json(&["diff", "whole", "cut"]), json(&["check", "cut", "--lock", "whole"]));
        if diff.code == 2 {
            prop_assert!(scratch.run(["show", "cut"]).code == 2 && check.code == 2, "{diff:?}");
            return Ok(());
        }
        let diff = diff.json();
        prop_assert_eq!(claimed(&diff), [""; 0], "cut at {}", end);
        let suspects = diff["suspects"].as_array().unwrap();
        prop_assert!(suspects.iter().all(|it| it["confidence"] != "likely"), "cut at {end}");
        if check.code == 0 {
            let [whole, cut] = ["whole", "cut"].map(|log| guarded(&json(&["show", log]).json()));
            prop_assert!(whole.is_subset(&cut), "cut at {end}: {:?}", &whole - &cut);
        }
    }
}
