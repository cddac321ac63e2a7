//! The reports of `history`.

pub mod json;
mod layout;
mod timeline;

pub use layout::document;
