//! Python's answers to what an experiment asks.

use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;

use anyhow::anyhow;

use super::backends;
use super::environment::Virtualenv;
use super::installer::{Installer, PROJECT_TASK, Venv, programs};
use super::packages::Want;
use super::trials::Trials;
use crate::bisect::{
    Candidate, Choice, Constraint, Departure, Environment, Error, Placement, Plan, Rebuilder,
    Refusal, Release, Resolved, process,
};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::index::File;
use crate::model::ChangeKind;
use crate::text::shell;

impl Rebuilder for Trials {
    fn build(&mut self, choice: &Choice, environment: &mut Environment) -> Result<(), Error> {
        self.make(choice, environment)
    }

    fn recipe(&self, choice: &Choice) -> Vec<String> {
        let is_uv = self.installer == Installer::Uv;
        let mut lines = Vec::new();
        if let Some(pythons) = &self.pythons {
            let version = &pythons.with(&choice.reverted).version;
            let series = version.rsplit_once('.').map_or(&**version, |(series, _)| series);
            lines.push(if is_uv {
                format!("uv venv --no-project --python {series} .venv")
            } else {
                format!("python{series} -m venv .venv")
            });
            lines.push(". .venv/bin/activate".to_owned());
        }
        let limits = self.backends.constraints(choice);
        if !limits.is_empty() {
            lines.push(format!("printf '%s\\n' {} > backends.txt", shell::joined(&limits)));
            let variables = backends::variables("$PWD/backends.txt".as_ref()).into_iter();
            lines.extend(
                variables.map(|(name, value)| format!("export {name}=\"{}\"", value.display())),
            );
        }
        let install = |operands: Vec<String>| {
            let start = if is_uv { "uv pip install" } else { "python -m pip install" };
            shell::wrapped(&Vec::from_iter(start.split(' ').map(str::to_owned).chain(operands)))
        };
        let (mut packages, release) = (self.packages.of(choice), Trials::release(choice));
        for (name, seed) in self.seeds.iter().filter(|_| is_uv && self.pythons.is_some()) {
            if packages.get(name.as_str()).is_none_or(|want| *want == Want::Seed) {
                packages.insert(name, Want::Pinned(seed.clone()));
            }
        }
        let pins = packages
            .values()
            .filter_map(Want::pin)
            .filter(|it| release.as_ref().is_none_or(|pin| pin.name() != it.name()));
        let pins: Vec<String> = pins.map(ToString::to_string).collect();
        let alone =
            |operands: Vec<String>| install([vec!["--no-deps".to_owned()], operands].concat());
        lines.extend(if pins.is_empty() { Vec::new() } else { alone(pins) });
        lines.extend(release.into_iter().flat_map(|pin| install(vec![pin.to_string()])));
        lines.extend(self.settings.project.iter().flat_map(|_| alone(vec![".".to_owned()])));
        lines
    }

    fn give_up(&mut self, refusal: &Refusal, plan: &mut Plan) -> bool {
        let optional = refusal.package.as_ref().and_then(|name| self.packages.optional.take(name));
        let Some(name) = optional else { return false };
        self.packages.wants.remove(&name);
        plan.candidates.retain(|candidate| !candidate.is(PYTHON_PACKAGE, &name));
        let how = "left out: it cannot be installed here (see --allow-build)".to_owned();
        plan.departures.push(Departure { name, how });
        true
    }

    fn widen(&mut self, scratch: &Path, why: Option<&Refusal>) -> Result<Vec<Candidate>, Error> {
        let is_about_building = match why {
            Some(why) => {
                why.task == PROJECT_TASK
                    || (self.backends.is_suspected && self.settings.allow_build)
            }
            None => self.backends.is_suspected,
        };
        let Some(pythons) =
            self.pythons.as_ref().filter(|_| is_about_building && !self.backends.are_tried())
        else {
            return Ok(Vec::new());
        };
        let venv = Venv {
            path: scratch.join("backends"),
            installer: self.installer,
            variables: Vec::new(),
        };
        let (probe, index) =
            (Virtualenv::create(venv, Some(&pythons.new))?, self.settings.index.as_ref());
        let found = self.backends.find(
            &probe,
            &self.requirements.of_build(),
            &pythons.new.version,
            index,
        )?;
        if found.is_empty() && index.is_none() && self.backends.is_suspected {
            return Err(anyhow!("a package fails to build, and the logs do not show what it was built with; --online takes that from the old build's date").into());
        }
        Ok(found)
    }

