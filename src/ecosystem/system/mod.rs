//! System packages: apt, dnf and apk.

mod kind;

mod readers;

pub use kind::SYSTEM_PACKAGE;

pub const ECOSYSTEM: super::Ecosystem = super::Ecosystem {
    kinds: &[SYSTEM_PACKAGE],
    reading: &readers::READING,
    locks: &crate::lockfile::Support::NONE,
    identify: kind::identify,
    evidence: None,
};
