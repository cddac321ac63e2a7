//! Tells lockfiles from each other and from logs, by their first lines.
//!
//! A log may print a whole lockfile, so a format's mark is not enough: every line must fit the
//! format too. A file with the format's usual name is excused that, so that a damaged lock is
//! reported with its line rather than as "no build log".

use super::{cmake, conda, native, requirements, saved};

/// A format that can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Native,
    /// `show --format json`.
    Saved,
    Requirements,
    Pylock,
    Uv,
    Poetry,
    Conda,
    CmakeCache,
}

impl Format {
    /// The format of the file that starts with these whole lines, or `None` if it is no lockfile.
    pub fn of(file_name: &str, head: &str) -> Option<Format> {
        let name = file_name.to_ascii_lowercase();
        toml_format(&name, head)
            .or_else(|| saved::recognises(&name, head).then_some(Format::Saved))
            .or_else(|| cmake::recognises(&name, head).then_some(Format::CmakeCache))
            .or_else(|| conda::recognises(&name, head).then_some(Format::Conda))
            .or_else(|| requirements::recognises(&name, head).then_some(Format::Requirements))
    }
}

/// The lines that are neither blank nor comments.
pub fn content(head: &str) -> impl Iterator<Item = &str> {
    head.lines().filter(|line| !line.trim_start().is_empty() && !line.trim_start().starts_with('#'))
}

fn toml_format(name: &str, head: &str) -> Option<Format> {
    if content(head).next().and_then(toml_key) == Some(native::VERSION_KEY) {
        return Some(Format::Native);
    }
    let is_named = name.ends_with(".toml") || name.ends_with(".lock");
    let fits = |line: &str| toml_key(line).is_some() || line.starts_with([' ', '\t', '[', ']']);
    if !content(head).next().is_some_and(fits) || !(is_named || content(head).all(fits)) {
        return None;
    }
    let top = || content(head).take_while(|line| !line.starts_with('[')).filter_map(toml_key);
    let has = |wanted: &str| top().any(|key| key == wanted);
    if has(native::VERSION_KEY) {
        Some(Format::Native)
    } else if has("lock-version") {
        Some(Format::Pylock)
    } else if !content(head).any(|line| line.trim_end() == "[[package]]") {
        None
    } else if has("version") && has("requires-python") {
        Some(Format::Uv)
    } else {
        content(head).any(|line| line.starts_with("python-versions")).then_some(Format::Poetry)
    }
}

fn toml_key(line: &str) -> Option<&str> {
    let key = line.split_once('=')?.0.trim();
    let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    (is_bare || key.starts_with(['"', '\''])).then(|| key.trim_matches(['"', '\'']))
}
