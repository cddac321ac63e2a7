//! Small tables of words, written with spaces between them.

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
