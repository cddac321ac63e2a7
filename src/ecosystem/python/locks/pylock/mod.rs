//! The standard `pylock.toml`.

mod read;
mod write;

pub use read::read;
pub use write::{File, releases, write};
