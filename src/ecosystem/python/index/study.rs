//! What the releases themselves say of a failure: who requires what, and what an upgrade changed.

use std::collections::{BTreeMap, BTreeSet};

use super::{Error, File, Index, Project, inference};
use crate::ecosystem::python::evidence::{Upgrade, can_settle};
use crate::ecosystem::python::{PYTHON_PACKAGE, version_in};
use crate::explain::Explanation;
use crate::model::{Fact, Kind, PackageSource, Snapshot};

/// The wheels of this many suspects are read.
const LEADING: usize = 3;

/// What each of a build's packages requires. One whose metadata cannot be had is left out.
pub fn requirements(index: &Index, build: &Snapshot) -> BTreeMap<(Kind, String), Vec<String>> {
    let installed = build.sections_of(PYTHON_PACKAGE).flat_map(|section| section.present());
    let installed: BTreeSet<(&str, &str)> =
        installed.filter_map(|(name, fact)| Some((name, indexed_version(fact)?))).collect();
    let projects = index.projects(installed.iter().map(|(name, _)| *name));
    let wheels: Vec<(&str, &File)> = installed
        .iter()
        .filter_map(|(name, version)| Some((*name, wheel(&projects, name, version)?)))
        .collect();
    let python = version_in(build).and_then(|it| it.parse().ok());
    let markers = inference::markers(build, python.as_ref());
    let required = index.each(&wheels, |(name, wheel)| {
        let all = index.requirements(wheel)?.into_iter();
        let needed =
            all.filter(|it| it.marker.evaluate_optional_environment(markers.as_ref(), &[]));
        Ok(((PYTHON_PACKAGE, name.to_string()), needed.map(|it| it.name.to_string()).collect()))
    });
    required.into_iter().flatten().collect()
}

/// The two releases of each leading suspect, or why they cannot be compared.
pub fn upgrades(index: &Index, explanation: &Explanation) -> Vec<Result<Upgrade, String>> {
    let error = explanation.failure.as_ref().and_then(|failure| failure.error.as_ref());
    if !error.is_some_and(|error| can_settle(&error.text)) {
        return Vec::new();
    }
    let changes =
        explanation.suspects.iter().map(|it| &it.change).filter(|it| it.kind == PYTHON_PACKAGE);
    let moved = changes.filter_map(|change| {
        let [old, new] = [&change.old, &change.new].map(|side| indexed_version(side.present()?));
        Some((change.name.as_str(), [old?, new?]))
    });
    let moved: Vec<(&str, [&str; 2])> = moved.take(LEADING).collect();
    let projects = index.projects(moved.iter().map(|(name, _)| *name));
    let compared = index.each(&moved, |&(name, versions)| {
        let [old, new] = versions.map(|version| Some((wheel(&projects, name, version)?, version)));
        let read = |(wheel, version): (&File, &str)| {
            let fault = |error| format!("cannot read {} from the index: {error}", wheel.name);
            index.sources(wheel, version).map_err(fault)
        };
        let compare =
            |(old, new)| Ok(Upgrade { package: name.to_owned(), old: read(old)?, new: read(new)? });
        Ok(old.zip(new).map(compare))
    });
    compared.into_iter().flatten().flatten().collect()
}

fn indexed_version(fact: &Fact) -> Option<&str> {
    if fact.package.source == PackageSource::Index { fact.value.text() } else { None }
}

/// The wheels of one release hold the same Python source.
fn wheel<'a>(
    projects: &'a BTreeMap<String, Result<Project, Error>>,
    name: &str,
    version: &str,
) -> Option<&'a File> {
    let release = projects.get(name)?.as_ref().ok()?.release(version)?;
    release.files.iter().find(|file| file.is_wheel())
}
