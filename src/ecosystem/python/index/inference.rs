//! What a build's requirements would have given on an earlier day, from the index's upload times.
//!
//! Each package takes its newest release of that day, and what those required then narrows and adds
//! to the choice until it settles. An installer would also backtrack; this does not.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use pep440_rs::{Version, VersionSpecifiers};
use pep508_rs::{MarkerEnvironment, VersionOrUrl};

use super::metadata::Requirement;
use super::{Error, File, Index, Project, Release};
use crate::ecosystem::python::{PYTHON_PACKAGE, markers, version_in};
use crate::model::{
    self, Coverage, Fact, Kind, Origin, PackageSource, Requirer, Section, Snapshot, Value,
};
use crate::text::count;

const MOST_ROUNDS: usize = 12;
/// An index may not lead to more packages than this, beyond those of the log.
const MOST_FURTHER: usize = 500;
/// Markers are read for this Python where the log shows none.
const USUAL_PYTHON: &str = "3.12";

pub struct Inference {
    pub snapshot: Snapshot,
    pub warnings: Vec<String>,
}

pub fn infer(index: &Index, build: &Snapshot, day: Date) -> Result<Inference> {
    let cutoff = day.tomorrow()?.to_zoned_datetime(TimeZone::UTC)?.timestamp();
    let mut past = Past { index, cutoff, projects: BTreeMap::new(), required: BTreeMap::new() };
    let sections = build.sections_of(PYTHON_PACKAGE).map(|now| past.section(build, now));
    let sections: Vec<Section> = sections.collect();
    let faults: Vec<(&String, &Error)> =
        past.projects.iter().filter_map(|(name, it)| Some((name, it.as_ref().err()?))).collect();
    if !past.projects.values().flatten().any(Project::is_dated) {
        match faults.first() {
            Some((_, fault)) => bail!("{fault}"),
            None if past.projects.is_empty() => {
                bail!("{} shows no package of an index", build.name)
            }
            None => bail!("the index {index} gives no upload times"),
        }
    }
    let mut warnings = Vec::new();
    if let Some((_, fault)) = faults.first() {
        let names: Vec<&str> = faults.iter().map(|(name, _)| name.as_str()).collect();
        warnings.push(format!("nothing is inferred for {}: {fault}", names.join(", ")));
    }
    let unread = past.required.values().filter(|it| it.is_none()).count();
    // A few releases have no wheel, and so no metadata to serve.
    if 2 * unread > past.required.len() {
        let releases = count(unread, "release");
        warnings.push(format!("the index does not say what {releases} of that day required"));
    }
    let origin = Origin::Inferred { day, kinds: &[PYTHON_PACKAGE] };
    let name = format!("inferred for {day}");
    Ok(Inference { snapshot: Snapshot { name, origin, sections, ..Snapshot::default() }, warnings })
}

/// The index as it stood, as far as it has been asked.
struct Past<'a> {
    index: &'a Index,
    cutoff: Timestamp,
    projects: BTreeMap<String, Result<Project, Error>>,
    /// `None` for a release whose metadata cannot be had.
    required: BTreeMap<(String, Version), Option<Vec<Requirement>>>,
}

type Choice = BTreeMap<String, Version>;
/// For each package, who required it on that day, and how.
type Demands = BTreeMap<String, Vec<(String, Requirement)>>;

