//! The earlier runs of one workflow, or one job of each.

use std::cmp::Reverse;

use anyhow::Result;

use super::{Actions, Run};
use crate::model::Outcome;
use crate::source::remote::Build;
use crate::source::remote::api::{Error, Listing};
use crate::source::remote::search::{Candidates, Search, Series, flattened};

pub(super) struct Workflow {
    pub actions: Actions,
    pub run: Run,
    /// `None` if `run` describes its latest.
    pub attempt: Option<u32>,
    pub job: Option<String>,
}

impl Workflow {
    fn job_in(&self, run: u64, attempt: Option<u32>, name: &str) -> Result<Option<Build>> {
        let jobs = self.actions.jobs(run, attempt)?;
        Ok(jobs.iter().find(|job| job.name == name).and_then(|job| self.actions.job_build(job)))
    }

    /// A run passes even if it skips jobs. `failed` keeps the names of those that fail now.
    fn green_run(&self, run: &Run, failed: &mut Option<Vec<String>>) -> Result<Option<Build>> {
        let Some(mut build) = self.actions.run_build(run, None)? else { return Ok(None) };
        if failed.is_none() {
            let jobs = self.actions.jobs(self.run.id, self.attempt)?.into_iter();
            let jobs = jobs.filter(|job| job.outcome() == Some(Outcome::Failure));
            *failed = Some(jobs.map(|job| job.name).collect());
        }
        if let Some(failed @ [_, ..]) = failed.as_deref() {
            let jobs = self.actions.jobs(run.id, None)?;
            let ran = |name: &String| jobs.iter().any(|job| job.name == *name && job.has_log());
            build.lacks_job = failed.iter().find(|name| !ran(name)).cloned();
        }
        Ok(Some(build))
    }

    /// The same commit, run before: the closest comparison there is.
    fn earlier_attempts(&self) -> impl Iterator<Item = Result<Option<Build>>> {
        let (id, attempts) = (self.run.id, 1..self.run.run_attempt.unwrap_or(1));
        attempts.rev().map(Some).map(move |attempt| match &self.job {
            Some(job) => self.job_in(id, attempt, job),
            None => self.actions.run_build(&self.actions.run(id, attempt)?, attempt),
        })
    }

    /// Finished runs, newest first. GitHub does not promise that order, so a page that is out of
    /// order has all the others fetched and sorted with it.
    pub(super) fn runs(
        &self,
        filter: (&str, &str),
        status: &str,
    ) -> impl Iterator<Item = Result<Run>> + use<'_> {
        let created = format!("<={}", self.run.created_at);
        let query = [filter, ("status", status), ("created", &created), ("per_page", "100")];
        let url =
            self.actions.url(&format!("actions/workflows/{}/runs", self.run.workflow_id), &query);
        let mut pages = self.actions.api.pages::<Listing<Run>>(url);
        let newest_first = |run: &Run| Reverse((run.created_at, run.id));
        flattened(std::iter::from_fn(move || {
            Some(pages.next()?.and_then(|Listing { results: mut runs, .. }| {
                if !runs.is_sorted_by_key(|run| Reverse(run.created_at)) {
                    for page in pages.by_ref() {
                        runs.extend(page?.results);
                    }
                }
                runs.sort_by_key(newest_first);
                Ok::<_, Error>(runs)
            }))
        }))
    }
}

impl Series for Workflow {
    fn branch(&self) -> &str {
        self.run.head_branch.as_deref().unwrap_or_default()
    }

    fn is_pull_request(&self) -> bool {
        self.run.event.starts_with("pull_request") || self.run.event == "merge_group"
    }

    fn fallbacks(&self) -> Result<Vec<String>> {
        let branches = self.base(self.branch()).into_iter().chain(self.default_branch()?);
        let tags =
            if self.is_pull_request() { Vec::new() } else { self.earlier_tags(self.branch()) };
        Ok(branches.chain(tags).collect())
    }

    fn describe(&self, branch: &str) -> String {
        match &self.job {
            Some(job) => format!("of job `{job}` on `{branch}`"),
            None => format!("of this workflow on `{branch}`"),
        }
    }

    fn earlier(&self, Search { branch, is_own, only_passed }: Search) -> Candidates<'_> {
        // A run that failed can hold a job that passed.
        let status = if only_passed && self.job.is_none() { "success" } else { "completed" };
        // Forks use the same names for their branches.
        let base = self.run.repository.as_ref();
        let home = if is_own { self.run.head_repository.as_ref() } else { base };
        let is_from_home = move |run: &Run| match home {
            Some(home) => {
                run.head_repository.as_ref().is_some_and(|head| head.full_name == home.full_name)
            }
            None => is_own || !run.event.starts_with("pull_request"),
        };
        let is_wanted = move |run: &Run| {
            (run.created_at, run.id) < (self.run.created_at, self.run.id) && is_from_home(run)
        };
        let runs = self
            .runs(("branch", branch), status)
            .filter(move |run| run.as_ref().map_or(true, &is_wanted));
        let mut failed = None;
        let builds = runs.map(move |run| match &self.job {
            Some(job) => self.job_in(run?.id, None, job),
            None if only_passed => self.green_run(&run?, &mut failed),
            None => self.actions.run_build(&run?, None),
        });
        Box::new(is_own.then(|| self.earlier_attempts()).into_iter().flatten().chain(builds))
    }
}
