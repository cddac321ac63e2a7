//! Inputs that list an environment rather than log a build: lockfiles and environments' folders.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

use crate::snapshot::Snapshot;

/// The snapshot of a lockfile, or `None`, with `rest` untouched, if this is none.
/// `head` is the first 64 KiB of the file, undecoded, and `rest` what follows.
pub fn of_file(_name: &str, _head: &[u8], _rest: &mut dyn Read) -> Result<Option<Snapshot>> {
    Ok(None)
}

/// The snapshot of a virtualenv or conda environment, or `None` if the folder is neither.
pub fn of_folder(_folder: &Path) -> Result<Option<Snapshot>> {
    Ok(None)
}
