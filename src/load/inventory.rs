//! Inputs that list an environment rather than log a build: lockfiles and environments' folders.

mod folder;

use std::io::{self, Read};

pub use folder::of_folder;

use crate::lockfile::{self, Format, ReadError};
use crate::model::Snapshot;
use crate::text::{self, base_name, pattern};

/// A lockfile is parsed whole, so its size is capped.
const MOST_MIB: u64 = 16;
/// A head of this length may end in the middle of a line.
const HEAD_BYTES: usize = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Lockfile(#[from] ReadError),
    #[error("it starts like a lockfile, but is larger than the {MOST_MIB} MiB that one may be")]
    TooLarge,
    #[error("{file}: {cause}")]
    Within { file: String, cause: Box<Error> },
}

/// The snapshot of a lockfile, or `None`, with `rest` untouched, if this is none.
/// `head` is the first 64 KiB of the file, undecoded, and `rest` what follows.
pub fn of_file(name: &str, head: &[u8], rest: &mut dyn Read) -> Result<Option<Snapshot>, Error> {
    let start = read_text(head)?;
    let whole_lines = match start.rsplit_once('\n') {
        Some((lines, _)) if head.len() >= HEAD_BYTES => lines,
        _ => &start,
    };
    let Some(format) = Format::of(base_name(name), whole_lines) else { return Ok(None) };
    Ok(Some(lockfile::read(format, &read_text(head.chain(rest))?)?))
}

fn read_text(bytes: impl Read) -> Result<String, Error> {
    let mut decoded = Vec::new();
    if text::decoded(bytes).take((MOST_MIB << 20) + 1).read_to_end(&mut decoded)? as u64
        > MOST_MIB << 20
    {
        return Err(Error::TooLarge);
    }
    let text = String::from_utf8_lossy(&decoded);
    // With colour forced on, uv colours even the requirements that it prints into a file.
    Ok(if text.contains('\x1b') {
        pattern!("\x1b\\[[0-9;]*m").replace_all(&text, "").into_owned()
    } else {
        text.into_owned()
    })
}
