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

    fn earlier(&self, search: Search) -> Candidates<'_>;
}

/// Which earlier builds are wanted.
pub struct Search<'a> {
    pub branch: &'a str,
    /// Whether `branch` is the given build's, and not the one fallen back on.
    pub is_own: bool,
    /// Allows, but does not oblige, leaving out the builds that did not pass.
    pub only_passed: bool,
}

/// A build, and why it was chosen.
pub struct Found {
    pub build: Build,
    pub reason: String,
}

impl dyn Series {
    pub fn last_green(&self) -> Result<Found> {
        let own = self.describe(self.branch());
        let search = Search { branch: self.branch(), is_own: true, only_passed: true };
        if let Some(build) = self.first_passed(search)? {
            let reason = format!("the last earlier build {own} that passed");
            return Ok(Found { build, reason });
        }
        let Some(default) = self.default_branch()? else {
            bail!("no recent build {own} passed before it; name the build to compare with");
        };
        let other = self.describe(&default);
        let search = Search { branch: &default, is_own: false, only_passed: true };
        let Some(build) = self.first_passed(search)? else {
            bail!(
                "no recent build {own} or {other} passed before it; name the build to compare with"
            );
        };
        let reason =
            format!("the last earlier build {other} that passed, since this pull request has none");
        Ok(Found { build, reason })
    }

    /// Up to `count` earlier builds of the same branch, newest first.
    pub fn last(&self, count: usize) -> Result<Vec<Build>> {
        let search = Search { branch: self.branch(), is_own: true, only_passed: false };
        let candidates = self.earlier(search).take(count + MOST_MISSES);
        candidates.filter_map(Result::transpose).take(count).collect()
    }

    fn first_passed(&self, search: Search) -> Result<Option<Build>> {
        for candidate in self.earlier(search).take(MOST_MISSES) {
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
