//! When the changed Python packages were released, and the date that recreates the old resolution.

use jiff::{SignedDuration, Timestamp};

use crate::diff::Diff;
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::index::{self, Index, Release};
use crate::model::{
    Change, ChangeKind, Cutoff, DatedChange, DatedVersion, Fact, PackageSource, ReleaseDates,
    ReleaseTimes, Side, Snapshot,
};

/// A release's files arrive one by one. Those that come later than this are for later Pythons.
const UPLOAD_SPAN: SignedDuration = SignedDuration::from_hours(24);

pub fn release_dates(index: &Index, old: &Snapshot, diff: &Diff) -> ReleaseDates {
    let is_dated = |change: &&Change| {
        let mut facts = [&change.old, &change.new].into_iter().filter_map(Side::present);
        change.kind == PYTHON_PACKAGE && facts.any(|fact| indexed(fact).is_some())
    };
    let changed: Vec<&Change> = diff.known().filter(is_dated).collect();
    // The cut-off must admit every old package, changed or not.
    let main = old.main(PYTHON_PACKAGE).filter(|_| !changed.is_empty());
    let facts = main.into_iter().flat_map(|main| main.present());
    let held: Vec<_> = facts.filter_map(|(name, fact)| Some((name, indexed(fact)?))).collect();
    let names = changed.iter().map(|change| change.name.as_str());
    let projects = index.projects(names.chain(held.iter().map(|(name, _)| *name)));
    let release = |name: &str, version: &str| projects[name].as_ref().ok()?.release(version);

    let changes: Vec<_> = changed.iter().map(|it| dated_change(it, old, release)).collect();
    let errors = projects.values().filter_map(|project| project.as_ref().err());
    let fault = errors.into_iter().find(|it| !matches!(it, index::Error::NoProject { .. }));
    let warnings = match fault {
        Some(fault) => vec![format!("release dates are missing: {fault}")],
        None => gaps(index, &changes),
    };
    let uploads = held.iter().filter_map(|(name, version)| uploaded(release(name, version)?));
    let newest = uploads.max().filter(|_| fault.is_none());
    let upgrades = changed.iter().zip(&changes).filter(|(change, _)| change.is_main());
    let upgrades = upgrades.map(|(_, it)| it).filter(|it| it.how == ChangeKind::Upgraded);
    let cutoff = newest.and_then(|newest| cutoff(old.started, newest, upgrades));
    let changes = changes.into_iter().filter(|it| it.versions().any(|it| it.is_listed)).collect();
    ReleaseDates { index: index.to_string(), changes, cutoff, warnings }
}

/// When each of a build's packages was released. It fails only if the index answers for none.
pub fn release_times(index: &Index, build: &Snapshot) -> Result<ReleaseTimes, index::Error> {
    let facts = build.sections_of(PYTHON_PACKAGE).flat_map(|section| section.present());
    let held: Vec<_> = facts.filter_map(|(name, fact)| Some((name, indexed(fact)?))).collect();
    let projects = index.projects(held.iter().map(|(name, _)| *name));
    let time = |(name, version): &(&str, &str)| {
        let time = projects.get(*name)?.as_ref().ok()?.release(version)?.released()?;
        Some(((PYTHON_PACKAGE, name.to_string(), version.to_string()), time))
    };
    let times: ReleaseTimes = held.iter().filter_map(time).collect();
    match projects.into_values().find_map(Result::err) {
        Some(fault) if times.is_empty() => Err(fault),
        _ => Ok(times),
    }
}

fn dated_change<'a>(
    change: &Change,
    old_build: &Snapshot,
    release: impl Fn(&str, &str) -> Option<&'a Release>,
) -> DatedChange {
    let dated = |side: &Side| {
        let fact = side.present()?;
        let listed = indexed(fact).and_then(|version| release(&change.name, version));
        Some(DatedVersion {
            version: fact.value.stated()?,
            is_listed: listed.is_some(),
            released: listed.and_then(Release::released),
            yanked: listed.and_then(Release::yanked).map(str::to_owned),
        })
    };
    let (old, new) = (dated(&change.old), dated(&change.new));
    let times = old_build.started.zip(new.as_ref().and_then(|new| new.released));
    let between_builds = times.map(|(started, released)| started < released);
    DatedChange { name: change.name.clone(), how: change.how, old, new, between_builds }
}

/// The version, if it came from an index. The name of a private project is not sent to one.
fn indexed(fact: &Fact) -> Option<&str> {
    fact.value.text().filter(|_| fact.package.source == PackageSource::Index)
}

/// The first whole second at which a release was all there.
fn uploaded(release: &Release) -> Option<Timestamp> {
    let first = release.released()?;
    let times = release.files.iter().filter_map(|file| file.uploaded);
    let last = times.filter(|time| time.duration_since(first) <= UPLOAD_SPAN).max()?;
    Timestamp::from_second(last.as_second() + 1).ok()
}

/// The old build's start, unless an earlier time holds back more, as when that build used a cache.
fn cutoff<'a>(
    started: Option<Timestamp>,
    newest: Timestamp,
    upgrades: impl Iterator<Item = &'a DatedChange> + Clone,
) -> Option<Cutoff> {
    let at = |time: Timestamp, is_build_start| {
        let is_out = |change: &&DatedChange| {
            change.new.as_ref().and_then(|new| new.released).is_some_and(|it| it < time)
        };
        let already_out = upgrades.clone().filter(is_out).map(|it| it.name.clone()).collect();
        Cutoff { time, is_build_start, already_out }
    };
    let start = started.and_then(|time| Timestamp::from_second(time.as_second()).ok());
    let start = start.filter(|start| *start >= newest).map(|start| at(start, true));
    start.into_iter().chain([at(newest, false)]).min_by_key(|cutoff| cutoff.already_out.len())
}

fn gaps(index: &Index, changes: &[DatedChange]) -> Vec<String> {
    let warning = |lack: &str, lacks: fn(&DatedVersion) -> bool| {
        let lacking = changes.iter().filter(|change| change.versions().any(lacks));
        let names: Vec<&str> = lacking.map(|change| change.name.as_str()).collect();
        (!names.is_empty()).then(|| format!("the index {index} {lack} {}", names.join(", ")))
    };
    let unlisted = warning("does not list a version of", |it| !it.is_listed);
    let undated = warning("gives no upload time for", |it| it.is_listed && it.released.is_none());
    unlisted.into_iter().chain(undated).collect()
}
