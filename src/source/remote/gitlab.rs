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
    status: String,
    started_at: Option<Timestamp>,
    pipeline: Option<Pipeline>,
}

#[derive(Deserialize)]
struct Pipeline {
    id: u64,
    source: Option<String>,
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

    fn default_branch(&self) -> Result<Option<String>> {
        let is_merge_request = self.job.branch.starts_with("refs/merge-requests/")
            || self.source() == Some("merge_request_event");
        if !is_merge_request {
            return Ok(None);
        }
        Ok(self.project.api.json::<Settings>(&self.project.url(&[], &[]))?.default_branch)
    }

    fn describe(&self, branch: &str) -> String {
        format!("of job `{}` on `{branch}`", self.job.name)
    }

    /// The project's list of jobs has no filter for name or branch, so this goes by pipeline.
    fn earlier(&self, Search { branch, .. }: Search) -> Candidates<'_> {
        let mut query = vec![("ref", branch), ("per_page", "100")];
        // Child pipelines are listed only when asked for.
        query.extend(self.source().filter(|it| *it == "parent_pipeline").map(|it| ("source", it)));
        let latest = self.job.pipeline.as_ref().map_or(u64::MAX, |pipeline| pipeline.id);
        let pages =
            self.project.api.pages::<Vec<Pipeline>>(self.project.url(&["pipelines"], &query));
        let pipelines = flattened(pages)
            .filter(move |pipeline| !pipeline.as_ref().is_ok_and(|pipeline| pipeline.id > latest));
        Box::new(flattened(pipelines.map(|pipeline| self.tries(&pipeline?))))
    }
}
