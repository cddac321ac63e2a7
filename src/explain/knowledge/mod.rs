//! Small general tables: what things are called, and what belongs to what.
//!
//! None of them says what a release broke. The next breakage would not be in such a table.

pub use crate::ecosystem::native::names as libraries;
pub use crate::text::{keys_listing, lists, words_under};
pub mod options;
pub mod programs;
pub mod python;
