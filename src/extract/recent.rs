//! The last lines of a stream, kept without allocating for each.

use crate::snapshot::{Location, LogLine};
use crate::text::{clip, tidy};

/// How many lines of each step's output are kept.
pub const TAIL_LINES: usize = 200;
/// How many characters of a kept line are kept.
pub const KEPT_WIDTH: usize = 400;
/// Lines are masked before they are clipped to [`KEPT_WIDTH`], so that no clip splits a credential.
const RAW_WIDTH: usize = 4 * KEPT_WIDTH;

#[derive(Default)]
pub struct Recent {
    slots: Vec<(Location, Vec<u8>)>,
    next: usize,
}

impl Recent {
    #[inline]
    pub fn push(&mut self, at: Location, text: &[u8]) {
        if self.next == self.slots.len() {
            self.slots.push(Default::default());
        }
        let slot = &mut self.slots[self.next];
        slot.0 = at;
        slot.1.clear();
        slot.1.extend_from_slice(&text[..text.len().min(RAW_WIDTH)]);
        self.next = if self.next + 1 == TAIL_LINES { 0 } else { self.next + 1 };
    }

    /// The lines, oldest first.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = (Location, &[u8])> {
        let (newer, older) = self.slots.split_at(self.next);
        older.iter().chain(newer).map(|(at, text)| (*at, text.as_slice()))
    }

    pub fn take(&mut self) -> Vec<LogLine> {
        let lines = self.lines().map(|(at, text)| LogLine { at, text: kept(text) }).collect();
        *self = Recent::default();
        lines
    }
}

/// A line as a snapshot keeps it.
pub fn kept(line: &[u8]) -> String {
    clip(tidy(line[..line.len().min(RAW_WIDTH)].trim_ascii_end()).as_ref(), KEPT_WIDTH).into_owned()
}
