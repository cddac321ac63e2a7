//! What copying and converting does to a whole file. Each habit is told from the file's start.

use std::io::{self, Read};

use super::scan::{after_digits, after_shape, contains};
use super::terminal;

/// Fewer lines than this show no pattern.
const FEWEST_PAIRS: usize = 8;
const NO_BREAK_SPACE: &str = "\u{a0}";
const ENTITIES: &[(&str, u8)] = &[
    ("&gt;", b'>'),
    ("&lt;", b'<'),
    ("&amp;", b'&'),
    ("&quot;", b'"'),
    ("&#39;", b'\''),
    ("&#x27;", b'\''),
    ("&nbsp;", b' '),
];
/// Streamlit's cloud stamps each write, and a program may write a line in many parts.
const STAMP_OF_A_WRITE: &[u8; 29] = b"[0000-00-00 00:00:00.000000] ";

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

/// Puts back what a browser or a pager replaced, and takes out the stamps within lines.
pub struct Repair {
    escapes: bool,
    entities: bool,
    plain: Vec<u8>,
    restored: Vec<u8>,
}

impl Repair {
    pub fn of(head: &[u8]) -> Option<Repair> {
        let escapes = terminal::has_spelt_escapes(head);
        // A log that quotes a web page has such signs of its own too.
        let entities = ["&gt;=", "-&gt;", "&lt;="].iter().any(|it| contains(head, it))
            && ![">=", "->", "<="].iter().any(|it| contains(head, it));
        let has_inner_stamps = memchr::memchr_iter(b'[', head).any(|at| {
            after_shape(&head[at..], STAMP_OF_A_WRITE).is_some()
                && !matches!(head[..at], [] | [.., b'\n'] | [.., b'Z', b' '])
        });
        (escapes || entities || has_inner_stamps || contains(head, NO_BREAK_SPACE))
            .then(|| Repair { escapes, entities, plain: Vec::new(), restored: Vec::new() })
    }

    pub fn line(&mut self, mut line: &[u8]) -> &[u8] {
        self.plain.clear();
        while let Some(at) = memchr::memchr3(NO_BREAK_SPACE.as_bytes()[0], b'&', b'[', line) {
            self.plain.extend_from_slice(&line[..at]);
            let (byte, rest) = self.repaired(&line[at..]);
            self.plain.extend(byte);
            line = rest;
        }
        self.plain.extend_from_slice(line);
        if !self.escapes {
            return &self.plain;
        }
        terminal::restore_escapes(&self.plain, &mut self.restored);
        &self.restored
    }

    /// What the start of `text` stands for, and what follows it.
    fn repaired<'a>(&self, text: &'a [u8]) -> (Option<u8>, &'a [u8]) {
        if let Some(rest) = after_shape(text, STAMP_OF_A_WRITE) {
            return (None, rest);
        }
        let entities = if self.entities { ENTITIES } else { &[] };
        let mut spellings = entities.iter().chain(&[(NO_BREAK_SPACE, b' ')]);
        spellings
            .find_map(|(spelt, byte)| Some((Some(*byte), text.strip_prefix(spelt.as_bytes())?)))
            .unwrap_or((Some(text[0]), &text[1..]))
    }
}
