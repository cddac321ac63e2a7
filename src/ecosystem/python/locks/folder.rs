//! Reads a virtualenv from the metadata that installers leave in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::locked::vcs_url;
use super::requirements::source_at;
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::lockfile::files::{entries, file_name, parsed};
use crate::lockfile::{Mistake, ReadError, from_json, inventory, sole_section};
use crate::model::{Coverage, Fact, Gap, Kind, PackageSource, Section, Snapshot, Value};
use crate::text::pattern;

/// The conda channel that brought each metadata folder.
pub type Channels = BTreeMap<String, String>;

pub fn read(folder: &Path) -> Result<Option<Snapshot>, ReadError> {
    // conda's reader takes in the Python packages of its own environments.
    if !folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir() {
        return Ok(None);
    }
    let sections = sections(folder, None, &Channels::new())?;
    Ok(Some(inventory(&[PYTHON_PACKAGE, Kind::TOOL], sections)))
}

/// The Python packages under a prefix, and its Python: `python`, unless `pyvenv.cfg` is there.
pub fn sections(
    prefix: &Path,
    python: Option<String>,
    channels: &Channels,
) -> Result<Vec<Section>, ReadError> {
    let mut packages = Section { runtime: python, ..packages(prefix, channels)? };
    if let Some(settings) = parsed(&prefix.join("pyvenv.cfg"), |text| Ok(text.to_owned()))? {
        configure(&mut packages, &settings);
    }
    let tools = packages.runtime.clone().map(|version| {
        let mut tools = sole_section(Kind::TOOL, Coverage::Partial);
        tools.facts.insert("python".to_owned(), Fact::new(Value::Is(version), None));
        tools
    });
    Ok(tools.into_iter().chain([packages]).collect())
}

/// Takes in what `pyvenv.cfg` says.
fn configure(packages: &mut Section, text: &str) {
    let setting = |wanted: &str| {
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        settings.find(|(key, _)| key.trim() == wanted).map(|(_, value)| value.trim())
    };
    // virtualenv writes `3.12.1.final.0`.
    let version = setting("version").or_else(|| setting("version_info"));
    let python = version.and_then(|text| pattern!(r"^[0-9]+(?:\.[0-9]+){1,2}").find(text));
    packages.runtime = python.map(|found| found.as_str().to_owned());
    if setting("include-system-site-packages") == Some("true") {
        (packages.coverage, packages.gap) = (Coverage::Partial, Some(Gap::Preexisting));
    }
}

fn packages(prefix: &Path, channels: &Channels) -> Result<Section, ReadError> {
    let mut section = sole_section(PYTHON_PACKAGE, Coverage::Complete);
    let mut libraries = vec![prefix.join("Lib")];
    for lib in ["lib", "lib64"] {
        libraries.extend(entries(&prefix.join(lib), |name| name.starts_with("py"))?);
    }
    for library in libraries {
        let paths = entries(&library.join("site-packages"), is_distribution)?;
        let records_sources = paths.iter().any(|path| path.join("REQUESTED").exists());
        for path in paths {
            // distutils wrote `.egg-info` as a file.
            let files = [path.join("METADATA"), path.join("PKG-INFO"), path.clone()];
            let file = files.iter().find(|file| file.is_file()).unwrap_or(&path);
            let Some((name, mut fact)) = parsed(file, distribution)? else { continue };
            if let Some(direct) = parsed(&path.join("direct_url.json"), from_json::<DirectUrl>)? {
                let is_project = direct.path().is_some_and(|source| is_project(&source, prefix));
                fact.package.source =
                    if is_project { PackageSource::Project } else { direct.source() };
            } else {
                // An installer that writes `REQUESTED` is new enough to record any other source.
                fact.package.is_index_shown = records_sources;
            }
            // conda's packages name the folder that they were built in.
            if let Some(channel) = channels.get(&file_name(&path)) {
                fact.package.source = PackageSource::Index;
                fact.package.channel = Some(channel.clone());
            }
            section.facts.insert(name, fact);
        }
    }
    Ok(section)
}

/// Whether an entry of `site-packages` holds a package's metadata. pip marks leftovers with `~`.
pub fn is_distribution(name: &str) -> bool {
    (name.ends_with(".dist-info") || name.ends_with(".egg-info")) && !name.starts_with('~')
}

/// The name and version in a `METADATA` or `PKG-INFO` file.
fn distribution(text: &str) -> Result<(String, Fact), Mistake> {
    let header = |name| {
        let mut headers = text.lines().take_while(|line| !line.is_empty());
        let value = headers.find_map(|line| line.strip_prefix(name)).map(str::trim);
        value.ok_or_else(|| Mistake::at(text, 0, "expected `Name:` and `Version:`"))
    };
    Ok((python_name(header("Name:")?), Fact::new(Value::is(header("Version:")?), None)))
}

/// The project is the folder that holds the environment, or that the command is run from.
fn is_project(source: &Path, environment: &Path) -> bool {
    let Ok(source) = source.canonicalize() else { return false };
    let mut places = [environment, Path::new(".")].into_iter().flat_map(Path::canonicalize);
    places.any(|place| place.starts_with(&source))
}

/// `direct_url.json`, which a package has when no index gave it.
#[derive(Deserialize)]
struct DirectUrl {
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
    /// The folder or file on this machine that it was installed from.
    fn path(&self) -> Option<PathBuf> {
        let url = url::Url::parse(&self.url).ok().filter(|url| url.scheme() == "file")?;
        url.to_file_path().ok().filter(|_| self.vcs_info.is_none())
    }

    fn source(&self) -> PackageSource {
        match &self.vcs_info {
            Some(Commit { vcs, commit_id }) => {
                source_at(&vcs_url(vcs, &self.url, commit_id, self.subdirectory.as_deref()))
            }
            None => source_at(&self.url),
        }
    }
}
