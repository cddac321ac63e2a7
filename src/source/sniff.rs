//! Tells what a stream is from its first bytes, since pipes and downloads have no file name.

use std::io::{self, Read};

use crate::text;

/// As much as `load` needs to tell a lockfile from a log.
const HEAD_BYTES: usize = 64 << 10;
const SAMPLE_BYTES: usize = 4 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Empty,
    Text,
    Binary,
    RichText,
    Gzip,
    Zip,
    Tar,
    /// A compression that is not read, by the program that does read it.
    Compressed(&'static str),
}

pub fn head(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    bytes.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok(head)
}

pub fn format(head: &[u8]) -> Format {
    match head {
        [0x1f, 0x8b, ..] => Format::Gzip,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Zip,
        _ if head.starts_with(b"{\\rtf") => Format::RichText,
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Format::Compressed("xz"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Format::Compressed("zstd"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Format::Compressed("bzip2"),
        _ if matches!(head.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")) => Format::Tar,
        _ => {
            let sample = sample(head);
            if head.len() < SAMPLE_BYTES && sample.trim_ascii().is_empty() {
                Format::Empty
            } else if is_binary(&sample) {
                Format::Binary
            } else {
                Format::Text
            }
        }
    }
}

pub fn is_web_page(head: &[u8]) -> bool {
    let start = sample(head).trim_ascii_start().to_ascii_lowercase();
    let tags = ["<!doctype html", "<html", "<head", "<body", "<meta ", "<pre", "<div", "<span"];
    let has = |tag: &str| memchr::memmem::find(&start, tag.as_bytes()).is_some();
    // A browser's comment or an archive's header may come first.
    let has_preface = text::starts_with_any(&start, &["<!--", "<?xml", "from: <saved by"]);
    text::starts_with_any(&start, &tags) || (has_preface && (has("<html") || has("<error>")))
}

fn sample(head: &[u8]) -> Vec<u8> {
    let mut sample = Vec::with_capacity(SAMPLE_BYTES);
    // Reading from memory cannot fail.
    let _ = text::decoded(head).take(SAMPLE_BYTES as u64).read_to_end(&mut sample);
    sample
}

/// A log may hold a stray NUL. Even random bytes are a tenth controls that no terminal uses.
fn is_binary(sample: &[u8]) -> bool {
    let controls = sample.iter().filter(|byte| matches!(byte, 0..=6 | 14..=26 | 28..=31));
    controls.count() * 16 > sample.len()
}
