//! GitHub Actions runs and jobs.

mod relatives;
mod workflow;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use url::Url;

use super::api::{Api, Error, Listing, Service, under};
use super::download::Request;
use super::search::flattened;
use super::{Build, Located};
use crate::model::Outcome;
use crate::source::{http, layout};
use workflow::Workflow;

pub const SERVICE: Service = Service {
    name: "GitHub",
    variables: &["GH_TOKEN", "GITHUB_TOKEN"],
    authorisation: ("authorization", "Bearer "),
    headers: &[("accept", "application/vnd.github+json"), ("x-github-api-version", "2022-11-28")],
    token_needs: "with `actions: read`, such as the one that `gh auth token` prints",
};

/// A server of one's own. Its tokens are those that `gh` takes for one, and then the general ones.
pub const ENTERPRISE_SERVER: Service = Service {
    variables: &["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"],
    ..SERVICE
};

/// Twice as many as GitHub allows a run.
const MOST_ATTEMPTS: u32 = 100;

pub struct Repository {
    pub owner: String,
    pub name: String,
}

#[derive(Debug, Clone, Copy)]
pub enum Linked {
    Run { id: u64, attempt: Option<u32> },
    Job(u64),
}

struct Actions {
    api: Api,
    repository: Repository,
}

#[derive(Deserialize)]
struct Run {
    id: u64,
    workflow_id: u64,
    run_attempt: Option<u32>,
    status: Option<String>,
    conclusion: Option<String>,
    head_branch: Option<String>,
    repository: Option<Summary>,
    head_repository: Option<Summary>,
    #[serde(default)]
    event: String,
    pull_requests: Option<Vec<PullRequest>>,
    created_at: Timestamp,
    run_started_at: Option<Timestamp>,
}

#[derive(Deserialize)]
struct Job {
    id: u64,
    run_id: u64,
    run_attempt: Option<u32>,
    name: String,
    status: Option<String>,
    conclusion: Option<String>,
    started_at: Option<Timestamp>,
}

#[derive(Deserialize)]
struct PullRequest {
    base: Option<Base>,
}

/// What a pull request is to join.
#[derive(Deserialize)]
struct Base {
    #[serde(rename = "ref")]
    branch: String,
    repo: Option<Summary>,
}

/// What is read of a repository.
#[derive(Deserialize)]
struct Summary {
    id: Option<u64>,
    full_name: Option<String>,
    default_branch: Option<String>,
}

pub fn locate(
    api: Api,
    repository: Repository,
    target: Linked,
    job: Option<&str>,
) -> Result<Located> {
    let actions = Actions { api, repository };
    let (run, job) = match target {
        Linked::Job(id) => {
            let job: Job = actions.api.json(&actions.url(&format!("actions/jobs/{id}"), &[]))?;
            let run = actions.run(job.run_id, None)?;
            (Run { run_attempt: job.run_attempt.or(run.run_attempt), ..run }, Some(job))
        }
        Linked::Run { id, attempt } => {
            let run = actions.run(id, attempt)?;
            (run, job.map(|job| actions.job_named(id, attempt, job)).transpose()?.flatten())
        }
    };
    let attempt = if let Linked::Run { attempt, .. } = target { attempt } else { None };
    let (build, status) = match &job {
        Some(job) => (actions.job_build(job), job.conclusion.as_ref().or(job.status.as_ref())),
        None => {
            (actions.run_build(&run, attempt)?, run.conclusion.as_ref().or(run.status.as_ref()))
        }
    };
    let build =
        build.ok_or_else(|| Error::without_log(status.map_or("running", String::as_str)))?;
    Ok((build, Ok(Box::new(Workflow { actions, run, attempt, job: job.map(|job| job.name) }))))
}

/// `None` for what has not run to an end.
fn outcome(conclusion: Option<&str>) -> Option<Outcome> {
    match conclusion? {
        "success" => Some(Outcome::Success),
        "failure" | "timed_out" => Some(Outcome::Failure),
        "cancelled" => Some(Outcome::Cancelled),
        _ => None,
    }
}