    fn bringer(&self, culprit: &Candidate) -> Option<String> {
        let declared = &self.declared[usize::from(culprit.change.how == ChangeKind::Added)];
        let wants = &self.packages.wants;
        let has_moved = |name: &&&String| matches!(&wants[**name], [Want::Pinned(old), Want::Pinned(new)] if old != new);
        let mut name = &culprit.change.name;
        // What brought it may itself have come or gone.
        for _ in 0..declared.len() {
            let needs_it = |it: &pep508_rs::Requirement<url::Url>| {
                it.name.as_ref() == name && it.marker.evaluate_extras(&[])
            };
            let needers = declared
                .iter()
                .filter(|(it, all)| wants.contains_key(*it) && all.iter().any(needs_it));
            let needers: Vec<&String> = needers.map(|(name, _)| name).collect();
            if let Some(moved) = needers.iter().find(has_moved) {
                return Some(moved.to_string());
            }
            name = needers.first()?;
        }
        None
    }

    fn releases(&self, package: &Candidate, choice: &Choice) -> Result<Vec<Release>, Error> {
        let (name, new) = (package.change.name.clone(), package.change.new.text());
        let new = new
            .filter(|_| package.change.kind == PYTHON_PACKAGE)
            .and_then(|it| it.parse::<pep440_rs::Version>().ok());
        let Some((index, new)) = self.settings.index.clone().zip(new) else {
            return Ok(Vec::new());
        };
        let project = process::unless_interrupted(move || index.project(&name));
        let project = project.ok_or(Error::Interrupted)?.map_err(anyhow::Error::from)?;
        let python =
            self.pythons.as_ref().and_then(|it| it.with(&choice.reverted).version.parse().ok());
        let is_usable = |file: &File| {
            (file.is_wheel() || self.settings.allow_build)
                && python.as_ref().is_none_or(|python| file.admits_python(python))
        };
        // An index of builds for several accelerators lists each release once for each.
        let alike = project.releases().filter(|(version, _)| version.local() == new.local());
        let releases = alike.map(|(version, release)| Release {
            version: version.to_string(),
            released: release.released(),
            is_testable: release.files.iter().any(is_usable),
            is_final: !version.any_prerelease(),
            is_yanked: release.yanked().is_some(),
        });
        Ok(releases.collect())
    }

    fn resolved(&self) -> Option<Resolved> {
        self.resolved.clone()
    }

    fn place(&self, constraints: &[Constraint], placement: &mut Placement) {
        for constraint in constraints.iter().filter(|it| it.kind == PYTHON_PACKAGE) {
            if constraint.is_for_builds && !self.sources.is_empty() {
                // The project's own `requires` has no say in how another package is built.
                placement.declined.push((constraint.clone(), backends::PLACE.to_owned()));
            } else {
                self.requirements.place(constraint, &self.declared, placement);
            }
        }
    }

    /// A script from outside the environment may name another Python in its first line.
    fn doubt(&self, folder: &Path, command: &[&OsStr]) -> Option<String> {
        let program = Path::new(command.first()?);
        let is_ours = which::which_in(program, Some(programs(folder)), ".").is_ok();
        if is_ours || program.components().count() > 1 {
            return None;
        }
        let (script, mut start) = (which::which(program).ok()?, [0; 2]);
        std::fs::File::open(&script).ok()?.read_exact(&mut start).ok()?;
        (start == *b"#!").then(|| {
            format!(
                "{} is not in the rebuilt environment, and may have used another Python.",
                script.display()
            )
        })
    }
}
