//! The timeline: a row for each fact that changed, with its value in every build.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::course::Course;
use crate::model::{ChangeKind, Kind, Location, Outcome, Scope, Value};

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

impl Row {
    /// The scope to name in reports: none for the main one.
    pub fn scope(&self) -> Option<&Scope> {
        if self.is_main { None } else { self.scopes.first() }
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

    fn of(course: &Course, outcomes: &[Outcome]) -> Row {
        let Course { kind, is_main, .. } = *course;
        let mut variants: Vec<Variant> = Vec::new();
        let cells = course.said.iter().zip(outcomes).map(|(said, outcome)| {
            let (value, at) = (*said)?;
            let variant = variant_of(kind, value, &mut variants);
            variants[variant].passed += usize::from(*outcome == Outcome::Success);
            variants[variant].failed += usize::from(*outcome == Outcome::Failure);
            Some(Cell { variant, at })
        });
        let (cells, scopes) = (cells.collect(), vec![course.scope.clone()]);
        Row { kind, name: course.name.to_owned(), scopes, is_main, variants, cells }
    }
}

/// Sorted by kind, then main scope first, then name.
pub fn of(courses: Vec<Course>, outcomes: &[Outcome]) -> Vec<Row> {
    let mut rows: BTreeMap<_, Row> = BTreeMap::new();
    for course in courses {
        let row = Row::of(&course, outcomes);
        let value = |build| row.variant(build).map(|variant| variant.value.clone());
        let spans: Vec<_> = row.spans().iter().map(|it| (it.first, value(it.first))).collect();
        rows.entry((row.kind, course.name, spans))
            .and_modify(|same| same.scopes.push(course.scope))
            .or_insert(row);
    }
    let mut rows: Vec<Row> = rows.into_values().filter(|row| row.variants.len() > 1).collect();
    rows.sort_by_key(|row| (row.kind, !row.is_main));
    rows
}

/// The index of `value`, which is added if it is new.
fn variant_of(kind: Kind, value: &Value, variants: &mut Vec<Variant>) -> usize {
    let same = variants.iter().rposition(|variant| variant.value == *value);
    // Another spelling of a version, such as 1.0 for 1.0.0, is looked for only in the newest.
    let respelt = || {
        let newest = variants.len().checked_sub(1)?;
        ChangeKind::between(kind, Some(&variants[newest].value), Some(value))
            .is_none()
            .then_some(newest)
    };
    same.or_else(respelt).unwrap_or_else(|| {
        variants.push(Variant { value: value.clone(), passed: 0, failed: 0 });
        variants.len() - 1
    })
}
