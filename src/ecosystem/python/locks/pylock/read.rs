//! Reads `pylock.toml`.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::locks::comments::read_comment;
use crate::ecosystem::python::locks::locked::{Locked, locked_section, source_in, vcs_url};
use crate::ecosystem::python::locks::requirements::source_at;
use crate::lockfile::export::comments;
use crate::lockfile::{Format, ReadError, from_toml, inventory, refuse_newer};
use crate::model::{Coverage, PackageSource, Snapshot};

pub const FORMAT: Format = Format { recognises: |head| head.has_toml_key("lock-version"), read };

#[derive(Deserialize)]
struct Versioned {
    #[serde(rename = "lock-version")]
    version: String,
}

#[derive(Deserialize)]
struct Lock {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: Option<String>,
    marker: Option<IgnoredAny>,
    #[serde(default)]
    dependencies: Vec<Dependency>,
    vcs: Option<Place>,
    directory: Option<Place>,
    archive: Option<Place>,
}

#[derive(Deserialize)]
struct Dependency {
    name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Place {
    r#type: String,
    url: Option<String>,
    path: String,
    commit_id: String,
    subdirectory: Option<String>,
}

fn read(text: &str) -> Result<Snapshot, ReadError> {
    refuse_newer("pylock.toml version", &from_toml::<Versioned>(text)?.version, 1)?;
    let Lock { packages } = from_toml(text)?;
    let is_conditional = packages.iter().any(|package| package.marker.is_some());
    let coverage = if is_conditional { Coverage::Superset } else { Coverage::Complete };
    let packages = packages.into_iter().map(|package| Locked {
        source: package.source(),
        name: package.name,
        version: package.version,
        dependencies: package.dependencies.into_iter().filter_map(|needed| needed.name).collect(),
    });
    let mut section = locked_section(packages.collect(), coverage);
    comments(text).for_each(|comment| read_comment(&mut section, comment));
    Ok(inventory(&[PYTHON_PACKAGE], [section]))
}

impl Package {
    fn source(&self) -> PackageSource {
        match (&self.vcs, &self.archive, &self.directory) {
            (Some(Place { r#type, url: Some(url), commit_id, subdirectory, .. }), _, _) => {
                source_at(&vcs_url(r#type, url, commit_id, subdirectory.as_deref()))
            }
            (_, Some(Place { url: Some(url), .. }), _) => source_at(url),
            (_, _, Some(folder)) => source_in(&folder.path),
            (None, None, None) => PackageSource::Index,
            _ => PackageSource::Local,
        }
    }
}
