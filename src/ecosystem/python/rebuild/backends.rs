//! Build requirements: what pip and uv install, unseen, to build a wheel.
//!
//! A log shows their versions only with `-v`. Otherwise the new ones are what the installer takes
//! today, and the old ones are the newest of the old build's day.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;

use jiff::{Timestamp, tz::TimeZone};
use pep440_rs::Version;

use super::environment::{Virtualenv, installed};
use super::pin::{Pin, is_plain_name};
use crate::bisect::{Candidate, Choice, Error, process};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::index::{self, Index};
use crate::explain;
use crate::model::{
    Change, Coverage, Fact, Identity, Origin, Remedy, Role, Scope, Section, Side, Snapshot, Value,
};
use crate::text::pattern;

/// What most packages without a wheel are built with.
const USUAL: [&str; 7] =
    ["setuptools", "wheel", "cython", "setuptools-scm", "hatchling", "flit-core", "poetry-core"];

/// Where a constraint on every build environment goes.
pub const PLACE: &str =
    "to a file that PIP_BUILD_CONSTRAINT, PIP_CONSTRAINT or UV_BUILD_CONSTRAINT names";

/// What the two builds show of their build environments.
pub struct Backends {
    builds: [Snapshot; 2],
    /// Whether the new build failed while a package was being built.
    pub is_suspected: bool,
    /// The newest version that the old and the new trials may take, once they are part of the trials.
    limits: Option<BTreeMap<String, [Option<Pin>; 2]>>,
}

impl Backends {
    pub fn of(builds: [&Snapshot; 2]) -> Backends {
        let building = pattern!(concat!(
            "[Bb]uilding (?:wheel|editable) for|to build wheel|metadata-generation-failed|Failed to build",
            "|build-env-|builds-v[0-9]|[Bb]ackend subprocess|build backend",
        ));
        let at = explain::failure(builds[1]).map(|failure| failure.step_at);
        let mut lines =
            builds[1].steps.iter().filter(|it| Some(it.at) == at).flat_map(|it| &it.tail);
        let is_suspected = lines.any(|line| building.is_match(&line.text));
        Backends { builds: builds.map(Snapshot::clone), is_suspected, limits: None }
    }

    pub fn are_tried(&self) -> bool {
        self.limits.is_some()
    }

    fn logged(&self, side: usize) -> BTreeMap<&str, (Pin, &Fact)> {
        let sections =
            self.builds[side].sections_of(PYTHON_PACKAGE).filter(|it| it.role == Role::Throwaway);
        let facts = sections.flat_map(Section::present);
        facts
            .filter_map(|(name, fact)| Some((name, (Pin::new(name, fact.value.text()?)?, fact))))
            .collect()
    }

    /// `probe` is an empty environment, and `declared` what the project's own build asks for.
    pub fn find(
        &mut self,
        probe: &Virtualenv,
        declared: &[String],
        python: &str,
        index: Option<&Index>,
    ) -> Result<Vec<Candidate>, Error> {
        let (was, is) = (self.logged(0), self.logged(1));
        let mut names: BTreeSet<String> =
            was.keys().chain(is.keys()).map(|it| it.to_string()).collect();
        let usual = USUAL.iter().filter(|_| names.is_empty()).map(|it| it.to_string());
        // One at a time, since an index may lack some.
        for requirement in usual.chain(declared.iter().cloned()).collect::<Vec<_>>() {
            match probe.venv.resolve(&["--upgrade", &requirement], false) {
                Ok(()) => names.extend(installed(&probe.venv).into_keys().filter(|it| it != "pip")),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(_) => {}
            }
        }
        let (today, then) = (installed(&probe.venv), self.by_date(&names, python, index)?);
        let (mut limits, mut candidates) = (BTreeMap::new(), Vec::new());
        for name in names.iter().filter(|name| is_plain_name(name)) {
            let side = |logged: Option<&(Pin, &Fact)>, other: Option<Pin>| match logged {
                Some((pin, fact)) => Some((pin.clone(), fact.at)),
                None => other.map(|pin| (pin, None)),
            };
            let beside =
                || Pin::new(name, self.builds[0].fact(PYTHON_PACKAGE, name)?.value.text()?);
            let old = side(was.get(&**name), then.get(name).cloned().or_else(beside));
            let Some((old, new)) = old.zip(side(is.get(&**name), today.get(name).cloned())) else {
                continue;
            };
            candidates.extend(candidate(
                name,
                [&old, &new].map(|(pin, at)| Fact::new(Value::is(pin.version().to_string()), *at)),
            ));
            limits.insert(name.clone(), [Some(old.0), new.1.map(|_| new.0)]);
        }
        self.limits = (!candidates.is_empty()).then_some(limits);
        Ok(candidates)
    }

