//! The package index client: PyPA's simple repository API, in JSON and in HTML.

mod config;
mod dates;
mod fetch;
mod html;
mod inference;
mod json;
mod metadata;
mod project;
mod study;
mod wheel;

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use std::sync::OnceLock;
use std::time::Duration;

use url::Url;

pub use dates::{release_dates, release_times};
pub use inference::{infer, markers};
pub use metadata::declared_requirements;
pub use project::{File, Project, Release};
pub use study::{requirements, upgrades};
pub use wheel::Sources;

use crate::ecosystem::python::python_name;
use crate::parallel::in_parallel;
use crate::source::{http, progress};
use fetch::{Fault, Page};

const CREDENTIALS: &str = "give its credentials as https://USER:TOKEN@HOST/…, or in .netrc";
/// How long a project's page is taken from the cache, as PyPI itself allows.
const PAGE_LIFE: Duration = Duration::from_secs(600);
const PARALLEL_REQUESTS: usize = 16;

/// A package index. A user and password in its URL are sent to it, and never shown.
#[derive(Clone)]
pub struct Index {
    url: Url,
    /// Whether answers are read from the cache, and kept there.
    is_cached: bool,
}

/// No message holds a credential.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("the index URL must look like https://index.example/simple")]
    MalformedUrl,
    #[error("the index {index} has no project named {name}")]
    NoProject { index: String, name: String },
    #[error(
        "cannot read the page of {name} on the index {index}: the server answered 403 Forbidden; if the index is private, {CREDENTIALS}"
    )]
    Forbidden { index: String, name: String },
    /// A fault that every other request would meet too.
    #[error("cannot use the index {index}: {cause}")]
    Unusable { index: String, cause: String },
    #[error("cannot read the page of {name} on the index {index}: {cause}")]
    Page { index: String, name: String, cause: String },
}

impl Index {
    /// Not a clap value parser, since clap would print a rejected URL with its password.
    pub fn new(url: &str) -> Result<Index, Error> {
        let url =
            Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = config::with_netrc(url.ok_or(Error::MalformedUrl)?);
        Ok(Index { url, is_cached: false })
    }

    pub fn cached(self) -> Index {
        Index { is_cached: true, ..self }
    }

    pub fn project(&self, name: &str) -> Result<Project, Error> {
        let name = python_name(name);
        let mut url = self.url.clone();
        let mut path = url.path_segments_mut().map_err(|()| Error::MalformedUrl)?;
        path.pop_if_empty().extend([name.as_str(), ""]);
        drop(path);
        let read = |page: &Page| read_files(page).map(|files| Project::new(&name, files));
        self.fetch(url, PAGE_LIFE, read).map_err(|fault| self.refusal(&name, fault))
    }

    /// Fetches many projects at once. The result has an entry for each name, as it was given.
    pub fn projects<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> BTreeMap<String, Result<Project, Error>> {
        let names: Vec<&str> = names.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
        let mut projects = self.each(&names, |name| self.project(name));
        // An index that is served from a bucket forbids a project that it lacks.
        if projects.iter().any(Result::is_ok) {
            for project in &mut projects {
                if let Err(Error::Forbidden { index, name }) = project {
                    *project = Err(Error::NoProject { index: index.clone(), name: name.clone() });
                }
            }
        }
        names.into_iter().map(str::to_owned).zip(projects).collect()
    }

    /// Asks about many things at once, and no more once the index proves unusable.
    fn each<T: Sync, R: Send>(
        &self,
        things: &[T],
        ask: impl Fn(&T) -> Result<R, Error> + Sync,
    ) -> Vec<Result<R, Error>> {
        let unusable = OnceLock::<Error>::new();
        let bar = progress::counter("asking the index", things.len());
        let Ok(answers) = in_parallel(things, PARALLEL_REQUESTS, |thing| {
            let answer = unusable.get().cloned().map_or_else(|| ask(thing), Err);
            if let Err(error @ Error::Unusable { .. }) = &answer {
                unusable.get_or_init(|| error.clone());
            }
            bar.inc(1);
            Ok::<_, Infallible>(answer)
        });
        answers
    }

    fn refusal(&self, name: &str, fault: Fault) -> Error {
        let (index, name) = (self.to_string(), name.to_owned());
        let error = match fault {
            Fault::Content(cause) => return Error::Page { index, name, cause },
            Fault::Request(error) => error,
        };
        let cause = error.to_string();
        match error.status() {
            Some(404 | 410) => Error::NoProject { index, name },
            Some(401) => Error::Unusable { index, cause: format!("{cause}; {CREDENTIALS}") },
            Some(403) => Error::Forbidden { index, name },
            Some(_) => Error::Page { index, name, cause },
            None => Error::Unusable { index, cause },
        }
    }
}

/// The URL without credentials.
impl std::fmt::Display for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&http::printable(&self.url))
    }
}

fn read_files(Page { url, media_type, text }: &Page) -> Result<Vec<File>, String> {
    if media_type.ends_with("json") {
        json::files(text.as_bytes(), url)
            .map_err(|error| format!("it is not the simple API's JSON (column {})", error.column()))
    } else if media_type.ends_with("html") {
        Ok(html::files(text, url))
    } else {
        Err("it is neither JSON nor HTML; an index's URL usually ends in /simple".to_owned())
    }
}

/// Reads `page` in both formats, and asks of it all that commands do.
#[cfg(any(test, fuzzing))]
pub fn read_any_page(page: &[u8]) {
    let url = Url::parse("https://index.example/simple/kiln/").expect("the literal is a URL");
    let mut files = html::files(&String::from_utf8_lossy(page), &url);
    files.extend(json::files(page, &url).unwrap_or_default());
    let python = pep440_rs::Version::new([3, 12]);
    for release in Project::new("kiln", files).releases.values() {
        _ = (release.released(), release.yanked(), release.files[0].admits_python(&python));
        assert!(release.files.iter().all(|file| file.url.password().is_none()));
    }
}
