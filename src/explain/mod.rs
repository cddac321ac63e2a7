//! Changes and symptoms → suspects.

use schemars::JsonSchema;
use serde::Serialize;

use crate::diff::{Change, Diff};
use crate::snapshot::{Location, Snapshot};

/// How two builds behaved differently, and which changes may be why.
#[derive(Debug, Clone, Default)]
pub struct Explanation {
    /// Best first, one for each thing.
    pub suspects: Vec<Suspect>,
}

/// A change that may explain the new behaviour.
#[derive(Debug, Clone)]
pub struct Suspect {
    pub change: Change,
    pub confidence: Confidence,
    /// Strongest first.
    pub reasons: Vec<Reason>,
    /// The pin or flag to try.
    pub remedy: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    Likely,
    Possible,
}

/// One piece of evidence, in plain words, with the lines that bear it out.
#[derive(Debug, Clone, PartialEq)]
pub struct Reason {
    pub text: String,
    pub old_at: Option<Location>,
    pub new_at: Option<Location>,
}

pub fn explain(_old: &Snapshot, _new: &Snapshot, _diff: &Diff) -> Explanation {
    Explanation::default()
}
