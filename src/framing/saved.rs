//! What copying and converting does to a whole file. Each habit is told from the file's start.

use std::io::{self, Read};

use super::scan::{after_digits, contains};
use super::terminal;

/// Fewer lines than this show no pattern.
const FEWEST_PAIRS: usize = 8;
const NO_BREAK_SPACE: &str = "\u{a0}";

/// Reads a file whose lines end in carriage returns alone.
pub struct ReturnsAsLineEnds<R>(pub R);

pub fn ends_lines_with_returns(head: &[u8]) -> bool {
    !head.trim_ascii_end().contains(&b'\n') && head.trim_ascii_end().contains(&b'\r')
}

impl<R: Read> Read for ReturnsAsLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        buffer[..read].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(read)
    }
}

/// A line between every two of the log's own: an empty one where line ends were converted twice,
/// or the number that a web page shows beside each.
pub struct Spacing {
    is_numbered: bool,
    dropped_last: bool,
}

impl Spacing {
    pub fn of(head: &[u8]) -> Option<Spacing> {
        let lines: Vec<&[u8]> = head.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).collect();
        let count = |is_wanted: fn(&[u8], &[u8]) -> bool| {
            lines.windows(2).filter(|pair| is_wanted(pair[0], pair[1])).count()
        };
        let is_numbered = count(|a, b| is_number(a) && !is_number(b)) * 5 > lines.len() * 2;
        let is_doubled = count(|a, b| !a.is_empty() && !b.is_empty()) == 0;
        (lines.len() >= 2 * FEWEST_PAIRS && (is_numbered || is_doubled))
            .then_some(Spacing { is_numbered, dropped_last: false })
    }

    pub fn drops(&mut self, line: &[u8]) -> bool {
        let is_filler =
            if self.is_numbered { is_number(line.trim_ascii()) } else { line.is_empty() };
        self.dropped_last = is_filler && (self.is_numbered || !self.dropped_last);
        self.dropped_last
    }
}

fn is_number(line: &[u8]) -> bool {
    after_digits(line).is_some_and(<[u8]>::is_empty)
}

/// Puts back the bytes that a browser or a pager replaced: escapes and plain spaces.
pub struct Repair {
    escapes: bool,
    spaced: Vec<u8>,
    restored: Vec<u8>,
}

impl Repair {
    pub fn of(head: &[u8]) -> Option<Repair> {
        let escapes = terminal::has_spelt_escapes(head);
        (escapes || contains(head, NO_BREAK_SPACE)).then(|| Repair {
            escapes,
            spaced: Vec::new(),
            restored: Vec::new(),
        })
    }

    pub fn line(&mut self, line: &[u8]) -> &[u8] {
        self.spaced.clear();
        let mut start = 0;
        for at in memchr::memchr_iter(NO_BREAK_SPACE.as_bytes()[0], line) {
            if line[at..].starts_with(NO_BREAK_SPACE.as_bytes()) {
                self.spaced.extend_from_slice(&line[start..at]);
                self.spaced.push(b' ');
                start = at + NO_BREAK_SPACE.len();
            }
        }
        self.spaced.extend_from_slice(&line[start..]);
        if !self.escapes {
            return &self.spaced;
        }
        terminal::restore_escapes(&self.spaced, &mut self.restored);
        &self.restored
    }
}
