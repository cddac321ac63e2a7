//! The last lines of a stream, kept without allocating for each.

use std::ops::Range;
use std::sync::Arc;

use crate::model::{Location, LogLine};
use crate::text::{clip, tidy};

/// How many lines of each step's output are kept.
pub const TAIL_LINES: usize = 200;
/// How many characters of a kept line are kept.
pub const KEPT_WIDTH: usize = 400;
/// Lines are masked before they are clipped to [`KEPT_WIDTH`], so that no clip splits a credential.
const RAW_WIDTH: usize = 4 * KEPT_WIDTH;

#[derive(Default)]
pub struct Recent {
    slots: Vec<Slot>,
    /// The buffer being read. Most lines are dropped before it is, and so are never copied.
    buffer: Option<Arc<Vec<u8>>>,
    next: usize,
    /// Whether every slot holds a line of this step, rather than only those before `next`.
    is_full: bool,
}

#[derive(Default)]
struct Slot {
    at: Location,
    /// Its place in the buffer, or `None` if its text is in `copy`.
    borrowed: Option<Range<usize>>,
    copy: Vec<u8>,
}

impl Recent {
    /// Copies what is still wanted from the last buffer, and takes up the next.
    pub fn borrow_from(&mut self, next: Option<&Arc<Vec<u8>>>) {
        let Some(buffer) = std::mem::replace(&mut self.buffer, next.cloned()) else { return };
        for slot in &mut self.slots {
            if let Some(range) = slot.borrowed.take() {
                buffer[range].clone_into(&mut slot.copy);
            }
        }
    }

    #[inline(always)]
    pub fn push(&mut self, at: Location, text: &[u8]) {
        if self.next == self.slots.len() {
            self.slots.push(Slot::default());
        }
        let (slot, text) = (&mut self.slots[self.next], &text[..text.len().min(RAW_WIDTH)]);
        slot.at = at;
        slot.borrowed = self.buffer.as_ref().and_then(|buffer| {
            let start = text.as_ptr().addr().checked_sub(buffer.as_ptr().addr())?;
            (start + text.len() <= buffer.len()).then_some(start..start + text.len())
        });
        if slot.borrowed.is_none() {
            text.clone_into(&mut slot.copy);
        }
        self.next += 1;
        if self.next == TAIL_LINES {
            (self.next, self.is_full) = (0, true);
        }
    }

    /// The lines, oldest first.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = (Location, &[u8])> {
        let (newer, older) = self.slots.split_at(self.next);
        let older = if self.is_full { older } else { &[] };
        older.iter().chain(newer).map(|slot| match (&slot.borrowed, &self.buffer) {
            (Some(range), Some(buffer)) => (slot.at, &buffer[range.clone()]),
            _ => (slot.at, slot.copy.as_slice()),
        })
    }

    pub fn take(&mut self) -> Tail {
        let size = self.lines().map(|(_, text)| text.len()).sum();
        let mut tail = Tail { text: Vec::with_capacity(size), lengths: Vec::new() };
        for (at, text) in self.lines() {
            tail.text.extend_from_slice(text);
            tail.lengths.push((at, text.len()));
        }
        (self.next, self.is_full) = (0, false);
        tail
    }
}

/// A step's last lines as they were read. A long log drops most, so none is masked until the end.
pub struct Tail {
    text: Vec<u8>,
    lengths: Vec<(Location, usize)>,
}

impl Tail {
    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    /// About how many bytes it takes, now or as lines.
    pub fn size(&self) -> usize {
        self.text.len() + (self.lengths.len() + 1) * 2 * size_of::<LogLine>()
    }

    pub fn lines(self) -> Vec<LogLine> {
        let mut rest = self.text.as_slice();
        let lines = self.lengths.iter().map(|&(at, length)| {
            let (line, after) = rest.split_at(length);
            rest = after;
            LogLine { at, text: kept(line) }
        });
        lines.collect()
    }
}

/// A line as a snapshot keeps it.
pub fn kept(line: &[u8]) -> String {
    clip(tidy(line[..line.len().min(RAW_WIDTH)].trim_ascii_end()).as_ref(), KEPT_WIDTH).into_owned()
}
