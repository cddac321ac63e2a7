//! Keeps the lines around whatever the snapshot may cite.

use super::recent::{Recent, kept};
use crate::snapshot::{Excerpts, Location};

/// Past this, citations have their line number but no surrounding text.
const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct ExcerptKeeper {
    excerpts: Excerpts,
    bytes: usize,
}

impl ExcerptKeeper {
    pub fn keep(&mut self, at: Location, text: &[u8]) {
        if self.bytes < MOST_BYTES {
            self.excerpts.0.entry(at).or_insert_with(|| {
                let text = kept(text);
                self.bytes += text.len() + size_of::<(Location, String)>();
                text
            });
        }
    }

    /// Keeps the lines near `at` that have already been read.
    pub fn keep_around(&mut self, at: Location, recent: &Recent) {
        if self.bytes < MOST_BYTES {
            let near =
                recent.lines().rev().skip_while(|(line, _)| *line > at.plus(Excerpts::CONTEXT));
            for (line, text) in near.take_while(|(line, _)| line.plus(Excerpts::CONTEXT) >= at) {
                self.keep(line, text);
            }
        }
    }

    pub fn finish(self) -> Excerpts {
        self.excerpts
    }
}
