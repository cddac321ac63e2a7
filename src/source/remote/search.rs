//! Finds the builds that came before one, the same way on every service.

use anyhow::{Result, bail};

use super::Build;
use crate::model::Outcome;

/// How many runs or pipelines have their jobs listed in search of one build. Each is a request.
const MOST_MISSES: usize = 100;

/// Builds, newest first, each fetched when it is asked for. `None` is a run without the job.
pub type Candidates<'a> = Box<dyn Iterator<Item = Result<Option<Build>>> + 'a>;

/// The builds of the same job or project that finished before a given one.
pub trait Series {
    /// The given build's branch, or its version on Read the Docs.
    fn branch(&self) -> &str;

    /// The branch to fall back on, if the given build is a pull request's.
    fn default_branch(&self) -> Result<Option<String>>;

    /// The series on one branch, in words: "of job `test` on branch `main`".
    fn describe(&self, branch: &str) -> String;

    /// `is_own` says whether `branch` is the given build's, and not the one fallen back on.
    /// `only_passed` allows, but does not oblige, leaving out the others.
    fn earlier(&self, branch: &str, is_own: bool, only_passed: bool) -> Candidates<'_>;
}

/// A build, and why it was chosen.
pub struct Found {
    pub build: Build,
    pub reason: String,
}

impl dyn Series {
    pub fn last_green(&self) -> Result<Found> {
        let own = self.describe(self.branch());
        if let Some(build) = self.last_green_on(self.branch(), true)? {
            return Ok(Found {
                build,
                reason: format!("the last earlier build {own} that passed"),
            });
        }
        let Some(default) = self.default_branch()? else {
            bail!("no recent build {own} passed before it; name the build to compare with");
        };
        let other = self.describe(&default);
        match self.last_green_on(&default, false)? {
            Some(build) => {
                let reason = format!(
                    "the last earlier build {other} that passed, since this pull request has none"
                );
                Ok(Found { build, reason })
            }
            None => bail!(
                "no recent build {own} or {other} passed before it; name the build to compare with"
            ),
        }
    }

    /// Up to `count` earlier builds of the same branch, newest first.
    pub fn last(&self, count: usize) -> Result<Vec<Build>> {
        let candidates = self.earlier(self.branch(), true, false).take(count + MOST_MISSES);
        candidates.filter_map(Result::transpose).take(count).collect()
    }

    fn last_green_on(&self, branch: &str, is_own: bool) -> Result<Option<Build>> {
        for candidate in self.earlier(branch, is_own, true).take(MOST_MISSES) {
            if let Some(build) = candidate?.filter(|build| build.outcome == Outcome::Success) {
                return Ok(Some(build));
            }
        }
        Ok(None)
    }
}

/// The items of each list in turn, or the error that took a list's place.
pub fn flattened<T, E: Into<anyhow::Error>>(
    lists: impl Iterator<Item = Result<Vec<T>, E>>,
) -> impl Iterator<Item = Result<T>> {
    lists.flat_map(|list| match list {
        Ok(items) => items.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error.into())],
    })
}
