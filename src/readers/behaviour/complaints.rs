//! Keeps the first failed tests and placed errors of tools that have no reader.
//!
//! A test runner or a compiler goes on after them, often for longer than a step's kept end.

use super::shape::Shape;
use super::{BehaviourEvent, draft};
use crate::model::Prominence;
use crate::readers::{Event, Events, Line, Next, Reader, Registration, fresh};

pub const READER: Registration = Registration {
    starts: &[
        "not ok ", "✗", "✖", "✕", "✘", "❌", "● ", "1)", "[-] ", "Failure", "Error:", "Failed ",
        "___", "[error] ", "[ERROR] ", "e: ",
    ],
    contains: &["FAIL", "..Failed"],
    new: fresh::<Complaints>,
};

/// How many lines after a failed test's name may say what went wrong.
pub const DETAIL_LINES: usize = 8;
/// How many lines of one command's output are kept, and how many are looked at.
const MOST_KEPT: usize = 100;
const MOST_SEEN: usize = 2000;

#[derive(Default)]
struct Complaints {
    seen: usize,
    kept: usize,
    /// How many more lines belong to the last failed test.
    wanted: usize,
}

impl Reader for Complaints {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        self.seen += 1;
        if self.kept >= MOST_KEPT || self.seen > MOST_SEEN {
            return Next::Triggered;
        }
        if !line.text.is_empty() {
            let shape = Shape::of(line.text);
            if self.wanted > 0 || shape >= Shape::Placed {
                self.kept += 1;
                let text = " ".repeat(line.indent.min(40)) + &draft::kept(line.text);
                let complaint = BehaviourEvent::Complaint(text, Prominence::Output);
                events.emit(line.at, Event::Behaviour(complaint));
            }
            self.wanted = match line.text {
                _ if shape >= Shape::Numbered => DETAIL_LINES,
                // A test's name may follow.
                "Failure:" | "Error:" => self.wanted.max(1),
                _ => self.wanted.saturating_sub(1),
            };
        }
        Next::line_if(self.wanted > 0)
    }

    fn end(&mut self, _events: &mut Events) {
        *self = Complaints::default();
    }
}
