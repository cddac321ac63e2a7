//! Splits a stream into numbered lines.
//!
//! The caller's thread reads a buffer and runs every search over the whole of it, while a second
//! thread goes through the lines of the buffer before.

use std::io::{self, Read};
use std::sync::mpsc;

use crate::text::literals::{Hits, Literals, Searched};

/// The longest line that is read whole. The rest of a longer one is skipped.
pub const LONGEST_LINE: usize = 1 << 20;

/// Small enough to stay in the processor's cache between the read and the searches.
const CHUNK: usize = 256 << 10;
const CHUNKS_IN_FLIGHT: usize = 4;

/// A line without its ending, and what a scan of the whole buffer found in it.
#[derive(Clone, Copy)]
pub struct RawLine<'a> {
    pub number: u64,
    pub text: &'a [u8],
    /// Whether it holds an escape, a carriage return or a backspace.
    pub has_controls: bool,
    /// Whether it holds `$`, `@` or a tab, as prompts and job names do that can start with any byte.
    pub has_signs: bool,
}

/// Whole lines, and what is in them.
#[derive(Default)]
struct Chunk {
    /// The first `length` are in use. The rest stay, so that they need not be zeroed again.
    bytes: Vec<u8>,
    length: usize,
    lines: Vec<Bounds>,
    /// For each line with a literal, in order: its index, and its hits counted from its start.
    hits: Vec<(usize, Hits)>,
}

/// Where a line's text lies in its chunk, which is never as long as 4 GiB.
struct Bounds {
    start: u32,
    end: u32,
    has_controls: bool,
    has_signs: bool,
}

/// Calls `each` with every line. Returns how many lines were longer than [`LONGEST_LINE`].
pub fn for_each(
    input: impl Read,
    literals: &Literals,
    each: impl FnMut(RawLine, Searched) + Send,
) -> io::Result<u64> {
    split(input, CHUNK, literals, each)
}

fn split(
    input: impl Read,
    size: usize,
    literals: &Literals,
    mut each: impl FnMut(RawLine, Searched) + Send,
) -> io::Result<u64> {
    let mut source = Source { input, size, carried: Vec::new(), has_ended: false };
    let (mut number, mut overlong) = (0, 0);
    let mut first = Chunk::default();
    source.fill(&mut first)?;
    overlong += first.search(literals);
    first.deliver(&mut number, &mut each);
    if source.has_ended {
        return Ok(overlong);
    }
    std::thread::scope(|threads| {
        let ((send_full, full), (send_empty, empty)) = (mpsc::channel::<Chunk>(), mpsc::channel());
        std::thread::Builder::new().spawn_scoped(threads, move || {
            for chunk in full {
                chunk.deliver(&mut number, &mut each);
                // Once reading has stopped, nobody wants it back.
                let _ = send_empty.send(chunk);
            }
        })?;
        let fresh = std::iter::repeat_with(Chunk::default).take(CHUNKS_IN_FLIGHT - 1);
        for mut chunk in std::iter::once(first).chain(fresh).chain(empty) {
            source.fill(&mut chunk)?;
            overlong += chunk.search(literals);
            if send_full.send(chunk).is_err() || source.has_ended {
                break;
            }
        }
        Ok(overlong)
    })
}

struct Source<Input> {
    input: Input,
    size: usize,
    /// The start of a line that the last chunk did not reach the end of.
    carried: Vec<u8>,
    has_ended: bool,
}

