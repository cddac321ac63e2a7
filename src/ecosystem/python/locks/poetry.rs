//! Reads `poetry.lock`, which lists every platform's and every group's packages.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::locked::{Locked, locked_section, vcs_url};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::lockfile::{Format, Head, ReadError, from_toml, inventory, refuse_newer};
use crate::model::{Coverage, PackageSource, Snapshot};

pub const FORMAT: Format = Format { recognises, read };

#[derive(Deserialize)]
struct Versioned {
    /// It comes last, so a file without it was cut short.
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "lock-version")]
    version: Option<String>,
}

#[derive(Deserialize)]
struct Lock {
    package: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    source: Option<Source>,
    #[serde(default)]
    dependencies: BTreeMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Source {
    r#type: String,
    url: String,
    resolved_reference: String,
    subdirectory: Option<String>,
}

fn recognises(head: &Head) -> bool {
    head.has_toml_table("[[package]]")
        && head.lines().any(|line| line.starts_with("python-versions"))
}

fn read(text: &str) -> Result<Snapshot, ReadError> {
    let version = from_toml::<Versioned>(text)?.metadata.version;
    refuse_newer("poetry.lock version", version.as_deref().unwrap_or("1"), 2)?;
    let packages = from_toml::<Lock>(text)?.package.into_iter().map(|package| Locked {
        name: package.name,
        version: Some(package.version),
        source: package.source.unwrap_or_default().into(),
        dependencies: package.dependencies.into_keys().collect(),
    });
    Ok(inventory(&[PYTHON_PACKAGE], [locked_section(packages.collect(), Coverage::Superset)]))
}

impl From<Source> for PackageSource {
    fn from(Source { r#type, url, resolved_reference: commit, subdirectory }: Source) -> Self {
        match r#type.as_str() {
            "git" => PackageSource::Url(vcs_url("git", &url, &commit, subdirectory.as_deref())),
            "url" => PackageSource::Url(url),
            "directory" | "file" => PackageSource::Local,
            _ => PackageSource::Index,
        }
    }
}
