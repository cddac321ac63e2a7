//! System packages: apt, dnf and apk.

mod kind;

mod readers;

pub use kind::SYSTEM_PACKAGE;

pub const ECOSYSTEM: super::Ecosystem = super::Ecosystem {
    kinds: &[SYSTEM_PACKAGE],
    reading: &readers::READING,
    plan_trials: None,
    locks: &crate::lockfile::Support::NONE,
    identify: kind::identify,
    evidence: None,
    capture: None,
};
