//! `explain --format json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Answer;
use crate::diff::Diff;
use crate::model::Origin;
use crate::report::diff::{Comparison, json::DiffJson};

/// Why a build failed. It has the fields of `diff`, with the baseline as `old`.
#[derive(Serialize, JsonSchema)]
pub struct ExplainJson {
    #[serde(flatten)]
    diff: DiffJson,
    baseline: BaselineJson,
}

/// What the build was compared with.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum BaselineJson {
    Log,
    /// A lock, a freeze, a saved snapshot or an environment's folder.
    Lock,
    /// What an index would have given on this day. It is inferred, and was not seen.
    Date {
        date: String,
    },
    None,
}

impl ExplainJson {
    pub fn new(Answer(comparison): &Answer) -> Self {
        let no_changes = Diff::default();
        let (baseline, diff) = match comparison.old.origin {
            Origin::Log => (BaselineJson::Log, comparison.diff),
            Origin::Capture | Origin::Saved | Origin::Inventory(_) => {
                (BaselineJson::Lock, comparison.diff)
            }
            Origin::Inferred { day, .. } => {
                (BaselineJson::Date { date: day.to_string() }, comparison.diff)
            }
            Origin::Nothing => (BaselineJson::None, &no_changes),
        };
        ExplainJson { diff: DiffJson::new(&Comparison { diff, ..*comparison }), baseline }
    }
}
