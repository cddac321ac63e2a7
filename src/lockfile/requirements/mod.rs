//! pip's `requirements.txt`.

mod line;
mod read;
mod write;

pub(super) use line::{Line, source_at};
pub(super) use read::{add_line, read, recognises};
pub use write::write;
