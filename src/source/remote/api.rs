//! One service's API: its token, its pages, and what each refusal means for the user.

use std::io::{BufReader, Read};

use serde::de::DeserializeOwned;
use url::Url;

use crate::source::http::{self, Get, Response};

const LARGEST_REPLY: u64 = 32 << 20;
/// With 100 builds to a page, this is as far back as GitHub lists them.
const MOST_PAGES: usize = 10;

/// What differs between services in how they are asked.
pub struct Service {
    pub name: &'static str,
    /// Where the token is looked for, best first.
    pub variables: &'static [&'static str],
    /// The token's header, and what precedes the token in it.
    pub authorisation: (&'static str, &'static str),
    pub headers: &'static [(&'static str, &'static str)],
    /// What a token must be, worded to follow "a token".
    pub token_needs: &'static str,
}

#[derive(Clone)]
pub enum Access {
    /// Nothing is sent. This is the next step, should the server want more.
    Anonymous(String),
    Token {
        variable: &'static str,
        value: String,
    },
}

#[derive(Clone)]
pub struct Api {
    pub service: &'static Service,
    /// Where people's pages are.
    pub web: Url,
    /// Where the routes start. The token goes to this origin alone.
    pub root: Url,
    pub access: Access,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{service} wants a token for this (HTTP {status}); {advice}")]
    TokenMissing { service: &'static str, status: u16, advice: String },
    #[error("{service} rejects the token in {variable} (HTTP 401); {advice}")]
    TokenRejected { service: &'static str, variable: &'static str, advice: String },
    #[error("the token in {variable} may not read this (HTTP 403); {advice}")]
    Forbidden { variable: &'static str, advice: String },
    #[error(
        "{service} has no such build or log (HTTP 404); check the link, and if it is private, {advice}"
    )]
    NotFound { service: &'static str, advice: String },
    #[error("its log has expired or was deleted; run that build again, or use a saved log or lock")]
    Expired,
    #[error("{service}'s rate limit is reached; try again in {seconds} seconds{advice}")]
    RateLimited { service: &'static str, seconds: u64, advice: String },
    #[error(
        "it has not finished (its state is `{0}`); wait for it to end, or read a `tee` file from within the build"
    )]
    Unfinished(String),
    #[error("it never ran (its state is `{0}`), so it has no log; link a build that did")]
    NeverRan(String),
    #[error("the answer is a web page, perhaps a login page, and not a log; {0}")]
    WebPage(String),
    #[error("{0}'s answer is not what its API documents; download the log and give the file")]
    Unexpected(&'static str),
    #[error(transparent)]
    Http(http::Error),
}

impl Error {
    /// For a build in a state other than passed, failed or cancelled.
    pub fn without_log(state: &str) -> Self {
        match state {
            "skipped" | "manual" | "startup_failure" | "action_required" | "stale" | "neutral" => {
                Error::NeverRan(state.to_owned())
            }
            _ => Error::Unfinished(state.to_owned()),
        }
    }
}

impl Api {
    /// A route under the root. Each segment is escaped, a `/` in it too.
    pub fn url(&self, segments: &[&str], query: &[(&str, &str)]) -> Url {
        let mut url = under(&self.root, segments);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        url
    }

    /// What the cache calls a log. `what` is unique on one server.
    pub fn key(&self, what: &str) -> Option<String> {
        let (host, port) = (self.root.host_str()?, self.root.port_or_known_default()?);
        Some(format!("{}_{port}_{what}.log", host.replace(':', "-")))
    }

    pub fn get(&self, url: &Url) -> Result<Response, Error> {
        let headers = self.service.headers.iter();
        let mut get =
            headers.fold(Get::new(url.clone()), |get, (name, value)| get.header(name, *value));
        if let Access::Token { value, .. } = &self.access
            && url.origin() == self.root.origin()
        {
            let (header, prefix) = self.service.authorisation;
            get = get.token(header, format!("{prefix}{value}"));
        }
        get.send().map_err(|error| self.explained(error))
    }

