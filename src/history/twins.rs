//! The same environment both red and green, which points away from the environment.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use schemars::JsonSchema;
use serde::Serialize;

use super::digest::Digest;
use super::{Build, Row};
use crate::model::{Gap, Kind, Outcome, Role, Value};

/// A failed build, and the nearest passing one with the same environment.
#[derive(Debug, Clone, Copy)]
pub struct Twin {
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

pub(super) fn find(builds: &[Build], digests: &[&Digest], rows: &[Row]) -> Vec<Twin> {
    let shapes: Vec<Option<u64>> = digests.iter().map(|digest| shape(digest)).collect();
    let ended =
        |outcome| (0..builds.len()).filter(move |build| builds[*build].summary.outcome == outcome);
    let mut greens: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for green in ended(Outcome::Success) {
        if let Some(shape) = shapes[green] {
            greens.entry(shape).or_default().push(green);
        }
    }
    let twin = |red: usize| {
        let alike = greens.get(&shapes[red]?)?.iter().copied();
        let same = alike.filter(|green| !rows.iter().any(|row| row.differs(red, *green)));
        let twins = same.map(|green| {
            let cause = match builds[red].same_commit(&builds[green]) {
                Some(true) => Cause::Flaky,
                Some(false) => Cause::Source,
                None => Cause::FlakyOrSource,
            };
            Twin { red, green, cause, gap: gap(digests[red]).or_else(|| gap(digests[green])) }
        });
        twins.min_by_key(|twin| (twin.cause, twin.green.abs_diff(red)))
    };
    ended(Outcome::Failure).filter_map(twin).collect()
}

/// Nearly every machine has packages from before the log, so that gap is not worth a word.
fn gap(digest: &Digest) -> Option<Gap> {
    digest.shells.iter().filter_map(|section| section.gap).find(|gap| *gap != Gap::Preexisting)
}

/// A hash of which things a build installed or configured, so that one which stopped early is never
/// called the same. Banners are left out: a failure skips the steps that print some.
fn shape(digest: &Digest) -> Option<u64> {
    let mut shape = None;
    for (shell, section) in digest.shells.iter().enumerate() {
        if [Kind::TOOL, Kind::PLATFORM].contains(&section.kind) || section.role == Role::Throwaway {
            continue;
        }
        for statement in digest.statements(shell).filter(|stated| stated.value != Value::Absent) {
            let mut hasher = DefaultHasher::new();
            (section.kind, &statement.name, statement.value == Value::Present).hash(&mut hasher);
            shape = Some(hasher.finish().wrapping_add(shape.unwrap_or(0)));
        }
    }
    shape
}
