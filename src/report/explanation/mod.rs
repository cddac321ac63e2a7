//! The part of a report that says how the behaviour changed, and why.

mod behaviour_json;
pub mod json;
pub mod text;
