//! How two builds behaved differently.

mod builds;
pub(super) mod mask;
mod output;
mod results;
mod steps;
mod symptoms;

use schemars::JsonSchema;
use serde::Serialize;

pub(super) use builds::{Builds, identity};
pub(super) use output::new_lines;
pub use output::{FileChange, OutputChange};
pub use results::{FeatureChange, TestChange, TotalsChange};
pub use steps::{StepChange, StepRun, StepStatus};
pub use symptoms::SymptomGroup;
pub(super) use symptoms::full_text;

use super::Reason;
use crate::model::{LogLine, is_same_commit};

/// Everything that differs in two builds' behaviour.
#[derive(Debug, Clone, Default)]
pub struct Contrast {
    /// The source commits, if both logs state one.
    pub commits: Option<(LogLine, LogLine)>,
    /// Errors before warnings, new before gone, then the commonest first.
    pub symptoms: Vec<SymptomGroup>,
    pub tests: Vec<TestChange>,
    pub totals: Vec<TotalsChange>,
    pub features: Vec<FeatureChange>,
    /// Every named step of either build, changed or not, with its durations side by side.
    pub steps: Vec<StepChange>,
    pub output: Vec<OutputChange>,
    pub files: Vec<FileChange>,
    /// What could not be compared, and why.
    pub not_compared: Vec<Reason>,
}

/// Which of the two builds has something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    New,
    Gone,
}

impl Contrast {
    pub(super) fn of(builds: &Builds) -> Contrast {
        Contrast {
            commits: builds.old.commit.clone().zip(builds.new.commit.clone()),
            symptoms: symptoms::groups(builds),
            tests: results::tests(builds),
            totals: results::totals(builds),
            features: results::features(builds),
            steps: steps::changes(builds),
            output: output::changes(builds),
            files: output::files(builds),
            not_compared: symptoms::not_compared(builds),
        }
    }

    /// Whether both built one commit, or `None` if a log does not say.
    pub fn same_commit(&self) -> Option<bool> {
        let (old, new) = self.commits.as_ref()?;
        Some(is_same_commit(old, new))
    }
}
