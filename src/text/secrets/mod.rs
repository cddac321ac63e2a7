//! Masks the credentials that logs leak: in URLs, in options and in echoed variables.

mod named;
mod shaped;

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

pub const MASK: &str = "****";

/// Text with none of these holds no credential. Most text has none.
static HINTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(named::HINTS.iter().chain(shaped::hints()))
        .expect("a few short literals fit the automaton")
});

/// The text with its credentials masked, or `None` if it holds none.
pub fn mask(text: &str) -> Option<String> {
    let mut hints = HINTS.find_iter(text).peekable();
    hints.peek()?;
    let names = hints.filter(|hint| hint.pattern().as_usize() < named::HINTS.len());
    let mut secrets = named::find(text, names.map(|hint| hint.start()));
    secrets.extend(shaped::find(text));
    secrets.sort_by_key(|secret| secret.start);
    let (mut masked, mut done) = (String::new(), 0);
    for secret in secrets {
        if secret.start >= done {
            masked.extend([&text[done..secret.start], MASK]);
        }
        done = done.max(secret.end);
    }
    (done > 0).then(|| masked + &text[done..])
}

/// A variable that the shell has yet to expand gives nothing away.
fn is_reference(value: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_in_name)
    };
    let unix = value.strip_prefix("$env:").or(value.strip_prefix('$'));
    let windows = value.strip_prefix('%').and_then(|rest| rest.strip_suffix('%'));
    opens_expansion(value) || unix.or(windows).is_some_and(is_name)
}

fn opens_expansion(value: &str) -> bool {
    value.starts_with("${") || value.starts_with("$(")
}
