//! The reports of `show`.

pub mod json;
pub mod outline;
pub mod text;
