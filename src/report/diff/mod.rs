//! The reports of `diff`.

pub mod json;

use crate::diff::Diff;
use crate::explain::Explanation;
use crate::snapshot::Snapshot;

/// Everything that a report on two builds says.
pub struct Comparison<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
    pub diff: &'a Diff,
    pub explanation: &'a Explanation,
}
