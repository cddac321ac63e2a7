//! The timeline: a row for each fact that changed, with its value in every build.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::digest::Digest;
use crate::diff;
use crate::model::{Kind, Location, Outcome, Role, Scope, Section, Value};

/// One fact through the series.
#[derive(Debug)]
pub struct Row {
    pub kind: Kind,
    pub name: String,
    /// Every scope with the same values in the same builds. The lines are those of the first.
    pub scopes: Vec<Scope>,
    pub is_main: bool,
    /// Each value that it had, in order of first appearance. At least two.
    pub variants: Vec<Variant>,
    /// One for each build: `None` where the build does not show the fact.
    pub cells: Vec<Option<Cell>>,
}

/// One value of a fact, and how the builds with it ended.
#[derive(Debug)]
pub struct Variant {
    pub value: Value,
    pub passed: usize,
    pub failed: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Cell {
    /// An index into `Row::variants`.
    pub variant: usize,
    pub at: Option<Location>,
}

/// What the builds' outcomes say of a fact that changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// No failed build has a value that a passing one has.
    Suspect,
    /// Some failed builds have a value that no passing one has, and others do not.
    Inconclusive,
    /// No passing build shows it, or its new values are only in builds with no verdict.
    Untested,
    /// Each of its values is in a build that passed.
    Cleared,
}

/// The builds `first..=last` have one value.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub first: usize,
    pub last: usize,
    /// That of the first build.
    pub cell: Option<Cell>,
}

/// One environment through the series: its section in each build.
struct Track<'a> {
    section: &'a Section,
    is_main: bool,
    shells: Vec<Option<usize>>,
}

impl Row {
    /// The scope to name in reports: none for the main one.
    pub fn scope(&self) -> Option<&Scope> {
        self.scopes.first().filter(|_| !self.is_main)
    }

    pub fn variant(&self, build: usize) -> Option<&Variant> {
        self.cells[build].map(|cell| &self.variants[cell.variant])
    }

    pub fn standing(&self) -> Standing {
        let any = |test: fn(&Variant) -> bool| self.variants.iter().any(test);
        let only_in_failures = any(|variant| variant.failed > 0 && variant.passed == 0);
        if !any(|variant| variant.passed == 0) {
            Standing::Cleared
        } else if !only_in_failures || !any(|variant| variant.passed > 0) {
            Standing::Untested
        } else if any(|variant| variant.failed > 0 && variant.passed > 0) {
            Standing::Inconclusive
        } else {
            Standing::Suspect
        }
    }

    /// Whether both builds show the fact, with different values.
    pub fn differs(&self, a: usize, b: usize) -> bool {
        self.cells[a].zip(self.cells[b]).is_some_and(|(a, b)| a.variant != b.variant)
    }

    pub fn spans(&self) -> Vec<Span> {
        let variant = |cell: &Option<Cell>| cell.map(|cell| cell.variant);
        let mut next = 0;
        let runs = self.cells.chunk_by(|a, b| variant(a) == variant(b));
        runs.map(|run| {
            let first = next;
            next += run.len();
            Span { first, last: next - 1, cell: run[0] }
        })
        .collect()
    }

    /// Each change, as the last build to show the old value and the first to show the new.
    pub fn moves(&self) -> impl Iterator<Item = (usize, usize)> {
        let shown = || (0..self.cells.len()).filter(|build| self.cells[*build].is_some());
        shown().zip(shown().skip(1)).filter(|(before, after)| self.differs(*before, *after))
    }

    /// Whether this banner only says what a package's row says. `pytest:cov` is `pytest-cov`'s.
    fn repeats(&self, package: &Row) -> bool {
        let agrees = |build| {
            let value = package.variant(build).map(|variant| &variant.value);
            self.variant(build).is_none_or(|own| Some(&own.value) == value)
        };
        package.kind.is_package()
            && package.name.split('-').eq(self.name.split(['-', ':']))
            && (0..self.cells.len()).all(agrees)
    }