impl Past<'_> {
    fn section(&mut self, build: &Snapshot, now: &Section) -> Section {
        let python = now.runtime.as_deref().or(version_in(build)).and_then(|it| it.parse().ok());
        let markers = markers(build, python.as_ref());
        let (mut choice, mut demands) = (Choice::new(), Demands::new());
        for round in 0..MOST_ROUNDS {
            // A package that only others brought in is left to their requirements, if all are known.
            let is_traced = round > 0 && self.knows_all(now, &choice);
            let asked = now.present().filter(|(_, fact)| !is_traced || is_asked_for(now, fact));
            let names = asked
                .map(|(name, _)| name)
                .chain(demands.keys().take(MOST_FURTHER).map(|it| &**it));
            let names: BTreeSet<&str> = names.filter(|name| is_indexed(now, name)).collect();
            let unasked = names.iter().copied().filter(|name| !self.projects.contains_key(*name));
            let answers = self.index.projects(unasked);
            self.projects.extend(answers);
            let choose = |name: &&str| {
                Some((name.to_string(), self.choose(name, now, &demands, python.as_ref())?))
            };
            let next: Choice = names.iter().filter_map(choose).collect();
            if next == choice {
                break;
            }
            choice = next;
            self.read_requirements(&choice);
            demands = self.demands(&choice, &demands, markers.as_ref());
        }
        let mut then = Section::new(now.kind, now.scope.clone(), now.role, Coverage::Complete);
        for (name, fact) in now.present() {
            if !is_indexed(now, name) {
                then.facts.insert(name.to_owned(), Fact { at: None, ..fact.clone() });
            } else if !self.is_dated(name) {
                then.facts.insert(name.to_owned(), Fact::new(Value::Present, None));
            }
        }
        for (name, version) in choice {
            let mut fact = Fact::new(Value::is(version.to_string()), None);
            fact.package.required_by = demands.get(&name).into_iter().flatten().map(edge).collect();
            then.facts.insert(name, fact);
        }
        then
    }

    fn is_dated(&self, name: &str) -> bool {
        self.projects.get(name).into_iter().flatten().any(Project::is_dated)
    }

    fn knows_all(&self, now: &Section, choice: &Choice) -> bool {
        now.present().all(|(name, _)| !is_indexed(now, name) || self.is_dated(name))
            && choice
                .clone()
                .into_iter()
                .all(|key| matches!(self.required.get(&key), Some(Some(_))))
    }

    /// `None` if it had no release yet.
    fn choose(
        &self,
        name: &str,
        now: &Section,
        demands: &Demands,
        python: Option<&Version>,
    ) -> Option<Version> {
        let project = self.projects.get(name)?.as_ref().ok()?;
        let fact = now.facts.get(name);
        let installed: Option<Version> = fact.and_then(|fact| fact.value.text()?.parse().ok());
        let (own, others): (Vec<_>, Vec<_>) =
            fact.iter().flat_map(|it| &it.package.required_by).partition(|it| is_own(now, &it.by));
        // A local version comes from another index, and a pin held on any day.
        if own.iter().any(|it| it.is_pin()) || installed.as_ref().is_some_and(Version::is_local) {
            return installed;
        }
        let was_there = |file: &File| {
            file.uploaded.is_some_and(|time| time < self.cutoff)
                && python.is_none_or(|python| file.admits_python(python))
        };
        let offered: Vec<(&Version, &Release)> =
            project.releases.iter().filter(|(_, it)| it.files.iter().any(was_there)).collect();
        // Whatever holds a package back today, and is not another package, held it back then.
        let is_held_by_another = others.iter().any(|it| {
            it.by != Requirer::Unstated && (it.specifier.contains(['<', '~']) || it.is_pin())
        });
        let own: Vec<VersionSpecifiers> = own.iter().flat_map(|it| it.specifier.parse()).collect();
        let fits = |&(version, release): &(&Version, &Release)| {
            let is_usual = release.yanked().is_none()
                && (!version.any_prerelease() || offered.iter().all(|(it, _)| it.any_prerelease()));
            (is_usual || Some(version) == installed.as_ref())
                && (is_held_by_another || installed.as_ref().is_none_or(|it| version <= it))
                && own.iter().all(|allowed| allowed.contains(version))
        };
        let is_required = |version: &&Version| {
            let mut demands = demands.get(name).into_iter().flatten();
            demands.all(|(_, it)| specifiers(it).is_none_or(|it| it.contains(version)))
        };
        let fitting = || offered.iter().rev().copied().filter(fits).map(|(version, _)| version);
        match fitting().find(is_required).or_else(|| fitting().next()) {
            Some(version) => Some(version.clone()),
            // Today's requirements could not be met then, so the day says nothing about it.
            None if !offered.is_empty() => installed,
            None => None,
        }
    }

    fn read_requirements(&mut self, choice: &Choice) {
        let unread = choice.clone().into_iter().filter(|key| !self.required.contains_key(key));
        let unread: Vec<(String, Version)> = unread.collect();
        let answers = self.index.each(&unread, |(name, version)| {
            let project = self.projects.get(name).and_then(|project| project.as_ref().ok());
            let release = project.and_then(|project| project.release(&version.to_string()));
            let wheel = release.and_then(|it| it.files.iter().find(|file| file.is_wheel()));
            wheel.map(|wheel| self.index.requirements(wheel)).transpose()
        });
        self.required.extend(unread.into_iter().zip(answers.into_iter().map(|it| it.ok()?)));
    }

    fn demands(
        &self,
        choice: &Choice,
        earlier: &Demands,
        markers: Option<&MarkerEnvironment>,
    ) -> Demands {
        let mut demands = Demands::new();
        for key in choice.clone() {
            let asked = earlier.get(&key.0).into_iter().flatten();
            let extras: Vec<_> = asked.flat_map(|(_, it)| it.extras.iter().cloned()).collect();
            for requirement in self.required.get(&key).into_iter().flatten().flatten() {
                if requirement.marker.evaluate_optional_environment(markers, &extras) {
                    let demand = (key.0.clone(), requirement.clone());
                    demands.entry(requirement.name.to_string()).or_default().push(demand);
                }
            }
        }
        demands
    }
}

/// The name of the project, or of a package from a folder or a repository, is not sent to an index.
fn is_indexed(now: &Section, name: &str) -> bool {
    now.facts.get(name).is_none_or(|fact| fact.package.source == PackageSource::Index)
}

/// Whether a requirement is the project's, and so is taken to be the same on any day.
fn is_own(now: &Section, by: &Requirer) -> bool {
    match by {
        Requirer::Package(name) => !is_indexed(now, name),
        Requirer::Unstated => false,
        Requirer::CommandLine | Requirer::File(_) | Requirer::Lockfile => true,
    }
}

/// Whether the project may have asked for it, as far as the log shows.
fn is_asked_for(now: &Section, fact: &Fact) -> bool {
    let requirements = &fact.package.required_by;
    requirements.is_empty()
        || requirements.iter().any(|it| it.by == Requirer::Unstated || is_own(now, &it.by))
}

fn specifiers(requirement: &Requirement) -> Option<&VersionSpecifiers> {
    match &requirement.version_or_url {
        Some(VersionOrUrl::VersionSpecifier(specifiers)) => Some(specifiers),
        _ => None,
    }
}

fn edge((by, requirement): &(String, Requirement)) -> model::Requirement {
    let specifier = specifiers(requirement).map(|it| it.to_string().replace(' ', ""));
    model::Requirement {
        by: Requirer::Package(by.clone()),
        specifier: specifier.unwrap_or_default(),
        at: None,
    }
}

/// CPython on Linux, unless the log names another system.
pub fn markers(build: &Snapshot, python: Option<&Version>) -> Option<MarkerEnvironment> {
    let full = python.map_or(USUAL_PYTHON.to_owned(), ToString::to_string);
    let details = build.sections_of(Kind::PLATFORM).flat_map(|section| section.present());
    let details = details.filter_map(|(_, fact)| fact.value.text());
    let details = details.collect::<String>().to_ascii_lowercase();
    markers::of(&full, &details, "x86_64")
}
