//! `diff A A` is empty and `diff B A` mirrors `diff A B`, for recorded logs with lines left out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::support::{Scratch, fixture, logs_under};

/// Two logs of one folder, so that they have facts in common.
fn pairs() -> impl Strategy<Value = (PathBuf, PathBuf)> {
    let logs = logs_under(&fixture(""));
    let pairs = logs.windows(2).map(|pair| (pair[0].clone(), pair[1].clone()));
    select(pairs.collect::<Vec<_>>())
}

/// The log without a run of up to 40 lines.
fn damaged(path: &Path, (from, length): (Index, usize)) -> String {
    let log = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let mut lines: Vec<&str> = log.split_inclusive('\n').collect();
    let from = from.index(lines.len());
    lines.drain(from..lines.len().min(from + length));
    // Whatever is lost, it stays a build. Only a new log that simply ends may be cut, so both end alike.
    format!("$ ninja --version\n1.12.1\n$ ./build\n{}\n$ ./done\n", lines.concat())
}

fn changes(scratch: &Scratch, old: &str, new: &str) -> Vec<Value> {
    let diff = scratch.run(["diff", old, new, "--format", "json"]).json();
    diff["changes"].as_array().unwrap().clone()
}

fn moves(changes: &[Value], backwards: bool) -> BTreeSet<String> {
    let opposites = [("upgraded", "downgraded"), ("added", "removed")];
    let described = |change: &Value| {
        let how = change["change"].as_str().unwrap();
        let mut both_ways = opposites.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let how = both_ways.find(|pair| backwards && pair.0 == how).map_or(how, |pair| pair.1);
        let (old, new) = if backwards { ("new", "old") } else { ("old", "new") };
        format!("{} {} {} {} {how}", change["kind"], change["name"], change[old], change[new])
    };
    changes.iter().map(described).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 40,
        max_shrink_iters: 20,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_build_does_not_differ_from_itself((log, _) in pairs(), cut in (any::<Index>(), 0..40usize)) {
        let scratch = Scratch::new();
        scratch.write("a.log", damaged(&log, cut));
        prop_assert_eq!(changes(&scratch, "a.log", "a.log"), Vec::<Value>::new());
    }

    #[test]
    fn swapping_the_builds_mirrors_the_changes(
        (a, b) in pairs(),
        cuts in [(any::<Index>(), 0..40usize), (any::<Index>(), 0..40usize)],
    ) {
        let scratch = Scratch::new();
        scratch.write("a.log", damaged(&a, cuts[0])).write("b.log", damaged(&b, cuts[1]));
        let (forward, backward) =
            (changes(&scratch, "a.log", "b.log"), changes(&scratch, "b.log", "a.log"));
        prop_assert_eq!(moves(&forward, false), moves(&backward, true));
    }
}
