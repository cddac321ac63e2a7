//! A traceback with one prefix on every line: `INTERNALERROR>`, a worker's name or a logger's stamp.

use super::traceback::{self, HEADING};
use crate::readers::behaviour::{Block, Dialect, Symptoms};
use crate::readers::{Events, Line, Reader};

const LONGEST_PREFIX: usize = 200;
/// Within the prefix no other is looked for, which bounds the depth.
const PLAIN: &[&Dialect] = &[&Dialect { open: traceback::open_plain, ..traceback::DIALECT }];

pub struct Prefixed {
    /// Without the space that ends it.
    prefix: String,
    /// Reads the lines without it.
    inner: Symptoms,
}

impl Prefixed {
    pub fn open(line: &Line) -> Option<Prefixed> {
        let prefix = line.text.strip_suffix(HEADING)?.trim_end();
        (1..LONGEST_PREFIX)
            .contains(&prefix.len())
            .then(|| Prefixed { prefix: prefix.to_owned(), inner: Symptoms::new(PLAIN) })
    }
}

impl Block for Prefixed {
    fn take(&mut self, line: &Line, events: &mut Events) -> bool {
        let Some((start, rest)) = line.text.split_at_checked(self.prefix.len()) else {
            return false;
        };
        // A stamp's digits move on.
        let is_alike = |(a, b): (u8, u8)| a == b || (a.is_ascii_digit() && b.is_ascii_digit());
        let is_prefixed = start.bytes().zip(self.prefix.bytes()).all(is_alike);
        if is_prefixed {
            let text = rest.trim_start();
            self.inner.output(&Line { text, indent: rest.len() - text.len(), ..*line }, events);
        }
        is_prefixed
    }

    fn close(&mut self, events: &mut Events) {
        self.inner.end(events);
    }
}
