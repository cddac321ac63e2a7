//! One environment that was tried, and what its result means.

use std::process::ExitStatus;
use std::time::Duration;

use super::search::{Mix, Verdict};
use super::transcript::Transcript;

/// As in `git bisect run`.
const SKIP_STATUS: i32 = 125;

#[derive(Debug, Clone)]
pub struct Trial {
    pub purpose: Purpose,
    pub reverted: Mix,
    pub verdict: Verdict,
    pub run: Run,
    /// Installing included.
    pub took: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Purpose {
    New,
    Old,
    Mix,
    /// The new environment once more, in case the command's own leftovers cured it.
    Recheck,
    /// One package of the cause at a release between its two versions.
    Release {
        name: String,
        version: String,
    },
}

#[derive(Debug, Clone)]
pub struct Run {
    pub end: End,
    pub transcript: Transcript,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Exited(ExitStatus),
    TimedOut,
    /// The command could not be started, for this reason.
    NotStarted(String),
    /// The environment could not be built, for this reason.
    NotBuilt(String),
}

impl Run {
    /// `original` is the failure under study. A run that fails in another way says nothing of it.
    pub fn verdict(&self, original: Option<&Run>) -> Verdict {
        match &self.end {
            End::NotBuilt(_) => Verdict::Skip,
            End::Exited(status) if status.code() == Some(SKIP_STATUS) => Verdict::Skip,
            End::Exited(status) if status.success() && self.transcript.matched.is_none() => {
                Verdict::Good
            }
            _ if original.is_none_or(|original| self.fails_like(original)) => Verdict::Bad,
            _ => Verdict::Skip,
        }
    }

    fn fails_like(&self, original: &Run) -> bool {
        if self.transcript.matched.is_some() || original.transcript.matched.is_some() {
            return self.transcript.matched.is_some();
        }
        self.end == original.end && self.transcript.echoes(&original.transcript)
    }
}

impl Trial {
    /// `passes`, `fails`, `fails differently` and so on.
    pub fn result(&self) -> &'static str {
        match (&self.run.end, self.verdict) {
            (_, Verdict::Good) => "passes",
            (End::NotBuilt(_), _) => "cannot be installed",
            (End::TimedOut, _) => "times out",
            (_, Verdict::Bad) => "fails",
            (End::Exited(status), _) if status.code() == Some(SKIP_STATUS) => "is skipped",
            _ => "fails differently",
        }
    }

    /// What went wrong, in one line.
    pub fn detail(&self) -> Option<String> {
        match &self.run.end {
            _ if self.verdict == Verdict::Good => None,
            End::NotStarted(reason) | End::NotBuilt(reason) => Some(reason.clone()),
            End::Exited(status) if status.code().is_none() => Some(status.to_string()),
            End::Exited(status) => {
                Some(self.run.transcript.headline().unwrap_or_else(|| status.to_string()))
            }
            End::TimedOut => self.run.transcript.headline(),
        }
    }

    pub fn exit_code(&self) -> Option<i32> {
        match self.run.end {
            End::Exited(status) => status.code(),
            _ => None,
        }
    }
}
