//! Floods and damaged logs.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::logs::{compare, failed, install, passed, step, strings};
use crate::support::{Scratch, fixture};

fn flood(first: usize) -> String {
    let warning = |n| format!("a.c:1:1: warning: unused variable 'v{n}' [-Wunused-variable]\n");
    (first..first + 6000).map(warning).collect()
}

#[test]
fn a_flood_is_cut_openly_and_hides_no_later_error() {
    let old = passed(&(step("make", &flood(0)) + &step("make check", "")));
    let new =
        failed(&(step("make", &flood(3000)) + &step("make check", "b.c:2:2: error: stray token")));
    let report = compare(&old, &new);
    // The old build may have printed the rest too, so none of them is called new.
    assert_eq!(report.symptoms(), ["new 1 error: stray token"]);
    let not_compared = strings(&report.behaviour()["not_compared"], "text").join("\n");
    assert!(
        not_compared.contains("1000 warnings, errors or test results of the old log"),
        "{not_compared}"
    );
    assert_eq!(report.0["new"]["incomplete"], serde_json::json!([]));
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    /// Real errors, with lines dropped, cut short and spliced with other characters.
    #[test]
    fn a_damaged_log_never_crashes_or_cites_a_line_that_it_lacks(
        pair in prop::sample::select(&["werkzeug-3-url-quote", "cuda13-drops-sm", "gcc13-cstdint", "docutils-018-under-old-sphinx"][..]),
        damage in prop::collection::vec((0..40_usize, 0..120_usize, "[:é’ (_E\"']{0,3}"), 1..25),
    ) {
        let read = |log| std::fs::read_to_string(fixture("pairs").join(pair).join(log)).unwrap();
        let mut lines: Vec<String> = read("new.log").lines().map(str::to_owned).collect();
        for (from_end, keep, splice) in damage {
            let at = lines.len().saturating_sub(from_end + 1);
            lines[at] = lines[at].chars().take(keep).chain(splice.chars()).collect();
        }
        let new = install("3.11.4", "quill-1.0") + &lines.join("\n");
        let scratch = Scratch::new();
        let run = scratch.write("old.log", read("old.log")).write("new.log", &new).run(["diff", "old.log", "new.log", "--format=json"]);
        prop_assert_eq!(run.code, 0, "{}", run.stderr);
        let cited = run.json()["behaviour"]["failure"]["error"]["line"].as_u64().unwrap_or(1);
        prop_assert!(cited as usize <= new.lines().count());
    }
}
