//! What a release requires, from the metadata that an index serves beside a wheel (PEP 658).

use std::time::Duration;

use url::Url;

use super::fetch::Page;
use super::{Error, File, Index};

pub type Requirement = pep508_rs::Requirement<Url>;

/// No real requirement is longer, and a marker's size decides the time that it takes to parse.
const LONGEST_REQUIREMENT: usize = 400;
const MOST_REQUIREMENTS: usize = 1000;

impl Index {
    pub(super) fn requirements(&self, wheel: &File) -> Result<Vec<Requirement>, Error> {
        let mut url = wheel.url.clone();
        url.set_path(&format!("{}.metadata", wheel.url.path()));
        self.fetch(self.with_credentials(url), Duration::MAX, read)
            .map_err(|fault| self.refusal(&wheel.name, fault))
    }
}

fn read(page: &Page) -> Result<Vec<Requirement>, String> {
    let mut headers = page.text.lines().take_while(|line| !line.is_empty());
    if !headers.any(|line| line.starts_with("Metadata-Version:")) {
        return Err("it is not a wheel's metadata".to_owned());
    }
    Ok(declared_requirements(&page.text))
}

/// Those of a `METADATA` file.
pub fn declared_requirements(metadata: &str) -> Vec<Requirement> {
    let headers = metadata.lines().take_while(|line| !line.is_empty());
    let lines = headers.filter_map(|line| line.strip_prefix("Requires-Dist:"));
    let plain = lines.filter(|line| line.len() <= LONGEST_REQUIREMENT && line.is_ascii());
    plain.take(MOST_REQUIREMENTS).filter_map(|line| line.trim().parse().ok()).collect()
}
