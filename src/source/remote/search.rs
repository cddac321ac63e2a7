//! Finds the builds that came before one, the same way on every service.

use anyhow::{Context, Result};

use super::Build;
use crate::model::Outcome;

/// How many runs or pipelines have their jobs listed in search of one build. Each is a request.
const MOST_MISSES: usize = 100;
const MOST_FALLBACKS: usize = 5;

/// Builds, newest first, each fetched when it is asked for. `None` is a run without the job.
pub type Candidates<'a> = Box<dyn Iterator<Item = Result<Option<Build>>> + 'a>;

/// The builds of the same job or project that finished before a given one.
pub trait Series {
    /// The given build's branch, or its version on Read the Docs.
    fn branch(&self) -> &str;

    fn is_pull_request(&self) -> bool;

    /// Where to look if its own branch has no pass, best first: a pull request's base, the default
    /// branch, earlier tags.
    fn fallbacks(&self) -> Result<Vec<String>>;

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

impl Found {
    fn is_comparable(&self) -> bool {
        self.build.lacks_job.is_none()
    }
}

impl dyn Series {
    pub fn last_green(&self) -> Result<Found> {
        let own = Search { branch: self.branch(), is_own: true, only_passed: true };
        let mut found = self.first_passed(own, "")?;
        let mut searched = Vec::new();
        let is_settled = |found: &Option<Found>| found.as_ref().is_some_and(Found::is_comparable);
        let fallbacks = if is_settled(&found) { Vec::new() } else { self.fallbacks()? };
        for branch in &fallbacks {
            // A fork's branch may have the name of the one that it is to join.
            let is_own = branch == self.branch() && !self.is_pull_request();
            if is_own || searched.contains(&branch) {
                continue;
            }
            searched.push(branch);
            let who = if self.is_pull_request() {
                "this pull request".to_owned()
            } else {
                format!("`{}`", self.branch())
            };
            let search = Search { branch, is_own: false, only_passed: true };
            let other = self.first_passed(search, &format!(", since {who} has none"))?;
            found = if is_settled(&other) { other } else { found.or(other) };
            if is_settled(&found) || searched.len() == MOST_FALLBACKS {
                break;
            }
        }
        found.with_context(|| {
            let own = self.describe(self.branch());
            let others: String = searched.iter().map(|branch| format!(" or `{branch}`")).collect();
            format!(
                "no recent build {own}{others} passed before it; name the build to compare with"
            )
        })
    }

    /// Up to `count` earlier builds of the same branch, newest first.
    pub fn last(&self, count: usize) -> Result<Vec<Build>> {
        let search = Search { branch: self.branch(), is_own: true, only_passed: false };
        let candidates = self.earlier(search).take(count + MOST_MISSES);
        candidates.filter_map(Result::transpose).take(count).collect()
    }

    /// A build that lacks the failing job is taken only if no other passed. `why` ends the reason.
    fn first_passed(&self, search: Search, why: &str) -> Result<Option<Found>> {
        let reason = format!("the last earlier build {} that passed", self.describe(search.branch));
        let mut lacking = None;
        for candidate in self.earlier(search).take(MOST_MISSES) {
            let Some(build) = candidate?.filter(|build| build.outcome == Outcome::Success) else {
                continue;
            };
            match (&build.lacks_job, &lacking) {
                (None, None) => return Ok(Some(Found { build, reason: format!("{reason}{why}") })),
                (None, Some(_)) => {
                    let reason = format!("{reason} and ran what now fails{why}");
                    return Ok(Some(Found { build, reason }));
                }
                (Some(job), None) => {
                    let reason = format!("{reason}{why}, though it did not run `{job}`");
                    lacking = Some(Found { build, reason });
                }
                (Some(_), Some(_)) => {}
            }
        }
        Ok(lacking)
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
