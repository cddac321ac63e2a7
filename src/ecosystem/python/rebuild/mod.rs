//! Rebuilds Python environments for `bisect`.

pub mod environment;
pub mod first_bad;
pub mod installer;
pub mod pin;
pub mod plan;
pub mod python;
