//! `diff --format json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Comparison;
use crate::report::explanation::json::{BehaviourJson, SuspectJson};
use crate::report::json::{BuildJson, ChangeJson, SCHEMA};
use crate::snapshot::Kind;

/// How two builds differ, and why they behaved differently.
#[derive(Serialize, JsonSchema)]
pub struct DiffJson {
    schema: u32,
    old: BuildJson,
    new: BuildJson,
    changes: Vec<ChangeJson>,
    /// Best first.
    suspects: Vec<SuspectJson>,
    behaviour: BehaviourJson,
    /// The project's own packages whose version moved, which is no drift.
    own_versions: Vec<ChangeJson>,
    /// Kinds that one of the inputs cannot know.
    skipped: Vec<Kind>,
}

impl DiffJson {
    pub fn new(&Comparison { old, new, diff, explanation, .. }: &Comparison) -> Self {
        let changes = |changes: &[_]| {
            changes.iter().map(|change| ChangeJson::new(change, old, new)).collect()
        };
        DiffJson {
            schema: SCHEMA,
            old: BuildJson::new(old),
            new: BuildJson::new(new),
            changes: changes(&diff.changes),
            suspects: explanation
                .suspects
                .iter()
                .map(|suspect| SuspectJson::new(suspect, old, new))
                .collect(),
            behaviour: BehaviourJson::new(explanation, old, new),
            own_versions: changes(&diff.own_versions),
            skipped: diff.skipped.clone(),
        }
    }
}