    fn by_date(
        &self,
        names: &BTreeSet<String>,
        python: &str,
        index: Option<&Index>,
    ) -> Result<BTreeMap<String, Pin>, Error> {
        let Some(index) = index.cloned() else { return Ok(BTreeMap::new()) };
        let (old, names, python) =
            (self.builds[0].clone(), names.clone(), python.parse::<Version>().ok());
        let ask = move || {
            let day = day_of(&old, &index)?;
            let projects = index.projects(names.iter().map(String::as_str)).into_iter();
            let newest = projects.filter_map(|(name, project)| {
                let version = project.ok()?.newest_by(day, python.as_ref())?.to_string();
                Some((name.clone(), Pin::new(&name, &version)?))
            });
            Some(newest.collect())
        };
        Ok(process::unless_interrupted(ask).ok_or(Error::Interrupted)?.unwrap_or_default())
    }

    /// Upper limits and no pins, so that a backend's own requirements can still be met.
    pub fn constraints(&self, choice: &Choice) -> Vec<String> {
        let bounds = choice.constraints_of(PYTHON_PACKAGE);
        if !bounds.is_empty() {
            return bounds.iter().filter(|it| it.is_for_builds).map(ToString::to_string).collect();
        }
        let is_it = |it: &Candidate, name: &str| {
            it.change.role == Role::Throwaway && it.change.name == name
        };
        let limit = |(name, [old, new]): (&String, &[Option<Pin>; 2])| match choice.release {
            Some((it, version)) if is_it(it, name) => Some(Pin::new(name, version)?.to_string()),
            _ => {
                let pin = if choice.reverted.iter().any(|it| is_it(it, name)) { old } else { new };
                Some(format!("{name}<={}", pin.as_ref()?.version()))
            }
        };
        self.limits.iter().flatten().filter_map(limit).collect()
    }
}

/// A cached wheel would carry one trial's backend into the next.
pub fn variables(constraints: &Path) -> Vec<(&'static str, OsString)> {
    // pip has the second from 25.3 on, and before that only the first.
    let files = ["PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT", "UV_BUILD_CONSTRAINT"];
    let switches = ["PIP_NO_CACHE_DIR", "UV_NO_CACHE"].map(|name| (name, "1".into()));
    files.map(|name| (name, constraints.into())).into_iter().chain(switches).collect()
}

/// A log with no date is dated by its newest package.
fn day_of(build: &Snapshot, index: &Index) -> Option<Timestamp> {
    match build.origin {
        Origin::Inferred { day, .. } => {
            Some(day.tomorrow().ok()?.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp())
        }
        _ => build.started.or_else(|| {
            // A project is often built with the newest pip, however old the rest is.
            let times = index::release_times(index, build).ok()?.into_iter();
            times.filter(|((_, name, _), _)| name != "pip").map(|(_, time)| time).max()
        }),
    }
}

fn candidate(name: &str, [old, new]: [Fact; 2]) -> Option<Candidate> {
    let section = Section::new(
        PYTHON_PACKAGE,
        Scope::named("build environment"),
        Role::Throwaway,
        Coverage::Partial,
    );
    let remedy = Remedy::Pin {
        installer: Some("build"),
        requirement: format!("{name}=={}", old.value.text()?),
    };
    let change = Change::new(&section, name, Side::Known(old), Side::Known(new))?;
    Some(Candidate { change: Change { thing: Identity::Named(name.to_owned()), ..change }, remedy })
}
