//! How a build behaved, as opposed to what it was built with.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Location, LogLine, StepId};
use crate::text::base_name;

/// The warnings, errors and test results of one build.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Behaviour {
    /// In the order of the log, each once however often it was printed.
    pub symptoms: Vec<Symptom>,
    /// Where a later step printed a symptom again, by that step and the symptom's first place.
    pub repeats: BTreeMap<(StepId, Location), Location>,
    pub complaints: Vec<Complaint>,
    pub failed_tests: Vec<FailedTest>,
    pub test_runs: Vec<TestRun>,
    /// How long each step's tests took, as their runners say.
    pub test_seconds: BTreeMap<StepId, f64>,
    /// How many warnings, errors and test results came after the limits were reached.
    pub left_out: u64,
    /// The steps that printed those. What is not kept may still have been there.
    pub cut_steps: BTreeSet<StepId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

/// The sort of program that printed a symptom.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    /// An interpreter, about an exception.
    Exception,
    /// An interpreter, about a warning that the running code gave.
    RuntimeWarning,
    /// A compiler, about a place in the source.
    Compiler,
    /// A compiler, about how it was called.
    Driver,
    Linker,
    /// What configures a build, such as CMake.
    BuildSystem,
    Other,
}

impl Speaker {
    pub fn is_runtime(self) -> bool {
        matches!(self, Speaker::Exception | Speaker::RuntimeWarning)
    }
}

/// One warning or error.
#[derive(Debug, Clone, PartialEq)]
pub struct Symptom {
    pub severity: Severity,
    pub speaker: Speaker,
    /// What it calls itself: `TypeError`, `warning`, `nvcc fatal`. May be empty.
    pub label: String,
    pub message: String,
    /// The lines that continue the message.
    pub detail: Vec<String>,
    /// The places that it names. The last is where it arose; before it are the callers,
    /// or a compiler's notes.
    pub frames: Vec<Frame>,
    /// How it follows from the exception before it, if it does.
    pub chain: Option<Chain>,
    /// The line of its message, where it was first printed.
    pub at: Location,
    /// Every step that printed it.
    pub steps: Vec<StepId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Chain {
    /// It was raised from the other.
    Caused,
    /// It was raised while the other was being handled.
    During,
}

/// A place in a source file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frame {
    pub path: String,
    pub line: Option<u32>,
    /// The source line, where the log quotes it.
    pub source: String,
    pub at: Location,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FailedTest {
    pub name: String,
    pub at: Location,
    pub step: StepId,
}

/// A test runner's totals.
#[derive(Debug, Clone, PartialEq)]
pub struct TestRun {
    pub runner: &'static str,
    pub totals: Totals,
    pub at: Location,
    pub step: StepId,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Totals {
    pub passed: u64,
    pub failed: u64,
    /// Tests that could not be collected or set up.
    pub errors: u64,
    pub skipped: u64,
}

/// A line that may say why a step failed. Unlike a symptom, it is never counted as new or gone.
#[derive(Debug, Clone, PartialEq)]
pub struct Complaint {
    pub line: LogLine,
    pub step: StepId,
    pub prominence: Prominence,
}

/// What the service makes of a complaint.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// Nothing.
    Output,
    /// It marks the line as an error.
    Annotation,
    /// The line is its own reason for stopping the build.
    Reason,
}

impl Behaviour {
    /// Where one of a symptom's steps printed it.
    pub fn printed_at(&self, symptom: &Symptom, step: StepId) -> Location {
        self.repeats.get(&(step, symptom.at)).copied().unwrap_or(symptom.at)
    }
}

impl Symptom {
    /// An error that is no more than a line.
    pub fn of_line(line: &LogLine) -> Symptom {
        Symptom {
            severity: Severity::Error,
            speaker: Speaker::Other,
            label: String::new(),
            message: line.text.clone(),
            detail: Vec::new(),
            frames: Vec::new(),
            chain: None,
            at: line.at,
            steps: Vec::new(),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Where it arose.
    pub fn place(&self) -> Option<&Frame> {
        self.frames.last()
    }

    /// An exception's or warning's class, without its module.
    pub fn class(&self) -> &str {
        self.label.rsplit('.').next().unwrap_or_default()
    }

    /// `TypeError: 'generator' object is not reversible`.
    pub fn headline(&self) -> String {
        let parts = [self.label.as_str(), self.message.as_str()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }

    /// The message and the lines that continue it.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.message).chain(&self.detail).map(String::as_str)
    }
}

impl Frame {
    pub fn file_name(&self) -> &str {
        base_name(&self.path)
    }

    pub fn extension(&self) -> &str {
        self.file_name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }
}

impl std::fmt::Display for Totals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let errors = if self.errors == 1 { "error" } else { "errors" };
        let counts = [
            (self.passed, "passed"),
            (self.failed, "failed"),
            (self.errors, errors),
            (self.skipped, "skipped"),
        ];
        let tally = crate::text::tally(counts);
        f.pad(if tally.is_empty() { "no tests" } else { &tally })
    }
}
