//! `check --format json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Check, rows::sentence};
use crate::findings::Code;
use crate::model::Kind;
use crate::policy::{Judged, Status, Subject};
use crate::report::json::{BuildJson, ChangeJson, CitationJson, SCHEMA};

/// Whether a build keeps to its lock and policy.
#[derive(Serialize, JsonSchema)]
pub struct CheckJson {
    schema: u32,
    status: Status,
    build: BuildJson,
    /// `null` when only findings and requirements were checked.
    lock: Option<BuildJson>,
    /// What fails the check. Empty exactly when it passes.
    violations: Vec<JudgedJson>,
    warnings: Vec<JudgedJson>,
    /// Changes within their allowance.
    allowed: Vec<JudgedJson>,
    /// How many names both the lock and the build show.
    compared: usize,
    /// Kinds that one of the inputs cannot know.
    skipped: Vec<Kind>,
    /// A sentence for each rule and flag that matches nothing.
    unused: Vec<String>,
    /// The shell command that accepts the new environment.
    accept: Option<String>,
    /// The pins, options and versions that restore the locked one.
    restore: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct JudgedJson {
    #[serde(flatten)]
    subject: SubjectJson,
    message: String,
    /// The `reason` of the rule that matched.
    reason: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum SubjectJson {
    /// A change from the lock (`old`) to the build (`new`).
    Drift(ChangeJson),
    /// A fact of the lock that the build does not show.
    Unverified(ChangeJson),
    Finding {
        code: Code,
        name: String,
        at: CitationJson,
    },
    /// The check as a whole had too little to go on.
    Incomplete,
    /// An entry of `[require]` that the build does not meet. `key` is the list that it is in.
    Unmet {
        key: &'static str,
        name: String,
        at: CitationJson,
    },
    /// An entry of `[require]` to which the build does not show the answer.
    Unproven {
        key: &'static str,
        name: String,
    },
}

impl CheckJson {
    pub fn new(check: &Check) -> Self {
        let Check { lock, build, verdict, .. } = check;
        let list = |all: &[Judged]| all.iter().map(|judged| judged_json(check, judged)).collect();
        CheckJson {
            schema: SCHEMA,
            status: verdict.status(),
            build: BuildJson::new(build),
            lock: lock.map(BuildJson::new),
            violations: list(&verdict.violations),
            warnings: list(&verdict.warnings),
            allowed: list(&verdict.allowed),
            compared: verdict.compared,
            skipped: verdict.skipped.clone(),
            unused: verdict.unused.clone(),
            accept: check.accept_command(),
            restore: check.pins().into_iter().flat_map(|(_, lines)| lines).collect(),
        }
    }
}

fn judged_json(check: &Check, judged: &Judged) -> JudgedJson {
    let change_json =
        |change| ChangeJson::new(change, check.lock.unwrap_or(check.build), check.build);
    let subject = match &judged.subject {
        Subject::Drift(change) => SubjectJson::Drift(change_json(change)),
        Subject::Unverified(change) => SubjectJson::Unverified(change_json(change)),
        Subject::Finding(finding) => SubjectJson::Finding {
            code: finding.code,
            name: finding.subject.clone(),
            at: CitationJson::new(check.build, finding.at),
        },
        Subject::Unmet(it) => SubjectJson::Unmet {
            key: it.key,
            name: it.name.clone(),
            at: CitationJson::new(check.build, it.at),
        },
        Subject::Unproven(it) => SubjectJson::Unproven { key: it.key, name: it.name.clone() },
        Subject::Blind(_) => SubjectJson::Incomplete,
    };
    JudgedJson { subject, message: sentence(&check.row(judged)), reason: judged.reason.clone() }
}
