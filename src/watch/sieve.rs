//! Picks the lines that a report could cite out of the middle of a long output.
//!
//! The readers run on a thread of their own, so that one that fails or hangs costs only these lines.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::log;
use crate::extract::Setup;
use crate::model::{Excerpts, Snapshot, Symptom};

/// For each [`Sort`], so that a flood of warnings leaves room for an error.
const MOST_BYTES: usize = 256 << 10;
/// Each reading has a cost of its own, and may cut a traceback in two.
const BATCH: usize = 2 << 20;
/// The longest that a build waits for one piece to be read, before reading is given up.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Sieve {
    reading: &'static Setup,
    worker: Worker,
    batch: Vec<u8>,
    kept: Vec<u8>,
    bytes_seen: u64,
    has_lost_facts: bool,
}

enum Worker {
    Unstarted,
    /// It has one piece.
    Busy(Sender<Vec<u8>>, Receiver<Picked>),
    GivenUp,
}

#[derive(Default)]
struct Picked {
    lines: Vec<u8>,
    has_lost_facts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Fact,
    Error,
    Warning,
}

/// What has been picked, so that nothing takes room twice.
#[derive(Default)]
struct Picker {
    bytes: [usize; 3],
    /// The latest value of each fact. All are hashes.
    facts: BTreeMap<u64, u64>,
    symptoms: BTreeSet<u64>,
}

impl Sieve {
    pub fn new(reading: &'static Setup) -> Self {
        let worker = Worker::Unstarted;
        Sieve {
            reading,
            worker,
            batch: Vec::new(),
            kept: Vec::new(),
            bytes_seen: 0,
            has_lost_facts: false,
        }
    }

    pub fn add(&mut self, lines: &[u8]) {
        self.batch.extend_from_slice(lines);
        if self.batch.len() >= BATCH {
            self.send();
        }
    }

    fn send(&mut self) {
        let piece = std::mem::take(&mut self.batch);
        self.bytes_seen += piece.len() as u64;
        match self.worker {
            Worker::Unstarted => self.worker = start(self.reading),
            _ => self.collect(),
        }
        if let Worker::Busy(pieces, _) = &self.worker {
            // If it has gone, `collect` finds that out.
            _ = pieces.send(piece);
        }
    }

    fn collect(&mut self) {
        let Worker::Busy(_, results) = &self.worker else { return };
        match results.recv_timeout(PATIENCE) {
            Ok(picked) => {
                self.kept.extend(picked.lines);
                self.has_lost_facts |= picked.has_lost_facts;
            }
            Err(_) => self.worker = Worker::GivenUp,
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        if !self.batch.is_empty() {
            self.send();
        }
        self.collect();
        let is_clipped = match self.worker {
            Worker::Unstarted => return Vec::new(),
            Worker::Busy(..) => self.has_lost_facts,
            Worker::GivenUp => true,
        };
        let word = if is_clipped { "clipped" } else { "shortened" };
        let note =
            format!("{word} from here: {} of {} bytes are kept", self.kept.len(), self.bytes_seen);
        [log::line(&note).into_bytes(), self.kept].concat()
    }
}

fn start(reading: &'static Setup) -> Worker {
    let ((send_piece, pieces), (send_result, results)) =
        (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    let thread = std::thread::Builder::new().spawn(move || {
        let mut picker = Picker::default();
        for piece in pieces {
            _ = send_result.send(picker.pick(&piece, &log::read(&piece, reading)));
        }
    });
    thread.map_or(Worker::GivenUp, |_| Worker::Busy(send_piece, results))
}

impl Picker {
    fn pick(&mut self, piece: &[u8], shown: &Snapshot) -> Picked {
        let (sorts, mut picked) = (self.sorts(shown), Picked::default());
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', piece);
        let last = sorts.last_key_value().map_or(0, |(number, _)| *number);
        for (number, end) in (1..=last).zip(ends) {
            let line = &piece[std::mem::replace(&mut start, end + 1)..=end];
            let Some(&sort) = sorts.get(&number) else { continue };
            self.bytes[sort as usize] += line.len();
            if self.has_room(sort) {
                picked.lines.extend_from_slice(line);
            }
        }
        Picked { has_lost_facts: !self.has_room(Sort::Fact), ..picked }
    }

    fn has_room(&self, sort: Sort) -> bool {
        self.bytes[sort as usize] <= MOST_BYTES
    }

    /// The lines to keep, by their numbers.
    fn sorts(&mut self, shown: &Snapshot) -> BTreeMap<u64, Sort> {
        let mut sorts = BTreeMap::new();
        let symptoms = &shown.behaviour.symptoms;
        if self.has_room(Sort::Fact) && self.has_news(shown) {
            sorts.extend(shown.excerpts.0.keys().map(|at| (at.line, Sort::Fact)));
            symptoms.iter().flat_map(lines_of).for_each(|line| _ = sorts.remove(&line));
            let facts = shown.sections.iter().flat_map(|section| section.facts.values());
            sorts.extend(facts.filter_map(|fact| Some((fact.at?.line, Sort::Fact))));
        }
        for symptom in symptoms {
            let sort = if symptom.is_error() { Sort::Error } else { Sort::Warning };
            let identity =
                hash((&symptom.label, &symptom.message, symptom.place().map(|it| &it.path)));
            if self.has_room(sort) && self.symptoms.insert(identity) {
                lines_of(symptom).for_each(|line| _ = sorts.entry(line).or_insert(sort));
            }
        }
        for test in &shown.behaviour.failed_tests {
            sorts.entry(test.at.line).or_insert(Sort::Error);
        }
        sorts
    }

    /// Every line of a verbose build repeats its flags.
    fn has_news(&mut self, shown: &Snapshot) -> bool {
        let mut has_news = false;
        for section in &shown.sections {
            for (name, fact) in &section.facts {
                let value = hash((fact.is_present(), fact.value.text()));
                let key = hash((section.kind.name, section.scope.name(), name));
                has_news |= self.facts.insert(key, value) != Some(value);
            }
        }
        has_news
    }
}

/// From its first frame to the end of its message, with the lines around.
fn lines_of(symptom: &Symptom) -> std::ops::RangeInclusive<u64> {
    let places = || symptom.frames.iter().map(|frame| frame.at.line).filter(|line| *line > 0);
    let first = places().fold(symptom.at.line, u64::min);
    let last = places().fold(symptom.at.line + symptom.detail.len() as u64, u64::max);
    first.saturating_sub(Excerpts::CONTEXT)..=last + Excerpts::CONTEXT
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
