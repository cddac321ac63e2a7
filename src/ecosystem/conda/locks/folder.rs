//! Reads a conda environment from the records in its `conda-meta`.

use std::path::Path;

use serde::Deserialize;

use crate::ecosystem::conda::{CONDA_PACKAGE, channel};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::locks::folder::{Channels, Installed, installed, is_distribution};
use crate::lockfile::files::{entries, parsed};
use crate::lockfile::{ReadError, from_json, inventory, sole_section};
use crate::model::{Coverage, Fact, Kind, Section, Snapshot, Value};

#[derive(Deserialize)]
struct Record {
    name: String,
    version: String,
    build: Option<String>,
    channel: Option<String>,
    #[serde(default)]
    files: Vec<String>,
}

pub fn is_environment(folder: &Path) -> bool {
    folder.join("conda-meta").is_dir()
}

pub fn read(folder: &Path) -> Result<Option<Snapshot>, ReadError> {
    if !is_environment(folder) {
        return Ok(None);
    }
    let (conda, python) = packages(folder)?;
    let sections = python.sections().into_iter().chain([conda]);
    Ok(Some(inventory(&[CONDA_PACKAGE, PYTHON_PACKAGE, Kind::TOOL], sections)))
}

/// conda's own, and Python's.
pub fn packages(folder: &Path) -> Result<(Section, Installed), ReadError> {
    let records = folder.join("conda-meta");
    let mut conda = sole_section(CONDA_PACKAGE, Coverage::Complete);
    let mut channels = Channels::new();
    for path in entries(&records, |name| name.ends_with(".json"))? {
        let Some(record) = parsed(&path, from_json::<Record>)? else { continue };
        let channel = record.channel.as_deref().and_then(channel::name);
        let parts = record.files.iter().flat_map(|file| file.split(['/', '\\']));
        for metadata in parts.filter(|part| is_distribution(part)) {
            channels.insert(metadata.to_owned(), channel.clone().unwrap_or_default());
        }
        let mut fact = Fact::new(Value::Is(record.version), None);
        fact.package.build = record.build;
        fact.package.channel = channel;
        conda.facts.insert(record.name, fact);
    }
    let python = conda.facts.get("python").and_then(|fact| fact.value.stated());
    Ok((conda, installed(folder, python, &channels)?))
}
