//! The reports of `show`.

pub mod json;
mod layout;

pub use layout::document;
