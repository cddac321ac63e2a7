//! What holds for any input: no credential or control character gets out, and no log is too much.

mod credentials;
mod diffs;
mod limits;
#[path = "../support/mod.rs"]
mod support;
