//! A project's page in JSON (PEP 691 and PEP 700).

use std::collections::BTreeMap;

use serde::Deserialize;
use url::Url;

use super::File;
use crate::text::tidy_string;

#[derive(Deserialize)]
struct Page {
    files: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Entry {
    filename: String,
    url: String,
    #[serde(default)]
    hashes: BTreeMap<String, String>,
    upload_time: Option<String>,
    yanked: Option<Yanked>,
    requires_python: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Yanked {
    Flag(bool),
    Reason(String),
}

pub fn files(page: &[u8], page_url: &Url) -> serde_json::Result<Vec<File>> {
    let page: Page = serde_json::from_slice(page)?;
    Ok(page.files.into_iter().filter_map(|entry| file(entry, page_url)).collect())
}

fn file(entry: Entry, page_url: &Url) -> Option<File> {
    let mut file = File::new(&entry.filename, &entry.url, page_url)?;
    file.hashes.extend(entry.hashes);
    file.uploaded = entry.upload_time.and_then(|time| time.parse().ok());
    file.requires_python = entry.requires_python.as_deref().map(tidy_string);
    file.yanked = match entry.yanked {
        Some(Yanked::Flag(true)) => Some(String::new()),
        Some(Yanked::Reason(reason)) if !reason.is_empty() => Some(tidy_string(&reason)),
        _ => None,
    };
    Some(file)
}
