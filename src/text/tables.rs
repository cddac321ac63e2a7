//! Looks text up in small tables of words.

/// Whether a table of words, written with spaces between them, holds one.
pub fn lists(table: &str, word: &str) -> bool {
    table.split(' ').any(|entry| entry == word)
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
    starts.iter().any(|start| text.as_ref().starts_with(start.as_bytes()))
}

pub fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// What follows the first of `starts` that `text` starts with.
pub fn after_any<'a>(text: &'a str, starts: &[&str]) -> Option<&'a str> {
    starts.iter().find_map(|start| text.strip_prefix(start))
}
