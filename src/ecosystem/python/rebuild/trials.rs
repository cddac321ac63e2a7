//! Makes the Python environment of each trial.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::Settings;
use super::backends::{self, Backends};
use super::environment::{Declared, Virtualenv};
use super::installer::{Installer, Venv, absolute, programs};
use super::litter::Litter;
use super::packages::{Packages, Want};
use super::pin::Pin;
use super::python::Pythons;
use super::requirements::Requirements;
use crate::bisect::{Choice, Environment, Error, Refusal, Resolved};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::locks::folder;

pub struct Trials {
    pub settings: Settings,
    pub installer: Installer,
    /// `None` where conda's environment has the interpreter.
    pub pythons: Option<Pythons>,
    pub packages: Packages,
    pub backends: Backends,
    pub requirements: Requirements,
    /// One for each Python that is tried.
    environments: BTreeMap<PathBuf, Virtualenv>,
    /// What a new virtualenv holds.
    pub seeds: BTreeMap<String, Pin>,
    /// The packages that have no wheel, once build requirements are part of the trials.
    pub sources: Vec<String>,
    /// What the packages of the old environment and the new require.
    pub declared: [Declared; 2],
    pub resolved: Option<Resolved>,
    _litter: Option<Litter>,
}

impl Trials {
    pub fn new(
        settings: Settings,
        installer: Installer,
        pythons: Option<Pythons>,
        packages: Packages,
        backends: Backends,
        requirements: Requirements,
    ) -> Trials {
        Trials {
            _litter: settings.project.as_deref().map(Litter::watch),
            settings,
            installer,
            pythons,
            packages,
            backends,
            requirements,
            environments: BTreeMap::new(),
            seeds: BTreeMap::new(),
            sources: Vec::new(),
            declared: Default::default(),
            resolved: None,
        }
    }

    pub fn make(&mut self, choice: &Choice, environment: &mut Environment) -> Result<(), Error> {
        let limits = self.backends.constraints(choice);
        let mut variables = Vec::new();
        if self.backends.are_tried() || !limits.is_empty() {
            variables = backends::variables(&list(&environment.scratch, "backends.txt", &limits)?);
        }
        let is_resolved = !choice.constraints_of(PYTHON_PACKAGE).is_empty();
        let python = self.pythons.as_ref().map(|it| it.with(&choice.reverted).clone());
        let path = match &python {
            Some(python) => environment.scratch.join(format!("python-{}", python.version)),
            None => environment.folder.clone().context("conda made no environment")?,
        };
        let venv = Venv { path: path.clone(), installer: self.installer, variables: Vec::new() };
        let bound = Venv { variables: variables.clone(), ..venv.clone() };
        let project = self.settings.project.clone();
        let is_reused = python.is_some() && !is_resolved && !self.backends.are_tried();
        let made = match self.environments.remove(&path).filter(|_| is_reused) {
            Some(made) => made,
            None if is_resolved => Virtualenv::create(bound.clone(), python.as_ref())?
                .with_project(project.as_deref())?,
            None if self.backends.are_tried() => Virtualenv::create(venv, python.as_ref())?,
            None => Virtualenv::create(venv, python.as_ref())?.with_project(project.as_deref())?,
        };
        self.seeds = made.seeds.clone();
        let filled = match () {
            () if is_resolved => self.resolve(&made, choice, &environment.scratch),
            () if self.backends.are_tried() => {
                self.build_in_trial(&made, &bound, choice, environment)
            }
            () => self.fill(&made, choice),
        };
        if is_reused {
            self.environments.insert(path.clone(), made);
        }
        filled?;
        variables.into_iter().for_each(|(name, value)| environment.set(name, value));
        activate(path, python.is_some(), environment)
    }

    /// The pin of the release that is being tried in the command's own environment.
    pub fn release(choice: &Choice) -> Option<Pin> {
        let (package, version) = choice.release?;
        Pin::new(&package.change.name, version).filter(|pin| package.is(PYTHON_PACKAGE, pin.name()))
    }

    fn fill(&mut self, made: &Virtualenv, choice: &Choice) -> Result<(), Error> {
        let (mut packages, release) = (self.packages.of(choice), Trials::release(choice));
        packages.extend(release.as_ref().map(|pin| (pin.name(), Want::Pinned(pin.clone()))));
        packages.retain(|name, _| !self.sources.iter().any(|it| it == name));
        let allow_build = self.settings.allow_build && !self.backends.are_tried();
        made.sync(&packages, allow_build)?;
        if let Some(pin) = &release {
            return made.venv.resolve(&[pin.to_string()], allow_build);
        }
        for (declared, others) in self.declared.iter_mut().zip([&choice.kept, &choice.reverted]) {
            if others.is_empty() {
                *declared = made.declared();
            }
        }
        Ok(())
    }

