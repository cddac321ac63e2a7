//! Suspects and behaviour as text.

use crate::explain::Explanation;
use crate::report::page::{self, Page};
use crate::snapshot::Snapshot;

/// The top of `diff`: the two outcomes, the error, and the suspects.
pub fn verdict(page: &mut Page, _explanation: &Explanation, old: &Snapshot, new: &Snapshot) {
    for build in [old, new] {
        page.line(format!("{}: {}", build.name, page::outcome(build.outcome)));
    }
}

/// Warnings, tests, steps and features that differ.
pub fn behaviour(_page: &mut Page, _explanation: &Explanation, _old: &Snapshot, _new: &Snapshot) {}

/// Text diffs of the configuration that both logs print.
pub fn printed_files(
    _page: &mut Page,
    _explanation: &Explanation,
    _old: &Snapshot,
    _new: &Snapshot,
) {
}