/// The route of a run's given attempt, or of its latest.
fn run_route(id: u64, attempt: Option<u32>) -> String {
    let attempt = attempt.map(|number| format!("/attempts/{number}")).unwrap_or_default();
    format!("actions/runs/{id}{attempt}")
}

/// The cache goes by this name, and running again gives the same run other logs.
fn attempt_name(run: u64, attempt: u32) -> String {
    if attempt > 1 { format!("run-{run}.{attempt}") } else { format!("run-{run}") }
}

impl Job {
    fn outcome(&self) -> Option<Outcome> {
        outcome(self.conclusion.as_deref())
    }

    fn has_log(&self) -> bool {
        self.outcome().is_some()
    }
}

impl Actions {
    fn segments<'a>(&'a self, route: &'a str) -> Vec<&'a str> {
        let repository = [self.repository.owner.as_str(), &self.repository.name];
        repository.into_iter().chain(route.split_terminator('/')).collect()
    }

    fn url(&self, route: &str, query: &[(&str, &str)]) -> Url {
        self.api.url(&[&["repos"], &self.segments(route)[..]].concat(), query)
    }

    fn run(&self, id: u64, attempt: Option<u32>) -> Result<Run, Error> {
        self.api.json(&self.url(&run_route(id, attempt), &[]))
    }

    fn jobs(&self, run: u64, attempt: Option<u32>) -> Result<Vec<Job>> {
        let url = self.url(&format!("{}/jobs", run_route(run, attempt)), &[("per_page", "100")]);
        flattened(self.api.pages(url).map(|page| page.map(|Listing { results, .. }| results)))
            .collect()
    }

    fn job_named(&self, run: u64, attempt: Option<u32>, wanted: &str) -> Result<Option<Job>> {
        let jobs = self.jobs(run, attempt)?;
        let name = layout::find_job(wanted, jobs.iter().map(|job| job.name.clone()).collect())?;
        Ok(jobs.into_iter().find(|job| job.name == name))
    }

    fn build(&self, name: String, page: &str, route: &str) -> Build {
        let page = http::printable(&under(&self.api.web, &self.segments(page)));
        let logs = self.logs(&name, route);
        Build::new(name, page, logs)
    }

    fn logs(&self, name: &str, route: &str) -> Request {
        let (url, key) = (self.url(&format!("{route}/logs"), &[]), self.api.key(name));
        Request { api: self.api.clone(), url, key }
    }

    fn job_build(&self, job: &Job) -> Option<Build> {
        let Job { id, run_id, .. } = job;
        let page = format!("actions/runs/{run_id}/job/{id}");
        let build = self.build(format!("job-{id}"), &page, &format!("actions/jobs/{id}"));
        Some(Build { outcome: job.outcome()?, started: job.started_at, ..build })
    }

    /// `attempt` is `None` if `run` describes its latest.
    fn run_build(&self, run: &Run, attempt: Option<u32>) -> Result<Option<Build>> {
        let Some(outcome) = outcome(run.conclusion.as_deref()) else { return Ok(None) };
        let number = attempt.or(run.run_attempt).unwrap_or(1).min(MOST_ATTEMPTS);
        let route = run_route(run.id, attempt);
        let started = run.run_started_at.or(Some(run.created_at));
        let name = attempt_name(run.id, number);
        let mut build = Build { outcome, started, ..self.build(name, &route, &route) };
        // An attempt lists every job, but its archive holds only those that ran in it.
        let is_older =
            |job: &Job| job.has_log() && job.started_at.is_some() && job.started_at < started;
        if number > 1 && self.jobs(run.id, attempt)?.iter().any(is_older) {
            let archive = |it| self.logs(&attempt_name(run.id, it), &run_route(run.id, Some(it)));
            build.earlier_attempts = (1..number).rev().map(archive).collect();
        }
        Ok(Some(build))
    }
}
