//! Reads a virtualenv from the metadata that installers leave in it.

use std::collections::{BTreeMap, BTreeSet};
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

/// The packages of an environment, and the headers of each one's metadata.
pub struct Installed {
    pub packages: Section,
    pub metadata: BTreeMap<String, String>,
}

/// conda's reader takes in the Python packages of its own environments.
pub fn is_virtualenv(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() && !folder.join("conda-meta").is_dir()
}

pub fn read(folder: &Path) -> Result<Option<Snapshot>, ReadError> {
    if !is_virtualenv(folder) {
        return Ok(None);
    }
    let sections = installed(folder, None, &Channels::new())?.sections();
    Ok(Some(inventory(&[PYTHON_PACKAGE, Kind::TOOL], sections)))
}

/// What is under a prefix. Its Python is `python`, unless `pyvenv.cfg` is there.
pub fn installed(
    prefix: &Path,
    python: Option<String>,
    channels: &Channels,
) -> Result<Installed, ReadError> {
    let mut libraries = vec![prefix.join("Lib")];
    for lib in ["lib", "lib64"] {
        libraries.extend(entries(&prefix.join(lib), |name| name.starts_with("py"))?);
    }
    let sites: Vec<PathBuf> = libraries.iter().map(|it| it.join("site-packages")).collect();
    let mut installed = installed_in(&sites, prefix, channels)?;
    installed.packages.runtime = python;
    if let Some(settings) = parsed(&prefix.join("pyvenv.cfg"), |text| Ok(text.to_owned()))? {
        configure(&mut installed.packages, &settings);
    }
    Ok(installed)
}

impl Installed {
    /// The packages, and their Python as a tool.
    pub fn sections(self) -> Vec<Section> {
        let tools = self.packages.runtime.clone().map(|version| {
            let mut tools = sole_section(Kind::TOOL, Coverage::Partial);
            tools.facts.insert("python".to_owned(), Fact::new(Value::Is(version), None));
            tools
        });
        tools.into_iter().chain([self.packages]).collect()
    }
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

/// Of two packages of one name, that of the later folder counts.
pub fn installed_in(
    sites: &[PathBuf],
    prefix: &Path,
    channels: &Channels,
) -> Result<Installed, ReadError> {
    let mut packages = sole_section(PYTHON_PACKAGE, Coverage::Complete);
    let (mut metadata, mut seen) = (BTreeMap::new(), BTreeSet::new());
    // `lib64` is often a link to `lib`.
    for site in sites.iter().filter(|site| seen.insert(site.canonicalize().ok())) {
        let paths = entries(site, is_distribution)?;
        let records_sources = paths.iter().any(|path| path.join("REQUESTED").exists());
        for path in paths {
            // distutils wrote `.egg-info` as a file.
            let files = [path.join("METADATA"), path.join("PKG-INFO"), path.clone()];
            let file = files.iter().find(|file| file.is_file()).unwrap_or(&path);
            let Some((name, mut fact, headers)) = parsed(file, distribution)? else { continue };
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
            metadata.insert(name.clone(), headers);
            packages.facts.insert(name, fact);
        }
    }
    Ok(Installed { packages, metadata })
}

/// Whether an entry of `site-packages` holds a package's metadata. pip marks leftovers with `~`.
pub fn is_distribution(name: &str) -> bool {
    (name.ends_with(".dist-info") || name.ends_with(".egg-info")) && !name.starts_with('~')
}

/// The name, the version and all the headers in a `METADATA` or `PKG-INFO` file.
fn distribution(text: &str) -> Result<(String, Fact, String), Mistake> {
    let headers: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).collect();
    let header = |name| {
        let value = headers.iter().find_map(|line| line.strip_prefix(name)).map(str::trim);
        value.ok_or_else(|| Mistake::at(text, 0, "expected `Name:` and `Version:`"))
    };
    let fact = Fact::new(Value::is(header("Version:")?), None);
    Ok((python_name(header("Name:")?), fact, headers.join("\n")))
}

/// The project is the folder that holds the environment, or that the command is run from.
/// tox installs it from an archive that it built.
fn is_project(source: &Path, environment: &Path) -> bool {
    if source.ancestors().any(|folder| folder.ends_with(".tox/.tmp/package")) {
        return true;
    }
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
