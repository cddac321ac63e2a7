//! Keeps the lines around whatever the snapshot may cite.

use super::recent::{KEPT_WIDTH, Recent, kept};
use crate::model::{Excerpts, Location};
use crate::text::tidy;

/// Past this, citations have their line number but no surrounding text.
const MOST_BYTES: usize = 4 << 20;
const LONGEST_CITED: usize = 16 << 10;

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

    /// Keeps more of a cited line than of those around it: pip names every package on one.
    pub fn keep_cited(&mut self, at: Location, text: &[u8]) {
        if self.bytes < MOST_BYTES && (KEPT_WIDTH..=LONGEST_CITED).contains(&text.len()) {
            self.bytes += text.len();
            self.excerpts.0.insert(at, tidy(text).into_owned());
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
