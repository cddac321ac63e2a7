//! Reads a stream as chunks of whole lines.
//!
//! The caller's thread reads a chunk and searches it for literals, while a second thread goes through
//! the lines of the chunk before. Whichever of them has time to spare finds where the lines end.

use std::io::{self, Read};
use std::sync::{Arc, mpsc};

use super::chunk::Chunk;
use crate::text::literals::Literals;

/// The longest line that is read whole. The rest of a longer one is skipped.
pub const LONGEST_LINE: usize = 1 << 20;

/// Small enough to stay in the processor's cache between the read and the searches.
const CHUNK: usize = 256 << 10;
const SPARE_CHUNKS: usize = 6;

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

/// A line that came in pieces, kept until the next shows whether it is whole.
#[derive(Default)]
pub struct Pieces {
    first: Option<RawLine<'static>>,
    pub text: Vec<u8>,
}

impl Pieces {
    #[inline]
    pub fn is_open(&self) -> bool {
        self.first.is_some()
    }

    /// Adds `text`, which is a part of `line`.
    pub fn push(&mut self, line: RawLine, text: &[u8]) {
        let first = self.first.get_or_insert(RawLine { text: &[], ..line });
        first.has_signs |= line.has_signs;
        first.has_controls |= line.has_controls;
        self.text.extend_from_slice(text);
    }

    #[inline]
    pub fn release(&mut self, each: impl FnOnce(RawLine)) {
        if let Some(line) = self.first.take() {
            each(RawLine { text: &self.text, ..line });
            self.text.clear();
        }
    }
}

/// Calls `each` with every chunk.
pub fn for_each(
    input: impl Read,
    literals: &Literals,
    each: impl FnMut(&Chunk) + Send,
) -> io::Result<()> {
    split(input, CHUNK, literals, each)
}

fn split(
    input: impl Read,
    size: usize,
    literals: &Literals,
    mut each: impl FnMut(&Chunk) + Send,
) -> io::Result<()> {
    let mut source = Chunker { input, size, carried: Vec::new(), has_ended: false };
    let mut chunk = Chunk::default();
    source.fill(&mut chunk)?;
    chunk.find_literals(literals);
    if source.has_ended {
        chunk.find_lines();
        each(&chunk);
        return Ok(());
    }
    std::thread::scope(|threads| {
        let ((send_full, full), (send_empty, empty)) = (mpsc::channel::<Chunk>(), mpsc::channel());
        std::thread::Builder::new().spawn_scoped(threads, move || {
            for mut chunk in full {
                chunk.find_lines();
                each(&chunk);
                // Once reading has stopped, nobody wants it back.
                let _ = send_empty.send(chunk);
            }
        })?;
        let mut spare: Vec<Chunk> =
            std::iter::repeat_with(Chunk::default).take(SPARE_CHUNKS).collect();
        loop {
            spare.extend(empty.try_iter());
            if spare.len() < SPARE_CHUNKS / 2 {
                chunk.find_lines();
            }
            let goes_on = send_full.send(chunk).is_ok() && !source.has_ended;
            let Some(next) = goes_on.then(|| spare.pop().or_else(|| empty.recv().ok())).flatten()
            else {
                return Ok(());
            };
            chunk = next;
            source.fill(&mut chunk)?;
            chunk.find_literals(literals);
        }
    })
}

struct Chunker<Input> {
    input: Input,
    size: usize,
    /// The start of a line that the last chunk did not reach the end of.
    carried: Vec<u8>,
    has_ended: bool,
}

impl<Input: Read> Chunker<Input> {
    /// Reads until the chunk holds a whole line or more.
    fn fill(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        let bytes = Arc::make_mut(&mut chunk.bytes);
        let mut length = self.carried.len();
        bytes.resize(bytes.len().max(length), 0);
        bytes[..length].copy_from_slice(&self.carried);
        self.carried.clear();
        loop {
            // One byte past the limit stays, to show that the line is too long.
            let start = length.min(LONGEST_LINE + 1);
            bytes.resize(bytes.len().max(start + self.size), 0);
            length = start + self.read(&mut bytes[start..start + self.size])?;
            let last_end = memchr::memrchr(b'\n', &bytes[start..length]).map(|at| start + at + 1);
            if let Some(end) = if self.has_ended { Some(length) } else { last_end } {
                self.carried.extend_from_slice(&bytes[end..length]);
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
            log in "[ab \n\r\t$@\x1b\x08é]{0,400}",
            size in 1..200_usize,
            sizes in prop::collection::vec(1..40_usize, 1..8),
        ) {
            let (mut read, mut count) = (Vec::new(), super::super::chunk::Count::default());
            let literals = Literals::new(vec![("a b", 1)]);
            split(Trickle(log.as_bytes(), sizes.into_iter().cycle()), size, &literals, |chunk| chunk.each_line(&mut count, |line, searched| {
                assert_eq!(searched.hits_in(line.text), Some(literals.all(line.text)));
                read.push((line.number, line.text.to_vec(), line.has_controls, line.has_signs));
            }))?;
            let plain = (1..).zip(log.split_terminator('\n')).map(|(number, line)| {
                let line = line.trim_end_matches('\r');
                let has = |bytes: [char; 3]| line.contains(bytes);
                (number, line.as_bytes().to_vec(), has(['\x1b', '\r', '\x08']), has(['$', '@', '\t']))
            });
            prop_assert_eq!(read, plain.collect::<Vec<_>>());
        }
    }
}
