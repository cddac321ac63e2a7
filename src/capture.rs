//! This machine's environments, as a block of text.

use std::path::PathBuf;

use crate::survey::{self, Surveyed};
use crate::{block, ecosystem};

/// Looks in `folders`, or with none in the current one.
pub fn survey(folders: &[PathBuf]) -> Surveyed {
    survey::take(folders, &ecosystem::looks(), ecosystem::reading())
}

/// The block. What cannot be read is left out, and so stays unknown.
#[allow(dead_code, reason = "for commands that add a capture to output of their own")]
pub fn take(folders: &[PathBuf]) -> String {
    block::write(&survey(folders).listings)
}
