//! System packages: apt, dnf and apk.

mod kind;

pub mod readers;
pub mod replay;

pub use kind::SYSTEM_PACKAGE;

pub const ECOSYSTEM: super::Ecosystem = super::Ecosystem {
    kinds: &[SYSTEM_PACKAGE],
    reading: &replay::READING,
    locks: &crate::lockfile::Support::NONE,
    identify: kind::identify,
    evidence: None,
};
