//! What `run` reports: the answer of `explain`, and any proof of it.

use schemars::JsonSchema;
use serde::Serialize;

use super::bisect::{self, Bisection, json::BisectJson};
use super::document::{Block, Document};
use super::explain::{Answer, json::ExplainJson};
use super::json::ChangeJson;

pub struct RunReport<'a> {
    pub answer: &'a Answer<'a>,
    pub proof: Option<&'a Bisection<'a>>,
}

/// One run, against the last green one. It has the fields of `explain`.
#[derive(Serialize, JsonSchema)]
pub struct RunJson {
    #[serde(flatten)]
    answer: ExplainJson,
    /// What `--prove` proved. Empty without a proof.
    cause: Vec<ChangeJson>,
    /// The report of `bisect`, if `--prove` ran it.
    proof: Option<BisectJson>,
}

impl<'a> RunReport<'a> {
    pub fn document(&self) -> Document<'a> {
        let mut document = Document { title: "run".to_owned(), ..self.answer.document() };
        if let Some(proof) = self.proof {
            document.push(Block::Space);
            document.blocks.extend(bisect::document(proof, Vec::new()).blocks);
            if !proof.experiment.cause().is_empty() {
                document.headline = "Proven cause".to_owned();
            }
        }
        document
    }

    pub fn json(&self) -> RunJson {
        RunJson {
            answer: ExplainJson::new(self.answer),
            cause: self.proof.map(|it| BisectJson::new(it).cause).unwrap_or_default(),
            proof: self.proof.map(BisectJson::new),
        }
    }
}
