//! The command lines of uv, and of `venv` with pip.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::pin::Pin;
use super::python::Interpreter;
use crate::bisect::{Error, process};

pub const PROJECT_TASK: &str = "install the project";
/// These would send pip's work somewhere other than the scratch environment.
const DIVERSIONS: [&str; 4] = ["PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Installer {
    Uv,
    Pip,
}

impl Installer {
    pub fn on_path() -> Installer {
        if which::which("uv").is_ok() { Installer::Uv } else { Installer::Pip }
    }

    pub fn name(self) -> &'static str {
        match self {
            Installer::Uv => "uv",
            Installer::Pip => "pip",
        }
    }

    /// A private name must not be looked up on the public index by surprise.
    pub fn index_warning(self) -> Option<&'static str> {
        let any_set = |names: &[&str]| names.iter().any(|name| std::env::var_os(name).is_some());
        let misses_index = self == Installer::Uv
            && any_set(&["PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"])
            && !any_set(&["UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL"]);
        misses_index.then_some("uv does not read pip's index variables; --installer pip uses them")
    }
}

/// A virtualenv, and what installs into it.
#[derive(Clone)]
pub struct Venv {
    pub path: PathBuf,
    pub installer: Installer,
    /// Set for every install, to bind the environments in which packages are built.
    pub variables: Vec<(&'static str, OsString)>,
}

pub fn programs(venv: &Path) -> PathBuf {
    venv.join(if cfg!(windows) { "Scripts" } else { "bin" })
}

impl Venv {
    pub fn site_packages(&self) -> PathBuf {
        let versioned = self.path.join("lib").read_dir().into_iter().flatten().flatten();
        let mut found = versioned.map(|folder| folder.path().join("site-packages"));
        found.find(|path| path.is_dir()).unwrap_or_else(|| self.path.join("Lib/site-packages"))
    }

    fn python(&self) -> PathBuf {
        programs(&self.path).join(format!("python{}", std::env::consts::EXE_SUFFIX))
    }

    /// A copy of pip that does the installing, since the environment's own may be one of the changes.
    fn spare_pip(&self) -> PathBuf {
        self.path.join("installer").join("pip")
    }

    /// Either way the environment starts with what `venv` gives, as most logged builds did.
    pub fn create(&self, python: &Interpreter) -> Result<(), Error> {
        let task = "create a virtualenv";
        if self.installer == Installer::Pip {
            let mut command = Command::new(&python.path);
            command.args(["-I", "-m", "venv"]).arg(&self.path);
            self.finish(command, task)?;
            return self.adopt();
        }
        let mut command = uv();
        command.args(["venv", "--no-project", "--python"]).arg(&python.path).arg(&self.path);
        self.finish(command, task)?;
        self.pip("install", &["--no-deps", "--no-index"], &python.seed_wheels, task)
    }

    /// Gets ready to install into an environment that is there.
    pub fn adopt(&self) -> Result<(), Error> {
        let pip = self.site_packages().join("pip");
        match self.installer {
            Installer::Uv => Ok(()),
            Installer::Pip if pip.is_dir() => {
                copy_folder(&pip, &self.spare_pip()).map_err(Error::Scratch)
            }
            Installer::Pip => Err(anyhow::anyhow!("the environment has no pip; install uv").into()),
        }
    }

    fn options(&self, allow_build: bool) -> Vec<&'static str> {
        let wheels_only = (!allow_build).then_some("--only-binary=:all:");
        wheels_only
            .into_iter()
            .chain((self.installer == Installer::Pip).then_some("--no-compile"))
            .collect()
    }

    pub fn install(&self, pins: &[&Pin], allow_build: bool) -> Result<(), Error> {
        let options = [vec!["--no-deps"], self.options(allow_build)].concat();
        let words: Vec<String> = pins.iter().map(ToString::to_string).collect();
        let mut result = self.pip("install", &options, &words, "install the packages");
        if let Err(Error::Installer(refusal)) = &mut result
            && let Some(pin) = pins.iter().find(|pin| is_named(pin, &refusal.output))
        {
            (refusal.task, refusal.package) = (format!("install {pin}"), Some(pin.name().into()));
            refusal.next_step = (!allow_build).then_some("If it has no wheel for this Python, --allow-build builds it from source, which runs its code.");
        }
        result
    }

    /// Installs these with what they need. Each is a requirement that was checked, or an option.
    pub fn resolve(&self, operands: &[impl AsRef<OsStr>], allow_build: bool) -> Result<(), Error> {
        self.pip("install", &self.options(allow_build), operands, "resolve the requirements")
    }

    /// Older backends cannot make an editable install.
    pub fn install_project(&self, folder: &Path) -> Result<(), Error> {
        let mut editable = OsStr::new("--editable=").to_owned();
        editable.push(absolute(folder));
        match self.pip("install", &["--no-deps"], &[editable], PROJECT_TASK) {
            Err(Error::Installer(_)) => {
                self.finish(self.building(&[absolute(folder)]), PROJECT_TASK)
            }
            result => result,
        }
    }

    /// The command that builds and installs these, with no dependencies.
    pub fn building(&self, operands: &[impl AsRef<OsStr>]) -> Command {
        self.command("install", &["--no-deps"], operands)
    }

    pub fn uninstall(&self, names: &[&str]) -> Result<(), Error> {
        let options: &[&str] = if self.installer == Installer::Pip { &["--yes"] } else { &[] };
        self.pip("uninstall", options, names, "remove packages")
    }

    fn pip(
        &self,
        action: &str,
        options: &[&str],
        operands: &[impl AsRef<OsStr>],
        task: &'static str,
    ) -> Result<(), Error> {
        if operands.is_empty() {
            Ok(())
        } else {
            self.finish(self.command(action, options, operands), task)
        }
    }

    /// Runs in the current folder, where the user's settings for the installer may be.
    fn command(&self, action: &str, options: &[&str], operands: &[impl AsRef<OsStr>]) -> Command {
        let mut command;
        if self.installer == Installer::Uv {
            command = uv();
            command.args(["pip", action, "--python"]).arg(self.python());
        } else {
            command = Command::new(self.python());
            command.arg("-I").arg(self.spare_pip()).arg(action).env("PIP_USER", "0");
            command.args(["--no-input", "--disable-pip-version-check"]);
        }
        for variable in DIVERSIONS {
            command.env_remove(variable);
        }
        command.envs(self.variables.iter().cloned()).arg("--quiet").args(options).args(operands);
        command
    }

    fn finish(&self, command: Command, task: &'static str) -> Result<(), Error> {
        process::install(command, self.installer.name(), task)
    }
}

pub fn absolute(folder: &Path) -> PathBuf {
    std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned())
}

fn uv() -> Command {
    let mut command = Command::new("uv");
    command.env("UV_PYTHON_DOWNLOADS", "never").env_remove("UV_VENV_SEED");
    command
}

/// Both installers quote the pin that they cannot satisfy.
fn is_named(pin: &Pin, output: &[String]) -> bool {
    let pin = pin.to_string();
    let words = output.iter().flat_map(|line| line.split([' ', '`', ',', '(', ')']));
    words.map(|word| word.trim_end_matches('.')).any(|word| word == pin)
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type()?.is_dir() {
            copy_folder(&from, &to)?;
        } else {
            // A link keeps the time that Python's compiled files are checked against.
            std::fs::hard_link(&from, &to).or_else(|_| std::fs::copy(&from, &to).map(drop))?;
        }
    }
    Ok(())
}
