//! The timeline: a row for each fact that changed, with its value in every build.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::course::Course;
use crate::model::{ChangeKind, Fact, Kind, Location, Outcome, Scope, Value, Variants};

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
    /// What tells it from another of the same value: its commit, source or build.
    pub make: Option<String>,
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

impl Variant {
    /// `text` is its value, as a report words it.
    pub fn with_make(&self, text: String) -> String {
        self.make.iter().fold(text, |text, make| format!("{text} ({make})"))
    }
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
        let (mut variants, mut samples) = (Vec::new(), Vec::new());
        let cells = course.said.iter().zip(outcomes).map(|(said, outcome)| {
            let (fact, at) = (*said)?;
            let variant = variant_of(kind, fact, &mut variants, &mut samples);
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

/// The index of a fact's variant, which is added if it is new. `samples` has a fact for each.
fn variant_of<'a>(
    kind: Kind,
    fact: &'a Fact,
    variants: &mut Vec<Variant>,
    samples: &mut Vec<&'a Fact>,
) -> usize {
    let mut make = None;
    for (index, sample) in samples.iter().enumerate().rev() {
        // Another spelling of a version, such as 1.0 for 1.0.0, is looked for only in the newest.
        let is_respelt = || {
            index + 1 == samples.len()
                && ChangeKind::between(kind, Some(&sample.value), Some(&fact.value)).is_none()
        };
        if sample.value == fact.value || is_respelt() {
            let Some(difference) = Variants::between(kind, sample, fact) else { return index };
            let [was, is] = difference.words().clone();
            variants[index].make.get_or_insert(was);
            make.get_or_insert(is);
        }
    }
    samples.push(fact);
    variants.push(Variant { value: fact.value.clone(), make, passed: 0, failed: 0 });
    variants.len() - 1
}
