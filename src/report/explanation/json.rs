//! Suspects and behaviour in JSON.

use schemars::JsonSchema;
use serde::Serialize;

use crate::explain::{Confidence, Explanation, Suspect};
use crate::snapshot::{Kind, Snapshot};

#[derive(Serialize, JsonSchema)]
pub struct SuspectJson {
    kind: Kind,
    name: String,
    confidence: Confidence,
}

impl SuspectJson {
    pub fn new(suspect: &Suspect, _old: &Snapshot, _new: &Snapshot) -> Self {
        SuspectJson {
            kind: suspect.change.kind,
            name: suspect.change.name.clone(),
            confidence: suspect.confidence,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct BehaviourJson {}

impl BehaviourJson {
    pub fn new(_explanation: &Explanation, _old: &Snapshot, _new: &Snapshot) -> Self {
        BehaviourJson {}
    }
}
