//! Chooses among the interpreters that are installed. None is ever downloaded.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::bisect::Error;
use crate::ecosystem::python::version_in;

use crate::model::{Change, Coverage, Fact, Kind, Role, Scope, Section, Side, Snapshot, Value};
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
    /// Set where Python changed and both versions are installed.
    pub old: Option<Interpreter>,
    /// Whether `--python` was given and is not needed.
    pub ignores_fallback: bool,
}

impl Pythons {
    /// The logged versions where they are installed, and `fallback` otherwise.
    pub fn choose(old: &Snapshot, new: &Snapshot, fallback: Option<&str>) -> Result<Self, Error> {
        let named = |name: &str| {
            let found = Interpreter::at(name.as_ref()).or_else(|| installed(name, None));
            found.ok_or_else(|| Error::NoSuchPython(name.to_owned()))
        };
        let fallback = fallback.map(named).transpose()?;
        let find = |logged: Option<&str>| installed(logged?, fallback.as_ref());
        let for_new = find(version_in(new));
        let for_old = if version_in(old) == version_in(new) { None } else { find(version_in(old)) };
        let usual = || ["python3", "python"].iter().find_map(|name| Interpreter::at(name.as_ref()));
        let old = for_old.clone().filter(|_| for_new.is_some());
        let new = for_new.or(fallback.clone()).or(for_old).or_else(usual).ok_or(Error::NoPython)?;
        let old = old.filter(|old| old.version != new.version);
        let ignores_fallback = fallback.is_some_and(|it| it != new && Some(&it) != old.as_ref());
        Ok(Pythons { new, old, ignores_fallback })
    }

    /// The change between the interpreters that are tested, cited at the lines that state them.
    pub fn change(&self, old: &Snapshot, new: &Snapshot) -> Option<Change> {
        let side = |build: &Snapshot, used: &Interpreter| {
            let stated = build.fact(Kind::TOOL, "python");
            let stated = stated.filter(|fact| fact.value.text() == version_in(build));
            Side::Known(Fact::new(Value::is(&used.version), stated.and_then(|fact| fact.at)))
        };
        let tools = Section::new(Kind::TOOL, Scope::default(), Role::Main, Coverage::Partial);
        Change::new(&tools, "python", side(old, self.old.as_ref()?), side(new, &self.new))
    }

    pub fn for_old(&self) -> &Interpreter {
        self.old.as_ref().unwrap_or(&self.new)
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
    pub fn is(&self, version: &str) -> bool {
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
    let output = command.stdin(Stdio::null()).output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
}
