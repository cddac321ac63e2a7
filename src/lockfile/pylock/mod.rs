//! The standard `pylock.toml`.

mod read;
mod write;

pub(super) use read::read;
pub use write::{File, releases, write};
