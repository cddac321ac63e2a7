//! What framing tells the next stage.

use std::sync::Arc;

use crate::model::{Gap, Outcome, Place, Prominence};
use crate::text::literals::{Literals, Searched};

/// One stream of output. Jobs, BuildKit steps and subprojects interleave, so each has its own.
pub type LaneId = usize;

/// Receives a log with its framing removed.
pub trait Sink: Send {
    /// What it looks for within lines, which is cheapest to find in whole buffers.
    fn literals(&self) -> &'static Literals;
    /// Whether it reads lines that start as this one does.
    fn knows(&self, text: &[u8]) -> bool;
    /// `parent` is the lane whose running command prints this one. A log or a job has none.
    fn open_lane(&mut self, place: Place, parent: Option<LaneId>) -> LaneId;
    /// Nothing more comes in this lane, and its id may be used again.
    fn close_lane(&mut self, lane: LaneId);
    /// A line that a program printed. Called for nearly every line, so it must be cheap.
    fn output(&mut self, lane: LaneId, number: u64, text: &[u8], searched: &Searched);
    /// Lines may be slices of this buffer until the next call, and can be kept that long without a copy.
    fn buffer(&mut self, buffer: Option<&Arc<Vec<u8>>>);
    fn signal(&mut self, lane: LaneId, number: u64, signal: Signal);
    /// The log is over, and its last line, which ends in `text`, has no line end.
    fn unended(&mut self, number: u64, text: String);
}

/// What the framing itself says. All text has been through `text::tidy`.
#[derive(Debug, Clone, PartialEq)]
pub enum Signal {
    /// A step of the CI service starts, which ends the one before it.
    StepStarted(String),
    /// A titled part of the log starts. The commands in it are steps of their own.
    Heading(String),
    /// `export` lines, one to each log line, for variables that the service sets for what follows.
    Variables(String),
    /// An echoed script, one log line to each of its lines, starting at the signal's line.
    /// Outside a step of the service it is a step of its own.
    Command(String),
    StepEnded {
        outcome: Outcome,
        exit_code: Option<i32>,
        seconds: Option<f64>,
    },
    /// How the running command is doing, as far as it has got: an image was exported, say.
    Result(Outcome),
    /// The job's own commands are over, so none that follows is to blame for a failure.
    Cleanup,
    /// The job's script failed with this exit code, some way back.
    JobExited(Option<i32>),
    /// The CI service's verdict on a job.
    Verdict(Outcome),
    /// The service marks this line as an error, or gives it as its reason to stop.
    Complaint(String, Prominence),
    /// A Markdown fence, between pasted output and prose.
    Fence,
    /// Output is missing here.
    Gap(Gap),
    /// A `platform` fact.
    Platform {
        name: String,
        value: String,
    },
    /// This stage of a container build starts from the result of another.
    BuiltFrom(Place),
    /// A limit was passed, as this sentence says.
    Cut(String),
    /// The line shows the input to be a build log, and says nothing else.
    Recognised,
    Commit(String),
    Started(jiff::Timestamp),
    /// The folder that the source was checked out in.
    Workspace(String),
}

impl Signal {
    pub(super) fn ended(outcome: Outcome) -> Self {
        Signal::StepEnded { outcome, exit_code: None, seconds: None }
    }

    pub(super) fn exited(exit_code: Option<i32>, seconds: Option<f64>) -> Self {
        let outcome = exit_code.map_or(Outcome::Unknown, Outcome::of_exit_code);
        Signal::StepEnded { outcome, exit_code, seconds }
    }

    pub(super) fn failed(exit_code: Option<i32>) -> Self {
        Signal::StepEnded { outcome: Outcome::Failure, exit_code, seconds: None }
    }

    pub(super) fn platform(name: &str, value: String) -> Self {
        Signal::Platform { name: name.to_owned(), value }
    }
}
