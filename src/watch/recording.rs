//! A command's output in bounded memory: its start, its end, and what matters in between.

use std::collections::VecDeque;

use super::sieve::Sieve;
use crate::extract::Setup;

/// Output is kept, and given up, in pieces of whole lines of about this size.
const PIECE: usize = 192 << 10;
const LAST_PIECES: usize = 5;

pub struct Recording {
    first: Option<Vec<u8>>,
    middle: Sieve,
    last: VecDeque<Vec<u8>>,
    open: Vec<u8>,
}

impl Recording {
    pub fn new(reading: &'static Setup) -> Self {
        Recording {
            first: None,
            middle: Sieve::new(reading),
            last: VecDeque::new(),
            open: Vec::new(),
        }
    }

    /// Takes the whole lines out of `pending`, so that two outputs never share a line.
    pub fn take_lines(&mut self, pending: &mut Vec<u8>) {
        let end = match memchr::memrchr(b'\n', pending) {
            Some(end) => end + 1,
            None if pending.len() < PIECE => return,
            // Between words, since half a secret would not be known for one.
            None => {
                pending.iter().rposition(u8::is_ascii_whitespace).map_or(pending.len(), |at| at + 1)
            }
        };
        self.add(&pending[..end]);
        pending.drain(..end);
    }

    pub fn add(&mut self, lines: &[u8]) {
        self.open.extend_from_slice(lines);
        if self.open.last().is_some_and(|byte| *byte != b'\n') {
            self.open.push(b'\n');
        }
        if self.open.len() < PIECE {
            return;
        }
        let piece = std::mem::replace(&mut self.open, Vec::with_capacity(2 * PIECE));
        match self.first {
            None => self.first = Some(piece),
            Some(_) => self.last.push_back(piece),
        }
        if self.last.len() > LAST_PIECES
            && let Some(oldest) = self.last.pop_front()
        {
            self.middle.add(&oldest);
        }
    }

    pub fn finish(self) -> Vec<u8> {
        let pieces = self.first.into_iter().chain([self.middle.finish()]).chain(self.last);
        pieces.chain([self.open]).collect::<Vec<_>>().concat()
    }
}
