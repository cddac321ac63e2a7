//! `diff --format json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Comparison;
use crate::model::Kind;
use crate::report::explanation::json::{BehaviourJson, SuspectJson};
use crate::report::json::{BuildJson, ChangeJson, QuoteJson, SCHEMA};
use crate::report::releases::ReleasesJson;

/// How two builds differ, and why they behaved differently.
#[derive(Serialize, JsonSchema)]
pub struct DiffJson {
    schema: u32,
    old: BuildJson,
    new: BuildJson,
    /// Why the new build failed. `null` if it did not, or if its input does not say.
    error: Option<QuoteJson>,
    changes: Vec<ChangeJson>,
    /// Best first.
    suspects: Vec<SuspectJson>,
    /// The command that would find the cause, where the evidence does not settle it.
    next_command: Option<String>,
    behaviour: BehaviourJson,
    /// Kinds that one of the inputs cannot know.
    skipped: Vec<Kind>,
    /// Only with `--online` or `--index-url`.
    #[serde(skip_serializing_if = "Option::is_none")]
    releases: Option<ReleasesJson>,
}

impl DiffJson {
    pub fn new(&Comparison { old, new, diff, explanation, dates, next }: &Comparison) -> Self {
        let changes = diff.changes.iter().chain(&diff.own_versions);
        DiffJson {
            schema: SCHEMA,
            old: BuildJson::new(old),
            new: BuildJson::new(new),
            error: QuoteJson::error(new, explanation.failure.as_ref()),
            changes: changes.map(|change| ChangeJson::new(change, old, new)).collect(),
            suspects: explanation
                .suspects
                .iter()
                .map(|suspect| SuspectJson::new(suspect, old, new))
                .collect(),
            next_command: next.map(|next| next.command.clone()),
            behaviour: BehaviourJson::new(explanation, old, new),
            skipped: diff.skipped.clone(),
            releases: dates.map(ReleasesJson::new),
        }
    }
}
