//! Changes and findings → violations.
//!
//! A [`Policy`] is the defaults, the [`Rule`]s of a [policy file](mod@file) and the flags. It judges a
//! build against a lock, and its [`Verdict`] says what fails, what warns and what could not be
//! verified. `docs/policy.md` defines the default policy and its file.

mod allowance;
mod earned;
pub mod file;
mod folder;
mod jobs;
mod judge;
mod noise;
mod pattern;
mod require;
mod verdict;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use allowance::Allowance;
pub use pattern::Pattern;
pub use verdict::{Judged, Shortfall, Status, Subject, Verdict};

use crate::diff::Naming;
use crate::findings::Code;
use crate::model::KeyTools;

/// What fails a check, what only warns, and what is let through.
#[derive(Debug, Default)]
pub struct Policy {
    /// The last that matches wins.
    pub rules: Vec<Rule>,
    /// For whatever no rule gives an allowance.
    pub allow: Allowance,
    pub ignore: Vec<Pattern>,
    /// With any, all else is ignored.
    pub only: Vec<Pattern>,
    pub allow_unverified: bool,
    /// Findings that are not listed are ignored.
    pub findings: BTreeMap<Code, Level>,
    pub key_tools: KeyTools,
    pub naming: Naming,
    pub require: require::Requirements,
}

/// How the facts whose names match are judged.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// A glob over `name` or `kind/name`, or `code/name` for a finding. Case does not matter.
    #[serde(rename = "match")]
    #[schemars(with = "String")]
    pub pattern: Pattern,
    /// The change that passes: `none`, `patch`, `minor`, `any`, or a range such as `>=1.18,<2`.
    #[schemars(with = "Option<String>")]
    pub allow: Option<Allowance>,
    /// What any other change does. Without it, the default for that kind of fact holds.
    pub level: Option<Level>,
    /// Shown beside whatever this rule reports.
    pub reason: Option<String>,
}

/// What a change or a finding does to the check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// It is reported, and fails the check.
    Deny,
    /// It is reported.
    Warn,
    /// It is not reported.
    Ignore,
}

impl Policy {
    /// Whether a check with no lock has anything to look at.
    pub fn needs_no_lock(&self) -> bool {
        !self.require.is_empty() || self.findings.values().any(|level| *level != Level::Ignore)
    }
}
