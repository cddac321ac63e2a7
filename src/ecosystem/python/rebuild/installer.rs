//! The command lines of uv, and of `venv` with pip.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::pin::Pin;
use super::python::Interpreter;
use crate::bisect::process::{self, Tail};
use crate::bisect::{End, Error, Refusal};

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
pub struct Venv {
    pub path: PathBuf,
    pub installer: Installer,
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
            let pip = self.site_packages().join("pip");
            return copy_folder(&pip, &self.spare_pip()).map_err(Error::Scratch);
        }
        let mut command = uv();
        command.args(["venv", "--no-project", "--python"]).arg(&python.path).arg(&self.path);
        self.finish(command, task)?;
        self.pip("install", &["--no-deps", "--no-index"], &python.seed_wheels, task)
    }

    pub fn install(&self, pins: &[&Pin], allow_build: bool) -> Result<(), Error> {
        let mut options = vec!["--no-deps"];
        options.extend((!allow_build).then_some("--only-binary=:all:"));
        options.extend((self.installer == Installer::Pip).then_some("--no-compile"));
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

    pub fn install_project(&self, folder: &Path) -> Result<(), Error> {
        let mut option = OsStr::new("--editable=").to_owned();
        option.push(std::path::absolute(folder).as_deref().unwrap_or(folder));
        self.pip("install", &["--no-deps"], &[option], "install the project")
    }

    pub fn uninstall(&self, names: &[&str]) -> Result<(), Error> {
        let options: &[&str] = if self.installer == Installer::Pip { &["--yes"] } else { &[] };
        self.pip("uninstall", options, names, "remove packages")
    }

    /// Runs in the current folder, where the user's settings for the installer may be.
    fn pip(
        &self,
        action: &str,
        options: &[&str],
        operands: &[impl AsRef<OsStr>],
        task: &'static str,
    ) -> Result<(), Error> {
        if operands.is_empty() {
            return Ok(());
        }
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
        command.arg("--quiet").args(options).args(operands);
        self.finish(command, task)
    }

    fn finish(&self, command: Command, task: &'static str) -> Result<(), Error> {
        let mut tail = Tail::default();
        let output = match process::run(command, None, |line| tail.push(line)) {
            Ok(Some(End::Exited(status))) if status.success() => return Ok(()),
            Ok(None) => return Err(Error::Interrupted),
            Ok(_) => tail.0.into(),
            Err(error) => vec![error.to_string()],
        };
        let (installer, task) = (self.installer.name(), task.to_owned());
        Err(Error::Installer(Refusal { installer, task, output, ..Refusal::default() }))
    }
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
