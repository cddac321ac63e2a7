//! The same environment both red and green, which points away from the environment.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Build, Row};
use crate::model::{Gap, Kind, Outcome, Role, Value};

/// A failed build, and the nearest passing one with the same environment.
#[derive(Debug, Clone, Copy)]
pub struct SameEnvironment {
    pub red: usize,
    pub green: usize,
    pub cause: Cause,
    /// Why one of the logs shows only part of the environment, which may then differ unseen.
    pub gap: Option<Gap>,
}

/// What is left to explain a failure in an environment that also passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The commit is the same too.
    Flaky,
    /// The commits differ.
    Source,
    /// The logs do not both name their commit.
    FlakyOrSource,
}

pub(super) fn find(builds: &[Build], rows: &[Row]) -> Vec<SameEnvironment> {
    let shapes: Vec<Option<u64>> = builds.iter().map(shape).collect();
    let ended =
        |outcome| (0..builds.len()).filter(move |build| builds[*build].summary.outcome == outcome);
    let mut greens: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for green in ended(Outcome::Success) {
        if let Some(shape) = shapes[green] {
            greens.entry(shape).or_default().push(green);
        }
    }
    let nearest = |red: usize| {
        let alike = greens.get(&shapes[red]?)?.iter().copied();
        let same = alike.filter(|green| !rows.iter().any(|row| row.differs(red, *green)));
        let pairs = same.map(|green| {
            let cause = match builds[red].same_commit(&builds[green]) {
                Some(true) => Cause::Flaky,
                Some(false) => Cause::Source,
                None => Cause::FlakyOrSource,
            };
            let gap = gap(&builds[red]).or_else(|| gap(&builds[green]));
            SameEnvironment { red, green, cause, gap }
        });
        pairs.min_by_key(|pair| (pair.cause, pair.green.abs_diff(red)))
    };
    ended(Outcome::Failure).filter_map(nearest).collect()
}

/// Nearly every machine has packages from before the log, so that gap is not worth a word.
fn gap(build: &Build) -> Option<Gap> {
    build
        .summary
        .sections
        .iter()
        .filter_map(|section| section.gap)
        .find(|gap| *gap != Gap::Preexisting)
}

/// A hash of which things a build installed or configured, so that one which stopped early is never
/// called the same. Banners are left out: a failure skips the steps that print some.
fn shape(build: &Build) -> Option<u64> {
    let mut shape = None;
    for (index, section) in build.summary.sections.iter().enumerate() {
        if [Kind::TOOL, Kind::PLATFORM].contains(&section.kind) || section.role == Role::Throwaway {
            continue;
        }
        for (name, value) in build.values(index).filter(|(_, value)| **value != Value::Absent) {
            let mut hasher = DefaultHasher::new();
            (section.kind.name, name, *value == Value::Present).hash(&mut hasher);
            shape = Some(hasher.finish().wrapping_add(shape.unwrap_or(0)));
        }
    }
    shape
}
