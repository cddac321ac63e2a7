//! The Python source in a wheel, fetched by ranges. It is read under caps, and never run or unpacked.

use std::collections::BTreeMap;
use std::io::{self, BufReader, BufWriter, Read};

use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::{File, Index, fetch};
use crate::source::ranges::RemoteFile;

const MOST_FETCHED: u64 = 24 << 20;
const MOST_SOURCE: u64 = 48 << 20;

/// A release's `.py` and `.pyi` files, without its tests.
#[derive(Serialize, Deserialize)]
pub struct Sources {
    pub version: String,
    /// A compiled module has its name here, and no text.
    files: BTreeMap<String, String>,
}

impl Sources {
    /// The name and text of a dotted module's file.
    pub fn module(&self, dotted: &str) -> Option<(&str, &str)> {
        let path = dotted.replace('.', "/");
        let names = ["/__init__.py", ".py", ".pyi"].map(|ending| format!("{path}{ending}"));
        let (name, text) = names.iter().find_map(|name| self.files.get_key_value(name))?;
        Some((name, text))
    }

    /// Whether it has a module in any form.
    pub fn holds(&self, dotted: &str) -> bool {
        let path = dotted.replace('.', "/");
        self.files
            .keys()
            .filter_map(|name| name.strip_prefix(&path))
            .any(|it| it.starts_with(['.', '/']))
    }

    /// The files that have these words.
    pub fn holding(&self, words: &str) -> impl Iterator<Item = (&str, &str)> {
        let files = self.files.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        files.filter(move |(_, text)| {
            memchr::memmem::find(text.as_bytes(), words.as_bytes()).is_some()
        })
    }
}

impl Index {
    pub(super) fn sources(&self, wheel: &File, version: &str) -> io::Result<Sources> {
        let (cache, key) = (self.cache("wheel-sources"), fetch::key(&wheel.url));
        let kept = cache.as_ref().and_then(|cache| cache.get(&key));
        if let Some(sources) =
            kept.and_then(|file| serde_json::from_reader(BufReader::new(file)).ok())
        {
            return Ok(sources);
        }
        let files =
            read(RemoteFile::open(self.with_credentials(wheel.url.clone()), MOST_FETCHED)?)?;
        let sources = Sources { version: version.to_owned(), files };
        if let Some(cache) = cache
            && let Some(mut draft) = cache.draft()
            && serde_json::to_writer(BufWriter::new(&mut draft), &sources).is_ok()
        {
            cache.keep(&key, draft);
        }
        Ok(sources)
    }
}

fn read(wheel: RemoteFile) -> io::Result<BTreeMap<String, String>> {
    let mut archive = ZipArchive::new(wheel)?;
    let (mut files, mut room) = (BTreeMap::new(), MOST_SOURCE);
    for index in 0..archive.len() {
        let Some(name) =
            archive.name_for_index(index).and_then(Result::ok).map(|name| name.to_string())
        else {
            continue;
        };
        let mut bytes = Vec::new();
        if name.contains("/tests/") {
            continue;
        } else if name.ends_with(".py") || name.ends_with(".pyi") {
            let size = archive.by_index(index)?.take(room + 1).read_to_end(&mut bytes)?;
            let too_large =
                || io::Error::other(format!("it holds over {} MiB of source", MOST_SOURCE >> 20));
            room = room.checked_sub(size as u64).ok_or_else(too_large)?;
        } else if !name.ends_with(".so") && !name.ends_with(".pyd") {
            continue;
        }
        files.insert(name, String::from_utf8_lossy(&bytes).into_owned());
    }
    Ok(files)
}
