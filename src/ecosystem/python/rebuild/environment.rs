//! One scratch virtualenv, moved from trial to trial by installing only the difference.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::anyhow;

use super::installer::Venv;
use super::packages::Want;
use super::pin::Pin;
use super::python::Interpreter;
use crate::bisect::Error;
use crate::ecosystem::python::python_name;

pub struct Environment {
    venv: Venv,
    /// What it held when it was created.
    seeds: BTreeMap<String, Pin>,
    /// What `--project` installed, which no trial may replace.
    own: Vec<String>,
}

impl Environment {
    pub fn create(venv: Venv, python: &Interpreter, project: Option<&Path>) -> Result<Self, Error> {
        venv.create(python)?;
        let seeds = installed(&venv);
        if let Some(project) = project {
            venv.install_project(project)?;
        }
        let own = installed(&venv).into_keys().filter(|name| !seeds.contains_key(name)).collect();
        Ok(Environment { venv, seeds, own })
    }

    /// Goes by what is on disk, since a failed install or the command itself may have moved things.
    pub fn sync(&self, packages: &BTreeMap<&str, Want>, allow_build: bool) -> Result<(), Error> {
        let (surplus, missing) = self.difference(packages);
        // Removal comes first, as two packages may own one file.
        self.venv.uninstall(&surplus)?;
        self.venv.install(&missing, allow_build)?;
        let (surplus, missing) = self.difference(packages);
        let installer = self.venv.installer.name();
        match surplus.first().copied().or(missing.first().map(|pin| pin.name())) {
            Some(name) => Err(Error::Other(anyhow!(
                "{installer} left {name} at another version than was asked; look for an override or a target folder in its settings"
            ))),
            None => Ok(()),
        }
    }

    /// The names to remove, and the pins to install.
    fn difference<'p>(&'p self, wanted: &'p BTreeMap<&str, Want>) -> (Vec<&'p str>, Vec<&'p Pin>) {
        let installed = installed(&self.venv);
        let (mut surplus, mut missing) = (Vec::new(), Vec::new());
        for (&name, want) in
            wanted.iter().filter(|(name, _)| !self.own.iter().any(|it| it == *name))
        {
            let pin = match want {
                Want::Pinned(pin) => Some(pin),
                Want::Seed => self.seeds.get(name),
                Want::Absent => None,
            };
            match (pin, installed.get(name)) {
                (Some(pin), Some(found)) if pin.is_met_by(found.version()) => {}
                (Some(pin), _) => missing.push(pin),
                (None, Some(_)) => surplus.push(name),
                (None, None) => {}
            }
        }
        (surplus, missing)
    }
}

/// Read from the names of the metadata folders, such as `Jinja2-3.1.2.dist-info`.
fn installed(venv: &Venv) -> BTreeMap<String, Pin> {
    let entries = venv.site_packages().read_dir().into_iter().flatten().flatten();
    let pins = entries.filter_map(|entry| {
        let folder = entry.file_name().into_string().ok()?;
        let egg = || Some(folder.strip_suffix(".egg-info")?.rsplit_once("-py")?.0);
        let (name, version) = folder.strip_suffix(".dist-info").or_else(egg)?.rsplit_once('-')?;
        Pin::new(&python_name(name), version)
    });
    pins.map(|pin| (pin.name().to_owned(), pin)).collect()
}
