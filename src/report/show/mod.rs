//! The reports of `show`.

pub mod json;
