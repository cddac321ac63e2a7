//! Events → a snapshot: replays installs, and keeps scopes and what is unknown.

mod behaviour;
mod excerpts;
mod lane;
pub mod ledger;
mod printed;
mod recent;
pub mod replay;
pub mod steps;

use std::io::{self, Read};
use std::sync::Arc;

use crate::framing::{self, LaneId, Signal, Sink};
use crate::model::{Location, Outcome, Place, Snapshot};
use crate::readers::Readers;
use crate::text::{
    self,
    literals::{Literals, Searched},
};
use lane::Lane;
pub use recent::TAIL_LINES;
use replay::Replay;

const MOST_JOBS: usize = 1000;

/// Builds one snapshot from one or more logs.
#[derive(Default)]
pub struct Extractor {
    lanes: Vec<Option<Lane>>,
    replay: Replay,
    files: Vec<String>,
    /// The only job to read, if the user picked one.
    job: Option<String>,
    jobs_seen: Vec<String>,
}

impl Extractor {
    /// Skips every job but `job`. Lines that belong to no named job are still read.
    pub fn new(_: &'static Setup, job: Option<String>) -> Self {
        Extractor { job, ..Extractor::default() }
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

    /// The snapshot, or `None` if nothing of a build was recognised.
    pub fn finish(mut self) -> Option<Snapshot> {
        (0..self.lanes.len()).for_each(|lane| self.close_lane(lane));
        Some(Snapshot { files: self.files, ..self.replay.finish()? })
    }

    fn location(&self, line: u64) -> Location {
        Location { file: self.files.len().saturating_sub(1), line }
    }
}

impl Sink for Extractor {
    fn literals(&self) -> &'static Literals {
        Readers::literals()
    }

    fn open_lane(&mut self, mut place: Place, parent: Option<LaneId>) -> LaneId {
        let skipped = self.job.is_some() && place.job.is_some() && place.job != self.job;
        if let Some(job) = place.job.as_mut().filter(|job| !self.jobs_seen.contains(job)) {
            if self.jobs_seen.len() < MOST_JOBS {
                self.jobs_seen.push(job.clone());
            } else if self.job.is_none() {
                self.replay.cut(format!("only the first {MOST_JOBS} jobs were kept apart"));
                "other jobs".clone_into(job);
            }
        }
        let id = self.lanes.iter().position(Option::is_none).unwrap_or_else(|| {
            self.lanes.push(None);
            self.lanes.len() - 1
        });
        self.lanes[id] = Some(Lane::new(id, parent, place, skipped));
        id
    }

    fn close_lane(&mut self, lane: LaneId) {
        let Some(lane) = self.lanes.get_mut(lane).and_then(Option::take) else { return };
        let parent = lane.parent;
        // A command has failed if a part of it has, but it has not passed because one part did.
        if let Some(at) = lane.close(&mut self.replay)
            && let Some(Some(parent)) = parent.and_then(|parent| self.lanes.get_mut(parent))
        {
            parent.signal(Signal::Result(Outcome::Failure), at, &mut self.replay);
        }
    }

    #[inline]
    fn output(&mut self, lane: LaneId, number: u64, text: &[u8], searched: &Searched) {
        let at = self.location(number);
        if let Some(Some(lane)) = self.lanes.get_mut(lane) {
            lane.output(text, searched, at, &mut self.replay);
        }
    }

    fn buffer(&mut self, buffer: Option<&Arc<Vec<u8>>>) {
        self.lanes.iter_mut().flatten().for_each(|lane| lane.recent.borrow_from(buffer));
    }

    fn signal(&mut self, lane: LaneId, number: u64, signal: Signal) {
        let at = self.location(number);
        if let Some(Some(lane)) = self.lanes.get_mut(lane) {
            lane.signal(signal, at, &mut self.replay);
        }
    }
}

/// What one ecosystem adds to the reading of logs.
pub struct Reading {}

/// Every ecosystem's [`Reading`], ready for use.
pub struct Setup {}

impl Setup {
    pub fn new(_: Vec<&'static Reading>) -> Setup {
        Setup {}
    }
}
