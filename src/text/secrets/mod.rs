//! Masks the credentials that logs leak: in URLs, in options and in echoed variables.

mod named;
mod shaped;

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

pub const MASK: &str = "****";

/// Text with none of these, and no `@` beside a `:`, holds no credential. Most text has none.
static NAMES: LazyLock<AhoCorasick> = LazyLock::new(|| search(named::HINTS.to_vec()));
static SHAPES: LazyLock<AhoCorasick> =
    LazyLock::new(|| search(shaped::hints().copied().filter(|hint| *hint != "@").collect()));

fn search(hints: Vec<&str>) -> AhoCorasick {
    debug_assert!(
        hints.len() <= 64 && hints.iter().all(|it| it.len() >= 3),
        "it is not vectorised"
    );
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .build(hints)
        .expect("a few short literals fit the automaton")
}

/// The text with its credentials masked, or `None` if it holds none.
pub fn mask(text: &str) -> Option<String> {
    let mut secrets = named::find(text, NAMES.find_iter(text).map(|hint| hint.start()));
    if (text.contains('@') && text.contains(':')) || SHAPES.is_match(text) {
        secrets.extend(shaped::find(text));
    }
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
