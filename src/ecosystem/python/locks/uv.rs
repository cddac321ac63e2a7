//! Reads `uv.lock`, which lists every platform's and every group's packages.

use serde::Deserialize;

use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::lockfile::{
    Locked, ReadError, from_toml, inventory, locked_section, refuse_newer, source_in,
};
use crate::model::{Coverage, PackageSource, Snapshot};

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Lock {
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

pub fn read(text: &str) -> Result<Snapshot, ReadError> {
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
    crate::lockfile::vcs_url(
        "git",
        repository,
        commit,
        folder.as_ref().map(|(_, folder)| folder.as_ref()),
    )
}
