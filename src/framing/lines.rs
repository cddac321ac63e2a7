//! Splits a stream into numbered lines, in one reused buffer.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

/// The longest line that is read whole. The rest of a longer one is skipped.
pub const LONGEST_LINE: usize = 1 << 20;

/// Small enough to stay in the processor's cache between the read and the scan.
const CHUNK: usize = 128 << 10;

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

/// The next place in a buffer that holds one of three bytes. One search serves many lines.
struct Lookout {
    bytes: [u8; 3],
    next: Option<usize>,
}

impl Lookout {
    #[inline]
    fn sees(&mut self, buffer: &[u8], line: &Range<usize>) -> bool {
        let [a, b, c] = self.bytes;
        let next = self.next.filter(|next| *next >= line.start).unwrap_or_else(|| {
            memchr::memchr3(a, b, c, &buffer[line.start..]).map_or(usize::MAX, |at| at + line.start)
        });
        self.next = Some(next);
        next < line.end
    }
}

struct Scanner<'a> {
    buffer: &'a [u8],
    controls: Lookout,
    signs: Lookout,
}

impl<'a> Scanner<'a> {
    fn new(buffer: &'a [u8]) -> Self {
        let lookout = |bytes| Lookout { bytes, next: None };
        Scanner { buffer, controls: lookout(*b"\x1b\r\x08"), signs: lookout(*b"$@\t") }
    }

    #[inline]
    fn line(&mut self, number: u64, mut range: Range<usize>) -> RawLine<'a> {
        range.end = range.end.min(range.start + LONGEST_LINE);
        while range.end > range.start && self.buffer[range.end - 1] == b'\r' {
            range.end -= 1;
        }
        RawLine {
            number,
            has_controls: self.controls.sees(self.buffer, &range),
            has_signs: self.signs.sees(self.buffer, &range),
            text: &self.buffer[range],
        }
    }
}

/// Calls `each` with every line.
/// Returns how many lines were longer than [`LONGEST_LINE`].
pub fn for_each(mut input: impl Read, mut each: impl FnMut(RawLine)) -> io::Result<u64> {
    let mut buffer = vec![0; LONGEST_LINE + CHUNK];
    let (mut held, mut number, mut overlong) = (0, 0, 0);
    let mut skipped_some = false;
    loop {
        let read = match input.read(&mut buffer[held..held + CHUNK]) {
            Ok(0) => break,
            Ok(read) => read,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let mut start = 0;
        let mut scanner = Scanner::new(&buffer[..held + read]);
        for end in memchr::memchr_iter(b'\n', &buffer[held..held + read]).map(|at| at + held) {
            number += 1;
            overlong += u64::from(std::mem::take(&mut skipped_some) || end - start > LONGEST_LINE);
            each(scanner.line(number, start..end));
            start = end + 1;
        }
        if start > 0 {
            buffer.copy_within(start..held + read, 0);
        }
        held = held + read - start;
        skipped_some |= held > LONGEST_LINE;
        held = held.min(LONGEST_LINE);
    }
    if held > 0 {
        each(Scanner::new(&buffer[..held]).line(number + 1, 0..held));
    }
    Ok(overlong + u64::from(skipped_some))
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
            sizes in prop::collection::vec(1..40_usize, 1..8),
        ) {
            let mut read = Vec::new();
            for_each(Trickle(log.as_bytes(), sizes.into_iter().cycle()), |line| {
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
