//! Reads `uv.lock`, which lists every platform's and every group's packages.

use serde::Deserialize;

use super::locked::{Locked, locked_section, source_in, vcs_url};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::lockfile::{Format, Head, ReadError, from_toml, inventory, refuse_newer};
use crate::model::{Coverage, PackageSource, Snapshot};

pub const FORMAT: Format = Format { recognises, read };

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Lock {
    #[serde(default)]
    package: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: Option<String>,
    source: Source,
    #[serde(default)]
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Source {
    git: Option<String>,
    url: Option<String>,
    path: Option<String>,
    #[serde(alias = "editable", alias = "virtual")]
    directory: Option<String>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

/// Its first package can lie far behind its markers, so only the keys at its top tell it.
fn recognises(head: &Head) -> bool {
    head.has_toml_key("version") && head.has_toml_key("requires-python")
}

fn read(text: &str) -> Result<Snapshot, ReadError> {
    refuse_newer("uv.lock version", &from_toml::<Versioned>(text)?.version.to_string(), 1)?;
    let packages = from_toml::<Lock>(text)?.package.into_iter().map(|package| Locked {
        name: package.name,
        version: package.version,
        source: package.source.into(),
        dependencies: package.dependencies.into_iter().map(|needed| needed.name).collect(),
    });
    Ok(inventory(&[PYTHON_PACKAGE], [locked_section(packages.collect(), Coverage::Superset)]))
}

impl From<Source> for PackageSource {
    fn from(source: Source) -> Self {
        match source {
            Source { git: Some(git), .. } => PackageSource::Url(as_requirement(&git)),
            Source { url: Some(url), .. } => PackageSource::Url(url),
            Source { directory: Some(folder), .. } => source_in(&folder),
            Source { path: Some(_), .. } => PackageSource::Local,
            _ => PackageSource::Index,
        }
    }
}

/// `https://host/repo?subdirectory=x&tag=v1#commit` as pip spells it.
fn as_requirement(git: &str) -> String {
    let (address, commit) = git.split_once('#').unwrap_or((git, ""));
    let (repository, query) = address.split_once('?').unwrap_or((address, ""));
    let folder =
        url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "subdirectory");
    vcs_url("git", repository, commit, folder.as_ref().map(|(_, folder)| folder.as_ref()))
}
