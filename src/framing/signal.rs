//! What framing tells the next stage.

use crate::snapshot::{Gap, Outcome, Place};

/// One stream of output. Jobs, BuildKit steps and subprojects interleave, so each has its own.
pub type LaneId = usize;

/// Receives a log with its framing removed.
pub trait Sink {
    fn open_lane(&mut self, place: Place) -> LaneId;
    /// Nothing more comes in this lane, and its id may be used again.
    fn close_lane(&mut self, lane: LaneId);
    /// A line that a program printed. Called for nearly every line, so it must be cheap.
    fn output(&mut self, lane: LaneId, number: u64, text: &[u8]);
    fn signal(&mut self, lane: LaneId, number: u64, signal: Signal);
}

/// What the framing itself says. All text has been through `text::tidy`.
#[derive(Debug, Clone, PartialEq)]
pub enum Signal {
    /// A step of the CI service starts, which ends the one before it.
    StepStarted(String),
    /// An echoed script, one log line to each of its lines, starting at the signal's line.
    /// Outside a step of the service it is a step of its own.
    Command(String),
    StepEnded {
        outcome: Outcome,
        exit_code: Option<i32>,
        seconds: Option<f64>,
    },
    /// The CI service's verdict on a job.
    Verdict(Outcome),
    /// Output is missing here.
    Gap(Gap),
    /// A `platform` fact.
    Platform {
        name: String,
        value: String,
    },
    Commit(String),
    Started(jiff::Timestamp),
    /// The folder that the source was checked out in.
    Workspace(String),
}
