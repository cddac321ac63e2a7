//! Knows a command that repeats an earlier one in all but its files and folders.

use std::collections::VecDeque;

use crate::text::literals::Owners;

const MOST: usize = 16;
const LONGEST: usize = 16 << 10;

#[derive(Default)]
pub struct Commands {
    /// The latest first.
    known: VecDeque<Known>,
    /// That of the line in hand. It keeps its room, so that a line costs no allocation.
    gist: Vec<u8>,
}

struct Known {
    woken: Owners,
    /// Those of `woken` that do not want it again.
    spared: Owners,
    gist: Vec<u8>,
}

impl Commands {
    /// The readers that have no use for this line.
    pub fn spared(&mut self, woken: Owners, line: &[u8]) -> Owners {
        if self.known.iter().all(|known| known.woken != woken) {
            return 0;
        }
        write_gist(line, &mut self.gist);
        let same = self.known.iter().find(|it| it.woken == woken && it.gist == self.gist);
        same.map_or(0, |known| known.spared)
    }

    pub fn remember(&mut self, woken: Owners, spared: Owners, line: &[u8]) {
        write_gist(line, &mut self.gist);
        if self.gist.len() < LONGEST {
            self.known.truncate(MOST - 1);
            self.known.push_front(Known { woken, spared, gist: self.gist.clone() });
        }
    }

    pub fn forget(&mut self, readers: Owners) {
        self.known.retain(|known| known.spared & readers == 0);
    }
}

/// A command's words, without those for folders and warnings, and with only the ending of each file.
fn write_gist(line: &[u8], gist: &mut Vec<u8>) {
    gist.clear();
    let mut start = 0;
    for end in memchr::memchr_iter(b' ', line).chain([line.len()]) {
        let word = &line[start..end];
        start = end + 1;
        gist.extend_from_slice(match word {
            [] | [b'-', b'I' | b'L' | b'M', ..] => continue,
            [b'-', b'W', second, ..] if *second != b'p' => continue,
            [b'-', ..] => word,
            [_, rest @ ..] => match rest.iter().rposition(|it| matches!(it, b'.' | b'/' | b'\\')) {
                Some(dot) if rest[dot] == b'.' => &rest[dot..],
                Some(_) => continue,
                None => word,
            },
        });
        gist.push(b' ');
    }
}
