//! Logs → a snapshot: hands lines to readers, replays installs, and keeps scopes and what is unknown.
//!
//! Each ecosystem gives a [`Reading`], a [`Setup`] holds them all, and an [`Extractor`] reads logs
//! with it. Facts end in the [`Ledger`]. An ecosystem with environments or projects to tell apart
//! follows its own events with a [`Replay`].
//!
//! Every install is a [`Transaction`](crate::model::transaction::Transaction) on an [`Inventory`],
//! which alone decides whether a package that the log does not name is absent or unknown.

mod behaviour;
mod captured;
mod completeness;
mod excerpts;
mod inventory;
mod lane;
mod ledger;
mod printed;
mod project;
mod recent;
mod recorder;
mod replay;
mod setup;
mod steps;
mod unended;

use std::io::{self, Read};
use std::sync::Arc;

use crate::framing::{self, LaneId, Signal, Sink};
use crate::model::{Location, Outcome, Place, Snapshot};
use crate::text::{
    self,
    literals::{Literals, Searched},
};
pub use completeness::Shown;
pub use inventory::Inventory;
use lane::Lane;
pub use ledger::{Ledger, Standing};
pub use recent::TAIL_LINES;
use recorder::Recorder;
pub use replay::{Context, OwnEvent, Replay};
pub use setup::{Reading, Setup};
pub use steps::Steps;

const MOST_JOBS: usize = 1000;
/// Every lane of a job that the user did not pick. No lane has it, so their lines are dropped.
const SKIPPED: LaneId = LaneId::MAX;

/// Builds one snapshot from one or more logs.
pub struct Extractor {
    setup: &'static Setup,
    lanes: Vec<Option<Lane>>,
    recorder: Recorder,
    files: Vec<String>,
    /// The only job to read, if the user picked one.
    job: Option<String>,
    jobs_seen: Vec<String>,
}

impl Extractor {
    /// Skips every job but `job`. Lines that belong to no named job are still read.
    pub fn new(setup: &'static Setup, job: Option<String>) -> Self {
        let recorder = Recorder::new(setup.replays());
        Extractor { setup, lanes: vec![], recorder, files: vec![], job, jobs_seen: vec![] }
    }

    /// For a command that builddrift ran itself, whose output is a log whatever it holds.
    pub fn of_own_command(setup: &'static Setup) -> Self {
        let mut extractor = Extractor::new(setup, None);
        extractor.recorder.recognised = true;
        extractor
    }

    /// The names of the jobs met so far, skipped ones included.
    pub fn jobs(&self) -> &[String] {
        &self.jobs_seen
    }

    /// Reads one log. `file` is its name within an archive or folder, and is given for all logs or none.
    pub fn read(&mut self, log: impl Read, file: Option<&str>, place: &Place) -> io::Result<()> {
        self.files.extend(file.map(text::tidy_string));
        framing::read(text::decoded(log), place, self)
    }

    /// Notes a part of the input that may be a log, and was not read.
    pub fn skip(&mut self, sentence: String) {
        self.recorder.ledger.note_cut(sentence);
    }

    /// The snapshot, or `None` if nothing of a build was recognised.
    pub fn finish(mut self) -> Option<Snapshot> {
        (0..self.lanes.len()).for_each(|lane| self.close_lane(lane));
        Some(Snapshot { files: self.files, ..self.recorder.finish()? })
    }

    fn location(&self, line: u64) -> Location {
        Location { file: self.files.len().saturating_sub(1), line }
    }
}

impl Sink for Extractor {
    fn literals(&self) -> &'static Literals {
        self.setup.catalogue.literals()
    }

    fn knows(&self, text: &[u8]) -> bool {
        self.setup.catalogue.knows(text) || crate::block::is_line(text)
    }

    fn open_lane(&mut self, mut place: Place, parent: Option<LaneId>) -> LaneId {
        let skipped = self.job.is_some() && place.job.is_some() && place.job != self.job;
        if let Some(job) = place.job.as_mut().filter(|job| !self.jobs_seen.contains(job)) {
            if self.jobs_seen.len() < MOST_JOBS {
                self.jobs_seen.push(job.clone());
            } else if self.job.is_none() {
                self.recorder
                    .ledger
                    .note_cut(format!("only the first {MOST_JOBS} jobs were kept apart"));
                "other jobs".clone_into(job);
            }
        }
        if skipped {
            return SKIPPED;
        }
        let id = self.lanes.iter().position(Option::is_none).unwrap_or_else(|| {
            self.lanes.push(None);
            self.lanes.len() - 1
        });
        self.lanes[id] = Some(Lane::new(id, parent, place, self.setup));
        id
    }

    fn close_lane(&mut self, lane: LaneId) {
        let Some(lane) = self.lanes.get_mut(lane).and_then(Option::take) else { return };
        let parent = lane.parent;
        // A command has failed if a part of it has, but it has not passed because one part did.
        if let Some(at) = lane.close(&mut self.recorder)
            && let Some(Some(parent)) = parent.and_then(|parent| self.lanes.get_mut(parent))
        {
            parent.signal(Signal::Result(Outcome::Failure), at, &mut self.recorder);
        }
    }

    #[inline]
    fn output(&mut self, lane: LaneId, number: u64, text: &[u8], searched: &Searched) {
        let at = self.location(number);
        if let Some(Some(lane)) = self.lanes.get_mut(lane) {
            lane.output(text, searched, at, &mut self.recorder);
        }
    }

    fn unended(&mut self, number: u64, text: String) {
        self.recorder.unended(self.location(number), text);
    }

    fn buffer(&mut self, buffer: Option<&Arc<Vec<u8>>>) {
        self.lanes.iter_mut().flatten().for_each(|lane| lane.recent.borrow_from(buffer));
    }

    fn signal(&mut self, lane: LaneId, number: u64, signal: Signal) {
        let at = self.location(number);
        if let Some(Some(lane)) = self.lanes.get_mut(lane) {
            lane.signal(signal, at, &mut self.recorder);
        }
    }
}