    fn of(track: &Track, name: &str, digests: &[&Digest], outcomes: &[Outcome]) -> Option<Row> {
        let kind = track.section.kind;
        let builds = digests.iter().zip(&track.shells);
        let said: Vec<_> = builds.map(|(digest, shell)| digest.look_up((*shell)?, name)).collect();
        let is_versioned = said.iter().flatten().any(|(value, _)| !value.alternatives().is_empty());
        let mut variants: Vec<Variant> = Vec::new();
        let cells = said.into_iter().zip(outcomes).map(|(said, outcome)| {
            // Beside stated versions, being there says nothing of which one it was.
            let (value, at) =
                said.filter(|(value, _)| !is_versioned || **value != Value::Present)?;
            let variant = variant_of(kind, value, &mut variants);
            variants[variant].passed += usize::from(*outcome == Outcome::Success);
            variants[variant].failed += usize::from(*outcome == Outcome::Failure);
            Some(Cell { variant, at })
        });
        let cells = cells.collect();
        let (name, scopes) = (name.to_owned(), vec![track.section.scope.clone()]);
        (variants.len() > 1).then_some(Row {
            kind,
            name,
            scopes,
            is_main: track.is_main,
            variants,
            cells,
        })
    }
}

/// Sorted by kind, then main scope first, then name.
pub fn changed(digests: &[&Digest], outcomes: &[Outcome]) -> Vec<Row> {
    let mut rows: BTreeMap<_, Row> = BTreeMap::new();
    for track in crate::ecosystem::kinds().into_iter().flat_map(|kind| tracks(kind, digests)) {
        let shells = digests.iter().zip(&track.shells);
        let statements = shells.filter_map(|(digest, shell)| Some(digest.statements((*shell)?)));
        let mut names = BTreeSet::new();
        // One at a time: collecting would first list every build's names.
        statements.flatten().for_each(|statement| _ = names.insert(statement.name.as_str()));
        for row in names.into_iter().filter_map(|name| Row::of(&track, name, digests, outcomes)) {
            let value = |build| row.variant(build).map(|variant| variant.value.clone());
            let course: Vec<_> =
                row.spans().iter().map(|span| (span.first, value(span.first))).collect();
            rows.entry((row.kind, row.name.clone(), course))
                .and_modify(|same| same.scopes.push(track.section.scope.clone()))
                .or_insert(row);
        }
    }
    let mut rows: Vec<Row> = rows.into_values().collect();
    rows.sort_by_key(|row| (row.kind, !row.is_main));
    let others = rows.split_off(rows.partition_point(|row| row.kind == Kind::TOOL));
    rows.retain(|banner| !others.iter().any(|package| banner.repeats(package)));
    rows.extend(others);
    rows
}

/// Pairs each build's scopes with those of the latest build that has the kind, as `diff` would.
fn tracks<'a>(kind: Kind, digests: &[&'a Digest]) -> Vec<Track<'a>> {
    let has_kind = |digest: &&&Digest| digest.shells.iter().any(|section| section.kind == kind);
    let Some(latest) = digests.iter().rfind(has_kind) else { return Vec::new() };
    let mut tracks: BTreeMap<&Scope, Track> = BTreeMap::new();
    for (build, digest) in digests.iter().enumerate() {
        let by_name = digest.names_scopes && latest.names_scopes;
        for (own, partner) in diff::pair(kind, &digest.shells, &latest.shells, by_name) {
            let Some(own) = own else { continue };
            let section = partner.unwrap_or(own);
            let is_main = partner.is_some_and(|partner| partner.role == Role::Main);
            let track = tracks.entry(&section.scope).or_insert_with(|| Track {
                section,
                is_main: false,
                shells: vec![None; digests.len()],
            });
            track.is_main |= is_main;
            track.shells[build] = digest.shells.iter().position(|shell| std::ptr::eq(shell, own));
        }
    }
    let mut tracks: Vec<Track> = tracks.into_values().collect();
    tracks.sort_by_key(|track| !track.is_main);
    tracks
}

/// The index of `value`, which is added if it is new.
fn variant_of(kind: Kind, value: &Value, variants: &mut Vec<Variant>) -> usize {
    let same = variants.iter().rposition(|variant| variant.value == *value);
    // Another spelling of a version, such as 1.0 for 1.0.0, is looked for only in the newest.
    let respelt = || {
        let newest = variants.len().checked_sub(1)?;
        crate::model::ChangeKind::between(kind, Some(&variants[newest].value), Some(value))
            .is_none()
            .then_some(newest)
    };
    same.or_else(respelt).unwrap_or_else(|| {
        variants.push(Variant { value: value.clone(), passed: 0, failed: 0 });
        variants.len() - 1
    })
}
