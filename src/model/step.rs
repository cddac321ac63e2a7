//! The steps of a build, and how they ended.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Location, LogLine, Place};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Success,
    Failure,
    Cancelled,
    #[default]
    Unknown,
}

impl Outcome {
    pub fn of_exit_code(code: i32) -> Self {
        if code == 0 { Outcome::Success } else { Outcome::Failure }
    }

    /// The outcome of a whole whose parts ended so. It has passed only if every part is known to have.
    pub fn worst(parts: impl IntoIterator<Item = Outcome>) -> Option<Self> {
        parts.into_iter().max_by_key(|outcome| match outcome {
            Outcome::Success => 0,
            Outcome::Unknown => 1,
            Outcome::Cancelled => 2,
            Outcome::Failure => 3,
        })
    }

    /// The word for it in reports.
    pub fn word(self) -> &'static str {
        match self {
            Outcome::Success => "passed",
            Outcome::Failure => "failed",
            Outcome::Cancelled => "cancelled",
            Outcome::Unknown => "outcome not stated",
        }
    }
}

/// How a Markdown fence stands among a step's last lines.
pub const FENCE: &str = "```";

/// An index into `Snapshot::steps`.
pub type StepId = usize;

/// A CI step, or an echoed command outside any. Output before the first is a step with no name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Step {
    /// The step's title, or else its command.
    pub name: String,
    /// The scripts that it echoed.
    pub commands: Vec<LogLine>,
    pub place: Place,
    pub at: Location,
    pub outcome: Outcome,
    pub exit_code: Option<i32>,
    pub seconds: Option<f64>,
    /// The last lines of its output.
    pub tail: Vec<LogLine>,
    pub last_line: Location,
    /// Where programs within it said that they had passed.
    pub passes: Vec<Location>,
    pub sequel: Sequel,
}

/// What the log shows after a step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sequel {
    /// Another step, or nothing.
    #[default]
    Open,
    /// The service's verdict on the job.
    Verdict,
    /// The log stops in the middle of a line.
    Cut,
}

/// A file that the build printed with `cat`. It states no facts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrintedFile {
    pub path: String,
    pub at: Location,
    pub text: String,
}
