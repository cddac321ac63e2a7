//! Builds on a CI service: from a pasted link to its log, and to the builds before it.

mod api;

mod download;
mod github;
mod gitlab;
mod link;
mod readthedocs;
mod search;

use std::fs::File;
use std::sync::Arc;

use anyhow::{Context, Result};
use jiff::Timestamp;
use url::Url;

pub use download::Downloads;
pub use search::Series;

use super::http;
use crate::model::Outcome;
use download::Request;
use link::Link;

/// A finished build whose log can be fetched.
#[derive(Clone)]
pub struct Build {
    /// Short enough to cite lines by, such as `job-4711`.
    pub name: String,
    /// Its address for people, without credentials.
    pub page: String,
    /// The service's verdict, where it gives one apart from the log.
    pub outcome: Outcome,
    pub started: Option<Timestamp>,
    log: Log,
    /// The archives of a run's earlier attempts, newest first, for the jobs that did not run again.
    earlier_attempts: Vec<Request>,
    /// A job that fails in the build that this one was found for, and that this one did not run.
    lacks_job: Option<String>,
}

#[derive(Clone)]
enum Log {
    Remote(Box<Request>),
    /// It had to be read to find the build. It can be opened once.
    Fetched(Arc<File>),
}

/// The build that a link names, and the way to those before it or the reason that there is none.
pub type Located = (Build, Result<Box<dyn Series>>);

pub fn is_url(argument: &str) -> bool {
    let scheme = argument.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https"))
}

/// `job` picks one job of a GitHub run.
pub fn locate(url: &Url, job: Option<&str>, downloads: &Downloads) -> Result<Located> {
    match link::recognise(url, &|name| std::env::var(name).ok())? {
        Link::ReadTheDocs { api, id } => readthedocs::locate(api, id, downloads),
        Link::GitHub { api, repository, target } => github::locate(api, repository, target, job),
        Link::GitLab { api, project, id } => gitlab::locate(api, project, id),
        Link::Plain { api, log } => {
            let page = http::printable(url);
            // A link may be to any host, so the `default` entry is not for it.
            let log = http::with_netrc(log, url.host_str().unwrap_or_default());
            let series = Err(anyhow::anyhow!(
                "earlier builds can be found only on Read the Docs, GitHub Actions and GitLab; \
                 name each build"
            ));
            Ok((Build::new(page.clone(), page, Request { api, url: log, key: None }), series))
        }
    }
}

impl Build {
    fn new(name: String, page: String, request: Request) -> Self {
        let log = Log::Remote(Box::new(request));
        Build {
            name,
            page,
            outcome: Outcome::Unknown,
            started: None,
            log,
            earlier_attempts: Vec::new(),
            lacks_job: None,
        }
    }

    pub fn open(&self, downloads: &Downloads) -> Result<Arc<File>> {
        match &self.log {
            Log::Remote(request) => downloads.fetch(request, &self.name, |_| Ok(())).map(Arc::new),
            Log::Fetched(file) => Ok(Arc::clone(file)),
        }
    }

    /// What holds the jobs that [`Build::open`] lacks, newest first.
    pub fn open_earlier_attempts(&self, downloads: &Downloads) -> Result<Vec<File>> {
        let open = |request| downloads.fetch(request, &self.name, |_| Ok(()));
        let files: Result<_> = self.earlier_attempts.iter().map(open).collect();
        files.context("an earlier attempt holds some of its jobs")
    }

    /// Whether opening it again gives the same log.
    pub fn is_lasting(&self) -> bool {
        matches!(&self.log, Log::Remote(request) if request.key.is_some())
    }
}

/// Whether the service no longer has the log of a build that it lists.
pub fn is_gone(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(api::Error::Expired | api::Error::NotFound { .. }))
}

/// Reads `text` as a link, and its second line as each server variable. Nothing is requested.
#[cfg(any(test, fuzzing))]
pub fn recognise_any_link(text: &str) {
    let mut lines = text.lines();
    let Some(Ok(url)) = lines.next().map(Url::parse) else { return };
    let server = lines.next().map(str::to_owned);
    _ = (link::recognise(&url, &|_| server.clone()), http::printable(&url));
}
