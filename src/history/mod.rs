//! Many snapshots → a timeline and suspects.
//!
//! A [`History`] is a series of [`Build`]s. It has a [`Row`] for each fact that changed, whose every
//! step is a change that `diff` finds between those two builds. The last run of failures is its
//! [`Breakage`], and the [`Accusation`] ranks the changes that came with it. A failure that the
//! environment cannot explain is listed as a [`SameEnvironment`].

mod breakage;
mod build;
mod candidate;
mod course;
mod rows;
mod same_environment;
mod suspects;

use anyhow::{Context, Result};

pub use breakage::Breakage;
pub use build::Build;
pub use rows::{Row, Standing};
pub use same_environment::{Cause, SameEnvironment};
pub use suspects::Accusation;

use crate::diff::Naming;
use crate::explain::Experts;
use crate::load::Input;
use crate::model::{Outcome, Snapshot};
use crate::parallel::in_parallel;

/// Not the number of cores: each thread holds a build in memory, or a connection to a service.
pub const THREADS: usize = 4;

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
    pub same_environment: Vec<SameEnvironment>,
}

impl History {
    /// `load` gives `None` for a build to leave out.
    pub fn read(
        inputs: &[Input],
        naming: &Naming,
        experts: &Experts,
        load: impl Fn(&Input) -> Result<Option<Snapshot>> + Sync,
    ) -> Result<History> {
        let pool = build::Pool::default();
        let loaded = in_parallel(inputs, THREADS, |input| -> Result<_> {
            let Some(snapshot) = load(input)? else { return Ok(None) };
            let build = Build::new(&snapshot, input.page(), &pool);
            let is_kept = inputs.len() <= FEW || !input.is_lasting();
            Ok(Some((build, (input, is_kept.then_some(snapshot)))))
        })?;
        let mut loaded: Vec<_> = loaded.into_iter().flatten().collect();
        let by_date = loaded.iter().all(|(build, _)| build.summary.started.is_some());
        if by_date {
            loaded.sort_by_key(|(build, _)| build.summary.started);
        }
        let (builds, mut sources): (_, Vec<_>) = loaded.into_iter().unzip();
        let mut history = History::of(builds, by_date, naming);
        history.accusation = suspects::accuse(&history, naming, experts, |build| {
            let (input, kept) = &mut sources[build];
            let again = || load(input)?.context("a build went away while it was being read");
            kept.take().map_or_else(again, Ok)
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

    fn of(builds: Vec<Build>, by_date: bool, naming: &Naming) -> History {
        let stated = || builds.iter().map(|build| build.summary.outcome);
        let any = |outcome| stated().any(|stated| stated == outcome);
        let presumes_passes =
            any(Outcome::Failure) && any(Outcome::Unknown) && !any(Outcome::Success);
        let outcomes: Vec<Outcome> =
            stated().map(|stated| counted(stated, presumes_passes)).collect();
        let rows = rows::of(course::changed(&builds, naming), &outcomes);
        let same_environment = same_environment::find(&builds, &rows);
        History {
            builds,
            by_date,
            presumes_passes,
            rows,
            breakage: Breakage::last(&outcomes),
            accusation: None,
            same_environment,
        }
    }
}

fn counted(stated: Outcome, presumes_passes: bool) -> Outcome {
    if presumes_passes && stated == Outcome::Unknown { Outcome::Success } else { stated }
}
