//! pip's `requirements.txt`.

mod line;
mod read;
mod write;

pub use line::{Line, source_at};
pub use read::{FORMAT, add_line};
pub use write::TARGET;
