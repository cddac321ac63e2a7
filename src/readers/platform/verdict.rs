//! What programs say of their own run: a summary of tests or documentation, or a fatal error.
//!
//! The last verdict in a step stands, unless more work starts after it.

use super::verdict_rules::{SUB_MAKE, TOX_PASSED, Verdict, verdict};
use crate::model::Location;
use crate::model::Outcome::{self, Failure, Success, Unknown};
use crate::readers::{Event, Events, Line, Next, Reader};
use crate::text::starts_with_any;

/// A traceback is what ended a program if no more lines than this follow its exception.
const MOST_LINES_AFTER_TRACEBACK: usize = 12;
const TRACEBACK: &str = "Traceback (most recent call last):";

/// Python prints a traceback after these, and carries on.
const SURVIVED: &[&str] = &["Exception ignored ", "Exception in thread ", "--- Logging error ---"];

/// A quiet test run starts its summary with a number.
const CONTAINS: &[&str] = &[
    " passed in ",
    " failed in ",
    " passed, ",
    " failed, ",
    SUB_MAKE,
    " error in ",
    " errors in ",
];

#[derive(Default)]
pub struct Verdicts {
    rules: &'static [Verdict],
    stated: Outcome,
    /// The indentation of the line that stated it.
    indent: usize,
    open: Option<Open>,
}

enum Open {
    Traceback(Traceback),
    /// The next traceback, if it comes at once, did not end the program.
    Survived,
    /// unittest has counted its tests, and says next whether they passed.
    Counted,
}

struct Traceback {
    at: Location,
    /// Whether its first frame is a program's top level. One that was caught starts where it was.
    is_uncaught: Option<bool>,
    /// How many lines there have been since its frames, the exception's first included.
    after: usize,
}

impl Traceback {
    /// `None` once the program has evidently gone on.
    fn follow(mut self, line: &Line) -> Option<Self> {
        let top_level = ["in <module>", "in _run_module_as_main"];
        let is_uncaught = *self
            .is_uncaught
            .get_or_insert_with(|| top_level.iter().any(|end| line.text.ends_with(end)));
        self.after += usize::from(self.after > 0 || line.indent == 0);
        (self.after <= if is_uncaught { MOST_LINES_AFTER_TRACEBACK } else { 1 }).then_some(self)
    }
}

impl Reader for Verdicts {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let open = self.open.take();
        let is_ok = matches!(open, Some(Open::Counted))
            && (line.text == "OK" || line.text.starts_with("OK ("));
        match if is_ok { Some(Success) } else { verdict(self.rules, line.text) } {
            // What an installer quotes of a build is only a part of its work.
            Some(Unknown | Success)
                if line.indent > self.indent && !line.text.starts_with(TOX_PASSED) => {}
            Some(outcome) => {
                self.indent = match self.stated {
                    _ if outcome != Failure => 0,
                    Failure => self.indent.min(line.indent),
                    _ => line.indent,
                };
                self.state(outcome, line.at, events);
            }
            None => self.open = follow(open, line),
        }
        Next::line_if(self.open.is_some())
    }

    fn end(&mut self, events: &mut Events) {
        if let Some(Open::Traceback(traceback)) = self.open.take() {
            self.state(Failure, traceback.at, events);
        }
        *self = Verdicts::new(self.rules);
    }
}

impl Verdicts {
    pub fn new(rules: &'static [Verdict]) -> Self {
        Verdicts { rules, ..Verdicts::default() }
    }

    /// How the lines that wake it start, and what they contain.
    pub fn literals(rules: &[Verdict]) -> (Vec<&'static str>, Vec<&'static str>) {
        let starts: Vec<_> = rules.iter().map(|(start, _)| *start).collect();
        ([&starts, SURVIVED, &[TRACEBACK, "Ran "]].concat(), CONTAINS.to_vec())
    }

    fn state(&mut self, outcome: Outcome, at: Location, events: &mut Events) {
        if std::mem::replace(&mut self.stated, outcome) != outcome {
            events.emit(at, Event::Verdict(outcome));
        }
    }
}

fn follow(open: Option<Open>, line: &Line) -> Option<Open> {
    let text = line.text;
    match open {
        Some(Open::Survived) if text == TRACEBACK => None,
        _ if text == TRACEBACK && line.indent == 0 => {
            Some(Open::Traceback(Traceback { at: line.at, is_uncaught: None, after: 0 }))
        }
        _ if starts_with_any(text, SURVIVED) => Some(Open::Survived),
        _ if text.starts_with("Ran ") && text.contains(" test") => Some(Open::Counted),
        _ if text.is_empty() => open,
        Some(Open::Traceback(traceback)) => traceback.follow(line).map(Open::Traceback),
        _ => None,
    }
}
