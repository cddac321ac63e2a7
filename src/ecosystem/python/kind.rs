//! Python's packages as a kind of fact: their names, versions and pins.

use std::cmp::Ordering;

use super::locks::pin::{Pin, is_range};
use crate::ecosystem::native::names::stem;
use crate::model::{
    Change, ChangeKind, Definition, Fact, Identity, Kind, Nature, Remedy, Requirer, Rules,
    Snapshot, UnnamedScope, version,
};
pub use crate::text::hyphenated as python_name;
use crate::text::lists;

pub const PYTHON_PACKAGE: Kind = Kind(&Definition {
    name: "python-package",
    title: "Python packages",
    noun: "Python package",
    order: 50,
    nature: Nature::Package,
    unnamed_scope: UnnamedScope::TakesTheMachines,
    is_usual: true,
    fills_environment: true,
    has_findings: true,
    seeds: &SEED_PACKAGES,
    runtime: Some("python"),
    listing_command: Some("`pip freeze --all`"),
    rules: &Packages,
    ..Definition::PLAIN
});

pub const INTERPRETER: Identity = Identity::Runtime("python");

pub const INTERPRETER_NAMES: &str = "python pythoninterp cpython python_abi";

/// `venv` installs these without a word and `pip freeze` omits them.
pub const SEED_PACKAGES: [&str; 3] = ["pip", "setuptools", "wheel"];

/// The version of Python under a build's main environment.
pub fn version_in(build: &Snapshot) -> Option<&str> {
    build.runtime("python")
}

struct Packages;

impl Rules for Packages {
    fn normalise(&self, name: &str) -> String {
        python_name(name)
    }

    fn order(&self, old: &str, new: &str) -> Option<Ordering> {
        version::by_scheme::<pep440_rs::Version>(old, new)
    }

    fn covers(&self, value: &str, version: &str) -> bool {
        is_range(value) && meets(version, value) == Some(true)
    }

    /// To pip, `==2.3.0` is met by `2.3.0+cpu`. A lock that records a build means that very version.
    fn is_noise(&self, change: &Change, _: &Snapshot) -> bool {
        let Some((old, new)) = change.old.present().zip(change.new.text()) else { return false };
        let mut pins = old.package.required_by.iter().filter(|it| it.by == Requirer::Lockfile);
        change.variants().is_none()
            && pins.any(|pin| !pin.specifier.is_empty() && meets(new, &pin.specifier) == Some(true))
    }

    fn excludes(&self, specifier: &str, version: &str) -> bool {
        meets(version, specifier) == Some(false)
    }

    /// `rocm`, of `2.3.0+rocm6.0`.
    fn make(&self, value: &str) -> Option<String> {
        Some(value.split_once('+')?.1.chars().take_while(char::is_ascii_alphabetic).collect())
    }

    fn number<'a>(&self, value: &'a str) -> Option<&'a str> {
        Some(value)
    }

    /// A log lists what conda brought only as conda's.
    fn is_optional(&self, fact: &Fact) -> bool {
        fact.package.channel.is_some()
    }

    fn hold_back(&self, name: &str, version: &str) -> Option<Remedy> {
        let version: pep440_rs::Version = version.parse().ok()?;
        let series = match version.release() {
            [major] | [major, 0, ..] if *major > 0 => major.to_string(),
            [major, minor, ..] if (*major, *minor) != (0, 0) => format!("{major}.{minor}"),
            _ => version.to_string(),
        };
        Some(Remedy::Pin { installer: None, requirement: format!("{name}<{series}") })
    }

    fn undo(&self, change: &Change) -> Option<Remedy> {
        if let Some(range) = change.old.text().filter(|text| is_range(text)) {
            return Some(Remedy::Pin {
                installer: None,
                requirement: format!("{}{range}", change.name),
            });
        }
        let pin = match Pin::of(&change.name, change.old.present()?) {
            // The build that is being mended still has the index that this came from.
            Pin::LocalVersion(version) => Pin::Version(version),
            pin => pin,
        };
        Some(Remedy::Pin { installer: None, requirement: pin.requirement(&change.name).ok()? })
    }
}

/// `None` where PEP 440 does not take one of the two.
fn meets(version: &str, specifier: &str) -> Option<bool> {
    Some(specifier.parse::<pep440_rs::VersionSpecifiers>().ok()?.contains(&version.parse().ok()?))
}

pub(super) fn identify(change: &Change, all: &[Change]) -> Option<Identity> {
    let packages = || all.iter().filter(|other| other.kind == PYTHON_PACKAGE);
    // pytest's header calls `pytest-cov` by `cov`, and `anyio` by its own name.
    if let Some(plugin) = change.name.strip_prefix("pytest:").map(python_name) {
        let is_own_name =
            packages().any(|other| other.name == plugin && other.new.text() == change.new.text());
        return Some(Identity::Named(if is_own_name {
            plugin
        } else {
            format!("pytest-{plugin}")
        }));
    }
    if change.kind != PYTHON_PACKAGE {
        let is_program = change.kind.is_package() || change.kind.nature == Nature::Versioned;
        let is_python = lists(INTERPRETER_NAMES, &stem(&change.name));
        return (is_program && is_python).then_some(INTERPRETER);
    }
    // `pydantic-core` moves in step with `pydantic`, and cannot be pinned without it.
    let front_end = change.name.strip_suffix("-core").filter(|name| {
        packages().any(|other| other.name == *name && other.how != ChangeKind::Unknown)
    });
    Some(Identity::Named(front_end.unwrap_or(&change.name).to_owned()))
}
