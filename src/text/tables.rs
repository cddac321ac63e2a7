//! Looks text up in small tables of words.

/// Whether a table of words, written with spaces between them, holds one.
pub fn lists(table: &str, word: &str) -> bool {
    table.as_bytes().split(|byte| *byte == b' ').any(|entry| entry == word.as_bytes())
}

/// The keys of a table whose words include one.
pub fn keys_listing<'a>(
    table: &'static [(&'static str, &'static str)],
    word: &'a str,
) -> impl Iterator<Item = &'static str> + 'a {
    table.iter().filter(move |(_, words)| lists(words, word)).map(|(key, _)| *key)
}

/// The words under one key of a table.
pub fn words_under(
    table: &'static [(&'static str, &'static str)],
    key: &str,
) -> impl Iterator<Item = &'static str> + use<> {
    let row = table.iter().find(|(name, _)| *name == key);
    row.into_iter().flat_map(|(_, words)| words.split(' '))
}

pub fn starts_with_any(text: impl AsRef<[u8]>, starts: &[&str]) -> bool {
    starts.iter().any(|start| begins(text.as_ref(), start))
}

/// The first byte settles most cases without a call to `memcmp`.
#[inline]
fn begins(text: &[u8], start: &str) -> bool {
    let start = start.as_bytes();
    (start.first() == text.first() || start.is_empty()) && text.starts_with(start)
}

pub fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// What follows the first of `starts` that `text` starts with.
pub fn after_any<'a>(text: &'a str, starts: &[&str]) -> Option<&'a str> {
    starts.iter().find(|start| begins(text.as_bytes(), start)).map(|start| &text[start.len()..])
}
