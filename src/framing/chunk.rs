//! A buffer of whole lines, and what searches of the whole buffer found in each.

use std::sync::Arc;

use wide::u8x16;

use super::lines::{LONGEST_LINE, RawLine};
use crate::text::literals::{Hits, Literals, Searched};

#[derive(Default)]
pub struct Chunk {
    /// The first `length` are in use. The rest stay, so that they need not be zeroed again.
    pub bytes: Arc<Vec<u8>>,
    pub length: usize,
    /// Empty until [`Chunk::find_lines`].
    lines: Vec<Bounds>,
    /// How many of them are longer than [`LONGEST_LINE`].
    overlong: u64,
    hits: Vec<Hits>,
}

/// How many lines have been read, and how many of them were too long.
#[derive(Default)]
pub struct Count {
    pub lines: u64,
    pub overlong: u64,
}

/// Where a line's text lies in its chunk, which is never as long as 4 GiB.
struct Bounds {
    start: u32,
    end: u32,
    has_controls: bool,
    has_signs: bool,
}

impl Chunk {
    /// Starts on new bytes.
    pub fn find_literals(&mut self, literals: &Literals) {
        self.lines.clear();
        self.hits.clear();
        literals.each(&self.bytes[..self.length], |hit| self.hits.push(hit));
    }

    #[inline(always)]
    pub fn each_line(&self, count: &mut Count, mut each: impl FnMut(RawLine, &Searched)) {
        let (bytes, mut hits) = (self.bytes.as_slice(), self.hits.as_slice());
        for (number, &Bounds { start, end, has_controls, has_signs }) in
            (count.lines + 1..).zip(&self.lines)
        {
            let (start, end) = (start as usize, end as usize);
            let mut found = Hits::default();
            while let [Hits { owners, span }, later @ ..] = hits
                && span.start < end
            {
                // One that lies before the line was in the skipped part of an overlong one.
                if span.start >= start {
                    found.add(Hits { owners: *owners, span: span.start - start..span.end - start });
                }
                hits = later;
            }
            let text = &bytes[start..end];
            each(RawLine { number, text, has_controls, has_signs }, &Searched::new(text, found));
        }
        count.lines += self.lines.len() as u64;
        count.overlong += self.overlong;
    }

    /// The last line, if it has no end, as only a log's last can lack.
    pub fn unended_line(&self) -> Option<&[u8]> {
        let last = self.lines.last().filter(|line| line.end as usize == self.length)?;
        Some(&self.bytes[last.start as usize..self.length])
    }

    /// Does nothing the second time.
    pub fn find_lines(&mut self) {
        if !self.lines.is_empty() {
            return;
        }
        let bytes = &self.bytes[..self.length];
        let (mut controls, mut signs) =
            (Lookout::new(*b"\x1b\r\x08", bytes), Lookout::new(*b"$@\t", bytes));
        let (mut start, mut overlong) = (0, 0);
        let lines = &mut self.lines;
        each_line_end(bytes, |line_feed| {
            let mut end = line_feed.min(start + LONGEST_LINE);
            overlong += u64::from(end < line_feed);
            while end > start && bytes[end - 1] == b'\r' {
                end -= 1;
            }
            let (has_controls, has_signs) = (controls.sees(start, end), signs.sees(start, end));
            lines.push(Bounds { start: start as u32, end: end as u32, has_controls, has_signs });
            start = line_feed + 1;
        });
        self.overlong = overlong;
    }
}

/// The place of each line feed, and the end of a last line that has none.
/// Lines are too short for a call to `memchr` to pay, so this reads a mask of 64 bytes at a time.
#[inline(always)]
fn each_line_end(bytes: &[u8], mut each: impl FnMut(usize)) {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    last[rest.len()] = if bytes.last().is_some_and(|byte| *byte != b'\n') { b'\n' } else { 0 };
    for index in 0..=blocks.len() {
        let (parts, _) = blocks.get(index).unwrap_or(&last).as_chunks::<16>();
        let line_feeds = |part: usize| {
            u64::from(u8x16::from_array(parts[part]).simd_eq(u8x16::splat(b'\n')).to_bitmask())
                << (16 * part)
        };
        let mut mask = line_feeds(0) | line_feeds(1) | line_feeds(2) | line_feeds(3);
        while mask != 0 {
            each(64 * index + mask.trailing_zeros() as usize);
            mask &= mask - 1;
        }
    }
}

/// The next place in a buffer that holds one of three bytes. One search serves many lines.
struct Lookout<'a> {
    wanted: [u8; 3],
    buffer: &'a [u8],
    next: usize,
}

impl<'a> Lookout<'a> {
    fn new(wanted: [u8; 3], buffer: &'a [u8]) -> Self {
        let mut lookout = Lookout { wanted, buffer, next: 0 };
        lookout.look_from(0);
        lookout
    }

    #[inline]
    fn sees(&mut self, start: usize, end: usize) -> bool {
        if self.next < start {
            self.look_from(start);
        }
        self.next < end
    }

    #[cold]
    fn look_from(&mut self, start: usize) {
        let [a, b, c] = self.wanted;
        self.next =
            memchr::memchr3(a, b, c, &self.buffer[start..]).map_or(usize::MAX, |at| start + at);
    }
}
