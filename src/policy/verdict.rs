//! What a check concluded.

use schemars::JsonSchema;
use serde::Serialize;

use super::Allowance;

use crate::findings::Finding;
use crate::model::{Change, Kind, Location};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Pass,
    /// A change or a finding that the policy denies, or a requirement that is not met.
    Drift,
    /// No such change was seen, but the build does not show enough to rule one out.
    Unverified,
}

#[derive(Debug, Default)]
pub struct Verdict {
    /// What fails the check.
    pub violations: Vec<Judged>,
    pub warnings: Vec<Judged>,
    /// Changes within their allowance.
    pub allowed: Vec<Judged>,
    /// How many names both the lock and the build show.
    pub compared: usize,
    /// How many facts of the build the lock says nothing of.
    pub unlocked: usize,
    /// The lock's kinds that the build cannot know, and the reverse.
    pub skipped: Vec<Kind>,
    /// The jobs that were each held against a lock that has none.
    pub jobs: Vec<String>,
    /// The lock's jobs that have drifted.
    pub drifted_jobs: Vec<String>,
    /// The lock's jobs that left no log.
    pub missing_jobs: Vec<String>,
    /// The build's jobs that a lock of several jobs lacks.
    pub unlocked_jobs: Vec<String>,
    /// Whether `--only` matches no fact of the lock or the build.
    pub selects_nothing: bool,
    /// A sentence for each rule and flag that matches nothing.
    pub unused: Vec<String>,
}

#[derive(Debug)]
pub struct Judged {
    pub subject: Subject,
    pub allowance: Allowance,
    /// The matching rule's own words.
    pub reason: Option<String>,
}

#[derive(Debug)]
pub enum Subject {
    Drift(Change),
    /// The lock holds it, and the build does not show it.
    Unverified(Change),
    Finding(Finding),
    /// A sentence on why the check as a whole proves too little.
    Blind(String),
    /// The build lacks what the policy requires.
    Unmet(Shortfall),
    /// The policy requires it, and the build does not show it.
    Unproven(Shortfall),
}

/// An entry of `[require]` that a build does not bear out.
#[derive(Debug)]
pub struct Shortfall {
    /// The list that it is in.
    pub key: &'static str,
    pub name: String,
    pub detail: String,
    pub at: Option<Location>,
}

impl Subject {
    pub fn is_unverified(&self) -> bool {
        matches!(self, Subject::Unverified(_) | Subject::Blind(_) | Subject::Unproven(_))
    }
}

impl Verdict {
    pub fn status(&self) -> Status {
        let is_drift = |judged: &Judged| !judged.subject.is_unverified();
        match self.violations.as_slice() {
            [] => Status::Pass,
            violations if violations.iter().any(is_drift) => Status::Drift,
            _ => Status::Unverified,
        }
    }

    /// The changes that fail the check.
    pub fn drift(&self) -> impl Iterator<Item = &Change> {
        self.violations.iter().filter_map(|judged| match &judged.subject {
            Subject::Drift(change) => Some(change),
            _ => None,
        })
    }
}
