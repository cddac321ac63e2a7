//! The part of a report that says how the behaviour changed, and why.

pub mod json;
pub mod text;
