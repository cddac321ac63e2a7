//! The facts of one kind in one scope, and how much of the truth they are.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fact, Kind, Location, Scope, Trail, Value};

/// The facts of one kind in one scope, by name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section {
    pub kind: Kind,
    pub scope: Scope,
    pub role: Role,
    pub coverage: Coverage,
    /// Why the input shows only part of this environment, where that is known.
    pub gap: Option<Gap>,
    /// The version of the interpreter under these packages, where it is known.
    pub runtime: Option<String>,
    /// The line that shows that version.
    pub runtime_at: Option<Location>,
    /// Whether a lock also lists packages by their path alone, with no name.
    pub lists_paths: bool,
    pub basis: Basis,
    /// Known absences included.
    pub facts: BTreeMap<String, Fact>,
    pub trail: Trail,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The environment that reports lead with.
    Main,
    /// Another environment that lasts.
    Other,
    /// An environment made to build one package, and then deleted.
    Throwaway,
}

/// What it means when a section lacks a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    /// The name is unknown: the build may have had it.
    Partial,
    /// The name is absent: the install finished without it, or the command or list omits it.
    Complete,
    /// The name is absent, and those listed need not all be there, as in a lock for many platforms.
    Superset,
}

/// What a log's facts say of the packages that an environment came with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// It came with none, or the input is no log.
    Own,
    /// Only those that an install needed are shown.
    Needs,
    /// A listing shows them all.
    Listing,
}

/// Why a log shows only part of an environment.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    /// The environment held packages before the log starts.
    Preexisting,
    /// An installer ran without listing what it installed.
    Quiet,
    /// A step was served from a cache, and printed nothing.
    Cached,
    /// Part of the log is missing.
    Clipped,
    /// An install or configure failed, was cancelled or is cut off.
    Unfinished,
    /// Installs ran at once, and their lines cannot be told apart.
    Mixed,
}

impl Section {
    pub fn new(kind: Kind, scope: Scope, role: Role, coverage: Coverage) -> Self {
        Section {
            kind,
            scope,
            role,
            coverage,
            gap: None,
            runtime: None,
            runtime_at: None,
            lists_paths: false,
            basis: Basis::Own,
            facts: BTreeMap::new(),
            trail: Trail::default(),
        }
    }

    /// The facts that are not known absences.
    pub fn present(&self) -> impl Iterator<Item = (&str, &Fact)> {
        self.facts
            .iter()
            .filter(|(_, fact)| fact.is_present())
            .map(|(name, fact)| (name.as_str(), fact))
    }

    /// A copy with `rewrite` applied to every name and value that can hold a path.
    pub(super) fn with_text(&self, rewrite: impl Fn(&str) -> String) -> Section {
        if !self.kind.holds_paths && self.facts.values().all(|it| it.package.origin.is_none()) {
            return self.clone();
        }
        let rewrite = |name: &str, fact: &Fact| {
            let mut fact = fact.clone();
            fact.package.origin = fact.package.origin.as_deref().map(&rewrite);
            if let Value::Is(text) = &mut fact.value {
                *text = rewrite(text);
            }
            (rewrite(name), fact)
        };
        let facts = self.facts.iter().map(|(name, fact)| rewrite(name, fact)).collect();
        Section { facts, trail: self.trail.rewritten(rewrite), ..self.clone() }
    }

    /// What the log said of a name, oldest first.
    pub fn course(&self, name: &str) -> impl DoubleEndedIterator<Item = &Fact> + Clone {
        self.trail.of(name).iter().chain(self.facts.get(name))
    }

    /// All that the log said of it, whether or not that held to the end.
    pub fn statements(&self) -> impl Iterator<Item = (&String, &Fact)> {
        self.trail.statements().chain(&self.facts)
    }

    /// What would make a log show all of it, worded as an order.
    pub fn way_to_list(&self) -> Option<String> {
        if self.gap == Some(Gap::Unfinished) {
            return None;
        }
        let usual = || Some(format!("run {} after the install", self.kind.listing_command?));
        self.trail.way_to_list.clone().or_else(usual)
    }
}

impl Gap {
    /// The reason, worded to follow "because".
    pub fn reason(self) -> &'static str {
        match self {
            Gap::Preexisting => "the environment held packages before the log starts",
            Gap::Quiet => "an installer ran quietly",
            Gap::Cached => "a step was cached",
            Gap::Clipped => "part of the log is missing",
            Gap::Unfinished => "an install or configure did not finish",
            Gap::Mixed => "the output of two installs is mixed",
        }
    }
}