impl<Input: Read> Source<Input> {
    /// Reads until the chunk holds a whole line or more.
    fn fill(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        let mut length = self.carried.len();
        chunk.bytes.resize(chunk.bytes.len().max(length), 0);
        chunk.bytes[..length].copy_from_slice(&self.carried);
        self.carried.clear();
        loop {
            // One byte past the limit stays, to show that the line is too long.
            let start = length.min(LONGEST_LINE + 1);
            chunk.bytes.resize(chunk.bytes.len().max(start + self.size), 0);
            length = start + self.read(&mut chunk.bytes[start..start + self.size])?;
            let last_end =
                memchr::memrchr(b'\n', &chunk.bytes[start..length]).map(|at| start + at + 1);
            if let Some(end) = if self.has_ended { Some(length) } else { last_end } {
                self.carried.extend_from_slice(&chunk.bytes[end..length]);
                chunk.length = end;
                return Ok(());
            }
        }
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        while length < buffer.len() && !self.has_ended {
            match self.input.read(&mut buffer[length..]) {
                Ok(read) => (length, self.has_ended) = (length + read, read == 0),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(length)
    }
}

impl Chunk {
    /// Finds the lines and what they hold. Returns how many are too long.
    fn search(&mut self, literals: &Literals) -> u64 {
        let bytes = &self.bytes[..self.length];
        let (mut controls, mut signs) =
            (Lookout::new(*b"\x1b\r\x08", bytes), Lookout::new(*b"$@\t", bytes));
        let (mut start, mut overlong) = (0, 0);
        self.lines.clear();
        while start < bytes.len() {
            let line_feed =
                memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |at| start + at);
            let mut end = line_feed.min(start + LONGEST_LINE);
            overlong += u64::from(end < line_feed);
            while end > start && bytes[end - 1] == b'\r' {
                end -= 1;
            }
            let (has_controls, has_signs) = (controls.sees(start, end), signs.sees(start, end));
            self.lines.push(Bounds {
                start: start as u32,
                end: end as u32,
                has_controls,
                has_signs,
            });
            start = line_feed + 1;
        }
        self.hits.clear();
        let mut line = 0;
        literals.each(bytes, |Hits { owners, span }| {
            line += self.lines[line + 1..]
                .iter()
                .take_while(|next| next.start as usize <= span.start)
                .count();
            let start = self.lines[line].start as usize;
            let hit = Hits { owners, span: span.start - start..span.end - start };
            match self.hits.last_mut() {
                Some((last, hits)) if *last == line => hits.add(hit),
                _ => self.hits.push((line, hit)),
            }
        });
        overlong
    }

    fn deliver(&self, number: &mut u64, each: &mut impl FnMut(RawLine, Searched)) {
        let mut hits = self.hits.iter().peekable();
        for (index, &Bounds { start, end, has_controls, has_signs }) in
            self.lines.iter().enumerate()
        {
            *number += 1;
            let text = &self.bytes[start as usize..end as usize];
            let found = hits.next_if(|(line, _)| *line == index).map(|(_, hits)| hits.clone());
            each(
                RawLine { number: *number, text, has_controls, has_signs },
                Searched::new(text, found.unwrap_or_default()),
            );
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

    fn look_from(&mut self, start: usize) {
        let [a, b, c] = self.wanted;
        self.next =
            memchr::memchr3(a, b, c, &self.buffer[start..]).map_or(usize::MAX, |at| start + at);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Hands out its bytes a few at a time, as a pipe does.
    struct Trickle<'a, Sizes>(&'a [u8], Sizes);

    impl<Sizes: Iterator<Item = usize>> Read for Trickle<'_, Sizes> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let size = self.1.next().unwrap().min(buffer.len());
            self.0.read(&mut buffer[..size])
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn lines_and_their_flags_are_the_same_wherever_reads_end(
            log in "[ab \n\r\t$@\x1b\x08é]{0,200}",
            chunk in 1..64_usize,
            sizes in prop::collection::vec(1..40_usize, 1..8),
        ) {
            let mut read = Vec::new();
            let literals = Literals::new(vec![("a b", 1)]);
            split(Trickle(log.as_bytes(), sizes.into_iter().cycle()), chunk, &literals, |line, searched| {
                assert_eq!(searched.hits_in(line.text), Some(literals.all(line.text)));
                read.push((line.number, line.text.to_vec(), line.has_controls, line.has_signs));
            })?;
            let plain = (1..).zip(log.split_terminator('\n')).map(|(number, line)| {
                let line = line.trim_end_matches('\r');
                let has = |bytes: [char; 3]| line.contains(bytes);
                (number, line.as_bytes().to_vec(), has(['\x1b', '\r', '\x08']), has(['$', '@', '\t']))
            });
            prop_assert_eq!(read, plain.collect::<Vec<_>>());
        }
    }
}
