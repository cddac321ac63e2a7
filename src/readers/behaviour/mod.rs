//! Warnings, errors and test results.
//!
//! One reader takes every kind of symptom, because their blocks nest and must exclude each other:
//! a source line that a traceback quotes is no diagnostic, whatever it holds.

mod cmake;
mod diagnostic;
mod draft;
mod message;
mod pytest;
mod results;
mod traceback;

use std::collections::HashSet;
use std::hash::BuildHasher;

use super::{Event, Events, Line, Next, Reader, Registration, fresh};
use crate::model::{Chain, Symptom, Totals};

/// How many distinct warnings are kept, and as many errors, failed tests and test runs.
pub const MOST_SYMPTOMS: usize = 5000;

pub const READERS: &[Registration] = &[
    Registration {
        starts: &[
            "File",
            "The above exception",
            "During handling",
            "___",
            "_ ",
            "ImportError while loading",
            "CMake Error",
            "CMake Warning",
            "CMake Deprecation",
            "nvcc ",
            "ptxas ",
            "nvlink ",
            "Extension error",
            "Configuration error",
            "Theme error",
            "Warning, treated",
            "Undefined symbols",
            "error in ",
            "fatal: ",
            "E: ",
            "make",
            "gmake",
            "FAILED ",
            "Killed",
            "terminate called",
            "×",
            "╰─▶",
        ],
        contains: &[
            "error:",
            ": error ",
            "Error:",
            "ERROR",
            "warning:",
            ": warning ",
            "Warning:",
            "WARNING",
            "Deprecated",
            "undefined reference",
            "multiple definition",
            "ld: ",
            "command not found",
            "Segmentation fault",
            " failed",
        ],
        new: fresh::<Symptoms>,
    },
    results::READER,
];

#[derive(Debug, Clone, PartialEq)]
pub enum BehaviourEvent {
    Symptom(Box<Symptom>),
    /// A warning past the limit, which was not read.
    LeftOut,
    TestFailed(String),
    /// A test runner's name and its totals.
    Totals(&'static str, Totals),
}

/// A symptom, or a report of several, that the next line may continue.
enum Block {
    Traceback(traceback::Traceback),
    Pytest(pytest::Report),
    Cmake(cmake::Message),
    Message(message::Message),
}

#[derive(Default)]
struct Symptoms {
    open: Option<Block>,
    /// How Python has said that the next exception follows from the last.
    chain: Option<Chain>,
    /// Whether pytest has printed its failures in full, which its summary then only repeats.
    reported: bool,
    /// A hash of each compiler warning of this step. A build repeats a header's for every file.
    warnings: HashSet<u64>,
}

impl Reader for Symptoms {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let taken = match &mut self.open {
            Some(Block::Traceback(traceback)) => traceback.take(line),
            Some(Block::Pytest(report)) => report.take(line, events),
            Some(Block::Cmake(message)) => message.take(line, events),
            Some(Block::Message(_)) | None => false,
        };
        if !taken {
            self.outside_a_block(line, events);
        }
        Next::line_if(self.open.is_some())
    }

    fn end(&mut self, events: &mut Events) {
        self.close(events);
        *self = Symptoms::default();
    }
}

impl Symptoms {
    fn outside_a_block(&mut self, line: &Line, events: &mut Events) {
        if let Some(Block::Traceback(traceback)) = &mut self.open
            && let Some(exception) = traceback.raised(line, self.chain)
        {
            self.chain = None;
            self.open = Some(Block::Message(message::Message::new(exception, line)));
            return;
        }
        if self.is_spare_warning(line, events) {
            return self.close(events);
        }
        let (opened, chain) = (self.opened_by(line), traceback::chain(line.text));
        if let (None, None, Some(Block::Message(message))) = (&opened, chain, &mut self.open)
            && message.take(line)
        {
            return;
        }
        self.close(events);
        self.chain = chain.or(self.chain);
        self.reported |= matches!(opened, Some(Block::Pytest(_)));
        self.open = opened;
    }

    /// Whether the line is a warning that need not be read: a repeat, or one past the limit.
    fn is_spare_warning(&mut self, line: &Line, events: &mut Events) -> bool {
        let text = line.text;
        if !text.contains(": warning: ") || text.ends_with(':') || text.contains("error") {
            return false;
        }
        let hash = self.warnings.hasher().hash_one(text);
        if self.warnings.len() <= MOST_SYMPTOMS {
            return !self.warnings.insert(hash);
        }
        if !self.warnings.contains(&hash) {
            events.emit(line.at, Event::Behaviour(BehaviourEvent::LeftOut));
        }
        true
    }

    fn opened_by(&self, line: &Line) -> Option<Block> {
        if let Some(traceback) = traceback::Traceback::open(line) {
            return Some(Block::Traceback(traceback));
        }
        if let Some(report) = pytest::Report::open(line) {
            return Some(Block::Pytest(report));
        }
        if let Some(message) = cmake::Message::open(line) {
            return Some(Block::Cmake(message));
        }
        let symptom = match results::summary_line(line.text) {
            Some(_) if self.reported => None,
            Some((_, reason)) => pytest::exception(reason?, line.at),
            None => diagnostic::read(line),
        };
        Some(Block::Message(message::Message::new(symptom?, line)))
    }

    fn close(&mut self, events: &mut Events) {
        match self.open.take() {
            Some(Block::Pytest(mut report)) => report.flush(events),
            Some(Block::Cmake(message)) => message.close(events),
            Some(Block::Message(message)) => message.close(events),
            Some(Block::Traceback(_)) | None => {}
        }
    }
}
