//! pip's `requirements.txt`.

mod line;
mod read;
mod write;

pub use line::{Line, source_at};
pub use read::{add_line, read, recognises};
pub use write::write;
