//! One scratch virtualenv, moved from trial to trial by installing only the difference.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::anyhow;

use super::installer::Venv;
use super::packages::Want;
use super::pin::Pin;
use super::python::Interpreter;
use crate::bisect::Error;
use crate::ecosystem::python::index::declared_requirements;
use crate::ecosystem::python::locks::folder;
use crate::ecosystem::python::python_name;

pub struct Virtualenv {
    pub venv: Venv,
    /// What it held when it was created.
    pub seeds: BTreeMap<String, Pin>,
    /// What `--project` installed, which no trial may replace.
    pub own: Vec<String>,
    /// Whether conda made it. What conda brought is never removed.
    is_hosted: bool,
}

impl Virtualenv {
    /// With no interpreter, conda has just made the environment.
    pub fn create(venv: Venv, python: Option<&Interpreter>) -> Result<Self, Error> {
        match python {
            Some(python) => {
                if venv.path.exists() {
                    std::fs::remove_dir_all(&venv.path).map_err(Error::Scratch)?;
                }
                venv.create(python)?;
            }
            None => venv.adopt()?,
        }
        Ok(Virtualenv {
            seeds: installed(&venv),
            venv,
            own: Vec::new(),
            is_hosted: python.is_none(),
        })
    }

    pub fn with_project(self, project: Option<&Path>) -> Result<Self, Error> {
        project.iter().try_for_each(|project| self.venv.install_project(project))?;
        let own = installed(&self.venv).into_keys().filter(|name| !self.seeds.contains_key(name));
        Ok(Virtualenv { own: own.collect(), ..self })
    }

    /// Goes by what is on disk, since a failed install or the command itself may have moved things.
    pub fn sync(&self, packages: &BTreeMap<&str, Want>, allow_build: bool) -> Result<(), Error> {
        let (surplus, missing) = self.difference(packages);
        // Removal comes first, as two packages may own one file.
        self.venv.uninstall(&Vec::from_iter(surplus.iter().map(String::as_str)))?;
        self.venv.install(&missing, allow_build)?;
        let (surplus, missing) = self.difference(packages);
        let installer = self.venv.installer.name();
        match surplus.first().map(String::as_str).or(missing.first().map(|pin| pin.name())) {
            Some(name) => Err(Error::Other(anyhow!(
                "{installer} left {name} at another version than was asked; look for an override or a target folder in its settings"
            ))),
            None => Ok(()),
        }
    }

    /// The names to remove, and the pins to install.
    fn difference<'p>(&'p self, wanted: &'p BTreeMap<&str, Want>) -> (Vec<String>, Vec<&'p Pin>) {
        let installed = installed(&self.venv);
        let (mut surplus, mut missing) = (Vec::new(), Vec::new());
        let names = wanted.keys().copied().chain(installed.keys().map(String::as_str));
        for name in BTreeSet::from_iter(names.filter(|name| !self.own.iter().any(|it| it == name)))
        {
            let pin = match wanted.get(name) {
                Some(Want::Pinned(pin)) => Some(pin),
                Some(Want::Absent) if !self.is_hosted => None,
                _ => self.seeds.get(name),
            };
            match (pin, installed.get(name)) {
                (Some(pin), Some(found)) if pin.is_met_by(found.version()) => {}
                (Some(pin), _) => missing.push(pin),
                (None, Some(_)) => surplus.push(name.to_owned()),
                (None, None) => {}
            }
        }
        (surplus, missing)
    }

    /// What each installed package declares that it requires.
    pub fn declared(&self) -> Declared {
        let found = folder::installed(&self.venv.path, None, &Default::default());
        let metadata = found.into_iter().flat_map(|it| it.metadata);
        metadata.map(|(name, headers)| (name, declared_requirements(&headers))).collect()
    }
}

pub type Declared = BTreeMap<String, Vec<pep508_rs::Requirement<url::Url>>>;

/// Read from the names of the metadata folders, such as `Jinja2-3.1.2.dist-info`.
pub fn installed(venv: &Venv) -> BTreeMap<String, Pin> {
    let entries = venv.site_packages().read_dir().into_iter().flatten().flatten();
    let pins = entries.filter_map(|entry| {
        let folder = entry.file_name().into_string().ok()?;
        let egg = || Some(folder.strip_suffix(".egg-info")?.rsplit_once("-py")?.0);
        let (name, version) = folder.strip_suffix(".dist-info").or_else(egg)?.rsplit_once('-')?;
        Pin::new(&python_name(name), version)
    });
    pins.map(|pin| (pin.name().to_owned(), pin)).collect()
}
