//! Many snapshots → a timeline and suspects.

mod breakage;
mod candidate;
mod digest;
mod parallel;
mod rows;
mod suspects;
mod twins;

use anyhow::{Context, Result};

pub use breakage::Breakage;
pub use parallel::in_parallel;
pub use rows::{Row, Standing};
pub use suspects::Accusation;
pub use twins::{Cause, Twin};

use crate::load::Input;
use crate::model::{Outcome, Snapshot, is_same_commit};
use digest::{Digest, Pool};

/// Up to this many builds are kept whole. Of more, the two that matter are read a second time.
const FEW: usize = 8;

/// A series of builds. Every number in it that stands for a build is an index into `builds`.
pub struct History {
    /// Oldest first.
    pub builds: Vec<Build>,
    /// Whether that order is by the builds' own dates, and not as given.
    pub by_date: bool,
    /// Whether builds with no stated outcome count as passed. A script that succeeds often says
    /// nothing, so they do if some log shows a failure and none shows a pass.
    pub presumes_passes: bool,
    /// One for each fact that changed.
    pub rows: Vec<Row>,
    /// The last run of failures.
    pub breakage: Option<Breakage>,
    /// The changes that may have caused it.
    pub accusation: Option<Accusation>,
    /// Failed builds with the environment of one that passed.
    pub twins: Vec<Twin>,
}

pub struct Build {
    /// Its name, outcome, date, commit and files, with no facts and no lines.
    pub summary: Snapshot,
    /// Its address, if it is on a server.
    pub page: Option<String>,
}

struct Entry<'a> {
    input: &'a Input,
    summary: Snapshot,
    digest: Digest,
    whole: Option<Snapshot>,
}

impl History {
    /// `load` gives `None` for a build to leave out.
    pub fn read(
        inputs: &[Input],
        load: impl Fn(&Input) -> Result<Option<Snapshot>> + Sync,
    ) -> Result<History> {
        let pool = Pool::default();
        let entries = in_parallel(inputs, |input| {
            Ok(load(input)?.map(|snapshot| Entry {
                input,
                summary: summary(&snapshot),
                digest: Digest::of(&snapshot, &pool),
                whole: (inputs.len() <= FEW || !input.is_lasting()).then_some(snapshot),
            }))
        })?;
        let mut entries: Vec<Entry> = entries.into_iter().flatten().collect();
        let by_date = entries.iter().all(|entry| entry.summary.started.is_some());
        if by_date {
            entries.sort_by_key(|entry| entry.summary.started);
        }
        let mut history = History::of(&entries, by_date);
        history.accusation = suspects::accuse(&history, |build| {
            let entry = &mut entries[build];
            let again = || load(entry.input)?.context("a build went away while it was being read");
            entry.whole.take().map_or_else(again, Ok)
        })?;
        Ok(history)
    }

    /// The outcome that a build counts as having.
    pub fn outcome(&self, build: usize) -> Outcome {
        counted(self.builds[build].summary.outcome, self.presumes_passes)
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        (0..self.builds.len()).filter(|build| self.outcome(*build) == outcome).count()
    }

    fn of(entries: &[Entry], by_date: bool) -> History {
        let build = |entry: &Entry| Build {
            summary: entry.summary.clone(),
            page: entry.input.page().map(str::to_owned),
        };
        let builds: Vec<Build> = entries.iter().map(build).collect();
        let stated = || builds.iter().map(|build| build.summary.outcome);
        let any = |outcome| stated().any(|stated| stated == outcome);
        let presumes_passes =
            any(Outcome::Failure) && any(Outcome::Unknown) && !any(Outcome::Success);
        let outcomes: Vec<Outcome> =
            stated().map(|stated| counted(stated, presumes_passes)).collect();
        let digests: Vec<&Digest> = entries.iter().map(|entry| &entry.digest).collect();
        let rows = rows::changed(&digests, &outcomes);
        let twins = twins::find(&builds, &digests, &rows);
        History {
            builds,
            by_date,
            presumes_passes,
            rows,
            breakage: Breakage::last(&outcomes),
            accusation: None,
            twins,
        }
    }
}

impl Build {
    /// Whether the two built the same source, if both logs say.
    pub fn same_commit(&self, other: &Build) -> Option<bool> {
        Some(is_same_commit(self.summary.commit.as_ref()?, other.summary.commit.as_ref()?))
    }
}

fn counted(stated: Outcome, presumes_passes: bool) -> Outcome {
    if presumes_passes && stated == Outcome::Unknown { Outcome::Success } else { stated }
}

fn summary(snapshot: &Snapshot) -> Snapshot {
    Snapshot {
        name: snapshot.name.clone(),
        origin: snapshot.origin,
        files: snapshot.files.clone(),
        outcome: snapshot.outcome,
        started: snapshot.started,
        commit: snapshot.commit.clone(),
        cuts: snapshot.cuts.clone(),
        ..Snapshot::default()
    }
}
