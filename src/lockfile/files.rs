//! Reads a lockfile's text, and the small files in an environment's folder.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Mistake, ReadError};
use crate::text::{self, pattern};

/// A lockfile is parsed whole, so its size is capped.
pub(super) const MOST_MIB: u64 = 16;

pub(super) fn read_text(bytes: impl Read) -> Result<String, ReadError> {
    let mut decoded = Vec::new();
    if text::decoded(bytes).take((MOST_MIB << 20) + 1).read_to_end(&mut decoded)? as u64
        > MOST_MIB << 20
    {
        return Err(ReadError::TooLarge);
    }
    let text = String::from_utf8_lossy(&decoded);
    // With colour forced on, uv colours even the requirements that it prints into a file.
    Ok(pattern!("\x1b\\[[0-9;]*m").replace_all(&text, "").into_owned())
}

/// The wanted entries of a folder, sorted. A missing folder has none.
pub fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>, ReadError> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|cause| within(folder, cause.into()))?;
    paths.retain(|path| is_wanted(&file_name(path)));
    paths.sort();
    Ok(paths)
}

/// What `parse` makes of a file, or `None` if there is no such regular file.
pub fn parsed<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, Mistake>,
) -> Result<Option<T>, ReadError> {
    let read = || Ok(parse(&read_text(File::open(path)?)?)?);
    path.is_file().then(read).transpose().map_err(|cause| within(path, cause))
}

fn within(path: &Path, cause: ReadError) -> ReadError {
    ReadError::Within { file: path.display().to_string(), cause: Box::new(cause) }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
