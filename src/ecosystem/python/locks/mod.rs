//! Python's lockfiles and environment folders.

pub mod installed;
pub mod pin;
pub mod poetry;
pub mod pylock;
pub mod requirements;
pub mod uv;

pub const SUPPORT: crate::lockfile::Support = crate::lockfile::Support {};
