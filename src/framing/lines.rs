//! Splits a stream into numbered lines, in one reused buffer.

use std::io::{self, ErrorKind, Read};

/// The longest line that is read whole. The rest of a longer one is skipped.
pub const LONGEST_LINE: usize = 1 << 20;

/// Small enough to stay in the processor's cache between the read and the scan.
const CHUNK: usize = 128 << 10;

/// Calls `each` with every line's number and bytes, without its line feed.
/// Returns how many lines were longer than [`LONGEST_LINE`].
pub fn for_each(mut input: impl Read, mut each: impl FnMut(u64, &[u8])) -> io::Result<u64> {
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
        for end in memchr::memchr_iter(b'\n', &buffer[held..held + read]).map(|at| at + held) {
            number += 1;
            overlong += u64::from(std::mem::take(&mut skipped_some) || end - start > LONGEST_LINE);
            each(number, &buffer[start..end.min(start + LONGEST_LINE)]);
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
        each(number + 1, &buffer[..held]);
    }
    Ok(overlong + u64::from(skipped_some))
}
