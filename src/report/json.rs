//! What the JSON of every command shares. Field names are a promise to users' scripts.

use schemars::JsonSchema;
use serde::Serialize;

use crate::explain::Failure;
use crate::model::version::Bump;
use crate::model::{Change, ChangeKind, Kind, Location, LogLine, Outcome, Snapshot};

/// The `schema` field. Fields may be added under one number, never changed or removed.
pub const SCHEMA: u32 = 1;

pub fn to_string(report: &impl Serialize) -> String {
    let json =
        serde_json::to_string_pretty(report).expect("reports hold only strings, numbers and lists");
    // CI runners obey `##[` anywhere in a line. The escape reads back as the same text.
    json.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[") + "\n"
}

/// A line of an input.
#[derive(Serialize, JsonSchema)]
pub struct CitationJson {
    /// Counted from 1. `null` for a lock or an environment's folder.
    line: Option<u64>,
    /// The file within an archive or folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
}

impl CitationJson {
    pub fn new(snapshot: &Snapshot, at: Option<Location>) -> Self {
        CitationJson {
            line: at.map(|at| at.line),
            file: at.and_then(|at| snapshot.files.get(at.file).cloned()),
        }
    }
}

/// Text from a log, and its line.
#[derive(Serialize, JsonSchema)]
pub struct QuoteJson {
    pub text: String,
    #[serde(flatten)]
    pub at: CitationJson,
}

impl QuoteJson {
    pub fn new(build: &Snapshot, line: &LogLine) -> Self {
        QuoteJson { text: line.text.clone(), at: CitationJson::new(build, Some(line.at)) }
    }

    /// The `error` field of a report.
    pub fn error(build: &Snapshot, failure: Option<&Failure>) -> Option<Self> {
        Some(QuoteJson::new(build, failure?.error.as_ref()?))
    }
}

/// One of the builds that a report is about.
#[derive(Serialize, JsonSchema)]
pub struct BuildJson {
    name: String,
    outcome: Outcome,
    /// When it started, as an RFC 3339 time.
    started: Option<String>,
    /// The commit of the project's source.
    commit: Option<String>,
    /// A sentence for each limit that the input passed.
    incomplete: Vec<String>,
}

impl BuildJson {
    pub fn new(snapshot: &Snapshot) -> Self {
        BuildJson {
            name: snapshot.name.clone(),
            outcome: snapshot.outcome,
            started: snapshot.started.map(|time| time.to_string()),
            commit: snapshot.commit.as_ref().map(|commit| commit.text.clone()),
            incomplete: snapshot.cuts.clone(),
        }
    }
}

/// One difference between two builds.
#[derive(Serialize, JsonSchema)]
pub struct ChangeJson {
    kind: Kind,
    name: String,
    /// `null` for the main scope.
    scope: Option<String>,
    /// Every scope that shares this change.
    scopes: Vec<String>,
    old: Option<String>,
    new: Option<String>,
    /// What else tells the two packages apart, for the old and the new: a commit, source or build.
    #[serde(skip_serializing_if = "Option::is_none")]
    variants: Option<[String; 2]>,
    change: ChangeKind,
    /// The size of the version step.
    step: Option<Bump>,
    /// Whether this is the project's own package, whose version is never drift.
    project: bool,
    /// Present if the old side comes from a date, and no build is known to have had it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inferred: bool,
    old_at: CitationJson,
    new_at: CitationJson,
}

impl ChangeJson {
    pub fn new(change: &Change, old: &Snapshot, new: &Snapshot) -> Self {
        ChangeJson {
            kind: change.kind,
            name: change.name.clone(),
            scope: change.scope().map(ToString::to_string),
            scopes: change.scopes.iter().map(ToString::to_string).collect(),
            old: change.old.stated(),
            new: change.new.stated(),
            variants: change.variants().map(|variants| variants.words().clone()),
            change: change.how,
            step: change.bump(),
            project: change.is_own_package(),
            inferred: old.is_inferred(),
            old_at: CitationJson::new(old, change.old.at()),
            new_at: CitationJson::new(new, change.new.at()),
        }
    }
}
