//! Read the Docs. Its API allows five requests a minute without a token, so the log's own header
//! says what the build was.

use std::io::Seek;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;

use super::api::{Api, Error, Listing, Service, under};
use super::download::{Downloads, Request};
use super::search::{Candidates, Search, Series, flattened};
use super::{Build, Located, Log};
use crate::model::Outcome;
use crate::source::{http, sniff};

pub const SERVICE: Service = Service {
    name: "Read the Docs",
    variables: &["READTHEDOCS_TOKEN"],
    authorisation: ("authorization", "Token "),
    headers: &[],
    token_needs: "from your account on that site (.org and .com issue their own)",
};

struct Version {
    api: Api,
    project: String,
    slug: String,
    before: u64,
}

#[derive(Deserialize)]
struct Listed {
    id: u64,
    created: Option<Timestamp>,
    success: Option<bool>,
    state: State,
}

#[derive(Deserialize)]
struct State {
    code: String,
}

pub fn locate(api: Api, id: u64, downloads: &Downloads) -> Result<Located> {
    let mut file =
        downloads.fetch(&request(&api, id), &format!("build-{id}"), |head| {
            match field(head, "State")?.as_str() {
                "finished" | "cancelled" => Ok(()),
                state => Err(Error::without_log(state)),
            }
        })?;
    let head = sniff::head(&mut file)?;
    file.rewind()?;
    let version = Version {
        api,
        project: field(&head, "Project")?,
        slug: field(&head, "Version")?,
        before: id,
    };
    Ok((Build { log: Log::Fetched(Arc::new(file)), ..version.build(id) }, Ok(Box::new(version))))
}

fn request(api: &Api, id: u64) -> Request {
    let url = api.url(&["v2", "build", &format!("{id}.txt")], &[]);
    Request { api: api.clone(), url, key: api.key(&format!("build-{id}")) }
}

fn field(head: &[u8], name: &str) -> Result<String, Error> {
    let head = String::from_utf8_lossy(head);
    let mut header = head.lines().take_while(|line| !line.starts_with("[rtd-command-info]"));
    let value = header.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    value.map(|value| value.trim().to_owned()).ok_or(Error::Unexpected(SERVICE.name))
}

impl Version {
    fn build(&self, id: u64) -> Build {
        let page =
            under(&self.api.web, &["projects", &self.project, "builds", &id.to_string(), ""]);
        Build::new(format!("build-{id}"), http::printable(&page), request(&self.api, id))
    }

    fn finished(&self, listed: Listed) -> Option<Build> {
        let outcome = match (listed.state.code.as_str(), listed.success) {
            ("finished", Some(true)) => Outcome::Success,
            ("finished", Some(false)) => Outcome::Failure,
            ("cancelled", _) => Outcome::Cancelled,
            _ => return None,
        };
        Some(Build { outcome, started: listed.created, ..self.build(listed.id) })
    }
}

impl Series for Version {
    fn branch(&self) -> &str {
        &self.slug
    }

    /// A pull request's number stands in for its version.
    fn is_pull_request(&self) -> bool {
        self.slug.parse::<u64>().is_ok()
    }

    fn fallbacks(&self) -> Result<Vec<String>> {
        Ok(vec!["latest".to_owned()])
    }

    fn describe(&self, version: &str) -> String {
        format!("of version `{version}`")
    }

    fn earlier(&self, Search { branch, is_own, only_passed }: Search) -> Candidates<'_> {
        let route = ["v3", "projects", &self.project, "versions", branch, "builds", ""];
        let first = self.api.url(&route, &[("running", "false"), ("limit", "100")]);
        let pages = self.api.pages(first).map(move |page| match page {
            Ok(Listing { results, .. }) => Ok(results),
            // A closed pull request's version is deleted, though its logs stay.
            Err(Error::NotFound { .. }) if is_own && self.is_pull_request() => Ok(Vec::new()),
            Err(error) => Err(error),
        });
        let is_wanted = move |listed: &Listed| {
            listed.id < self.before && (!only_passed || listed.success == Some(true))
        };
        let wanted = flattened(pages).filter(move |listed| listed.as_ref().map_or(true, is_wanted));
        Box::new(wanted.map(|listed| Ok(self.finished(listed?))))
    }
}
