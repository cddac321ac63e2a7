//! pip's `requirements.txt`.

mod line;
mod read;

pub(super) use read::{read, recognises};
