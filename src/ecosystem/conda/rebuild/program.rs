//! The command lines of micromamba, mamba and conda.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jiff::Timestamp;
use serde_json::Value;

use crate::bisect::{Environment, Error, Release, process};
use crate::ecosystem::conda::CONDA_PACKAGE;
use crate::ecosystem::conda::locks::write::is_word;
use crate::text::{lists, pattern};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Manager {
    Micromamba,
    Mamba,
    Conda,
    /// Leave conda's packages out of the trials
    None,
}

impl Manager {
    pub const ALL: [Manager; 3] = [Manager::Micromamba, Manager::Mamba, Manager::Conda];

    pub fn name(self) -> &'static str {
        match self {
            Manager::Micromamba => "micromamba",
            Manager::Mamba => "mamba",
            Manager::Conda => "conda",
            Manager::None => "none",
        }
    }

    /// A shell that is set up for one has it as a function, and its program in a variable.
    pub fn find(self) -> Option<PathBuf> {
        let named = ["MAMBA_EXE", "CONDA_EXE"].into_iter().flat_map(std::env::var_os);
        let is_it = |path: &PathBuf| path.file_stem().is_some_and(|it| it == self.name());
        which::which(self.name()).ok().or_else(|| named.map(PathBuf::from).find(is_it))
    }
}

#[derive(Clone)]
pub struct Program {
    pub manager: Manager,
    pub path: PathBuf,
    pub channels: Vec<String>,
}

impl Program {
    fn command(&self, action: &str) -> Command {
        let mut command = Command::new(&self.path);
        // A scratch environment must not turn up in the user's `env list`.
        command.env("CONDA_REGISTER_ENVS", "false").env("MAMBA_REGISTER_ENVS", "false");
        command.env("MAMBA_COMPILE_PYC", "false").arg(action);
        command
    }

    pub fn channel_options(&self) -> Vec<String> {
        self.channels.iter().map(|channel| format!("--channel={channel}")).collect()
    }

    /// Makes the environment anew, of these and what they need.
    pub fn solve(&self, prefix: &Path, specs: &[String]) -> Result<(), Error> {
        self.create(prefix, [self.channel_options(), specs.to_vec()].concat())
    }

    /// Makes it of the very files that earlier solves took, which needs no index.
    pub fn link(&self, prefix: &Path, urls: &[&str]) -> Result<(), Error> {
        let list = prefix.with_extension("txt");
        std::fs::write(&list, format!("@EXPLICIT\n{}\n", urls.join("\n")))
            .map_err(Error::Scratch)?;
        self.create(prefix, vec![format!("--file={}", list.display())])
    }

    fn create(&self, prefix: &Path, arguments: Vec<String>) -> Result<(), Error> {
        if prefix.exists() {
            std::fs::remove_dir_all(prefix).map_err(Error::Scratch)?;
        }
        let mut command = self.command("create");
        command.args(["--yes", "--quiet", "--prefix"]).arg(prefix).args(arguments);
        let mut result = process::install(command, self.manager.name(), "install the packages");
        if let Err(Error::Installer(refusal)) = &mut result {
            refusal.next_step = Some("If they are from another channel, name it with --channel.");
        }
        result
    }

    /// Compilers set `CC` and their flags in scripts, so only the manager can activate.
    pub fn activate(&self, prefix: &Path, environment: &mut Environment) -> Result<(), Error> {
        let (file, mut command) = (prefix.with_extension("env"), self.command("run"));
        command.arg("--prefix").arg(prefix).args(["sh", "-c", "env -0 > \"$0\""]).arg(&file);
        process::install(command, self.manager.name(), "activate the environment")?;
        let variables = std::fs::read(&file).map_err(Error::Scratch)?;
        // The file holds all of the user's variables, and `--keep` would leave it.
        std::fs::remove_file(&file).map_err(Error::Scratch)?;
        for (name, value) in
            String::from_utf8_lossy(&variables).split('\0').flat_map(|it| it.split_once('='))
        {
            if !lists("_ SHLVL PWD OLDPWD", name) {
                environment.set(name, value);
            }
        }
        environment.unset("VIRTUAL_ENV");
        Ok(())
    }

    pub fn releases(&self, name: &str) -> Result<Vec<Release>, Error> {
        let mut command = self.command("search");
        command.arg("--json").args(self.channel_options()).arg(name).stdin(Stdio::null());
        let output = process::unless_interrupted(move || command.output());
        let output = output.ok_or(Error::Interrupted)?.map_err(anyhow::Error::from)?;
        let found: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        // mamba's form, or conda's.
        let builds = found["result"]["pkgs"].as_array().or(found[name].as_array());
        let mut releases: Vec<Release> = builds.into_iter().flatten().filter_map(release).collect();
        let order = |a: &Release, b: &Release| CONDA_PACKAGE.rules.order(&a.version, &b.version);
        releases.retain(|it| order(it, it).is_some());
        releases.sort_by(|a, b| {
            order(a, b).unwrap_or(std::cmp::Ordering::Equal).then(a.released.cmp(&b.released))
        });
        releases.dedup_by(|later, first| later.version == first.version);
        Ok(releases)
    }
}

fn release(build: &Value) -> Option<Release> {
    let version = build["version"].as_str().filter(|version| is_word(version))?;
    // Some records count seconds, and others milliseconds.
    let seconds = build["timestamp"].as_i64().map(|it| if it > 1 << 35 { it / 1000 } else { it });
    Some(Release {
        version: version.to_owned(),
        released: seconds.filter(|it| *it > 0).and_then(|it| Timestamp::from_second(it).ok()),
        is_testable: true,
        is_final: !pattern!("rc|dev|alpha|beta|[ab][0-9]").is_match(version),
        is_yanked: false,
    })
}
