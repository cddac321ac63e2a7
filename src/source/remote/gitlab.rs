//! GitLab jobs.

use std::cmp::Reverse;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use url::Url;

use super::api::{Access, Api, Error, Service, under};
use super::download::Request;
use super::search::{Candidates, Search, Series, flattened};
use super::{Build, Located};
use crate::model::Outcome;
use crate::source::http;

pub const SERVICE: Service = Service {
    name: "GitLab",
    variables: &["GITLAB_TOKEN"],
    authorisation: ("private-token", ""),
    headers: &[],
    token_needs: "with the `read_api` scope (a job's own token cannot read logs)",
};

const MERGE_REQUESTS: &str = "refs/merge-requests/";

struct Project {
    api: Api,
    path: String,
}

struct JobSeries {
    project: Project,
    job: Job,
}

#[derive(Deserialize)]
struct Job {
    id: u64,
    name: String,
    #[serde(default, rename = "ref")]
    branch: String,
    #[serde(default)]
    tag: bool,
    status: String,
    started_at: Option<Timestamp>,
    pipeline: Option<Pipeline>,
}

#[derive(Deserialize)]
struct Pipeline {
    id: u64,
    source: Option<String>,
    #[serde(rename = "ref")]
    branch: Option<String>,
}

#[derive(Deserialize)]
struct MergeRequest {
    target_branch: String,
}

#[derive(Deserialize)]
struct Settings {
    default_branch: Option<String>,
}

pub fn locate(api: Api, path: String, id: u64) -> Result<Located> {
    let project = Project { api, path };
    let job: Job = match project.api.json(&project.url(&["jobs", &id.to_string()], &[])) {
        Ok(job) => job,
        // The API wants a token even for a public project, whose raw log is open to all.
        Err(refusal @ (Error::TokenMissing { .. } | Error::NotFound { .. }))
            if matches!(project.api.access, Access::Anonymous(_)) =>
        {
            let url = under(&project.page(id), &["raw"]);
            return Ok((project.build_at(id, url, None), Err(refusal.into())));
        }
        Err(error) => return Err(error.into()),
    };
    let build = project.build(&job).ok_or_else(|| Error::without_log(&job.status))?;
    Ok((build, Ok(Box::new(JobSeries { project, job }))))
}

impl Project {
    fn url(&self, route: &[&str], query: &[(&str, &str)]) -> Url {
        self.api.url(&[&["projects", &self.path], route].concat(), query)
    }

    fn page(&self, job: u64) -> Url {
        let project: Vec<&str> = self.path.split('/').collect();
        under(&under(&self.api.web, &project), &["-", "jobs", &job.to_string()])
    }

    fn build_at(&self, id: u64, url: Url, key: Option<String>) -> Build {
        let request = Request { api: self.api.clone(), url, key };
        Build::new(format!("job-{id}"), http::printable(&self.page(id)), request)
    }

    /// `None` for a job that has not run to an end.
    fn build(&self, job: &Job) -> Option<Build> {
        let outcome = match job.status.as_str() {
            "success" => Outcome::Success,
            "failed" => Outcome::Failure,
            "canceled" => Outcome::Cancelled,
            _ => return None,
        };
        let trace = self.url(&["jobs", &job.id.to_string(), "trace"], &[]);
        let build = self.build_at(job.id, trace, self.api.key(&format!("trace-{}", job.id)));
        Some(Build { outcome, started: job.started_at, ..build })
    }
}

impl JobSeries {
    fn source(&self) -> Option<&str> {
        self.job.pipeline.as_ref()?.source.as_deref()
    }

    fn latest_pipeline(&self) -> u64 {
        self.job.pipeline.as_ref().map_or(u64::MAX, |pipeline| pipeline.id)
    }

    /// The branch that its merge request is to join, if it has one that the token may read.
    fn target(&self) -> Option<String> {
        let Project { api, .. } = &self.project;
        let request: MergeRequest = match self.job.branch.strip_prefix(MERGE_REQUESTS) {
            Some(rest) => {
                let url = self.project.url(&["merge_requests", rest.split('/').next()?], &[]);
                api.json(&url).ok()?
            }
            None => {
                let query = [("source_branch", self.job.branch.as_str()), ("state", "opened")];
                let url = self.project.url(&["merge_requests"], &query);
                api.json::<Vec<MergeRequest>>(&url).ok()?.into_iter().next()?
            }
        };
        Some(request.target_branch)
    }

    /// The earlier tries of this job in one pipeline, newest first, or one `None`.
    fn tries(&self, pipeline: &Pipeline) -> Result<Vec<Option<Build>>> {
        let query = [("include_retried", "true"), ("per_page", "100")];
        let url = self.project.url(&["pipelines", &pipeline.id.to_string(), "jobs"], &query);
        let mut jobs: Vec<Job> = flattened(self.project.api.pages(url)).collect::<Result<_>>()?;
        jobs.retain(|job| job.name == self.job.name && job.id < self.job.id);
        jobs.sort_by_key(|job| Reverse(job.id));
        let mut tries: Vec<_> = jobs.iter().map(|job| self.project.build(job)).collect();
        tries.resize(tries.len().max(1), None);
        Ok(tries)
    }
}

impl Series for JobSeries {
    fn branch(&self) -> &str {
        &self.job.branch
    }

    fn is_pull_request(&self) -> bool {
        self.job.branch.starts_with(MERGE_REQUESTS) || self.source() == Some("merge_request_event")
    }

    fn fallbacks(&self) -> Result<Vec<String>> {
        let settings: Settings = self.project.api.json(&self.project.url(&[], &[]))?;
        let mut refs = Vec::from_iter(self.target().into_iter().chain(settings.default_branch));
        if self.job.tag {
            let url = self.project.url(&["pipelines"], &[("scope", "tags"), ("per_page", "100")]);
            let pipelines = self.project.api.json::<Vec<Pipeline>>(&url)?.into_iter();
            let earlier = pipelines.filter(|pipeline| pipeline.id < self.latest_pipeline());
            refs.extend(earlier.filter_map(|pipeline| pipeline.branch));
        }
        Ok(refs)
    }

    fn describe(&self, branch: &str) -> String {
        format!("of job `{}` on `{branch}`", self.job.name)
    }

    /// The project's list of jobs has no filter for name or branch, so this goes by pipeline.
    fn earlier(&self, Search { branch, .. }: Search) -> Candidates<'_> {
        let mut query = vec![("ref", branch), ("per_page", "100")];
        // Child pipelines are listed only when asked for.
        query.extend(self.source().filter(|it| *it == "parent_pipeline").map(|it| ("source", it)));
        let latest = self.latest_pipeline();
        let pages =
            self.project.api.pages::<Vec<Pipeline>>(self.project.url(&["pipelines"], &query));
        let pipelines = flattened(pages)
            .filter(move |pipeline| !pipeline.as_ref().is_ok_and(|pipeline| pipeline.id > latest));
        Box::new(flattened(pipelines.map(|pipeline| self.tries(&pipeline?))))
    }
}
