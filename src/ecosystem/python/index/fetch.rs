//! One request to an index, or its answer from the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::time::Duration;

use url::Url;

use super::Index;
use crate::source::cache::Cache;
use crate::source::http::{self, Get};

const ACCEPT: &str = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.01, */*;q=0.001";
const LARGEST_MIB: u64 = 64;

pub struct Page {
    /// Where the redirects ended.
    pub url: Url,
    pub media_type: String,
    pub text: String,
}

pub enum Fault {
    Request(http::Error),
    Content(String),
}

pub fn key(url: &Url) -> String {
    let mut hasher = DefaultHasher::new();
    url.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

impl Index {
    pub(super) fn cache(&self, folder: &str) -> Option<Cache> {
        if self.is_cached { Cache::open(folder) } else { None }
    }

    /// They go to the index's own origin alone.
    pub(super) fn with_credentials(&self, mut url: Url) -> Url {
        if url.origin() == self.url.origin() {
            // These fail only for a URL without a host.
            let _ = (url.set_username(self.url.username()), url.set_password(self.url.password()));
        }
        url
    }

    /// Only a page that `read` accepts is kept, and it is used for as long as `life`.
    pub(super) fn fetch<T>(
        &self,
        url: Url,
        life: Duration,
        read: impl Fn(&Page) -> Result<T, String>,
    ) -> Result<T, Fault> {
        let (cache, key) = (self.cache("index-pages"), key(&url));
        let kept = cache.as_ref().and_then(|cache| Page::kept(cache, &key, life));
        if let Some(answer) = kept.and_then(|page| read(&page).ok()) {
            return Ok(answer);
        }
        let page = Page::download(url)?;
        let answer = read(&page).map_err(Fault::Content)?;
        cache.and_then(|cache| page.keep(&cache, &key));
        Ok(answer)
    }
}

impl Page {
    fn download(url: Url) -> Result<Page, Fault> {
        let response = Get::new(url).accept(ACCEPT).send().map_err(Fault::Request)?;
        let (url, media_type) = (response.url().clone(), response.media_type());
        let (mut bytes, largest) = (Vec::new(), LARGEST_MIB << 20);
        let size = response.take(largest + 1).read_to_end(&mut bytes);
        if size.map_err(|error| Fault::Content(error.to_string()))? as u64 > largest {
            return Err(Fault::Content(format!("it is larger than {LARGEST_MIB} MiB")));
        }
        Ok(Page { url, media_type, text: String::from_utf8_lossy(&bytes).into_owned() })
    }

    fn kept(cache: &Cache, key: &str, life: Duration) -> Option<Page> {
        let file = cache.get(key)?;
        if file.metadata().ok()?.modified().ok()?.elapsed().ok()? > life {
            return None;
        }
        let kept = std::io::read_to_string(file).ok()?;
        let mut parts = kept.splitn(3, '\n').map(str::to_owned);
        let url = parts.next()?.parse().ok()?;
        Some(Page { url, media_type: parts.next()?, text: parts.next()? })
    }

    fn keep(&self, cache: &Cache, key: &str) -> Option<()> {
        let mut draft = cache.draft()?;
        // A query may be a signature, and links do not depend on it.
        let url = &self.url[..url::Position::AfterPath];
        write!(draft, "{url}\n{}\n{}", self.media_type, self.text).ok()?;
        cache.keep(key, draft);
        Some(())
    }
}
