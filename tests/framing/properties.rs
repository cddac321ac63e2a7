//! Seeded properties over every recorded log.

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Scratch, fixture, show};
use crate::wrap::{RUNNERS, SAVES, SERVICES, prefixed};

fn logs() -> Vec<PathBuf> {
    let cases = ["python", "native"].iter().flat_map(|family| fixture(family).read_dir().unwrap());
    let mut logs: Vec<PathBuf> = cases.map(|case| case.unwrap().path().join("build.log")).collect();
    logs.retain(|log| log.is_file());
    logs.sort();
    logs
}

fn text(log: &PathBuf) -> String {
    std::fs::read_to_string(log).unwrap()
}

/// A framing may name a scope, so the facts are compared without theirs.
fn facts(log: impl AsRef<[u8]>) -> Vec<String> {
    let shown = show(log);
    let facts = shown["facts"].as_array().unwrap().iter();
    let mut facts: Vec<String> =
        facts.map(|fact| format!("{} {} {}", fact["kind"], fact["name"], fact["value"])).collect();
    facts.sort();
    facts
}

fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(7);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 20, ..Config::default() }
}

/// The starts of lines that change a stream's state, to be met in orders that no tool prints.
const MARKERS: &[&str] = &[
    "##[group]Run ",
    "##[endgroup]",
    "##[error]",
    "shell: ",
    "env:",
    "##[section]Starting: ",
    "Script contents:",
    "#1 [a 1/1] RUN ",
    "#1 0.1 ",
    "#1 DONE 1s",
    "#1 ERROR",
    "#0 building with \"",
    " > [1/1] RUN x:",
    "------",
    " => ",
    "Step 1/2 : FROM a AS b",
    "Step 2/2 : FROM b",
    "Step 2/2 : RUN ",
    "[a configure] ",
    "[a configure completed in 1 seconds]",
    "[build] ",
    "[rtd-command-info] ",
    "EXEC\t.\t",
    "END\t1.0\t1.0\t",
    "$ ",
    "+ ",
    "> ",
    "(a) ",
    "PS C:\\",
    "➜  ",
    "a@b:~$ ",
    "a\tb\t2026-03-04T05:06:07.1234567Z ",
    "2026-03-04T05:06:07.123456Z 01O+",
    "section_start:1:a\r",
    "At line:1 char:1",
    "    + CategoryInfo  ",
    "\x1b[",
    "\x1b]",
    "\x1b7",
    "\x1b8",
    "[0m",
    "\x08",
    "\r",
    "\\",
    "'",
    "é",
    " ",
    "x",
    "\n",
    "\n",
    "\n",
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_framing_around_any_log_leaves_its_facts_the_same(
        log in select(logs()),
        (runner, run) in select(RUNNERS),
        (service, serve) in select(SERVICES),
        (saved, save) in select(SAVES),
    ) {
        let log = text(&log);
        let framed = save(&serve(&run(&log)));
        prop_assert_eq!(facts(framed), facts(&log), "{} in {}, {}", runner, service, saved);
    }

    #[test]
    fn markers_in_any_order_are_read_or_refused(parts in prop::collection::vec(select(MARKERS), 1..300)) {
        let run = Scratch::new().write("build.log", parts.concat()).run(["show", "build.log"]);
        prop_assert!(matches!(run.code, 0 | 2), "{:?}", run);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn where_the_read_buffer_splits_does_not_matter(log in select(logs()), into in 0.0..1.0_f64) {
        let log = text(&log);
        // The first read is of 64 KiB.
        let padding = (64 << 10) - (log.len() as f64 * into) as usize;
        let lines = "filler.\n".repeat(padding / 8) + &".".repeat(padding % 8);
        prop_assert_eq!(facts(format!("{lines}\n{log}")), facts(&log));
    }

    #[test]
    fn progress_that_is_drawn_over_leaves_no_trace(log in select(logs())) {
        let log = text(&log).replace("\r\n", "\n");
        let drawn = prefixed("Successfully installed ghost-1.0\r 50% [###   ]\r\x1b[K", &log);
        prop_assert_eq!(facts(drawn), facts(&log));
    }
}
