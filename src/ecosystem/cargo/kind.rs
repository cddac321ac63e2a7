//! Crates as a kind of fact. A build may hold several versions of one, which are one value.

use std::cmp::Ordering;

use semver::Version;

use crate::model::{
    Change, Definition, Identity, Kind, Nature, PackageSource, Remedy, Role, Rules, Variants,
    version,
};
use crate::text::shell::quoted;

pub const CARGO_PACKAGE: Kind = Kind(&Definition {
    name: "cargo-package",
    title: "Crates",
    noun: "crate",
    order: 65,
    nature: Nature::Package,
    listing_command: Some("`cargo build --verbose`"),
    rules: &Crates,
    ..Definition::PLAIN
});

pub const MOST_VERSIONS: usize = 100;
const SEPARATOR: &str = ", ";
/// Cargo prints this much of a commit.
const SHORT_COMMIT: usize = 8;

pub fn versions(value: &str) -> impl Iterator<Item = &str> {
    value.split(SEPARATOR)
}

/// Each version once, in order.
pub fn joined<'a>(versions: impl IntoIterator<Item = &'a str>) -> String {
    let mut versions: Vec<&str> = versions.into_iter().collect();
    versions.sort_by_cached_key(|version| (Version::parse(version).ok(), *version));
    versions.dedup();
    versions.join(SEPARATOR)
}

pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// `https://host/repository?branch=main#commit`, spelt alike for a log and a lock.
pub fn git_source(address: &str) -> PackageSource {
    let (address, commit) = address.split_once('#').unwrap_or((address, ""));
    let repository = address.split_once('?').map_or(address, |(repository, _)| repository);
    PackageSource::Url(format!("git+{repository}@{commit:.SHORT_COMMIT$}"))
}

/// A crate is never the library or the Python package that shares its name.
pub(super) fn identify(change: &Change, _: &[Change]) -> Option<Identity> {
    (change.kind == CARGO_PACKAGE).then(|| Identity::Other(change.kind, change.name.clone()))
}

struct Crates;

impl Rules for Crates {
    fn versions<'a>(&self, old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
        if let [only] = replacements(old, new)?[..] { Some(only) } else { None }
    }

    fn order(&self, old: &str, new: &str) -> Option<Ordering> {
        version::by_scheme::<Version>(old, new)
    }

    fn is_part_of(&self, part: &str, whole: &str) -> bool {
        only_in(part, whole).is_empty() && !only_in(whole, part).is_empty()
    }

    fn number<'a>(&self, value: &'a str) -> Option<&'a str> {
        if value.contains(SEPARATOR) { None } else { version::leading_numbers(value) }
    }

    /// It rewrites the project's `Cargo.lock`, which has no say in what `cargo install` builds.
    fn undo(&self, change: &Change) -> Option<Remedy> {
        let (old, new) = (change.old.present()?, change.new.present()?);
        let are_released = [old, new].iter().all(|it| it.package.source == PackageSource::Index);
        if !is_name(&change.name) || change.role == Role::Throwaway {
            return None;
        }
        if let (Some(Variants::Revisions(_)), Some(commit)) =
            (change.variants(), old.package.source.commit())
            && let Some(series) = series(new.value.text()?)
        {
            let package = quoted(&format!("{}@{series}", change.name)).to_string();
            return Some(Remedy::Run(format!("cargo update {package} --precise {commit}")));
        }
        if !are_released {
            return None;
        }
        // The series still finds the crate in a lock that has moved on since the build.
        let command = |(old, new)| {
            let package = format!("{}@{}", change.name, series(new)?);
            let old = Version::parse(old).ok()?.to_string();
            Some(format!("cargo update {} --precise {}", quoted(&package), quoted(&old)))
        };
        let replacements = replacements(old.value.text()?, new.value.text()?)?;
        let commands: Vec<String> = replacements.into_iter().map(command).collect::<Option<_>>()?;
        (!commands.is_empty()).then(|| Remedy::Run(commands.join(" && ")))
    }
}

pub fn only_in<'a>(value: &'a str, other: &str) -> Vec<&'a str> {
    versions(value).filter(|version| versions(other).all(|it| it != *version)).collect()
}

/// Each version that came, after the one that it replaced. `None` if that is not plain for all.
fn replacements<'a>(old: &'a str, new: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (gone, came) = (only_in(old, new), only_in(new, old));
    if let ([old], [new]) = (&gone[..], &came[..]) {
        return Some(vec![(old, new)]);
    }
    let replaced = |new| Some((*gone.iter().find(|old| series(old) == series(new))?, new));
    came.into_iter().map(replaced).collect()
}

/// A version up to its first number that is not zero. A build holds one version of each series.
pub fn series(version: &str) -> Option<String> {
    let version = Version::parse(version).ok()?;
    Some(match (version.major, version.minor) {
        (0, 0) => version.to_string(),
        // Cargo matches a pre-release only in full.
        _ if !version.pre.is_empty() => version.to_string(),
        (0, minor) => format!("0.{minor}"),
        (major, _) => major.to_string(),
    })
}
