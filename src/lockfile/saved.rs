//! Reads `show --format json`. Fields that a later release adds under the same schema are skipped.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::facts::one_of;
use super::{Head, ReadError, from_json, refuse_newer};
use crate::model::{
    Coverage, Downgrade, Fact, Gap, Kind, Location, LogLine, Origin, Outcome, Package,
    PackageSource, Requirement, Requirer, Role, Root, Roots, Scope, Section, Snapshot, TargetCode,
    Value,
};
use crate::text::{base_name, clip, pattern, tidy_string};

#[derive(Deserialize)]
struct Versioned {
    schema: u64,
}

#[derive(Deserialize)]
struct Saved {
    facts: Vec<SavedFact>,
    #[serde(default)]
    name: String,
    #[serde(default)]
    outcome: Outcome,
    started: Option<jiff::Timestamp>,
    commit: Option<String>,
    #[serde(default)]
    incomplete: Vec<String>,
    #[serde(default)]
    absent: Vec<SavedFact>,
    #[serde(default)]
    downgrades: Vec<SavedDowngrade>,
    #[serde(default)]
    scopes: Vec<SavedScope>,
    #[serde(default)]
    roots: Vec<Root>,
}

#[derive(Deserialize)]
struct SavedFact {
    kind: Kind,
    name: String,
    value: Option<String>,
    scope: Option<String>,
    #[serde(flatten)]
    at: Citation,
    source: Option<String>,
    #[serde(default)]
    from_index: bool,
    #[serde(default)]
    required_by: Vec<SavedRequirement>,
    pinned: Option<bool>,
    build: Option<String>,
    channel: Option<String>,
    origin: Option<String>,
    code: Option<TargetCode>,
}

#[derive(Deserialize)]
struct Citation {
    line: Option<u32>,
    file: Option<String>,
}

#[derive(Deserialize)]
struct SavedRequirement {
    by: String,
    name: Option<String>,
    specifier: String,
    #[serde(flatten)]
    at: Citation,
}

#[derive(Deserialize)]
struct SavedDowngrade {
    name: String,
    from: String,
    to: String,
    scope: Option<String>,
    #[serde(flatten)]
    at: Citation,
    forced_by: Option<SavedRequirement>,
}

#[derive(Deserialize)]
struct SavedScope {
    kind: Kind,
    name: String,
    role: Role,
    coverage: Coverage,
    gap: Option<Gap>,
    python: Option<String>,
}

