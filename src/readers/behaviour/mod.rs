//! Warnings, errors and test results.
//!
//! One reader takes every kind of symptom, because their blocks nest and must exclude each other:
//! a source line that a traceback quotes is no diagnostic, whatever it holds.

pub mod complaints;
pub mod diagnostic;
pub mod draft;
mod message;
pub mod results;
pub mod shape;

use std::collections::HashSet;
use std::hash::BuildHasher;

use super::{Event, Events, Line, Next, Reader, Registration};
use crate::model::{Chain, Prominence, Symptom, Totals};
use message::Message;

/// How many distinct warnings are kept, and as many errors, failed tests and test runs.
pub const MOST_SYMPTOMS: usize = 5000;

pub const READERS: &[Registration] = &[results::READER, complaints::READER];

/// What every run of some tool prints.
const ROUTINE: &[&str] = &[
    "Process completed with exit code",
    "Job failed",
    "Permanently added",
    "apt does not have a stable CLI",
    "skip creation of",
];
const STARTS: &[&str] = &[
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
    "cause: ",
];
const CONTAINS: &[&str] = &[
    "error:",
    ": error ",
    "error[",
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
];

#[derive(Debug, Clone, PartialEq)]
pub enum BehaviourEvent {
    Symptom(Box<Symptom>),
    /// A warning past the limit, which was not read.
    LeftOut,
    Complaint(String, Prominence),
    TestFailed(String),
    /// How many seconds a test runner took.
    TestTime(f64),
    /// A test runner's name and its totals.
    Totals(&'static str, Totals),
}

/// How the programs of one ecosystem word their errors and warnings.
pub struct Dialect {
    /// How the lines that `open` must see begin.
    pub starts: &'static [&'static str],
    /// What they hold anywhere. These count among the literals that all readers share.
    pub contains: &'static [&'static str],
    pub open: fn(&Line) -> Option<Opening>,
    /// How the messages begin that every run prints, or that another reader reports.
    pub routine: &'static [&'static str],
}

/// What a line outside any block is.
pub enum Opening {
    Block(Box<dyn Block>),
    /// A block in which a test runner prints a failure in full.
    Report(Box<dyn Block>),
    /// A line of a test runner's summary, which only repeats its reports if it printed any.
    Summary(Option<Symptom>),
    /// It says how the next exception follows from the last.
    Link(Chain),
}

/// The lines of one symptom, or of a report of several.
pub trait Block: Send {
    /// Whether the line belongs to the block.
    fn take(&mut self, line: &Line, events: &mut Events) -> bool;

    /// The exception that the block led up to, if the first line after it states one.
    fn raised(&mut self, _line: &Line) -> Option<Symptom> {
        None
    }

    fn close(&mut self, _events: &mut Events) {}
}

#[derive(Default)]
pub struct Symptoms {
    dialects: &'static [&'static Dialect],
    block: Option<Box<dyn Block>>,
    /// Unlike a block, it gives way to any line that opens something else.
    message: Option<Message>,
    chain: Option<Chain>,
    /// Whether this step has had an [`Opening::Report`].
    reported: bool,
    /// A hash of each compiler warning of this step. A build repeats a header's for every file.
    warnings: HashSet<u64>,
}

impl Reader for Symptoms {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if !self.block.as_mut().is_some_and(|block| block.take(line, events)) {
            self.outside_a_block(line, events);
        }
        Next::line_if(self.block.is_some() || self.message.is_some())
    }

    fn end(&mut self, events: &mut Events) {
        self.close(events);
        *self = Symptoms::new(self.dialects);
    }
}

impl Symptoms {
    pub fn new(dialects: &'static [&'static Dialect]) -> Self {
        Symptoms { dialects, ..Symptoms::default() }
    }

    /// How the lines that wake it start, and what they contain.
    pub fn literals(dialects: &[&Dialect]) -> (Vec<&'static str>, Vec<&'static str>) {
        let starts = dialects.iter().flat_map(|it| it.starts).chain(STARTS);
        let contains = dialects.iter().flat_map(|it| it.contains).chain(CONTAINS);
        (starts.copied().collect(), contains.copied().collect())
    }

    fn outside_a_block(&mut self, line: &Line, events: &mut Events) {
        if let Some(exception) = self.block.as_mut().and_then(|block| block.raised(line)) {
            let chain = self.chain.take();
            return self.start_message(Some(Symptom { chain, ..exception }), line, events);
        }
        if self.is_spare_warning(line, events) {
            return self.close(events);
        }
        let opening = self.dialects.iter().find_map(|dialect| (dialect.open)(line));
        self.reported |= matches!(opening, Some(Opening::Report(_)));
        let symptom = match opening {
            Some(Opening::Block(block) | Opening::Report(block)) => {
                self.close(events);
                return self.block = Some(block);
            }
            Some(Opening::Link(chain)) => {
                self.chain = Some(chain);
                return self.close(events);
            }
            Some(Opening::Summary(_)) if self.reported => None,
            Some(Opening::Summary(symptom)) => symptom,
            None => diagnostic::read(line).filter(|symptom| !self.is_routine(symptom)),
        };
        if symptom.is_some() || !self.message.as_mut().is_some_and(|message| message.take(line)) {
            self.start_message(symptom, line, events);
        }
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

    fn is_routine(&self, symptom: &Symptom) -> bool {
        let mut routine = self.dialects.iter().flat_map(|it| it.routine).chain(ROUTINE);
        routine.any(|start| symptom.message.starts_with(start))
    }

    fn start_message(&mut self, symptom: Option<Symptom>, line: &Line, events: &mut Events) {
        self.close(events);
        self.message = symptom.map(|symptom| Message::new(symptom, line));
    }

    fn close(&mut self, events: &mut Events) {
        self.block.take().into_iter().for_each(|mut block| block.close(events));
        self.message.take().into_iter().for_each(|message| message.close(events));
    }
}
