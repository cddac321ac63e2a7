//! The standard `pylock.toml`.

mod read;
mod write;

pub use read::FORMAT;
pub use write::TARGET;
