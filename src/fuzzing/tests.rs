//! The fuzzers' checks, on their seeds and on seeded random versions.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn each_target_passes_its_seeds() {
    type Target = fn(&[u8]);
    let targets: [(&str, Target); 5] = [
        ("logs", super::logs),
        ("locks", super::locks),
        ("archives", super::archives),
        ("binaries", super::binaries),
        ("small_parsers", super::small_parsers),
    ];
    for (name, target) in targets {
        let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(name);
        for seed in seeds.read_dir().unwrap() {
            target(&std::fs::read(seed.unwrap().path()).unwrap());
        }
    }
}

#[test]
fn a_binary_with_a_wrong_byte_or_cut_short_is_survived() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/binaries");
    for entry in folder.read_dir().unwrap() {
        let sound = std::fs::read(entry.unwrap().path()).unwrap();
        super::binaries(&sound);
        for at in (0..sound.len()).step_by(sound.len() / 100 + 1).chain(4..48) {
            super::binaries(&sound[..at]);
            super::binaries(&[&sound[..at], b"\xff", &sound[at + 1..], b"\0"].concat());
        }
    }
}

/// Few distinct parts, so that versions often agree in all but one.
fn version() -> impl Strategy<Value = String> {
    let parts = [
        "0",
        "1",
        "01",
        "10",
        "4294967296",
        "99999999999999999999",
        ".",
        ".",
        ".",
        ".0",
        "-",
        "_",
        "+",
        "~",
        "!",
        ":",
        "a",
        "rc",
        "dev",
        "post",
        "git",
        "*",
        "é",
    ];
    let rest = proptest::collection::vec(proptest::sample::select(parts.to_vec()), 0..6);
    rest.prop_map(|rest| format!("1{}", rest.concat()))
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn each_order_of_versions_is_total(versions in proptest::collection::vec(version(), 5)) {
        super::assert_total_order(&versions.iter().map(String::as_str).collect::<Vec<_>>());
    }
}