    pub fn json<T: DeserializeOwned>(&self, url: &Url) -> Result<T, Error> {
        self.parsed(self.get(url)?)
    }

    /// The pages of a list, each fetched when it is asked for.
    pub fn pages<T: Page>(&self, first: Url) -> impl Iterator<Item = Result<T, Error>> {
        let mut next = Some(first);
        let pages = std::iter::from_fn(move || {
            let url = next.take()?;
            Some(self.get(&url).and_then(|response| {
                let linked = next_link(&response).map(str::to_owned);
                let page: T = self.parsed(response)?;
                next = linked.as_deref().or(page.next()).and_then(|link| followed(&url, link));
                Ok(page)
            }))
        });
        pages.take(MOST_PAGES)
    }

    /// How to get access.
    pub fn advice(&self) -> String {
        match &self.access {
            Access::Anonymous(advice) => advice.clone(),
            Access::Token { variable, .. } => format!(
                "check that {variable} holds a token {}, or download the log and give the file",
                self.service.token_needs
            ),
        }
    }

    fn parsed<T: DeserializeOwned>(&self, response: Response) -> Result<T, Error> {
        if response.media_type() == "text/html" {
            return Err(Error::WebPage(self.advice()));
        }
        // serde's own message quotes the reply, which may echo the token.
        serde_json::from_reader(BufReader::new(response.take(LARGEST_REPLY))).map_err(|error| {
            if error.is_io() {
                Error::Http(http::Error::Cut)
            } else {
                Error::Unexpected(self.service.name)
            }
        })
    }

    fn explained(&self, error: http::Error) -> Error {
        let (service, advice) = (self.service.name, self.advice());
        if let http::Error::RateLimited(wait) = error {
            let helps =
                matches!(self.access, Access::Anonymous(_)) && !self.service.variables.is_empty();
            let advice =
                if helps { format!(", or for a higher limit {advice}") } else { String::new() };
            return Error::RateLimited { service, seconds: wait.as_secs(), advice };
        }
        match (error.status(), &self.access) {
            (Some(status @ (401 | 403)), Access::Anonymous(_)) => {
                Error::TokenMissing { service, status, advice }
            }
            (Some(401), Access::Token { variable, .. }) => Error::TokenRejected {
                service,
                variable,
                advice: format!(
                    "it may have expired, so replace it with one {}",
                    self.service.token_needs
                ),
            },
            (Some(403), Access::Token { variable, .. }) => Error::Forbidden { variable, advice },
            (Some(404), _) => Error::NotFound { service, advice },
            (Some(410), _) => Error::Expired,
            _ => Error::Http(error),
        }
    }
}

impl Service {
    pub fn advice(&self, variable: &str) -> String {
        format!("set {variable} to a token {}", self.token_needs)
    }
}

/// One page of a list.
pub trait Page: DeserializeOwned {
    /// The next page's address, for a service that gives it in the body.
    fn next(&self) -> Option<&str> {
        None
    }
}

impl<T: DeserializeOwned> Page for Vec<T> {}

/// A page that is an object, under each service's name for its list.
#[derive(serde::Deserialize)]
pub struct Listing<T> {
    next: Option<String>,
    #[serde(alias = "jobs", alias = "workflow_runs")]
    pub results: Vec<T>,
}

impl<T: DeserializeOwned> Page for Listing<T> {
    fn next(&self) -> Option<&str> {
        self.next.as_deref()
    }
}

pub fn under(base: &Url, segments: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

fn next_link(response: &Response) -> Option<&str> {
    response.header("link")?.split('<').find_map(|link| {
        let (url, parameters) = link.split_once('>')?;
        parameters.contains("rel=\"next\"").then_some(url)
    })
}

/// A server behind a proxy may give its inner address. Only the query of such a link is taken.
fn followed(from: &Url, link: &str) -> Option<Url> {
    let to = from.join(link).ok()?;
    if to.origin() == from.origin() {
        return Some(to);
    }
    let mut same_list = from.clone();
    same_list.set_query(to.query());
    Some(same_list)
}
