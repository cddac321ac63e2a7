//! Chooses among the interpreters that are installed. None is ever downloaded.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::bisect::{Candidate, Runtime};
use crate::ecosystem::python::kind::{INTERPRETER, version_in};
use crate::model::{Change, Fact, Kind, Remedy, Side, Snapshot, Value};
use crate::text::pattern;

/// Prints the version, the program behind any shim, and the wheels that `venv` would install.
const PROBE: &str = "\
import glob, os, platform, sys, sysconfig
print(platform.python_version())
print(sys.executable)
folders = [sysconfig.get_config_var('WHEEL_PKG_DIR'), os.path.join(sysconfig.get_path('stdlib'), 'ensurepip', '_bundled')]
for name in ['pip'] + ['setuptools'] * (sys.version_info < (3, 12)):
    wheels = [wheel for folder in folders if folder for wheel in glob.glob(os.path.join(folder, name + '-*.whl'))]
    print(*wheels[:1])
";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Interpreter {
    pub version: String,
    pub path: PathBuf,
    pub seed_wheels: Vec<PathBuf>,
}

pub struct Pythons {
    pub new: Interpreter,
    /// The same as `new`, unless Python changed and both versions are installed.
    pub old: Interpreter,
    /// The value of `--python`, if it is not needed.
    pub unused: Option<String>,
}

impl Pythons {
    /// The logged versions where they are installed, and the one `asked` for otherwise.
    pub fn choose(old: &Snapshot, new: &Snapshot, asked: Option<&str>) -> Result<Self> {
        let named = |name: &str| {
            let found = Interpreter::at(name.as_ref()).or_else(|| installed(name, None));
            found.with_context(|| format!("--python {name} names no Python 3 that is installed; give a path, or a version such as 3.12"))
        };
        let fallback = asked.map(named).transpose()?;
        let find = |logged: Option<&str>| installed(logged?, fallback.as_ref());
        let for_new = find(version_in(new));
        let for_old = if version_in(old) == version_in(new) { None } else { find(version_in(old)) };
        let usual = || ["python3", "python"].iter().find_map(|name| Interpreter::at(name.as_ref()));
        let new = for_new.clone().or(fallback.clone()).or(for_old.clone()).or_else(usual);
        let new = new.context("no Python 3 is on PATH; name one with --python")?;
        let old = for_old.filter(|old| for_new.is_some() && old.version != new.version);
        let old = old.unwrap_or_else(|| new.clone());
        let unused = fallback.filter(|it| *it != new && *it != old).and(asked).map(str::to_owned);
        Ok(Pythons { new, old, unused })
    }

    /// The change between the interpreters that are tested, cited at the lines that state them.
    pub fn candidate(&self, old: &Snapshot, new: &Snapshot) -> Option<Candidate> {
        let side = |build: &Snapshot, used: &Interpreter| {
            let stated = build.fact(Kind::TOOL, "python");
            let stated = stated.filter(|fact| fact.value.text() == version_in(build));
            Side::Known(Fact::new(Value::is(&used.version), stated.and_then(|fact| fact.at)))
        };
        let change =
            Change::of_machine(Kind::TOOL, "python", side(old, &self.old), side(new, &self.new))?;
        let remedy = Remedy::Restore(format!("use Python {}", self.old.version));
        Some(Candidate { change: Change { thing: INTERPRETER, ..change }, remedy })
    }

    pub fn with(&self, reverted: &[&Candidate]) -> &Interpreter {
        if reverted.iter().any(|it| it.change.kind == Kind::TOOL) { &self.old } else { &self.new }
    }

    pub fn runtime(&self) -> Runtime {
        Runtime { name: "Python", old: self.old.version.clone(), new: self.new.version.clone() }
    }

    /// A sentence for each logged version that is not the one in use.
    pub fn stand_ins(&self, old: &Snapshot, new: &Snapshot) -> Vec<String> {
        let mut builds = vec![(old, &self.old), (new, &self.new)];
        builds.dedup_by_key(|(build, _)| version_in(build));
        builds
            .into_iter()
            .filter_map(|(build, used)| {
                let logged = version_in(build).filter(|logged| !used.is(logged))?;
                Some(format!("{} ran on Python {logged}; bisect uses {}", build.name, used.version))
            })
            .collect()
    }
}

impl Interpreter {
    /// `None` for anything but a working Python 3, such as a version manager's idle shim.
    fn at(program: &Path) -> Option<Interpreter> {
        let text = output_of(Command::new(program).args(["-I", "-X", "utf8", "-c", PROBE]))?;
        let mut lines = text.lines();
        Some(Interpreter {
            version: lines.next().filter(|version| version.starts_with("3."))?.to_owned(),
            path: lines.next()?.into(),
            seed_wheels: lines.filter(|line| !line.is_empty()).map(PathBuf::from).collect(),
        })
    }

    /// `3.12.1` is `3.12` and `3.12.1`, and not `3.1`.
    fn is(&self, version: &str) -> bool {
        let rest = self.version.strip_prefix(version);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// That very version, or else one of its series. Within the series, `preferred` wins.
fn installed(version: &str, preferred: Option<&Interpreter>) -> Option<Interpreter> {
    // Only digits from a log go into a program's name.
    let numbers = pattern!(r"^(3\.[0-9]{1,3})(\.[0-9]{1,3})?").captures(version)?;
    let (exact, series) = (&numbers[0], &numbers[1]);
    if let Some(preferred) = preferred.filter(|preferred| preferred.is(series)) {
        return Some(preferred.clone());
    }
    let names = [format!("python{series}"), "python3".to_owned(), "python".to_owned()];
    let on_path = names.iter().flat_map(which::which_all).flatten();
    let known_to_uv = [exact, series].into_iter().filter_map(found_by_uv);
    let mut probed = BTreeSet::new();
    let programs = on_path.chain(under_pyenv(series)).chain(known_to_uv);
    let programs = programs.filter(|path| probed.insert(path.canonicalize().ok()));
    let mut nearest = None;
    for found in programs.filter_map(|path| Interpreter::at(&path)) {
        if found.is(exact) {
            return Some(found);
        }
        nearest = nearest.or(found.is(series).then_some(found));
    }
    nearest
}

/// pyenv's shims answer only for the versions that are selected.
fn under_pyenv(series: &str) -> impl Iterator<Item = PathBuf> {
    let root = std::env::var_os("PYENV_ROOT").map(PathBuf::from);
    let root = root.or_else(|| Some(dirs::home_dir()?.join(".pyenv")));
    let versions = root.and_then(|root| root.join("versions").read_dir().ok());
    let program = format!("bin/python{series}");
    versions.into_iter().flatten().flatten().map(move |version| version.path().join(&program))
}

fn found_by_uv(version: &str) -> Option<PathBuf> {
    let find = ["python", "find", "--system", "--no-project", "--no-python-downloads", version];
    Some(output_of(Command::new("uv").args(find))?.trim().into())
}

fn output_of(command: &mut Command) -> Option<String> {
    // Windows' Python install manager would otherwise fetch a version that it lacks.
    command.env("PYTHON_MANAGER_AUTOMATIC_INSTALL", "0");
    let output = command.stdin(Stdio::null()).output().ok().filter(|it| it.status.success())?;
    String::from_utf8(output.stdout).ok()
}
