//! How a package got into a build, and which other change made it move.

use super::Reason;
use super::case::{Case, package};
use super::evidence::release_age;

use crate::model::{Change, ChangeKind, Location, Requirement, Requirer};

/// How many requirements deep a path is followed.
const LONGEST_PATH: usize = 12;

/// One requirement on the way from the project to a package.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub by: Requirer,
    pub package: String,
    /// Empty when any version would do, or when the log does not say.
    pub specifier: String,
    /// In the new log, or in the old for a package that is gone.
    pub at: Option<Location>,
}

/// Who requires a package: in the new build, or in the old if it is gone.
pub fn requirements(change: &Change) -> &[Requirement] {
    let fact = change.new.present().or(change.old.present());
    fact.map_or(&[], |fact| &fact.package.required_by)
}

/// From what the project asked for down to the package. Empty where the installer does not say.
pub fn path(case: &Case, change: &Change) -> Vec<Link> {
    let build = if change.new.present().is_some() { case.builds.new } else { case.builds.old };
    let mut links: Vec<Link> = Vec::new();
    let forced = forcing(case, change);
    let mut next = forced.or(deciding(change)).map(|first| (change.name.clone(), first));
    while links.len() < LONGEST_PATH
        && let Some((name, requirement)) = next.take()
    {
        if let Requirer::Package(parent) = &requirement.by
            && !links.iter().any(|link| link.package == *parent)
        {
            let first = package(build, change.kind, parent)
                .and_then(|fact| fact.package.required_by.first());
            next = first.map(|first| (parent.clone(), first));
        }
        let Requirement { by, specifier, at } = requirement.clone();
        links.push(Link { by, package: name, specifier, at });
    }
    links.retain(|link| link.by != Requirer::Unstated);
    links.reverse();
    links
}

pub fn origin(case: &Case, change: &Change, path: &[Link]) -> Vec<Reason> {
    let mut sentences = route(case, change, path);
    if case.is_alone() {
        sentences.extend(pinning(change));
        sentences.extend(release_age::of(case, change).map(|age| Reason::plain(age.sentence)));
    }
    sentences
}

fn pinning(change: &Change) -> Option<Reason> {
    let fact = change.new.present()?;
    let all = &fact.package.required_by;
    // uv prints no requirements, and then nothing is said.
    Some(match all.iter().find(|requirement| requirement.is_pin()) {
        Some(pin) => {
            let text = format!("it is pinned by {}, so it changed only if that did", pin.by);
            Reason::new(text, None, pin.at)
        }

        None if fact.package.lacks_requests => return None,
        None => {
            Reason::new("no requirement pins it, so it can change by itself", None, all.first()?.at)
        }
    })
}

fn route(case: &Case, change: &Change, path: &[Link]) -> Vec<Reason> {
    let (Some(first), Some(last)) = (path.first(), path.last()) else { return Vec::new() };
    let links = path.iter().map(|link| format!(" → {}{}", link.package, link.specifier));
    let route = format!("{}{}", first.by, links.collect::<String>());
    let route = if change.new.present().is_some() {
        Reason::new(format!("comes from {route}"), None, last.at)
    } else {
        Reason::new(format!("came from {route}"), last.at, None)
    };
    knock_on(case, change, last).into_iter().chain([route]).collect()
}

/// The requirement that best accounts for the version that was installed.
fn deciding(change: &Change) -> Option<&Requirement> {
    requirements(change).iter().min_by_key(|requirement| {
        let excludes = |version| excludes(change, &requirement.specifier, version);
        (excludes(change.new.text()), !excludes(change.old.text()))
    })
}

/// The requirement that made the installer replace a newer version within the new build.
fn forcing<'a>(case: &Case<'a>, change: &Change) -> Option<&'a Requirement> {
    let mut downgrades = case.builds.new.downgrades.iter().rev();
    let downgrade =
        downgrades.find(|d| d.name == change.name && Some(d.to.as_str()) == change.new.text());
    downgrade?.forced_by.as_ref()
}

/// The change to a package's requirer that took it away, brought it in or moved it.
fn knock_on(case: &Case, change: &Change, link: &Link) -> Option<Reason> {
    let Requirer::Package(parent) = &link.by else { return None };
    let is_parent = |other: &&Change| other.kind == change.kind && other.name == *parent;
    let moved = case.diff.known().find(is_parent)?;
    let (wanted, parent) = (
        format!("{}{}", change.name, link.specifier),
        format!("{parent} ({})", moved.transition()),
    );
    let is_forced = excludes(change, &link.specifier, change.old.text());
    let text = match change.how {
        ChangeKind::Removed if moved.how == ChangeKind::Removed => {
            format!("it went with {parent}, which had required it")
        }
        ChangeKind::Removed => format!("it went because {parent} no longer requires it"),
        ChangeKind::Added => format!("it came because {parent} requires it"),
        ChangeKind::Downgraded if is_forced => {
            format!("it was downgraded because {parent} requires {wanted}")
        }
        ChangeKind::Upgraded if is_forced => {
            format!("it was upgraded because {parent} requires {wanted}, so pin that too")
        }
        _ => return None,
    };
    Some(Reason::new(text, moved.old.at(), moved.new.at()))
}

fn excludes(change: &Change, specifier: &str, version: Option<&str>) -> bool {
    version.is_some_and(|version| change.kind.rules.excludes(specifier, version))
}
