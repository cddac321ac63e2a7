//! Hands each line to the readers that want it. Most lines cost one scan and no allocation.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use super::{Events, FAMILIES, Line, Next, Reader, Registration};
use crate::snapshot::Location;
use crate::text::{shell::Invocation, tidy};

/// One bit for each reader, in the order of [`registrations`].
type ReaderSet = u64;

fn registrations() -> impl Iterator<Item = &'static Registration> {
    FAMILIES.iter().copied().flatten()
}

struct Triggers {
    /// The `starts` literals, by their first byte.
    starts: [Vec<(&'static [u8], ReaderSet)>; 256],
    contains: AhoCorasick,
    /// The readers that each `contains` literal wakes.
    woken: Vec<ReaderSet>,
}

static TRIGGERS: LazyLock<Triggers> = LazyLock::new(Triggers::new);

impl Triggers {
    fn new() -> Self {
        let mut starts = [const { Vec::new() }; 256];
        let mut contains: Vec<(&str, ReaderSet)> = Vec::new();
        for (index, reader) in registrations().enumerate() {
            for literal in reader.starts.iter().map(|literal| literal.as_bytes()) {
                starts[usize::from(literal[0])].push((literal, 1 << index));
            }
            contains.extend(reader.contains.iter().map(|literal| (*literal, 1 << index)));
        }
        let mut literals: Vec<&str> = contains.iter().map(|(literal, _)| *literal).collect();
        literals.sort_unstable();
        literals.dedup();
        // The search reports the longest literal at a position, which stands for its prefixes too.
        let woken = literals.iter().map(|literal| {
            contains
                .iter()
                .filter(|(prefix, _)| literal.starts_with(prefix))
                .fold(0, |set, (_, reader)| set | reader)
        });
        let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&literals);
        Triggers {
            starts,
            woken: woken.collect(),
            contains: search.expect("a few short literals fit the automaton"),
        }
    }

    #[inline]
    fn readers_of(&self, text: &[u8]) -> ReaderSet {
        let Some(&first) = text.first() else { return 0 };
        let mut set = 0;
        for (literal, reader) in &self.starts[usize::from(first)] {
            if text.get(literal.len() - 1) == literal.last() && text.starts_with(literal) {
                set |= reader;
            }
        }
        let mut from = 0;
        while let Some(found) = self.contains.find(Input::new(text).range(from..)) {
            set |= self.woken[found.pattern().as_usize()];
            from = found.start() + 1;
        }
        set
    }
}

/// The readers of one lane.
pub struct Readers {
    triggers: &'static Triggers,
    readers: Vec<Box<dyn Reader>>,
    holding: ReaderSet,
}

impl Default for Readers {
    fn default() -> Self {
        Readers {
            triggers: &TRIGGERS,
            readers: registrations().map(|reader| (reader.new)()).collect(),
            holding: 0,
        }
    }
}

impl Readers {
    #[inline]
    pub fn output(&mut self, bytes: &[u8], at: Location, events: &mut Events) {
        let trimmed = bytes.trim_ascii_start();
        let mut wanted = self.holding | self.triggers.readers_of(trimmed);
        if wanted == 0 {
            return;
        }
        let text = tidy(trimmed.trim_ascii_end());
        let line = Line { text: &text, indent: bytes.len() - trimmed.len(), at };
        self.holding = 0;
        while wanted != 0 {
            let index = wanted.trailing_zeros();
            wanted &= wanted - 1;
            if self.readers[index as usize].output(&line, events) == Next::Line {
                self.holding |= 1 << index;
            }
        }
    }

    pub fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        for (index, reader) in self.readers.iter_mut().enumerate() {
            reader.script(commands, at, events);
            self.holding |= ReaderSet::from(reader.after_script() == Next::Line) << index;
        }
    }

    pub fn end(&mut self, events: &mut Events) {
        self.holding = 0;
        for reader in &mut self.readers {
            reader.end(events);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_readers_fit_the_dispatcher() {
        assert!(registrations().count() <= ReaderSet::BITS as usize);
        assert!(
            TRIGGERS.woken.len() <= 64,
            "{} literals are too many to vectorise",
            TRIGGERS.woken.len()
        );
        for reader in registrations() {
            assert!(reader.starts.iter().all(|literal| !literal.is_empty()));
            assert!(
                reader.contains.iter().all(|literal| literal.len() >= 3),
                "{:?}",
                reader.contains
            );
        }
    }
}
