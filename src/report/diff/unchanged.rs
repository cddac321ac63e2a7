//! The packages that are no known change. A page lists them, so that its filter finds every package.

use std::collections::BTreeMap;

use super::Comparison;
use super::changes::{self, TABLE};
use crate::diff::pairs;
use crate::model::{Change, ChangeKind, Fact, Kind, Role, Section};
use crate::report::document::{Document, Line, List, Tone};
use crate::report::requirers;
use crate::text::count;

/// A package at one version in both builds.
struct Unchanged<'a> {
    /// The first section to have it, which is the main one if that does.
    section: &'a Section,
    facts: [&'a Fact; 2],
    scopes: usize,
}

pub fn packages<'a>(comparison: &Comparison<'a>) -> Document<'a> {
    let mut document = Document::default();
    let mut section = |title, rows: Vec<Line<'a>>| {
        let summary = count(rows.len(), "package");
        document.section(title, summary, List::new(TABLE, rows).folded_if(true));
    };
    let kinds = comparison.new.kinds().into_iter().filter(|kind| kind.is_package());
    section("Unchanged", kinds.flat_map(|kind| rows(comparison, kind)).collect());
    let unknown = comparison.diff.unknown().filter(|change| change.kind.is_package());
    section("Shown by one build only", unknown.map(|it| changes::row(comparison, it)).collect());
    document
}

fn rows<'a>(comparison: &Comparison<'a>, kind: Kind) -> Vec<Line<'a>> {
    let logs = comparison.logs();
    let row = |((name, version), same): ((&str, Option<String>), Unchanged)| {
        let Unchanged { section, facts: [old, new], scopes } = same;
        let scope = (section.role != Role::Main).then_some(&section.scope);
        let noun = (!kind.is_usual).then(|| kind.noun.to_owned());
        let words = [Some("unchanged".to_owned()), noun, changes::place(scope, scopes)];
        let note = words.into_iter().flatten().collect::<Vec<_>>().join(", ");
        Line {
            citations: logs.cite(name, old.at, new.at),
            details: requirers::of(logs, name, [Some(old), Some(new)]),
            ..Line::row([name.into(), Tone::Muted.of(version.unwrap_or_default())], note)
        }
    };
    find(comparison, kind).into_iter().map(row).collect()
}

/// By name and version.
fn find<'a>(
    comparison: &Comparison<'a>,
    kind: Kind,
) -> BTreeMap<(&'a str, Option<String>), Unchanged<'a>> {
    let Comparison { old, new, diff, .. } = *comparison;
    let mut compared: Vec<_> =
        pairs(kind, old, new).into_iter().filter_map(|(old, new)| old.zip(new)).collect();
    compared.sort_by_key(|(_, section)| section.role != Role::Main);
    let mut found = BTreeMap::new();
    for (before, section) in compared {
        for (name, _) in section.present() {
            let own = diff.own_versions.iter().filter(|change| change.name == name);
            let is_here = |change: &Change| change.scopes.contains(&section.scope);
            if !diff.of(kind, name).chain(own).any(is_here)
                && let Some(facts) = agreeing(before, section, name)
            {
                let first = Unchanged { section, facts, scopes: 0 };
                found.entry((name, facts[1].value.stated())).or_insert(first).scopes += 1;
            }
        }
    }
    found
}

/// The latest statements that agree. They need not be the last, where one build stopped early.
fn agreeing<'a>(old: &'a Section, new: &'a Section, name: &str) -> Option<[&'a Fact; 2]> {
    new.course(name).rev().filter(|fact| fact.is_present()).find_map(|after| {
        let agrees = |before: &&Fact| {
            ChangeKind::between(new.kind, Some(&before.value), Some(&after.value)).is_none()
        };
        Some([old.course(name).rev().find(agrees)?, after])
    })
}
