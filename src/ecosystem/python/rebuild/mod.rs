//! Rebuilds Python environments for `bisect`.

mod command;
mod environment;
mod installer;
mod packages;
mod pin;
mod python;
mod settings;

use std::collections::btree_map::{BTreeMap, Entry};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, anyhow, ensure};

pub use command::{trial_command, unfit_for_trials};
pub use settings::Settings;

use super::PYTHON_PACKAGE;
use super::index::{File, Index, Release};
use crate::bisect::{self, Candidate, Departure, Error, Purpose, Rebuilder, Setup, process};
use crate::model::Snapshot;
use environment::Environment;
use installer::{Installer, Venv, programs};
use packages::{Packages, Want};
use pin::Pin;
use python::Pythons;

/// One virtualenv for each Python that is tried.
struct Virtualenvs {
    settings: Settings,
    installer: Installer,
    /// Where the culprit's releases are listed.
    index: Option<Index>,
    pythons: Pythons,
    packages: Packages,
    environments: BTreeMap<PathBuf, Environment>,
}

pub fn plan(settings: Settings, old: &Snapshot, new: &Snapshot) -> anyhow::Result<Setup> {
    if let Some(folder) = &settings.project {
        ensure!(folder.is_dir(), "--project {} is not a folder", folder.display());
    }
    let index = settings.index_url.as_deref().map(Index::new).transpose()?;
    let installer = settings.installer.unwrap_or_else(Installer::on_path);
    let pythons = Pythons::choose(old, new, settings.python.as_deref())?;
    let (packages, mut plan) = Packages::plan(old, new, settings.project_name().as_deref());
    // First, so that old packages, which have no wheels for a newer Python, get their own.
    plan.candidates.splice(..0, pythons.candidate(old, new));
    let bare =
        Vec::from_iter([new, old].into_iter().filter(|it| it.main(PYTHON_PACKAGE).is_none()));
    // Two builds that show no packages can still differ in their Python.
    if let Some(Snapshot { name, .. }) = bare.first()
        && (bare.len() == 1 || plan.candidates.is_empty())
    {
        let why =
            anyhow!("{name} shows no Python packages, and they are all that bisect can rebuild");
        plan.obstacle = Some(why.into());
    }
    (plan.installer, plan.runtime) = (installer.name(), pythons.runtime());
    let mut warnings = pythons.stand_ins(old, new);
    warnings.extend(installer.index_warning().map(str::to_owned));
    let note = pythons
        .unused
        .as_ref()
        .map(|asked| format!("--python {asked} is not used: the logged Python is installed"));
    let environments = BTreeMap::new();
    let rebuilder =
        Box::new(Virtualenvs { settings, installer, index, pythons, packages, environments });
    Ok(Setup { plan, rebuilder, warnings, note })
}

impl Rebuilder for Virtualenvs {
    fn build(
        &mut self,
        scratch: &Path,
        reverted: &[&Candidate],
        purpose: &Purpose,
    ) -> Result<PathBuf, Error> {
        let mut packages = BTreeMap::new();
        for (name, [old, new]) in &self.packages.wants {
            let is_reverted = reverted
                .iter()
                .any(|it| it.change.kind == PYTHON_PACKAGE && it.change.name == *name);
            packages.insert(name.as_str(), if is_reverted { old } else { new }.clone());
        }
        if let Purpose::Release { name, version } = purpose {
            packages.insert(
                name,
                Want::Pinned(Pin::new(name, version).context("its version is not valid")?),
            );
        }
        let python = self.pythons.with(reverted);
        let path = scratch.join(format!("python-{}", python.version));
        let environment = match self.environments.entry(path.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let venv = Venv { path: path.clone(), installer: self.installer };
                entry.insert(Environment::create(venv, python, self.settings.project.as_deref())?)
            }
        };
        environment.sync(&packages, self.settings.allow_build)?;
        Ok(path)
    }

    fn activate(&self, folder: &Path, command: &mut Command) -> io::Result<()> {
        let outer = std::env::var_os("VIRTUAL_ENV").map(|path| programs(path.as_ref()));
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let inherited =
            std::env::split_paths(&inherited).filter(|path| Some(path) != outer.as_ref());
        let path = std::env::join_paths([programs(folder)].into_iter().chain(inherited));
        command.env("PATH", path.map_err(io::Error::other)?);
        command.env("VIRTUAL_ENV", folder).env_remove("PYTHONHOME");
        // Compiled files outlive their package, and an emptied folder can still be imported.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        // What a hanging command printed must not be lost in its buffer.
        command.env("PYTHONUNBUFFERED", "1");
        // `uv run` would otherwise use the project's own environment, or undo the trial.
        command.env("UV_PROJECT_ENVIRONMENT", folder).env("UV_NO_SYNC", "1");
        command.env_remove("UV_SYSTEM_PYTHON").env_remove("UV_PYTHON");
        Ok(())
    }

    fn give_up(&mut self, package: &str) -> Option<Departure> {
        let name = self.packages.optional.take(package)?;
        self.packages.wants.remove(&name);
        let how = "left out: it cannot be installed here (see --allow-build)".to_owned();
        Some(Departure { name, how })
    }

    fn releases(
        &self,
        culprit: &Candidate,
        reverted: &[&Candidate],
    ) -> Result<Vec<bisect::Release>, Error> {
        let name = culprit.change.name.clone();
        let (Some(index), Some([Want::Pinned(old), Want::Pinned(new)])) =
            (self.index.clone(), self.packages.wants.get(&name))
        else {
            return Ok(Vec::new());
        };
        let project = process::unless_interrupted(move || index.project(&name));
        let project = project.ok_or(Error::Interrupted)?.map_err(anyhow::Error::from)?;
        let python = self.pythons.with(reverted).version.parse().ok();
        let is_usable = |file: &File| {
            (file.is_wheel() || self.settings.allow_build)
                && python.as_ref().is_none_or(|python| file.admits_python(python))
        };
        let series = project.series(old.version(), new.version()).into_iter().map(|version| {
            let version = version.to_string();
            let listed = project.release(&version);
            let is_testable = listed.is_some_and(|release| release.files.iter().any(is_usable));
            bisect::Release { version, released: listed.and_then(Release::released), is_testable }
        });
        Ok(series.collect())
    }

    /// A script from outside the environment may name another Python in its first line.
    fn stray_script(&self, folder: &Path, program: &Path) -> Option<PathBuf> {
        let is_ours = which::which_in(program, Some(programs(folder)), ".").is_ok();
        if is_ours || program.components().count() > 1 {
            return None;
        }
        let (script, mut start) = (which::which(program).ok()?, [0; 2]);
        std::fs::File::open(&script).ok()?.read_exact(&mut start).ok()?;
        (start == *b"#!").then_some(script)
    }
}
