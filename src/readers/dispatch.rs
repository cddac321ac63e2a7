//! Hands each line to the readers that want it. Most lines cost one scan and no allocation.

use std::collections::BTreeSet;

use super::behaviour::{self, Dialect, Symptoms};
use super::commands::Commands;
use super::platform::{self, Verdict, Verdicts};
use super::{Events, Line, Next, Reader, Registration};
use crate::model::Location;
use crate::text::literals::{Hits, Literals, Owners, Searched};
use crate::text::{shell::Invocation, tidy};

/// One bit for each reader of a lane.
type ReaderSet = Owners;

/// How many repeated passages are remembered.
const MOST_REPEATS: usize = 16;
const LONGEST_REPEAT: usize = 2048;

/// All that can be read, and the literals that wake each reader.
pub struct Catalogue {
    registrations: Vec<&'static Registration>,
    verdicts: Vec<Verdict>,
    dialects: Vec<&'static Dialect>,
    /// The `starts` literals, by their first byte.
    starts: [Vec<(&'static [u8], ReaderSet)>; 256],
    /// A bit for each value of [`opening`] that one of them allows. It rules out most lines.
    openings: [u64; 1 << 10],
    contains: Literals,
}

/// The first two bytes of a line or literal, as an index and a bit.
#[inline]
fn opening(first: u8, second: u8) -> (usize, u64) {
    (usize::from(first) << 2 | usize::from(second >> 6), 1 << (second & 63))
}

impl Catalogue {
    /// Adds what belongs to no ecosystem.
    pub fn new(
        mut registrations: Vec<&'static Registration>,
        mut verdicts: Vec<Verdict>,
        dialects: Vec<&'static Dialect>,
    ) -> Self {
        registrations.extend(platform::READERS.iter().chain(behaviour::READERS));
        verdicts.extend(platform::VERDICTS);
        let registered = registrations.iter().map(|it| (it.starts.to_vec(), it.contains.to_vec()));
        let shared = [Verdicts::literals(&verdicts), Symptoms::literals(&dialects)];
        let (mut starts, mut openings) = ([const { Vec::new() }; 256], [0; 1 << 10]);
        let mut contains = Vec::new();
        for (index, (at_start, anywhere)) in registered.chain(shared).enumerate() {
            debug_assert!(anywhere.iter().all(|literal| literal.len() >= 3), "{anywhere:?}");
            for literal in at_start.iter().map(|literal| literal.as_bytes()) {
                starts[usize::from(literal[0])].push((literal, 1 << index));
                for second in literal.get(1).map_or(0..=u8::MAX, |second| *second..=*second) {
                    let (word, bit) = opening(literal[0], second);
                    openings[word] |= bit;
                }
            }
            contains.extend(anywhere.iter().map(|literal| (*literal, 1 << index)));
        }
        let distinct = || BTreeSet::from_iter(contains.iter().map(|(literal, _)| literal));
        debug_assert!(distinct().len() <= 64, "too many literals to vectorise");
        let contains = Literals::new(contains);
        Catalogue { registrations, verdicts, dialects, starts, openings, contains }
    }

    pub fn literals(&self) -> &Literals {
        &self.contains
    }

    /// Whether a line that starts so wakes a reader, by more than a sign or two.
    pub fn knows(&self, text: &[u8]) -> bool {
        let Some(&first) = text.first() else { return false };
        let mut starts = self.starts[usize::from(first)].iter();
        starts.any(|(literal, _)| {
            text.starts_with(literal)
                && (literal.len() > 2 || literal.iter().any(u8::is_ascii_alphanumeric))
        })
    }

    /// The readers for a new lane.
    pub fn readers(&'static self) -> Readers {
        let mut readers: Vec<_> = self.registrations.iter().map(|it| (it.new)()).collect();
        readers.push(Box::new(Verdicts::new(&self.verdicts)));
        readers.push(Box::new(Symptoms::new(&self.dialects)));
        debug_assert!(readers.len() <= ReaderSet::BITS as usize, "too many readers");
        let eager = readers.iter().enumerate().filter(|(_, it)| it.after_script() == Next::Line);
        let holding = eager.map(|(index, _)| 1 << index).sum();
        Readers {
            catalogue: self,
            readers,
            holding,
            repeats: Vec::new(),
            commands: Commands::default(),
        }
    }

    #[inline]
    fn started(&self, text: &[u8]) -> ReaderSet {
        let Some(&first) = text.first() else { return 0 };
        let (word, bit) = opening(first, text.get(1).copied().unwrap_or(0));
        if self.openings[word] & bit == 0 {
            return 0;
        }
        let is_start = |literal: &[u8]| {
            text.get(literal.len() - 1) == literal.last() && text.starts_with(literal)
        };
        self.starts[usize::from(first)]
            .iter()
            .filter(|(literal, _)| is_start(literal))
            .fold(0, |set, (_, reader)| set | reader)
    }
}

/// The readers of one lane.
pub struct Readers {
    catalogue: &'static Catalogue,
    readers: Vec<Box<dyn Reader>>,
    holding: ReaderSet,
    /// Passages that a reader has answered with [`Next::Unrepeated`].
    repeats: Vec<(ReaderSet, Vec<u8>)>,
    commands: Commands,
}

impl Readers {
    #[inline(always)]
    pub fn output(&mut self, bytes: &[u8], searched: &Searched, at: Location, events: &mut Events) {
        let text = bytes.trim_ascii_start();
        let hits = searched.hits_in(text).unwrap_or_else(|| self.catalogue.contains.all(text));
        debug_assert_eq!(
            hits,
            self.catalogue.contains.all(text),
            "the search of the buffer is the search of the line"
        );
        let others = self.holding | self.catalogue.started(text);
        if others | hits.owners != 0 {
            self.wake(bytes, others, hits, at, events);
        }
    }

    /// `others` are the readers that want the line for any reason but its `hits`.
    #[inline(never)]
    fn wake(
        &mut self,
        bytes: &[u8],
        others: ReaderSet,
        hits: Hits,
        at: Location,
        events: &mut Events,
    ) {
        let text = bytes.trim_ascii_start();
        let woken = others | hits.owners;
        let wanted = self.holding | woken & !self.commands.spared(woken, text);
        if wanted == 0 {
            return;
        }
        let word_end = memchr::memchr(b' ', &text[hits.span.end..])
            .map_or(text.len(), |at| hits.span.end + at);
        let passage = if others == 0 { &text[hits.span.start..word_end] } else { &[] };
        if !self.repeats.iter().any(|(reader, known)| *reader == hits.owners && known == passage) {
            let line =
                Line { text: &tidy(text.trim_ascii_end()), indent: bytes.len() - text.len(), at };
            let spared = self.hand_over(&line, wanted, passage, events);
            if spared != 0 && wanted == woken {
                self.commands.remember(woken, spared, text);
            }
        }
    }

    /// Returns the readers to spare this line again, if one of them took it for a command.
    fn hand_over(
        &mut self,
        line: &Line,
        mut wanted: ReaderSet,
        passage: &[u8],
        events: &mut Events,
    ) -> ReaderSet {
        let (mut spared, mut is_command) = (0, false);
        let may_repeat = wanted.is_power_of_two() && (1..LONGEST_REPEAT).contains(&passage.len());
        self.holding = 0;
        while wanted != 0 {
            let index = wanted.trailing_zeros();
            wanted &= wanted - 1;
            match self.readers[index as usize].output(line, events) {
                Next::Unrepeated if may_repeat && self.repeats.len() < MOST_REPEATS => {
                    self.repeats.push((1 << index, passage.to_vec()));
                }
                next @ (Next::Unrepeated | Next::OtherCommand) => {
                    spared |= 1 << index;
                    is_command |= next == Next::OtherCommand;
                }
                next => {
                    self.holding |= ReaderSet::from(next == Next::Line) << index;
                    self.repeats.retain(|(reader, _)| *reader != 1 << index);
                    self.commands.forget(1 << index);
                }
            }
        }
        if is_command { spared } else { 0 }
    }

    pub fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        for (index, reader) in self.readers.iter_mut().enumerate() {
            reader.script(commands, at, events);
            self.holding |= ReaderSet::from(reader.after_script() == Next::Line) << index;
        }
    }

    pub fn end(&mut self, events: &mut Events) {
        self.holding = 0;
        self.repeats.clear();
        self.commands.forget(ReaderSet::MAX);
        for reader in &mut self.readers {
            reader.end(events);
        }
    }
}