    /// Installs the wheels, and leaves all that must be built to the trial itself.
    fn build_in_trial(
        &mut self,
        made: &Virtualenv,
        bound: &Venv,
        choice: &Choice,
        environment: &mut Environment,
    ) -> Result<(), Error> {
        loop {
            match self.fill(made, choice) {
                Err(Error::Installer(Refusal { package: Some(name), .. }))
                    if self.settings.allow_build =>
                {
                    self.sources.push(name)
                }
                result => break result?,
            }
        }
        let packages = self.packages.of(choice);
        let pins = self.sources.iter().filter_map(|name| packages.get(name.as_str())?.pin());
        environment.steps.extend(pins.map(|pin| bound.building(&[pin.to_string()])));
        environment
            .steps
            .extend(self.settings.project.iter().map(|it| bound.building(&[absolute(it)])));
        Ok(())
    }

    fn resolve(&mut self, made: &Virtualenv, choice: &Choice, scratch: &Path) -> Result<(), Error> {
        let mut constraints = choice.constraints_of(PYTHON_PACKAGE);
        constraints.retain(|it| !it.is_for_builds);
        let mut own = made.declared();
        own.retain(|name, _| made.own.contains(name));
        let new: Vec<_> =
            self.packages.wants.iter().map(|(name, [_, new])| (name.as_str(), new)).collect();
        let request = self.requirements.request(&constraints, &own, (&new, &self.declared[1]));
        let requirements = list(scratch, "requirements.txt", &request.requirements)?;
        let constraints = list(scratch, "constraints.txt", &request.constraints)?;
        self.resolved = Some(Resolved { of: request.of.clone(), packages: None });
        let (require, constrain) = (
            format!("--requirement={}", requirements.display()),
            format!("--constraint={}", constraints.display()),
        );
        // A new virtualenv's own setuptools must not pass for the one that a build would get.
        made.venv.resolve(&["--upgrade", &require, &constrain], self.settings.allow_build)?;
        let mut packages = folder::installed(&made.venv.path, None, &Default::default())
            .ok()
            .map(|it| it.packages);
        for packages in packages.iter_mut() {
            packages.facts.retain(|name, fact| {
                let is_seed = made
                    .seeds
                    .get(name)
                    .is_some_and(|it| Some(&*it.version().to_string()) == fact.value.text());
                !is_seed && !made.own.contains(name)
            });
        }
        self.resolved = Some(Resolved { of: request.of, packages });
        Ok(())
    }
}

fn list(scratch: &Path, name: &str, lines: &[String]) -> Result<PathBuf, Error> {
    let path = scratch.join(name);
    std::fs::write(&path, lines.join("\n") + "\n").map_err(Error::Scratch)?;
    Ok(path)
}

fn activate(folder: PathBuf, is_virtual: bool, environment: &mut Environment) -> Result<(), Error> {
    let outer = std::env::var_os("VIRTUAL_ENV").map(|path| programs(path.as_ref()));
    let inherited = environment.get("PATH").unwrap_or_default();
    let inherited = std::env::split_paths(&inherited).filter(|path| Some(path) != outer.as_ref());
    let path = std::env::join_paths([programs(&folder)].into_iter().chain(inherited));
    environment.set("PATH", path.map_err(anyhow::Error::from)?);
    if is_virtual {
        environment.set("VIRTUAL_ENV", &folder);
    }
    // Compiled files outlive their package, and an emptied folder can still be imported.
    environment.set("PYTHONDONTWRITEBYTECODE", "1");
    // What a hanging command printed must not be lost in its buffer.
    environment.set("PYTHONUNBUFFERED", "1");
    // `uv run` would otherwise use the project's own environment, or undo the trial.
    environment.set("UV_PROJECT_ENVIRONMENT", &folder);
    environment.set("UV_NO_SYNC", "1");
    ["PYTHONHOME", "UV_SYSTEM_PYTHON", "UV_PYTHON"]
        .into_iter()
        .for_each(|name| environment.unset(name));
    environment.folder = Some(folder);
    Ok(())
}
