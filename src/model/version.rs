//! Orders versions, each kind by its own scheme. Versions keep their text.

use std::cmp::Ordering;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Kind, Nature};
use crate::text::pattern;

/// The size of a version step: the first of its numbers that moved.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Bump {
    Patch,
    Minor,
    Major,
}

/// Digits of any length, ordered by value: their count without leading zeros, then themselves.
type Number = (usize, String);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Suffix {
    Prerelease(semver::Prerelease),
    None,
    Other(Vec<(String, Number)>),
}

/// How `old` compares with `new`, or `None` where they are not two versions of one thing.
pub fn compare(kind: Kind, old: &str, new: &str) -> Option<Ordering> {
    let (old, new) = comparable(kind, old, new)?;
    kind.rules.order(old, new)
}

/// The order under an ecosystem's own scheme. There is none where that takes only one of the two.
pub fn by_scheme<Version: FromStr + Ord>(old: &str, new: &str) -> Option<Ordering> {
    match (old.parse::<Version>(), new.parse::<Version>()) {
        (Ok(old), Ok(new)) => Some(old.cmp(&new)),
        (Err(_), Err(_)) => Some(by_segments(old, new)),
        _ => None,
    }
}

/// The order of any two texts: by their leading numbers, and then by what follows those.
pub fn by_segments(old: &str, new: &str) -> Ordering {
    let segments = |text| {
        let (numbers, rest) = release(text);
        (numbers, suffix(rest))
    };
    segments(old).cmp(&segments(new))
}

/// `22.0.0` of `Clang 22.0.0git`, and `1.2.13` of `1:1.2.13-1`.
pub fn leading_numbers(text: &str) -> Option<&str> {
    let found = pattern!(r"(?:^| )v?(?:[0-9]+:)?([0-9]+(?:\.[0-9]+)*)").captures(text)?;
    Some(found.get(1)?.as_str())
}

/// Whether `short` only says less than `full`, as `3.11` does of `3.11.7`.
pub fn abbreviates(short: &str, full: &str) -> bool {
    full.strip_prefix(short).is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}

/// Whether both may be one version, stated more or less fully.
pub fn agree(one: &str, other: &str) -> bool {
    let is_start = |short: &str, full: &str| format!("{full}.").starts_with(&format!("{short}."));
    let is_series = |short: &str, full| short.matches('.').count() == 1 && abbreviates(short, full);
    is_start(one, other) || is_start(other, one) || is_series(one, other) || is_series(other, one)
}

/// The size of the step between two versions, in either direction.
pub fn bump(kind: Kind, old: &str, new: &str) -> Option<Bump> {
    let (old, new) = comparable(kind, old, new)?;
    let split_epoch = |text| str::split_once(text, ['!', ':']).unwrap_or(("0", text));
    let ((old_epoch, old), (new_epoch, new)) = (split_epoch(old), split_epoch(new));
    let (old, new) = (release(old).0, release(new).0);
    Some(if old_epoch != new_epoch || old.first() != new.first() {
        Bump::Major
    } else if old.get(1).unwrap_or(&number("")) != new.get(1).unwrap_or(&number("")) {
        Bump::Minor
    } else {
        Bump::Patch
    })
}

fn comparable<'a>(kind: Kind, old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
    let (old, new) = kind.rules.versions(old, new)?;
    let is_version =
        |text: &str| text.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let has_versions = matches!(kind.nature, Nature::Package | Nature::Versioned);
    (has_versions && is_version(old) && is_version(new)).then_some((old, new))
}

fn number(digits: &str) -> Number {
    let digits = digits.trim_start_matches('0');
    (digits.len(), digits.to_owned())
}

/// The leading dotted numbers without trailing zeros, and what follows them.
fn release(text: &str) -> (Vec<Number>, &str) {
    let text = text.strip_prefix('v').unwrap_or(text);
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let mut numbers: Vec<Number> = text[..end].split('.').map(number).collect();
    while numbers.pop_if(|last| last.0 == 0).is_some() {}
    (numbers, &text[end..])
}

fn suffix(rest: &str) -> Suffix {
    if rest.is_empty() {
        return Suffix::None;
    }
    let is_preview = ["rc", "alpha", "beta", "dev"].iter().any(|word| rest.starts_with(word));
    let label = rest.strip_prefix('-').or(is_preview.then_some(rest));
    if let Some(label) = label.and_then(|label| semver::Prerelease::new(label).ok()) {
        return Suffix::Prerelease(label);
    }
    let (mut parts, mut rest) = (Vec::new(), rest);
    while !rest.is_empty() {
        let (letters, after) =
            rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let (digits, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
        parts.push((letters.to_owned(), number(digits)));
        rest = after;
    }
    Suffix::Other(parts)
}
