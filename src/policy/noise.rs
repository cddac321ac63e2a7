//! Differences that are never drift, and the one that a plain diff would miss.

use crate::diff::{Change, ChangeKind, Side};
use crate::snapshot::{Fact, Kind, Origin, PackageSource, Role, Scope, Snapshot, Value, version};
use crate::text::pattern;

pub fn is_noise(change: &Change, lock: &Snapshot, build: &Snapshot) -> bool {
    match change.kind {
        Kind::Tool => {
            is_told_by_package(change, lock, build)
                || change
                    .old
                    .text()
                    .zip(change.new.text())
                    .is_some_and(|(old, new)| agree(old, new))
                || is_beyond_knowing(change, build)
        }
        Kind::CmakeOption => {
            is_run_number(change) || is_own_commit(change, build) || is_own_version(change, build)
        }
        _ => false,
    }
}

/// A change of Python that only the paths of its packages show, as when a log has no banner.
pub fn python_change(known: &[Change], lock: &Snapshot, build: &Snapshot) -> Option<Change> {
    let (old, new) = (lock.python()?, build.python()?);
    let is_told =
        known.iter().any(|change| change.name == "python" && change.how != ChangeKind::Unknown);
    if is_told || agree(old, new) || !lock.can_know(Kind::Tool) || !build.can_know(Kind::Tool) {
        return None;
    }
    let is_newer = version::compare(Kind::Tool, old, new)?.is_lt();
    let side = |text| Side::Known(Fact::new(Value::is(text), None));
    Some(Change {
        kind: Kind::Tool,
        name: "python".to_owned(),
        how: if is_newer { ChangeKind::Upgraded } else { ChangeKind::Downgraded },
        old: side(old),
        new: side(new),
        scopes: vec![Scope::default()],
        role: Role::Main,
    })
}

/// `3.11` and `3.11.7` may be the same thing, stated more or less fully.
fn agree(old: &str, new: &str) -> bool {
    let (old, new) = (format!("{old}."), format!("{new}."));
    old.starts_with(&new) || new.starts_with(&old)
}

/// A banner that repeats a package's version is judged once, as the package.
fn is_told_by_package(change: &Change, lock: &Snapshot, build: &Snapshot) -> bool {
    // pytest's header gives `pytest-cov` as the tool `pytest:cov`.
    let name = change.name.replace(':', "-");
    [Kind::PythonPackage, Kind::CondaPackage].into_iter().any(|kind| {
        let repeats = |side: &Side, snapshot: &Snapshot| {
            let mut packages =
                snapshot.sections_of(kind).filter_map(|section| section.facts.get(&name));
            packages.any(|package| {
                Some(&package.value) == side.value()
                    || package.package.source == PackageSource::Project
            })
        };
        build.can_know(kind)
            && repeats(&change.old, lock)
            && (change.new.fact().is_none() || repeats(&change.new, build))
    })
}

/// A virtualenv knows its Python and no other tool, and [`python_change`] speaks for Python.
fn is_beyond_knowing(change: &Change, build: &Snapshot) -> bool {
    let is_python = change.name == "python" && change.is_main() && build.python().is_some();
    change.new.fact().is_none() && (is_python || matches!(build.origin, Origin::Inventory(_)))
}

fn is_run_number(change: &Change) -> bool {
    let is_count = |side: &Side| {
        side.text().is_some_and(|text| pattern!("^[0-9][0-9._:TZ-]*$").is_match(text))
    };
    let names = pattern!(
        "(?:^|_)(?:(?:BUILD|RUN|JOB|PIPELINE)_?(?:I?ID|NUM|NUMBER|ATTEMPT|DATE|TIME|TIMESTAMP)|DATE_EPOCH)$"
    );
    is_count(&change.old)
        && is_count(&change.new)
        && names.is_match(&change.name.to_ascii_uppercase())
}

/// A dependency's commit is drift, so the value or the whole name must say that this one is the project's.
fn is_own_commit(change: &Change, build: &Snapshot) -> bool {
    let hash = pattern!("[0-9a-f]{7,40}");
    let Some((old, new)) = change.old.text().zip(change.new.text()) else { return false };
    let Some(commit) = hash.find(new).map(|found| found.as_str()) else { return false };
    let names = pattern!(
        "^(?:CI_|GIT_|SOURCE_|GITHUB_)*(?:COMMIT|SHA1?|HASH|REV|REVISION)(?:_(?:ID|SHA1?|HASH))?$|(?:^|_)BUILD_COMMIT$"
    );
    let is_stated = build
        .commit
        .as_ref()
        .is_some_and(|own| own.text.starts_with(commit) || commit.starts_with(&own.text));
    hash.replace(old, "") == hash.replace(new, "")
        && (is_stated || names.is_match(&change.name.to_ascii_uppercase()))
}

/// Python's build back ends hand the project's version to CMake.
fn is_own_version(change: &Change, build: &Snapshot) -> bool {
    let packages = build.sections_of(Kind::PythonPackage).flat_map(|section| section.present());
    let mut own = packages.filter(|(_, fact)| fact.package.source == PackageSource::Project);
    let names = pattern!("^(?:SKBUILD_|CMAKE_)?PROJECT_VERSION(?:_FULL)?$");
    change.old.present().is_some()
        && change.new.present().is_some()
        && change.name.contains("VERSION")
        && (names.is_match(&change.name)
            || own.any(|(_, fact)| Some(&fact.value) == change.new.value()))
}
