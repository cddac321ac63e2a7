//! Untrusted bytes → text that is safe to keep and to print.
//!
//! Everything that a snapshot holds has passed through [`tidy`], so no later stage can leak a
//! credential or send a control character to a terminal.

pub mod literals;
mod secrets;
pub mod shell;
mod tables;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
pub use tables::{after_any, contains_any, keys_listing, lists, starts_with_any, words_under};

/// Reads `bytes` as UTF-8, or as UTF-16 where a byte order mark says so.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Masks credentials, and drops control characters other than tabs and line feeds.
pub fn tidy(bytes: &[u8]) -> Cow<'_, str> {
    // No early exit, so that the compiler vectorises the scan.
    let unusual = bytes.iter().fold(false, |seen, byte| seen | !(b' '..=b'~').contains(byte));
    let mut text =
        std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
    if unusual && text.contains(is_control) {
        text = Cow::Owned(text.replace(is_control, ""));
    }
    secrets::mask(&text).map_or(text, Cow::Owned)
}

/// [`tidy`] for text that is already decoded, such as a lockfile's values.
pub fn tidy_string(text: &str) -> String {
    tidy(text.as_bytes()).into_owned()
}

/// The value of an option, masked if its name is that of a credential.
pub fn tidy_option(name: &str, value: &str) -> String {
    let masked = secrets::mask(&format!("{name}={value}"));
    let is_secret =
        masked.is_some_and(|line| line.starts_with(&format!("{name}={}", secrets::MASK)));
    if is_secret { secrets::MASK.to_owned() } else { tidy_string(value) }
}

/// [`str::split_once`] for paths that many lines take. That one first builds a searcher, which
/// costs more than searching a line does.
pub fn split_at_first<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let (&last, bytes) =
        (mark.as_bytes().trim_ascii_end().last().or(mark.as_bytes().last())?, text.as_bytes());
    // The mark's last byte that is no space is rarer in a line than its first.
    let offset = memchr::memrchr(last, mark.as_bytes())?;
    let mut starts = memchr::memchr_iter(last, bytes).filter_map(|at| at.checked_sub(offset));
    let at = starts.find(|at| bytes[*at..].starts_with(mark.as_bytes()))?;
    Some((&text[..at], &text[at + mark.len()..]))
}

/// The first `most` characters of `text`, ending in `…` if that is not all of it.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return Cow::Borrowed(text);
    }
    let mut ends = text.char_indices().map(|(at, _)| at).skip(most.saturating_sub(1));
    match (ends.next(), ends.next()) {
        (Some(end), Some(_)) => Cow::Owned(format!("{}…", &text[..end])),
        _ => Cow::Borrowed(text),
    }
}

/// The last name of a path as a log spells it, with either kind of slash.
pub fn base_name(path: &str) -> &str {
    let slash = path.bytes().rposition(|byte| byte == b'/' || byte == b'\\');
    slash.map_or(path, |slash| &path[slash + 1..])
}

/// A name in lower case, with one hyphen for each run of `-`, `_` and `.`, as PEP 503 has it.
pub fn hyphenated(name: &str) -> String {
    let mut joined = String::with_capacity(name.len());
    for part in name.split(['-', '_', '.']).filter(|part| !part.is_empty()) {
        joined.extend([if joined.is_empty() { "" } else { "-" }, part]);
    }
    joined.make_ascii_lowercase();
    joined
}

/// `1 package`, `2 packages`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Direction overrides count too: they reorder what a terminal shows.
fn is_control(c: char) -> bool {
    (c.is_control() && c != '\t' && c != '\n')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// A pattern that is compiled when it is first used, so that start-up pays only for what a log needs.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new($pattern).expect("a literal pattern is valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// A container image's name without Docker Hub's defaults, and with a tag: `python:latest`.
pub fn image_name(reference: &str) -> String {
    let name = reference.trim_start_matches("docker.io/").trim_start_matches("library/");
    let has_tag = name.rsplit('/').next().is_some_and(|last| last.contains(':'));
    if has_tag { name.to_owned() } else { format!("{name}:latest") }
}

/// What JSON calls a variant of a plain enum, so that reports and rules use the same word.
pub fn name_of(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// `3 new, 1 gone`, without what there is none of.
pub fn tally<Count: Default + PartialEq + Display>(
    counts: impl IntoIterator<Item = (Count, impl Display)>,
) -> String {
    let stated = counts.into_iter().filter(|(count, _)| *count != Count::default());
    stated.map(|(count, words)| format!("{count} {words}")).collect::<Vec<_>>().join(", ")
}
