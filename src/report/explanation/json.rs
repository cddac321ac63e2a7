//! Suspects in JSON.

use schemars::JsonSchema;
use serde::Serialize;

pub use super::behaviour_json::BehaviourJson;

use crate::explain::{Confidence, Link, Reason, Rule, Strength, Suspect};
use crate::model::{ChangeKind, Kind, Snapshot};
use crate::report::json::CitationJson;

/// A change that may explain the new behaviour.
#[derive(Serialize, JsonSchema)]
pub struct SuspectJson {
    kind: Kind,
    name: String,
    /// `null` for the main scope.
    scope: Option<String>,
    old: Option<String>,
    new: Option<String>,
    change: ChangeKind,
    /// Present if the old side comes from a date, and no build is known to have had it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inferred: bool,
    /// Only the first suspect can be `likely`.
    confidence: Confidence,
    /// Strongest first.
    reasons: Vec<ReasonJson>,
    /// How the package got there, and which other change made it move.
    origin: Vec<SentenceJson>,
    /// The requirements that lead from what the project asked for to the package.
    path: Vec<LinkJson>,
    /// The pin or flag to try. `null` without evidence.
    remedy: Option<String>,
}

/// One piece of evidence.
#[derive(Serialize, JsonSchema)]
struct ReasonJson {
    /// `null` for a reason that is not drawn from the two logs' symptoms.
    rule: Option<Rule>,
    /// `null` for a reason that is not drawn from the two logs' symptoms.
    strength: Option<Strength>,
    #[serde(flatten)]
    sentence: SentenceJson,
}

/// A statement for people to read, with the lines that bear it out. The wording may change.
#[derive(Serialize, JsonSchema)]
pub(super) struct SentenceJson {
    text: String,
    old_at: CitationJson,
    new_at: CitationJson,
}

/// One requirement.
#[derive(Serialize, JsonSchema)]
struct LinkJson {
    /// A package, a requirements file, `the command line` or `the project's lockfile`.
    by: String,
    package: String,
    /// Empty when any version would do, or when the log does not say.
    specifier: String,
}

impl SuspectJson {
    pub fn new(suspect: &Suspect, old: &Snapshot, new: &Snapshot) -> Self {
        let change = &suspect.change;
        let sentence = |reason| SentenceJson::new(reason, old, new);
        let reasons = suspect.reasons.iter();
        let link = |link: &Link| LinkJson {
            by: link.by.to_string(),
            package: link.package.clone(),
            specifier: link.specifier.clone(),
        };
        SuspectJson {
            kind: change.kind,
            name: change.name.clone(),
            scope: change.scope().map(ToString::to_string),
            old: change.old.stated(),
            new: change.new.stated(),
            change: change.how,
            inferred: old.is_inferred(),
            confidence: suspect.confidence,
            reasons: reasons
                .map(|reason| ReasonJson {
                    rule: reason.rule,
                    strength: reason.strength,
                    sentence: sentence(reason),
                })
                .collect(),
            origin: suspect.origin.iter().map(sentence).collect(),
            path: suspect.path.iter().map(link).collect(),
            remedy: suspect.remedy.as_ref().map(ToString::to_string),
        }
    }
}

impl SentenceJson {
    pub(super) fn new(reason: &Reason, old: &Snapshot, new: &Snapshot) -> Self {
        SentenceJson {
            text: reason.text.clone(),
            old_at: CitationJson::new(old, reason.old_at),
            new_at: CitationJson::new(new, reason.new_at),
        }
    }
}
