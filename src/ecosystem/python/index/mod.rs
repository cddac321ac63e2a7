//! The package index client: PyPA's simple repository API, in JSON and in HTML.

mod dates;
mod html;
mod json;
mod project;

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::io::Read;
use std::sync::OnceLock;

use url::Url;

pub use dates::release_dates;
pub use project::{File, Project, Release};

use crate::ecosystem::python::python_name;
use crate::parallel::in_parallel;
use crate::source::http::{self, Get};

const ACCEPT: &str = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.01";
const LARGEST_PAGE_MIB: u64 = 64;
const PARALLEL_REQUESTS: usize = 16;

/// A package index. A user and password in its URL are sent to it, and never shown.
#[derive(Clone)]
pub struct Index {
    url: Url,
}

/// No message holds a credential.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("the index URL must look like https://index.example/simple")]
    MalformedUrl,
    #[error("the index {index} has no project named {name}")]
    NoProject { index: String, name: String },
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
        url.map(|url| Index { url }).ok_or(Error::MalformedUrl)
    }

    pub fn project(&self, name: &str) -> Result<Project, Error> {
        let name = python_name(name);
        let mut url = self.url.clone();
        let mut path = url.path_segments_mut().map_err(|()| Error::MalformedUrl)?;
        path.pop_if_empty().extend([name.as_str(), ""]);
        drop(path);
        let response =
            Get::new(url).accept(ACCEPT).send().map_err(|error| self.refusal(&name, &error))?;
        match read_files(response) {
            Ok(files) => Ok(Project::new(&name, files)),
            Err(cause) => Err(Error::Page { index: self.to_string(), name, cause }),
        }
    }

    /// Fetches many projects at once. The result has an entry for each name, as it was given.
    pub fn projects<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> BTreeMap<String, Result<Project, Error>> {
        let names: Vec<&str> = names.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
        let unusable = OnceLock::<Error>::new();
        let Ok(projects) = in_parallel(&names, PARALLEL_REQUESTS, |name| {
            let result = unusable.get().cloned().map_or_else(|| self.project(name), Err);
            if let Err(error @ Error::Unusable { .. }) = &result {
                unusable.get_or_init(|| error.clone());
            }
            Ok::<_, Infallible>(((*name).to_owned(), result))
        });
        projects.into_iter().collect()
    }

    fn refusal(&self, name: &str, error: &http::Error) -> Error {
        let (index, name, cause) = (self.to_string(), name.to_owned(), error.to_string());
        let credentials = "give its credentials as https://USER:TOKEN@HOST/…";
        match error.status() {
            Some(404 | 410) => Error::NoProject { index, name },
            Some(401) => Error::Unusable { index, cause: format!("{cause}; {credentials}") },
            // Indexes that are served from a bucket say this of a project that they lack.
            Some(403) => Error::Page {
                index,
                name,
                cause: format!("{cause}; if the index is private, {credentials}"),
            },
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

fn read_files(response: http::Response) -> Result<Vec<File>, String> {
    let (page_url, media_type) = (response.url().clone(), response.media_type());
    let mut page = Vec::new();
    let largest = LARGEST_PAGE_MIB << 20;
    let size = response.take(largest + 1).read_to_end(&mut page).map_err(|e| e.to_string())?;
    if size as u64 > largest {
        return Err(format!("it is larger than {LARGEST_PAGE_MIB} MiB"));
    }
    if media_type.ends_with("json") {
        json::files(&page, &page_url)
            .map_err(|error| format!("it is not the simple API's JSON (column {})", error.column()))
    } else if media_type.ends_with("html") {
        Ok(html::files(&String::from_utf8_lossy(&page), &page_url))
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
