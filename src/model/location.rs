//! Places in a log, and the lines kept from around them.

use std::collections::BTreeMap;

/// A line of the input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// An index into `Snapshot::files`.
    pub file: usize,
    /// Counted from 1, as an editor does.
    pub line: u64,
}

impl Location {
    /// The place `lines` further on.
    pub fn plus(self, lines: u64) -> Self {
        Location { line: self.line + lines, ..self }
    }
}

/// Text from a log, with its place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogLine {
    pub at: Location,
    pub text: String,
}

/// The lines around whatever a snapshot cites. A log may have been a pipe, so nothing reopens it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Excerpts(pub BTreeMap<Location, String>);

impl Excerpts {
    /// How many lines are kept on each side of a cited one.
    pub const CONTEXT: u64 = 3;
}
