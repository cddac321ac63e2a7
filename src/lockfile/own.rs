//! builddrift's own TOML lock. `docs/locks.md` defines it, and every later release must read it.
//!
//! It holds what the environment was, and nothing of how the build got there: an installer may name
//! only the first package to ask for a dependency, so who required what would vary between equal
//! builds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, de::IntoDeserializer};

use super::export::{Export, quoted, shortfall};
use super::facts::{is_on_disk, one_of};
use super::formats::toml_key;
use super::{Head, Mistake, ReadError, Target, from_toml, refuse_newer};
use crate::model::{
    Coverage, Fact, Gap, Kind, Origin, Package, PackageSource, Role, Scope, Section, Snapshot,
    TargetCode, Value,
};
use crate::text::{name_of, tidy_string};

/// The key that marks a file as a lock, and holds its format's version.
pub const VERSION_KEY: &str = "builddrift-lock";
const VERSION: u32 = 1;
const JOBS_KEY: &str = "jobs";

const HEADER: &str = "\
# The environment of one build, written by `builddrift lock` and compared by `builddrift check`.
# A fact is its value, true (there, with no value stated) or false (known not to be there).
";

pub const TARGET: Target = Target {
    name: "toml",
    help: "builddrift's own lock, with every kind of fact",
    needs: "fact about its environment",
    holds: |_| true,
    is_named: |_| false,
    write: |request| Ok(write(request.build)),
};

#[derive(Deserialize)]
struct Versioned {
    #[serde(rename = "builddrift-lock")]
    version: std::num::NonZeroU64,
}

#[derive(Deserialize)]
struct Named {
    #[serde(default)]
    jobs: BTreeSet<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    role: Role,
    coverage: Coverage,
    gap: Option<Gap>,
    /// Format 1's name for [`Section::runtime`].
    python: Option<String>,
    source: Option<DefaultSource>,
    #[serde(default)]
    facts: BTreeMap<String, Entry>,
}

