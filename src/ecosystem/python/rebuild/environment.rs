//! One scratch virtualenv, moved from trial to trial by installing only the difference.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::installer::Venv;
use super::pin::Pin;
use super::plan::Want;
use super::python::Interpreter;
use crate::bisect::{Error, Options};
use crate::ecosystem::python::python_name;

pub struct Environment<'a> {
    venv: Venv,
    options: &'a Options,
    /// What it held when it was created.
    seeds: BTreeMap<String, Pin>,
    /// What `--project` installed, which no trial may replace.
    own: Vec<String>,
}

impl<'a> Environment<'a> {
    pub fn create(
        path: PathBuf,
        python: &Interpreter,
        options: &'a Options,
    ) -> Result<Self, Error> {
        let venv = Venv(path);
        options.installer.create(&venv, python)?;
        let seeds = installed(&venv);
        if let Some(project) = &options.project {
            options.installer.install_project(&venv, project)?;
        }
        let own = installed(&venv).into_keys().filter(|name| !seeds.contains_key(name)).collect();
        Ok(Environment { venv, options, seeds, own })
    }

    pub fn path(&self) -> &Path {
        &self.venv.0
    }

    /// Goes by what is on disk, since a failed install or the command itself may have moved things.
    pub fn sync(&self, packages: &BTreeMap<String, Want>) -> Result<(), Error> {
        let installer = self.options.installer;
        let (surplus, missing) = self.difference(packages);
        // Removal comes first, as two packages may own one file.
        installer.uninstall(&self.venv, &surplus)?;
        installer.install(&self.venv, &missing, self.options.allow_build)?;
        let (surplus, missing) = self.difference(packages);
        match surplus.first().copied().or(missing.first().map(|pin| pin.name())) {
            Some(name) => Err(Error::Overridden { installer: installer.name(), name: name.into() }),
            None => Ok(()),
        }
    }

    /// The command as a shell would run it after `activate`.
    pub fn command(&self, program: &OsString, arguments: &[OsString]) -> io::Result<Command> {
        let outer = std::env::var_os("VIRTUAL_ENV").map(|path| Venv(path.into()).programs());
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let inherited =
            std::env::split_paths(&inherited).filter(|path| Some(path) != outer.as_ref());
        let path = std::env::join_paths([self.venv.programs()].into_iter().chain(inherited));
        let mut command = Command::new(program);
        command.args(arguments).env("PATH", path.map_err(io::Error::other)?);
        command.env("VIRTUAL_ENV", self.path()).env_remove("PYTHONHOME");
        // Compiled files outlive their package, and an emptied folder can still be imported.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        // What a hanging command printed must not be lost in its buffer.
        command.env("PYTHONUNBUFFERED", "1");
        // `uv run` would otherwise use the project's own environment, or undo the trial.
        command.env("UV_PROJECT_ENVIRONMENT", self.path()).env("UV_NO_SYNC", "1");
        command.env_remove("UV_SYSTEM_PYTHON").env_remove("UV_PYTHON");
        Ok(command)
    }

    /// The script that a bare name such as `pytest` runs, if that is not this environment's.
    /// Its first line may name another Python, on which no trial has any effect.
    pub fn stray_script(&self, program: &OsString) -> Option<PathBuf> {
        let is_bare = Path::new(program).components().count() == 1;
        let is_ours = which::which_in(program, Some(self.venv.programs()), ".").is_ok();
        let script = which::which(program).ok().filter(|_| is_bare && !is_ours)?;
        let mut start = [0; 2];
        std::fs::File::open(&script).ok()?.read_exact(&mut start).ok()?;
        (start == *b"#!").then_some(script)
    }

    /// The names to remove, and the pins to install.
    fn difference<'p>(
        &'p self,
        wanted: &'p BTreeMap<String, Want>,
    ) -> (Vec<&'p str>, Vec<&'p Pin>) {
        let installed = installed(&self.venv);
        let (mut surplus, mut missing) = (Vec::new(), Vec::new());
        for (name, want) in wanted.iter().filter(|(name, _)| !self.own.contains(name)) {
            let pin = match want {
                Want::Pinned(pin) => Some(pin),
                Want::Seed => self.seeds.get(name),
                Want::Absent => None,
            };
            match (pin, installed.get(name)) {
                (Some(pin), Some(found)) if pin.is_met_by(found.version()) => {}
                (Some(pin), _) => missing.push(pin),
                (None, Some(_)) => surplus.push(name.as_str()),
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
