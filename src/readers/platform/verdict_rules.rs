//! The lines with which programs sum up a run or give up on it.

use crate::model::Outcome::{self, Cancelled, Failure, Success, Unknown};

pub const SUB_MAKE: &str = "]: *** ";
pub const TOX_PASSED: &str = "congratulations :)";

type Test = fn(&str) -> Option<Outcome>;
/// How a line starts, and what the rest of it says of the run.
pub type Verdict = (&'static str, Test);

pub const FAILS: Test = |_| Some(Failure);
pub const PASSES: Test = |_| Some(Success);
/// The program went on, or another has started.
pub const GOES_ON: Test = |_| Some(Unknown);

/// Those of test runners, `make` and packaging tools. Each ecosystem adds its own.
pub const VERDICTS: &[Verdict] = &[
    ("==", pytest),
    ("= ", pytest),
    ("100% tests passed", PASSES),
    ("The following tests FAILED:", FAILS),
    ("Errors while running CTest", FAILS),
    ("Fail:  ", |count| count.trim().parse().ok().map(|count: u64| passes_if(count == 0))),
    ("Timeout:  ", |count| {
        count.trim().parse().ok().filter(|count: &u64| *count > 0).map(|_| Failure)
    }),
    ("FAILED (", FAILS),
    (TOX_PASSED, PASSES),
    ("make: *** ", make),
    ("gmake: *** ", make),
    ("mingw32-make: *** ", make),
    ("ERROR: Build did NOT complete successfully", FAILS),
    ("RPM build errors:", FAILS),
    ("dpkg-buildpackage: error: ", FAILS),
    ("KeyboardInterrupt", |rest| rest.is_empty().then_some(Cancelled)),
];

/// What one line says of the run.
pub fn verdict(rules: &[Verdict], text: &str) -> Option<Outcome> {
    let first = text.as_bytes().first()?;
    let mut rules = rules.iter().filter(|(start, _)| start.as_bytes()[0] == *first);
    let outcome = rules.find_map(|(start, rule)| rule(text.strip_prefix(start)?));
    outcome.or_else(|| if first.is_ascii_digit() { pytest(text) } else { sub_make(text) })
}

fn passes_if(condition: bool) -> Outcome {
    if condition { Success } else { Failure }
}

/// `== 1 failed, 3 passed, 1 warning in 0.12s ==`
fn pytest(text: &str) -> Option<Outcome> {
    let text = text.trim_matches(['=', ' ']);
    if text == "test session starts" {
        return Some(Unknown);
    }
    let (counts, time) = text.rsplit_once(" in ")?;
    time.split(['s', ' ']).next()?.parse::<f64>().ok()?;
    let mut outcome = (counts == "no tests ran").then_some(Failure);
    for (count, what) in counts.split(", ").filter_map(|part| part.split_once(' ')) {
        match what {
            _ if count.parse::<u64>().is_err() || count == "0" => {}
            "failed" | "error" | "errors" => return Some(Failure),
            "passed" | "skipped" | "xfailed" | "xpassed" => outcome = Some(Success),
            _ => {}
        }
    }
    outcome
}

fn make(message: &str) -> Option<Outcome> {
    if message.ends_with("Interrupt") {
        return Some(Cancelled);
    }
    (!message.ends_with("(ignored)") && !message.starts_with("Warning")).then_some(Failure)
}

fn sub_make(text: &str) -> Option<Outcome> {
    let (program, message) = text.split_once(SUB_MAKE)?;
    if program.contains("make[") { make(message) } else { None }
}
