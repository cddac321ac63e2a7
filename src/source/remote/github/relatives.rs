//! The branches and tags to compare a run with, when its own has never passed.

use anyhow::Result;
use serde::Deserialize;

use super::workflow::Workflow;
use super::{PullRequest, Summary};
use crate::source::remote::Series;

#[derive(Deserialize)]
struct Tag {
    name: String,
}

impl Workflow {
    /// The branch that the run's pull request is to join.
    pub(super) fn base(&self, branch: &str) -> Option<String> {
        if let Some(queued) = branch.strip_prefix("gh-readonly-queue/") {
            return Some(queued.rsplit_once("/pr-")?.0.to_owned());
        }
        let repository = self.run.repository.as_ref().and_then(|repository| repository.id);
        // The list also has the pull requests that forks have opened to take this branch in.
        let base_of = |requests: &[PullRequest]| {
            let mut bases = requests.iter().filter_map(|request| request.base.as_ref());
            let own = bases.find(|base| base.repo.as_ref().and_then(|it| it.id) == repository);
            own.map(|base| base.branch.clone())
        };
        // A fork's run lists none. Asking needs a right that the token may lack.
        let asked = || {
            let (owner, _) =
                self.run.head_repository.as_ref()?.full_name.as_ref()?.split_once('/')?;
            let query = [("head", &*format!("{owner}:{branch}")), ("state", "all")];
            let url = self.actions.url("pulls", &query);
            base_of(&self.actions.api.json::<Vec<PullRequest>>(&url).ok()?)
        };
        match base_of(self.run.pull_requests.as_deref().unwrap_or_default()) {
            None if self.is_pull_request() => asked(),
            listed => listed,
        }
    }

    pub(super) fn default_branch(&self) -> Result<Option<String>> {
        Ok(self.actions.api.json::<Summary>(&self.actions.url("", &[]))?.default_branch)
    }

    /// For the run of a tag, the tags that the workflow ran for before, newest first.
    pub(super) fn earlier_tags(&self, own: &str) -> Vec<String> {
        // Listing them needs a right that the token may lack.
        let url = self.actions.url("tags", &[("per_page", "100")]);
        let tags: Vec<Tag> = self.actions.api.json(&url).unwrap_or_default();
        let is_tag = |name: &str| tags.iter().any(|tag| tag.name == name);
        if !is_tag(own) {
            return Vec::new();
        }
        let runs = self.runs(("event", &self.run.event), "completed").map_while(Result::ok);
        runs.take(100).filter_map(|run| run.head_branch).filter(|name| is_tag(name)).collect()
    }
}
