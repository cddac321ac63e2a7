//! Streams a log to disk. Only a whole one is ever read.

use std::fs::File;
use std::io::{self, Read, Seek};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use url::Url;

use super::api::{Api, Error};
use crate::source::cache::Cache;
use crate::source::progress::Progress;
use crate::source::{self, http, sniff};

const MOST_ATTEMPTS: usize = 3;

/// How logs are downloaded.
#[derive(Debug, Clone, Copy)]
pub struct Downloads {
    pub most_bytes: u64,
    pub use_cache: bool,
}

/// Where a log is.
#[derive(Clone)]
pub struct Request {
    pub api: Api,
    pub url: Url,
    /// Its name in the cache. `None` if it may yet change.
    pub key: Option<String>,
}

impl Downloads {
    /// The log, open at its start. `approve` sees its first bytes before it is cached.
    pub(super) fn fetch(
        &self,
        request: &Request,
        name: &str,
        approve: impl Fn(&[u8]) -> Result<(), Error>,
    ) -> Result<File> {
        let key = if self.use_cache { request.key.as_deref() } else { None };
        let cache = key.and_then(|key| Some((Cache::open("downloaded-logs")?, key)));
        if let Some(file) = cache.as_ref().and_then(|(cache, key)| cache.get(key)) {
            return Ok(file);
        }
        let mut draft = cache.as_ref().and_then(|(cache, _)| cache.draft());
        let mut file = match draft.as_ref().map(NamedTempFile::as_file) {
            Some(file) => file.try_clone(),
            None => tempfile::tempfile(),
        }
        .context("cannot make a temporary file for the download")?;
        self.download_patiently(request, name, &mut file)?;
        file.rewind()?;
        let head = sniff::head(&mut file)?;
        if sniff::is_web_page(&head) {
            return Err(Error::WebPage(request.api.advice()).into());
        }
        // GitLab answers so for a log that was erased.
        if head.is_empty() && request.key.is_some() {
            return Err(Error::Expired.into());
        }
        approve(&head)?;
        if let Some(((cache, key), draft)) = cache.zip(draft.take()) {
            file = cache.keep(key, draft);
        }
        file.rewind()?;
        Ok(file)
    }

    fn download_patiently(&self, request: &Request, name: &str, file: &mut File) -> Result<()> {
        for _ in 0..MOST_ATTEMPTS {
            file.set_len(0)?;
            file.rewind()?;
            match self.download(request, name, file) {
                Err(error) if error.downcast_ref().is_some_and(http::is_cut) => {}
                result => return result,
            }
        }
        Err(http::Error::Cut.into())
    }

    fn download(&self, request: &Request, name: &str, file: &mut File) -> Result<()> {
        let response = request.api.get(&request.url)?;
        let length = response.length();
        let mut progress = Progress::new(name, length);
        let mut bytes = progress.track(response).take(self.most_bytes.saturating_add(1));
        if length.unwrap_or(0) > self.most_bytes || io::copy(&mut bytes, file)? > self.most_bytes {
            return Err(source::Error::TooLarge(self.most_bytes).into());
        }
        Ok(())
    }
}
