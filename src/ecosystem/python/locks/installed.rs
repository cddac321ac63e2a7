//! Reads the metadata that installers leave in an environment's folder.

use std::path::PathBuf;

use serde::Deserialize;

use crate::ecosystem::python::python_name;
use crate::lockfile::conda::channel_name;
use crate::lockfile::error::from_json;
use crate::lockfile::requirements::source_at;
use crate::lockfile::{Mistake, vcs_url};
use crate::model::{Fact, PackageSource, Value};
use crate::text::pattern;

/// What `pyvenv.cfg` says.
pub struct Virtualenv {
    pub python: Option<String>,
    pub sees_system_packages: bool,
}

impl Virtualenv {
    pub fn read(text: &str) -> Self {
        let setting = |wanted: &str| {
            let mut settings = text.lines().filter_map(|line| line.split_once('='));
            settings.find(|(key, _)| key.trim() == wanted).map(|(_, value)| value.trim())
        };
        // virtualenv writes `3.12.1.final.0`.
        let version = setting("version").or_else(|| setting("version_info"));
        let python = version.and_then(|text| pattern!(r"^[0-9]+(?:\.[0-9]+){1,2}").find(text));
        Virtualenv {
            python: python.map(|found| found.as_str().to_owned()),
            sees_system_packages: setting("include-system-site-packages") == Some("true"),
        }
    }
}

/// The name and version in a `METADATA` or `PKG-INFO` file.
pub fn distribution(text: &str) -> Option<(String, Fact)> {
    let header = |name| {
        let mut headers = text.lines().take_while(|line| !line.is_empty());
        headers.find_map(|line| line.strip_prefix(name)).map(str::trim)
    };
    Some((python_name(header("Name:")?), Fact::new(Value::is(header("Version:")?), None)))
}

/// `direct_url.json`, which a package has when no index gave it.
#[derive(Deserialize)]
pub struct DirectUrl {
    url: String,
    subdirectory: Option<String>,
    vcs_info: Option<Commit>,
}

#[derive(Deserialize)]
struct Commit {
    vcs: String,
    commit_id: String,
}

impl DirectUrl {
    pub fn read(text: &str) -> Result<Self, Mistake> {
        from_json(text)
    }

    /// The folder or file on this machine that it was installed from.
    pub fn path(&self) -> Option<PathBuf> {
        let url = url::Url::parse(&self.url).ok().filter(|url| url.scheme() == "file")?;
        url.to_file_path().ok().filter(|_| self.vcs_info.is_none())
    }

    pub fn source(&self) -> PackageSource {
        match &self.vcs_info {
            Some(Commit { vcs, commit_id }) => {
                source_at(&vcs_url(vcs, &self.url, commit_id, self.subdirectory.as_deref()))
            }
            None => source_at(&self.url),
        }
    }
}

/// A file of `conda-meta`.
#[derive(Deserialize)]
pub struct CondaRecord {
    pub name: String,
    version: String,
    build: Option<String>,
    channel: Option<String>,
    #[serde(default)]
    files: Vec<String>,
}

impl CondaRecord {
    pub fn read(text: &str) -> Result<Self, Mistake> {
        from_json(text)
    }

    pub fn fact(&self) -> Fact {
        let mut fact = Fact::new(Value::is(&self.version), None);
        fact.package.build = self.build.clone();
        fact.package.channel = Some(self.channel().to_owned()).filter(|name| !name.is_empty());
        fact
    }

    pub fn channel(&self) -> &str {
        channel_name(self.channel.as_deref().unwrap_or_default())
    }

    /// The names of the Python metadata folders that this package brought.
    pub fn distributions(&self) -> impl Iterator<Item = &str> {
        let parts = self.files.iter().flat_map(|file| file.split(['/', '\\']));
        parts.filter(|part| is_distribution(part))
    }
}

/// Whether an entry of `site-packages` holds a package's metadata. pip marks leftovers with `~`.
pub fn is_distribution(name: &str) -> bool {
    (name.ends_with(".dist-info") || name.ends_with(".egg-info")) && !name.starts_with('~')
}
