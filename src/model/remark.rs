//! What installers and build systems did on the way to the final environment.

use super::{Location, Requirement, Scope};

/// A Python package that was taken back to an older version within one log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Downgrade {
    pub name: String,
    pub from: String,
    pub to: String,
    pub scope: Scope,
    pub at: Location,
    /// The requirement that the newer version did not meet, where the log shows one.
    pub forced_by: Option<Requirement>,
    /// Where the same log had asked for the newer version by name, with no limit.
    pub asked_newest_at: Option<Location>,
}

/// Something that a tool said about how it resolved or configured.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    pub kind: RemarkKind,
    pub at: Location,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum RemarkKind {
    /// pip tried several versions of a package.
    Backtracking { package: String },
    /// `package` requires `dependency` under `specifier`, which the environment does not meet.
    /// `installed` is `None` when the dependency is missing, or when nothing could be resolved.
    Conflict { package: String, dependency: String, specifier: String, installed: Option<String> },
    /// A build system switched a feature on or off, with the reason it gave.
    Feature { name: String, enabled: bool, reason: Option<String> },
}

impl RemarkKind {
    /// Whether this switches a feature the other way from `earlier`, as a reconfigure may.
    pub fn reverses(&self, earlier: &RemarkKind) -> bool {
        matches!(
            (self, earlier),
            (RemarkKind::Feature { name, enabled, .. }, RemarkKind::Feature { name: same, enabled: was, .. })
                if enabled != was && name == same
        )
    }
}
