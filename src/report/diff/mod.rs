//! The reports of `diff`.

pub mod json;
pub mod markdown;
pub mod outline;
pub mod text;

use crate::diff::Diff;
use crate::explain::Explanation;
use crate::model::ReleaseDates;
use crate::model::Snapshot;

/// Everything that a report on two builds says.
pub struct Comparison<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
    pub diff: &'a Diff,
    pub explanation: &'a Explanation,
    pub dates: Option<&'a ReleaseDates>,
}
