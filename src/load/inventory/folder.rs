//! Reads the folder of a virtualenv or conda environment from its metadata. Nothing in it is run.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::{Error, read_text};
use crate::ecosystem::conda::CONDA_PACKAGE;
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::lockfile::installed::{self, CondaRecord, DirectUrl, Virtualenv};
use crate::lockfile::{self, Mistake, ReadError, sole_section};
use crate::model::{Coverage, Fact, Gap, Kind, PackageSource, Section, Snapshot, Value};

/// The conda channel that brought each Python metadata folder.
type Channels = BTreeMap<String, String>;

/// The snapshot of a virtualenv or conda environment, or `None` if the folder is neither.
pub fn of_folder(folder: &Path) -> Result<Option<Snapshot>, Error> {
    let virtualenv = parsed(&folder.join("pyvenv.cfg"), |text| Ok(Virtualenv::read(text)))?;
    let is_conda = folder.join("conda-meta").is_dir();
    if virtualenv.is_none() && !is_conda {
        return Ok(None);
    }
    let (conda, channels) = conda_packages(folder)?;
    let mut packages = python_packages(folder, &channels)?;
    packages.runtime = conda.facts.get("python").and_then(|fact| fact.value.stated());
    if let Some(Virtualenv { python, sees_system_packages }) = virtualenv {
        packages.runtime = python;
        if sees_system_packages {
            (packages.coverage, packages.gap) = (Coverage::Partial, Some(Gap::Preexisting));
        }
    }
    let python = packages.runtime.clone().map(|version| {
        let mut tools = sole_section(Kind::TOOL, Coverage::Partial);
        tools.facts.insert("python".to_owned(), Fact::new(Value::Is(version), None));
        tools
    });
    let kinds = &[CONDA_PACKAGE, PYTHON_PACKAGE, Kind::TOOL][usize::from(!is_conda)..];
    let sections = [python, Some(packages), is_conda.then_some(conda)].into_iter().flatten();
    Ok(Some(lockfile::checked(lockfile::inventory(kinds, sections))?))
}

fn conda_packages(folder: &Path) -> Result<(Section, Channels), Error> {
    let mut section = sole_section(CONDA_PACKAGE, Coverage::Complete);
    let mut channels = Channels::new();
    for path in entries(&folder.join("conda-meta"), |name| name.ends_with(".json"))? {
        let Some(record) = parsed(&path, CondaRecord::read)? else { continue };
        let brought =
            record.distributions().map(|name| (name.to_owned(), record.channel().to_owned()));
        channels.extend(brought);
        section.facts.insert(record.name.clone(), record.fact());
    }
    Ok((section, channels))
}

fn python_packages(folder: &Path, channels: &Channels) -> Result<Section, Error> {
    let mut section = sole_section(PYTHON_PACKAGE, Coverage::Complete);
    let mut libraries = vec![folder.join("Lib")];
    for lib in ["lib", "lib64"] {
        libraries.extend(entries(&folder.join(lib), |name| name.starts_with("py"))?);
    }
    for library in libraries {
        for path in entries(&library.join("site-packages"), installed::is_distribution)? {
            let Some((name, mut fact)) = distribution(&path)? else { continue };
            if let Some(direct) = parsed(&path.join("direct_url.json"), DirectUrl::read)? {
                let is_project = direct.path().is_some_and(|source| is_project(&source, folder));
                fact.package.source =
                    if is_project { PackageSource::Project } else { direct.source() };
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

fn distribution(path: &Path) -> Result<Option<(String, Fact)>, Error> {
    // distutils wrote `.egg-info` as a file.
    let files = [path.join("METADATA"), path.join("PKG-INFO"), path.to_owned()];
    let Some(file) = files.iter().find(|file| file.is_file()) else { return Ok(None) };
    let message = "expected `Name:` and `Version:`".to_owned();
    parsed(file, |text| {
        installed::distribution(text).ok_or(Mistake { line: 1, column: 1, message })
    })
}

/// The project is the folder that holds the environment, or that the command is run from.
fn is_project(source: &Path, environment: &Path) -> bool {
    let Ok(source) = source.canonicalize() else { return false };
    let mut places = [environment, Path::new(".")].into_iter().flat_map(Path::canonicalize);
    places.any(|place| place.starts_with(&source))
}

/// The wanted entries of a folder, sorted. A missing folder has none.
fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>, Error> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|cause| within(folder, cause.into()))?;
    paths.retain(|path| is_wanted(&file_name(path)));
    paths.sort();
    Ok(paths)
}

/// What `parse` makes of a file, or `None` if there is no such regular file.
fn parsed<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, Mistake>,
) -> Result<Option<T>, Error> {
    let read = || Ok(parse(&read_text(File::open(path)?)?).map_err(ReadError::from)?);
    path.is_file().then(read).transpose().map_err(|cause| within(path, cause))
}

fn within(path: &Path, cause: Error) -> Error {
    Error::Within { file: path.display().to_string(), cause: Box::new(cause) }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