/// Where the packages that state no source came from.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum DefaultSource {
    Index,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a quoted value, true, false, a list of versions, or a table of `version`, `source`, `build`, `channel`, `origin` and `code`"
)]
enum Entry {
    Bare(Stated),
    Detailed(Details),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Stated {
    There(bool),
    One(String),
    Several(Vec<String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Details {
    version: Option<Stated>,
    source: Option<String>,
    build: Option<String>,
    channel: Option<String>,
    origin: Option<String>,
    code: Option<TargetCode>,
}

pub(super) fn recognises(head: &Head) -> bool {
    head.lines().next().and_then(toml_key) == Some(VERSION_KEY) || head.has_toml_key(VERSION_KEY)
}

pub(super) fn read(text: &str, kinds: &[Kind]) -> Result<Snapshot, ReadError> {
    // The version comes first: a later format may change everything else.
    let Versioned { version } = from_toml(text)?;
    refuse_newer("lock format version", &version.to_string(), VERSION)?;
    let mistake = |error| Mistake::in_toml(text, &error);
    // Key by key, since a flattened map would lose the line of a mistake.
    let lock = toml::de::DeTable::parse(text).map_err(mistake)?.into_inner();
    let mut sections = Vec::new();
    let is_kind = |key: &str| key != VERSION_KEY && key != JOBS_KEY;
    for (key, scopes) in lock.into_iter().filter(|(key, _)| is_kind(key.get_ref())) {
        let Some(&kind) = kinds.iter().find(|kind| kind.name == key.get_ref()) else {
            let known: String = kinds.iter().map(|kind| format!(", `{kind}`")).collect();
            let message = format!("unknown field `{key}`, expected one of `{VERSION_KEY}`{known}");
            return Err(Mistake::at(text, key.span().start, message).into());
        };
        let scopes = BTreeMap::<String, Table>::deserialize(scopes.into_deserializer());
        let scopes = scopes.map_err(mistake)?.into_iter();
        sections.extend(scopes.map(|(scope, table)| table.section(kind, scope)));
    }
    let mut lock = Snapshot { origin: Origin::Saved, sections, ..Snapshot::default() };
    let Named { jobs } = from_toml(text)?;
    let mut jobs = jobs.iter().map(|job| tidy_string(job));
    match jobs.len() {
        1 => lock.lone_job = jobs.next(),
        _ => lock.listed_jobs = jobs.collect(),
    }
    Ok(lock)
}

impl Table {
    fn section(self, kind: Kind, scope: String) -> Section {
        let fact = |(name, entry): (String, Entry)| {
            let mut fact = Fact::from(entry);
            fact.package.is_index_shown =
                self.source.is_some() && takes_default(kind, &name, &fact);
            (name, fact)
        };
        Section {
            gap: self.gap,
            runtime: self.python,
            facts: self.facts.into_iter().map(fact).collect(),
            ..Section::new(kind, Scope::named(scope), self.role, self.coverage)
        }
    }
}

impl From<Entry> for Fact {
    fn from(entry: Entry) -> Fact {
        match entry {
            Entry::Bare(stated) => Fact::new(stated.into(), None),
            Entry::Detailed(Details { version, source, build, channel, origin, code }) => Fact {
                package: Package {
                    source: PackageSource::spelt(source),
                    build,
                    channel,
                    origin,
                    code,
                    ..Package::default()
                },
                ..Fact::new(version.map_or(Value::Present, Value::from), None)
            },
        }
    }
}

impl From<Stated> for Value {
    fn from(stated: Stated) -> Value {
        match stated {
            Stated::There(true) => Value::Present,
            Stated::There(false) => Value::Absent,
            Stated::One(text) => Value::Is(text),
            Stated::Several(texts) => one_of(texts),
        }
    }
}

/// The lock of a snapshot: one line a fact, sorted by kind, scope and name.
pub fn write(snapshot: &Snapshot) -> Export {
    let mut sections = snapshot.portable_sections();
    let mut export = Export::default();
    sections.sort_by_cached_key(|section| {
        (section.kind, section.role != Role::Main, section.scope.clone())
    });
    export.line(&format!("{HEADER}{VERSION_KEY} = {VERSION}"));
    write_jobs(&mut export, snapshot);
    export.note_gaps(snapshot, &[]);
    for section in &sections {
        write_section(&mut export, section);
    }
    export.warnings.dedup();
    export
}

fn write_jobs(export: &mut Export, snapshot: &Snapshot) {
    let jobs = snapshot.jobs();
    if jobs.are_several() {
        let lines: String = jobs.names().map(|job| format!("    {},\n", quoted(job))).collect();
        export.line(&format!("{JOBS_KEY} = [\n{lines}]"));
    } else if let Some(job) = &snapshot.lone_job {
        export.line(&format!("{JOBS_KEY} = [{}]", quoted(job)));
    }
}

fn write_section(export: &mut Export, section: &Section) {
    let table = format!("{}.{}", section.kind, key(section.scope.name()));
    export.line(&format!("\n[{table}]"));
    export.line(&format!("role = {}", word(section.role)));
    export.line(&format!("coverage = {}", word(section.coverage)));
    if let Some(gap) = section.gap {
        let reason = gap.reason();
        export.line(&format!("gap = {}  # only part of the environment: {reason}", word(gap)));
        if section.role != Role::Throwaway {
            export.warnings.extend(shortfall(section));
        }
    }
    if let Some(version) = &section.runtime {
        export.line(&format!("python = {}", quoted(version)));
    }
    let defaulted = || section.present().filter(|(name, it)| takes_default(section.kind, name, it));
    if defaulted().next().is_some() && defaulted().all(|(_, it)| it.package.is_index_shown) {
        export.line("source = \"index\"");
    }
    export.line(&format!("[{table}.facts]"));
    for (name, fact) in section.facts.iter().filter(|(_, fact)| !goes_without_saying(section, fact))
    {
        export.entry(&format!("{} = {}", key(name), entry(fact)));
    }
}

/// Whether its table's `source` speaks for a fact. Seeds come with the environment.
fn takes_default(kind: Kind, name: &str, fact: &Fact) -> bool {
    fact.package.source == PackageSource::Index && !kind.seeds.contains(&name)
}

/// A package that came and went leaves the same complete environment as one that never came.
fn goes_without_saying(section: &Section, fact: &Fact) -> bool {
    section.kind.is_package() && section.coverage == Coverage::Complete && !fact.is_present()
}

fn entry(Fact { value, package, .. }: &Fact) -> String {
    let stated = match value {
        Value::Absent => return "false".to_owned(),
        // The project's own version is no part of its environment, and may move with every commit.
        _ if package.source == PackageSource::Project => None,
        Value::Present => None,
        Value::Is(text) => Some(quoted(text)),
        Value::OneOf(texts) => {
            let texts: Vec<String> = texts.iter().map(|text| quoted(text)).collect();
            Some(format!("[{}]", texts.join(", ")))
        }
    };
    let source = match &package.source {
        PackageSource::Url(url) if is_on_disk(url) => PackageSource::on_disk(url).spelling(),
        source => source.spelling(),
    };
    let (build, channel) = (package.build.as_deref(), package.channel.as_deref());
    let (code, origin) = (package.code.map(name_of), package.origin.as_deref());
    let details: Vec<String> = [
        ("build", build),
        ("channel", channel),
        ("code", code.as_deref()),
        ("origin", origin),
        ("source", source.as_deref()),
    ]
    .into_iter()
    .filter_map(|(key, text)| Some(format!("{key} = {}", quoted(text?))))
    .collect();
    if details.is_empty() {
        return stated.unwrap_or_else(|| "true".to_owned());
    }
    let version = stated.map(|stated| format!("version = {stated}, ")).unwrap_or_default();
    format!("{{ {version}{} }}", details.join(", "))
}

fn key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if !name.is_empty() && name.chars().all(is_bare) { name.to_owned() } else { quoted(name) }
}

fn word(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).to_string()
}
