//! Which tests failed, and the totals of pytest, CTest and unittest.

use super::{BehaviourEvent, draft};
use crate::model::Totals;
use crate::readers::{Event, Events, Line, Next, Reader, Registration, fresh};
use crate::text::pattern;

pub const READER: Registration = Registration {
    starts: &[
        "FAILED ",
        "ERROR ",
        "ERROR: ",
        "FAIL: ",
        "Ran ",
        "The following tests FAILED",
        "Total Test time",
    ],
    contains: &[" passed", " failed", " error in ", " errors in "],
    new: fresh::<Results>,
};

#[derive(Default)]
enum Results {
    #[default]
    Anywhere,
    /// In CTest's list of failed tests.
    CtestFailures,
    /// After unittest's `Ran 3 tests`.
    Ran(u64),
}

impl Reader for Results {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if let Some(event) = self.read(line.text) {
            events.emit(line.at, Event::Behaviour(event));
        }
        if let Some(seconds) = seconds(line.text) {
            events.emit(line.at, Event::Behaviour(BehaviourEvent::TestTime(seconds)));
        }
        Next::line_if(!matches!(self, Results::Anywhere))
    }

    fn end(&mut self, _events: &mut Events) {
        *self = Results::Anywhere;
    }
}

impl Results {
    fn read(&mut self, text: &str) -> Option<BehaviourEvent> {
        let failed = |name: &str| BehaviourEvent::TestFailed(draft::kept(name));
        match std::mem::take(self) {
            Results::Ran(count) if text.is_empty() => *self = Results::Ran(count),
            Results::Ran(count) => return unittest_totals(count, text),
            Results::CtestFailures => {
                let (number, rest) = text.split_once(" - ")?;
                number.parse::<u64>().ok()?;
                *self = Results::CtestFailures;
                return Some(failed(rest.rsplit_once(" (")?.0));
            }
            Results::Anywhere if text == "The following tests FAILED:" => {
                *self = Results::CtestFailures;
            }
            Results::Anywhere => {
                if let Some((count, _)) =
                    text.strip_prefix("Ran ").and_then(|t| t.split_once(" test"))
                {
                    *self = Results::Ran(count.parse().ok()?);
                    return None;
                }
                let name = summary_line(text).map(|(name, _)| name);
                return name
                    .map(failed)
                    .or_else(|| ctest_totals(text))
                    .or_else(|| pytest_totals(text));
            }
        }
        None
    }
}

/// The test and reason in pytest's `FAILED a.py::test - reason` or unittest's `FAIL: t (a.B)`.
pub fn summary_line(text: &str) -> Option<(&str, Option<&str>)> {
    if let Some(name) = text.strip_prefix("FAIL: ").or_else(|| text.strip_prefix("ERROR: ")) {
        let (test, class) = name.strip_suffix(')')?.split_once(" (")?;
        return (!test.contains(' ') && !class.contains(' ')).then_some((name, None));
    }
    let rest = text.strip_prefix("FAILED ").or_else(|| text.strip_prefix("ERROR "))?;
    let (name, reason) = rest.split_once(" - ").map_or((rest, None), |(a, b)| (a, Some(b)));
    let file = name.split("::").next()?;
    let is_test = !file.contains(' ') && (file.ends_with(".py") || file.len() < name.len());
    is_test.then_some((name, reason))
}

/// `=== 1 failed, 2 passed in 0.57s ===`, with or without its rules.
fn pytest_totals(text: &str) -> Option<BehaviourEvent> {
    let (counts, time) = text.trim_matches(['=', ' ']).rsplit_once(" in ")?;
    let is_time = time.starts_with(|c: char| c.is_ascii_digit()) && time.contains('s');
    let mut totals = Totals::default();
    for part in counts.split(", ") {
        let (count, word) = part.split_once(' ')?;
        let count = count.parse().ok()?;
        match word {
            "passed" => totals.passed = count,
            "failed" => totals.failed = count,
            "error" | "errors" => totals.errors = count,
            "skipped" => totals.skipped = count,
            _ => {}
        }
    }
    (is_time && totals != Totals::default()).then_some(BehaviourEvent::Totals("pytest", totals))
}

/// How long the tests took, from the summary of pytest, unittest, CTest or libtest.
fn seconds(text: &str) -> Option<f64> {
    let summary = pattern!(concat!(
        r"^(?:=* ?[0-9]+ (?:passed|failed)[a-z0-9, ]* in|Ran [0-9]+ tests? in|Total Test time \(real\) =",
        r"|test result: .* finished in) +([0-9]{1,9}(?:\.[0-9]+)?) ?s",
    ));
    summary.captures(text)?[1].parse().ok()
}

/// `50% tests passed, 1 tests failed out of 2`.
fn ctest_totals(text: &str) -> Option<BehaviourEvent> {
    let (failed, all) = text.split_once("% tests passed")?.1.split_once(" out of ")?;
    let failed = failed.split(' ').find_map(|word| word.parse().ok()).unwrap_or(0);
    let passed = all.parse::<u64>().ok()?.saturating_sub(failed);
    Some(BehaviourEvent::Totals("ctest", Totals { passed, failed, ..Totals::default() }))
}

/// `OK (skipped=1)` or `FAILED (failures=1, errors=2)`.
fn unittest_totals(ran: u64, text: &str) -> Option<BehaviourEvent> {
    if !text.starts_with("OK") && !text.starts_with("FAILED (") {
        return None;
    }
    let mut totals = Totals { passed: ran, ..Totals::default() };
    for found in pattern!(r"(?:\(|, )(failures|errors|skipped)=([0-9]+)").captures_iter(text) {
        let count = found[2].parse().ok()?;
        totals.passed = totals.passed.saturating_sub(count);
        match &found[1] {
            "failures" => totals.failed = count,
            "errors" => totals.errors = count,
            _ => totals.skipped = count,
        }
    }
    Some(BehaviourEvent::Totals("unittest", totals))
}
