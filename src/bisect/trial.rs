//! One environment that was tried, and what its result means.

use std::process::ExitStatus;
use std::time::Duration;

use super::Constraint;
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
    /// The old environment once more, to see what it writes differently each time.
    OldAgain,
    /// The new environment once more, in case the command's own leftovers cured it.
    Recheck,
    /// One candidate at a release that neither build has.
    Release {
        package: usize,
        version: String,
    },
    /// A fresh install of the project's requirements, under these.
    Resolved(Vec<Constraint>),
}

#[derive(Debug, Clone)]
pub struct Run {
    pub end: End,
    pub transcript: Transcript,
    /// How what it wrote differs from what the old environment wrote.
    pub difference: Option<String>,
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
    pub(super) fn silent(end: End) -> Run {
        Run { end, transcript: Transcript::default(), difference: None }
    }

    pub(super) fn has_passed(&self) -> bool {
        matches!(self.end, End::Exited(status) if status.success())
            && self.transcript.matched.is_none()
            && self.difference.is_none()
    }

    /// `original` is the failure under study. A run that fails in another way says nothing of it.
    pub fn verdict(&self, original: Option<&Run>) -> Verdict {
        match &self.end {
            End::NotBuilt(_) => Verdict::Skip,
            End::Exited(status) if status.code() == Some(SKIP_STATUS) => Verdict::Skip,
            _ if self.has_passed() => Verdict::Good,
            _ if original.is_none_or(|original| self.fails_like(original)) => Verdict::Bad,
            _ => Verdict::Skip,
        }
    }

    pub(super) fn fails_like(&self, original: &Run) -> bool {
        if self.difference.is_some() || original.difference.is_some() {
            return self.difference.is_some() && original.difference.is_some();
        } else if self.transcript.matched.is_some() || original.transcript.matched.is_some() {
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
            _ if self.run.difference.is_some() => "writes something else",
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
            _ if self.run.difference.is_some() => self.run.difference.clone(),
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