pub fn recognises(&Head { name, text }: &Head) -> bool {
    // `jq --sort-keys` moves the schema to the end, and `absent` to the start.
    let opening = pattern!(r#"^[ \t\r\n]*\{[ \t\r\n]*"(?:schema": ?[0-9]|absent": ?\[)"#);
    let has_keys = || text.contains("\"schema\"") && text.contains("\"facts\"");
    text.trim_start().starts_with('{')
        && (opening.is_match(text) || (name.ends_with(".json") && has_keys()))
}

pub fn read(text: &str) -> Result<Snapshot, ReadError> {
    refuse_newer("JSON schema", &from_json::<Versioned>(text)?.schema.to_string(), 1)?;
    let saved: Saved = from_json(text)?;
    let mut builder = Builder { log: saved.name, ..Builder::default() };
    saved.scopes.into_iter().for_each(|scope| builder.open(scope));
    saved.facts.into_iter().for_each(|fact| builder.add(fact.value(), fact));
    saved.absent.into_iter().for_each(|fact| builder.add(Value::Absent, fact));
    let downgrades = saved.downgrades.into_iter().map(|saved| builder.downgrade(saved)).collect();
    let roots = saved.roots.into_iter().filter(|root| root.path.len() > 1);
    let mut files: Vec<(String, usize)> = builder.files.into_iter().collect();
    files.sort_by_key(|(_, index)| *index);
    Ok(Snapshot {
        origin: Origin::Saved,
        files: files.iter().map(|(name, _)| tidy_string(name)).collect(),
        outcome: saved.outcome,
        started: saved.started,
        commit: saved
            .commit
            .map(|text| LogLine { at: Location::default(), text: tidy_string(&text) }),
        sections: builder.sections.into_values().collect(),
        roots: Roots(roots.map(|root| Root { path: tidy_string(&root.path), ..root }).collect()),
        downgrades,
        cuts: saved.incomplete,
        ..Snapshot::default()
    })
}

impl SavedFact {
    fn value(&self) -> Value {
        match self.value.as_deref() {
            Some(text) if self.kind.is_package() => {
                one_of(text.split(" or ").map(str::to_owned).collect())
            }
            text => text.map_or(Value::Present, Value::is),
        }
    }
}

#[derive(Default)]
struct Builder {
    /// The input that was saved. Lines are still its lines, and are cited under its name.
    log: String,
    files: BTreeMap<String, usize>,
    /// The main scope has no name here, as in the JSON.
    sections: BTreeMap<(Kind, Option<String>), Section>,
}

impl Builder {
    fn open(&mut self, SavedScope { kind, name, role, coverage, gap, python }: SavedScope) {
        let section = Section {
            gap,
            runtime: python,
            ..Section::new(kind, Scope::named(&name), role, coverage)
        };
        self.sections.insert((kind, (role != Role::Main).then_some(name)), section);
    }

    fn add(&mut self, value: Value, saved: SavedFact) {
        let SavedFact { kind, name, scope, build, channel, from_index: is_index_shown, .. } = saved;
        let lacks_requests = saved.pinned.is_none() && !saved.required_by.is_empty();
        let required_by =
            saved.required_by.into_iter().filter_map(|saved| self.requirement(saved)).collect();
        let source = PackageSource::spelt(saved.source);
        let package = Package {
            source,
            required_by,
            lacks_requests,
            build,
            channel,
            is_index_shown,
            origin: saved.origin,
            code: saved.code,
        };
        let fact = Fact { package, ..Fact::new(value, self.locate(saved.at)) };
        let section = self.sections.entry((kind, scope)).or_insert_with_key(|(_, scope)| {
            let role = if scope.is_some() { Role::Other } else { Role::Main };
            Section::new(
                kind,
                scope.as_ref().map(Scope::named).unwrap_or_default(),
                role,
                Coverage::Partial,
            )
        });
        section.facts.insert(name, fact);
    }

    fn downgrade(&mut self, saved: SavedDowngrade) -> Downgrade {
        let mut sections = self.sections.iter();
        let section =
            sections.find(|((kind, scope), _)| kind.has_findings && *scope == saved.scope);
        Downgrade {
            name: tidy_string(&saved.name),
            from: tidy_string(&saved.from),
            to: tidy_string(&saved.to),
            scope: section
                .map(|(_, section)| Scope::named(tidy_string(section.scope.name())))
                .unwrap_or_default(),
            at: self.locate(saved.at).unwrap_or_default(),
            forced_by: saved.forced_by.and_then(|saved| self.requirement(saved)),
            asked_newest_at: None,
        }
    }

    fn requirement(&mut self, saved: SavedRequirement) -> Option<Requirement> {
        let by = match (saved.by.as_str(), saved.name.as_deref().map(tidy_string)) {
            ("command-line", _) => Requirer::CommandLine,
            ("lockfile", _) => Requirer::Lockfile,
            ("unstated", _) => Requirer::Unstated,
            ("file", Some(path)) => Requirer::File(path),
            ("package", Some(name)) => Requirer::Package(name),
            _ => return None,
        };
        Some(Requirement {
            by,
            specifier: tidy_string(&saved.specifier),
            at: self.locate(saved.at),
        })
    }

    fn locate(&mut self, Citation { line, file }: Citation) -> Option<Location> {
        let line = line?.into();
        let log = base_name(&self.log);
        let name = file.unwrap_or_else(|| clip(log, 100).into_owned());
        let next = self.files.len();
        Some(Location { file: *self.files.entry(name).or_insert(next), line })
    }
}
