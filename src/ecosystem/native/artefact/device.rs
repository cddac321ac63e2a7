//! A run of containers of GPU code, as a linker joins them: one for each source file.

use anyhow::{Result, bail};

use super::contents::Contents;
use super::window::Window;
use super::{bundle, compressed, fatbin};

/// Adds the targets of the container at the start of a window, and returns its size, which is never 0.
type Reader = fn(Window, &mut Contents) -> Result<u64>;

const READERS: [(&[u8], Reader); 4] = [
    (fatbin::MAGIC, fatbin::read),
    (bundle::MAGIC.as_bytes(), bundle::read),
    (bundle::PACKAGE_MAGIC, bundle::read_package),
    (compressed::MAGIC, compressed::read),
];

/// Two of the marks are plain letters, with which a text may start. No text goes on with a NUL.
pub fn recognises(head: &[u8]) -> bool {
    reader(head).is_some() && head.iter().take(32).any(|byte| *byte == 0)
}

fn reader(head: &[u8]) -> Option<Reader> {
    READERS.iter().find(|(magic, _)| head.starts_with(magic)).map(|(_, read)| *read)
}

pub fn read(mut rest: Window, contents: &mut Contents) -> Result<()> {
    while rest.size > 0 {
        let head = rest.head()?;
        let padding = head.iter().take_while(|byte| **byte == 0).count() as u64;
        rest = rest.after(match reader(&head) {
            Some(read) => read(rest, contents)?,
            None if padding > 0 => padding,
            None => bail!("its GPU code has a part of no known form"),
        })?;
    }
    Ok(())
}
