//! One snapshot → findings about its reproducibility.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::snapshot::{Location, Snapshot};

/// What a finding is about. Policy files name these, so they never change.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    /// The environment does not meet a package's requirement.
    Conflict,
    /// A package was installed at its newest version, and then taken back.
    NewestThenDowngraded,
    /// A package was taken back to an older version.
    Downgrade,
    /// No requirement pinned a package.
    Unpinned,
    /// pip tried several versions of a package.
    Backtracking,
    /// The build system switched a feature off.
    FeatureDisabled,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Code::Conflict => "conflict",
            Code::NewestThenDowngraded => "newest-then-downgraded",
            Code::Downgrade => "downgrade",
            Code::Unpinned => "unpinned",
            Code::Backtracking => "backtracking",
            Code::FeatureDisabled => "feature-disabled",
        }
    }
}

/// Something that makes a build harder to reproduce.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub code: Code,
    /// The package or feature.
    pub subject: String,
    /// A sentence that names the subject.
    pub message: String,
    pub at: Option<Location>,
}

/// The findings of one build, by code.
pub fn of(_snapshot: &Snapshot) -> Vec<Finding> {
    Vec::new()
}
