//! The command lines of uv, and of `venv` with pip.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::pin::Pin;
use super::python::Interpreter;
use crate::bisect::Error;
use crate::bisect::process::{self, Ending};
use crate::bisect::transcript::Transcript;

/// These would send pip's work somewhere other than the scratch environment.
const DIVERSIONS: [&str; 4] = ["PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Installer {
    Uv,
    Pip,
}

/// Where the parts of a virtualenv are.
pub struct Venv(pub PathBuf);

impl Venv {
    pub fn programs(&self) -> PathBuf {
        self.0.join(if cfg!(windows) { "Scripts" } else { "bin" })
    }

    pub fn site_packages(&self) -> PathBuf {
        let versioned = self.0.join("lib").read_dir().into_iter().flatten().flatten();
        let mut found = versioned.map(|folder| folder.path().join("site-packages"));
        found.find(|path| path.is_dir()).unwrap_or_else(|| self.0.join("Lib/site-packages"))
    }

    fn python(&self) -> PathBuf {
        self.programs().join(format!("python{}", std::env::consts::EXE_SUFFIX))
    }

    /// A copy of pip that does the installing, since the environment's own may be one of the changes.
    fn spare_pip(&self) -> PathBuf {
        self.0.join("installer").join("pip")
    }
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

    /// Either way the environment starts with what `venv` gives, as most logged builds did.
    pub fn create(self, venv: &Venv, python: &Interpreter) -> Result<(), Error> {
        let task = "create a virtualenv";
        if self == Installer::Pip {
            let mut command = Command::new(&python.path);
            command.args(["-I", "-m", "venv"]).arg(&venv.0);
            self.finish(command, task)?;
            let pip = venv.site_packages().join("pip");
            return copy_folder(&pip, &venv.spare_pip()).map_err(Error::Scratch);
        }
        let mut command = uv();
        command.args(["venv", "--no-project", "--python"]).arg(&python.path).arg(&venv.0);
        self.finish(command, task)?;
        self.pip(venv, "install", &["--no-deps", "--no-index"], &python.seed_wheels, task)
    }

    pub fn install(self, venv: &Venv, pins: &[&Pin], allow_build: bool) -> Result<(), Error> {
        let mut options = vec!["--no-deps"];
        options.extend((!allow_build).then_some("--only-binary=:all:"));
        options.extend((self == Installer::Pip).then_some("--no-compile"));
        let words: Vec<String> = pins.iter().map(ToString::to_string).collect();
        self.pip(venv, "install", &options, &words, "install the packages").map_err(|error| {
            let Error::Installer { output, .. } = &error else { return error };
            let Some(&pin) = pins.iter().find(|pin| is_named(pin, output)) else { return error };
            let (installer, pin, output) = (self.name(), pin.clone(), output.clone());
            Error::Uninstallable { installer, pin, output, allow_build }
        })
    }

    pub fn install_project(self, venv: &Venv, folder: &Path) -> Result<(), Error> {
        let mut option = OsStr::new("--editable=").to_owned();
        option.push(folder);
        self.pip(venv, "install", &["--no-deps"], &[option], "install the project")
    }

    pub fn uninstall(self, venv: &Venv, names: &[&str]) -> Result<(), Error> {
        let options: &[&str] = if self == Installer::Pip { &["--yes"] } else { &[] };
        self.pip(venv, "uninstall", options, names, "remove packages")
    }

    /// Runs in the current folder, where the user's settings for the installer may be.
    fn pip(
        self,
        venv: &Venv,
        action: &str,
        options: &[&str],
        operands: &[impl AsRef<OsStr>],
        task: &'static str,
    ) -> Result<(), Error> {
        if operands.is_empty() {
            return Ok(());
        }
        let mut command = if self == Installer::Uv { uv() } else { Command::new(venv.python()) };
        match self {
            Installer::Uv => command.args(["pip", action, "--python"]).arg(venv.python()),
            Installer::Pip => {
                let quietly = [action, "--no-input", "--disable-pip-version-check"];
                command.arg("-I").arg(venv.spare_pip()).args(quietly).env("PIP_USER", "0")
            }
        };
        for variable in DIVERSIONS {
            command.env_remove(variable);
        }
        command.arg("--quiet").args(options).args(operands);
        self.finish(command, task)
    }

    fn finish(self, command: Command, task: &'static str) -> Result<(), Error> {
        let mut transcript = Transcript::default();
        let output = match process::run(command, None, |line| transcript.read(line, None)) {
            Ok(Ending::Exited(status)) if status.success() => return Ok(()),
            Ok(Ending::Interrupted) => return Err(Error::Interrupted),
            Ok(_) => transcript.tail().map(str::to_owned).collect(),
            Err(error) => vec![error.to_string()],
        };
        Err(Error::Installer { installer: self.name(), task, output })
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
