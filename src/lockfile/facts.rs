//! What readers share to turn a file's entries into facts, and the checks on what they return.

use std::collections::{BTreeSet, btree_map::Entry};

use super::ReadError;
use crate::model::{
    Coverage, Fact, Kind, Nature, Origin, PackageSource, Requirer, Role, Scope, Section, Snapshot,
    Value,
};
use crate::text::{tidy_option, tidy_string};

/// Well above any real file, and low enough that comparing two stays quick.
const MOST_FACTS: usize = 100_000;
const MOST_SCOPES: usize = 5_000;
const MOST_ROOTS: usize = 4_000;
const MOST_VERSIONS: usize = 100;

/// Holds what was read to the rules of the model: tidy text, sorted sections, one main scope a kind.
pub fn checked(mut snapshot: Snapshot) -> Result<Snapshot, ReadError> {
    snapshot.sections.iter_mut().for_each(tidy_section);
    within_limits(&snapshot)?;
    snapshot.sections.sort_by(|a, b| (a.kind, &a.scope).cmp(&(b.kind, &b.scope)));
    snapshot.cuts.iter_mut().for_each(tidy);
    for kind in snapshot.kinds() {
        if snapshot.sections_of(kind).filter(|section| section.role == Role::Main).count() > 1 {
            return Err(ReadError::TwoMainScopes(kind));
        }
    }
    if snapshot.sections.iter().all(|section| section.facts.is_empty()) {
        return Err(ReadError::Empty);
    }
    Ok(snapshot)
}

fn within_limits(snapshot: &Snapshot) -> Result<(), ReadError> {
    let facts = || snapshot.sections.iter().flat_map(|section| section.facts.values());
    let versions = facts().map(|fact| fact.value.alternatives().len()).max().unwrap_or(0);
    let limits = [
        (facts().count(), MOST_FACTS, "facts"),
        (snapshot.sections.len(), MOST_SCOPES, "scopes"),
        (snapshot.roots.0.len(), MOST_ROOTS, "roots"),
        (versions, MOST_VERSIONS, "versions of one name"),
    ];
    let passed = limits.into_iter().find(|(found, most, _)| found > most);
    passed.map_or(Ok(()), |(_, most, what)| Err(ReadError::TooMany { most, what }))
}

/// The one section that another tool's lockfile has for a kind.
pub fn sole_section(kind: Kind, coverage: Coverage) -> Section {
    Section::new(kind, Scope::default(), Role::Main, coverage)
}

/// A snapshot that knows only `kinds`.
pub fn inventory(kinds: &'static [Kind], sections: impl IntoIterator<Item = Section>) -> Snapshot {
    let sections = sections.into_iter().collect();
    Snapshot { origin: Origin::Inventory(kinds), sections, ..Snapshot::default() }
}

/// Adds a package. A second version of one name becomes an alternative to the first.
pub fn add_alternative(section: &mut Section, name: &str, fact: Fact) {
    match section.facts.entry(section.kind.rules.normalise(name)) {
        Entry::Vacant(entry) => _ = entry.insert(fact),
        Entry::Occupied(mut entry) => {
            let known = entry.get_mut();
            let mut versions = match std::mem::replace(&mut known.value, Value::Present) {
                Value::Is(version) => vec![version],
                Value::OneOf(versions) => versions,
                Value::Absent | Value::Present => Vec::new(),
            };
            versions.extend(fact.value.text().map(str::to_owned));
            known.value = one_of(versions);
            known.package.required_by.extend(fact.package.required_by);
        }
    }
}

pub fn one_of(mut values: Vec<String>) -> Value {
    match values.len() {
        0 | 1 => values.pop().map_or(Value::Present, Value::Is),
        _ => Value::OneOf(values),
    }
}

fn tidy(text: &mut String) {
    *text = tidy_string(text);
}

fn tidy_section(section: &mut Section) {
    section.scope = Scope::named(tidy_string(section.scope.name()));
    section.runtime.iter_mut().for_each(tidy);
    for (mut name, mut fact) in std::mem::take(&mut section.facts) {
        tidy(&mut name);
        tidy_fact(&mut fact);
        if let (Nature::Setting, Value::Is(value)) = (section.kind.nature, &mut fact.value) {
            *value = tidy_option(&name, value);
        }
        section.facts.insert(section.kind.rules.normalise(&name), fact);
    }
}

fn tidy_fact(Fact { value, package, .. }: &mut Fact) {
    match value {
        Value::Is(text) => tidy(text),
        Value::OneOf(texts) => {
            let distinct: BTreeSet<String> = texts.iter().map(|text| tidy_string(text)).collect();
            *value = one_of(distinct.into_iter().collect());
        }
        Value::Absent | Value::Present => {}
    }
    package.build.iter_mut().chain(&mut package.channel).chain(&mut package.origin).for_each(tidy);
    if let PackageSource::Url(text) | PackageSource::Commit(text) = &mut package.source {
        tidy(text);
    }
    for requirement in &mut package.required_by {
        tidy(&mut requirement.specifier);
        if let Requirer::File(name) | Requirer::Package(name) = &mut requirement.by {
            tidy(name);
        }
    }
}

/// Whether an address is a path in disguise: `file:///src/lib`, `git+file:/src/lib`.
pub fn is_on_disk(url: &str) -> bool {
    url.split(':').next().is_some_and(|scheme| scheme.ends_with("file"))
}
