//! Reads and writes lockfiles, one file a format. No I/O: text and index data come in as arguments.

pub mod error;
pub mod export;
pub mod native;
pub mod recognise;
mod saved;
mod target;

use std::collections::{BTreeSet, btree_map::Entry};

pub use error::{Mistake, ReadError, from_toml, refuse_newer};
pub use export::Export;
pub use recognise::Format;
pub use target::Target;

use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
pub use crate::ecosystem::{
    conda::locks as conda,
    native::locks as cmake,
    python::locks::{installed, pin, poetry, pylock, requirements, uv},
};
use crate::model::{
    Coverage, Fact, Kind, Origin, PackageSource, Requirement, Requirer, Role, Scope, Section,
    Snapshot, Value,
};
use crate::text::{tidy_option, tidy_string};

/// Well above any real file, and low enough that comparing two stays quick.
const MOST_FACTS: usize = 100_000;
const MOST_SCOPES: usize = 5_000;
const MOST_ROOTS: usize = 4_000;
const MOST_VERSIONS: usize = 100;

/// The snapshot that a file in this format describes.
pub fn read(format: Format, text: &str) -> Result<Snapshot, ReadError> {
    let snapshot = match format {
        Format::Native => native::read(text),
        Format::Requirements => requirements::read(text),
        Format::Saved => saved::read(text),
        Format::Pylock => pylock::read(text),
        Format::Uv => uv::read(text),
        Format::Poetry => poetry::read(text),
        Format::Conda => conda::read(text),
        Format::CmakeCache => cmake::read(text),
    }?;
    checked(snapshot)
}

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

pub fn within_limits(snapshot: &Snapshot) -> Result<(), ReadError> {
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
    match section.facts.entry(python_name(name)) {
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

/// A package as an installer's lock lists it.
pub struct Locked {
    pub name: String,
    pub version: Option<String>,
    pub source: PackageSource,
    pub dependencies: Vec<String>,
}

/// The section of an installer's lock.
pub fn locked_section(packages: Vec<Locked>, coverage: Coverage) -> Section {
    let mut section = sole_section(PYTHON_PACKAGE, coverage);
    let demand = |by| Requirement { by, specifier: String::new(), at: None };
    for Locked { name, version, source, .. } in &packages {
        let mut fact = Fact::new(version.clone().map_or(Value::Present, Value::Is), None);
        fact.package.source = source.clone();
        fact.package.required_by.push(demand(Requirer::Lockfile));
        add_alternative(&mut section, name, fact);
    }
    for Locked { name, dependencies, .. } in &packages {
        for dependency in dependencies {
            if let Some(fact) = section.facts.get_mut(&python_name(dependency)) {
                fact.package.required_by.push(demand(Requirer::Package(python_name(name))));
            }
        }
    }
    section
}

/// A folder that a lock names, relative to the project.
pub fn source_in(folder: &str) -> PackageSource {
    if matches!(folder, "" | "." | "./") { PackageSource::Project } else { PackageSource::Local }
}

pub fn one_of(mut values: Vec<String>) -> Value {
    match values.len() {
        0 | 1 => values.pop().map_or(Value::Present, Value::Is),
        _ => Value::OneOf(values),
    }
}

/// A source as locks and JSON spell it: `project`, `local` or a URL.
pub fn source_named(name: Option<String>) -> PackageSource {
    match name {
        None => PackageSource::Index,
        Some(name) if name == "project" => PackageSource::Project,
        Some(name) if name == "local" => PackageSource::Local,
        Some(url) => PackageSource::Url(url),
    }
}

pub fn tidy(text: &mut String) {
    *text = tidy_string(text);
}

pub fn tidy_section(section: &mut Section) {
    section.scope = Scope::named(tidy_string(section.scope.name()));
    section.runtime.iter_mut().for_each(tidy);
    for (mut name, mut fact) in std::mem::take(&mut section.facts) {
        tidy(&mut name);
        tidy_fact(&mut fact);
        if let (crate::model::Nature::Setting, Value::Is(value)) =
            (section.kind.nature, &mut fact.value)
        {
            *value = tidy_option(&name, value);
        }
        let is_python = section.kind == PYTHON_PACKAGE;
        section.facts.insert(if is_python { python_name(&name) } else { name }, fact);
    }
}

pub fn tidy_fact(Fact { value, package, .. }: &mut Fact) {
    match value {
        Value::Is(text) => tidy(text),
        Value::OneOf(texts) => {
            let distinct: BTreeSet<String> = texts.iter().map(|text| tidy_string(text)).collect();
            *value = one_of(distinct.into_iter().collect());
        }
        Value::Absent | Value::Present => {}
    }
    package.build.iter_mut().chain(&mut package.channel).for_each(tidy);
    if let PackageSource::Url(url) = &mut package.source {
        tidy(url);
    }
    for requirement in &mut package.required_by {
        tidy(&mut requirement.specifier);
        if let Requirer::File(name) | Requirer::Package(name) = &mut requirement.by {
            tidy(name);
        }
    }
}

/// A commit of a repository, as a requirement spells it.
pub fn vcs_url(system: &str, repository: &str, commit: &str, folder: Option<&str>) -> String {
    let folder = folder.map(|folder| format!("#subdirectory={folder}")).unwrap_or_default();
    format!("{system}+{repository}@{commit}{folder}")
}

/// The formats and environment folders of one ecosystem.
pub struct Support {}

impl Support {
    pub const NONE: Support = Support {};
}

/// Every kind of fact, and every ecosystem's [`Support`].
pub struct Formats {}

impl Formats {
    pub fn new(_: Vec<Kind>, _: Vec<&'static Support>) -> Formats {
        Formats {}
    }
}
