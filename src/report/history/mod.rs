//! The reports of `history`.

pub mod json;
pub mod text;
mod timeline;
