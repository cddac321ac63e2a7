//! How Cargo gives up, how a Rust program panics, and what its tests come to.

use crate::model::{Severity, Speaker, Symptom, Totals};
use crate::readers::behaviour::{BehaviourEvent, Block, Dialect, Opening, draft};
use crate::readers::platform::{FAILS, Verdict};
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::pattern;

pub const VERDICTS: &[Verdict] = &[
    ("error: could not compile ", FAILS),
    ("error: failed to run custom build command for ", FAILS),
    ("error: failed to select a version for ", FAILS),
    ("error: failed to compile `", FAILS),
    ("error: package `", FAILS),
    ("error: rustc ", FAILS),
    ("error: test failed, to rerun ", FAILS),
    ("test result: FAILED. ", FAILS),
];

pub const DIALECT: Dialect = Dialect {
    starts: &["thread '"],
    open,
    contains: &[],
    routine: &["build failed, waiting for other jobs", "test failed, to rerun "],
};

pub const PANIC: &str = "panicked";

pub const TESTS: Registration = Registration::starting::<Tests>(&["test "]);

fn open(line: &Line) -> Option<Opening> {
    let text = line.text;
    if text.starts_with("warning: `") && pattern!(r"\) generated [0-9]+ warning").is_match(text) {
        return Some(Opening::Summary(None));
    }
    let (_, place) = text.strip_prefix("thread '")?.split_once(" panicked at ")?;
    // Before Rust 1.73, the message came first, in quotes.
    let quoted = place.strip_prefix('\'').and_then(|rest| rest.rsplit_once("', "));
    let (message, place) = quoted.unwrap_or(("", place));
    let (path, number) = draft::place(place);
    let mut panic = draft::symptom(Severity::Error, Speaker::Other, PANIC, message, line.at);
    panic.frames.push(draft::frame(path, Some(number?), line.at));
    Some(Opening::Block(Box::new(Panic(Some(panic)))))
}

/// Its message starts or goes on in the lines after its place.
struct Panic(Option<Symptom>);

impl Block for Panic {
    fn take(&mut self, line: &Line, _: &mut Events) -> bool {
        let Some(panic) = &mut self.0 else { return false };
        let ends = ["note: ", "stack backtrace:", "thread '", "test ", "error"];
        let is_over = line.text.is_empty() || ends.iter().any(|end| line.text.starts_with(end));
        let goes_on =
            panic.message.is_empty() || (!is_over && panic.detail.len() < draft::MOST_DETAIL);
        if goes_on {
            draft::push_detail(panic, line.text);
        }
        goes_on
    }

    fn close(&mut self, events: &mut Events) {
        if let Some(panic) = self.0.take() {
            draft::emit(panic, events);
        }
    }
}

#[derive(Default)]
struct Tests;

impl Reader for Tests {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if let Some(event) = failed_test(line.text).or_else(|| totals(line.text)) {
            events.emit(line.at, Event::Behaviour(event));
        }
        Next::Triggered
    }
}

fn failed_test(text: &str) -> Option<BehaviourEvent> {
    let name = text.strip_prefix("test ")?.strip_suffix(" ... FAILED")?;
    Some(BehaviourEvent::TestFailed(draft::kept(name)))
}

fn totals(text: &str) -> Option<BehaviourEvent> {
    let counts = pattern!(r"^(?:ok|FAILED)\. ([0-9]+) passed; ([0-9]+) failed; ([0-9]+) ignored;");
    let (_, counts) = counts.captures(text.strip_prefix("test result: ")?)?.extract();
    let [passed, failed, skipped] = counts.map(|count: &str| count.parse().ok());
    let totals = Totals { passed: passed?, failed: failed?, skipped: skipped?, errors: 0 };
    Some(BehaviourEvent::Totals("cargo test", totals))
}
