//! Orders versions, each kind by its own scheme. Versions keep their text.

use std::cmp::Ordering;
use std::mem::discriminant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;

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

impl Bump {
    pub fn name(self) -> &'static str {
        match self {
            Bump::Patch => "patch",
            Bump::Minor => "minor",
            Bump::Major => "major",
        }
    }
}

/// A version under the first scheme that parses it. The order is total: text that its own
/// scheme rejects sorts before all that it accepts.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ordered {
    Segments(Vec<Number>, Suffix),
    Python(pep440_rs::Version),
    Conda(rattler_conda_version::Version),
    Debian(debversion::Version),
}

/// Digits of any length, ordered by value: their count without leading zeros, then themselves.
type Number = (usize, String);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suffix {
    Prerelease(semver::Prerelease),
    None,
    Other(Vec<(String, Number)>),
}

impl Ordered {
    pub fn new(kind: Kind, text: &str) -> Self {
        let parsed = match kind {
            Kind::PythonPackage => text.parse().ok().map(Ordered::Python),
            Kind::CondaPackage => text.parse().ok().map(Ordered::Conda),
            Kind::SystemPackage => text.parse().ok().map(Ordered::Debian),
            _ => None,
        };
        parsed.unwrap_or_else(|| {
            let (numbers, rest) = release(text);
            Ordered::Segments(numbers, suffix(rest))
        })
    }
}

/// How `old` compares with `new`, or `None` where they are not two versions of one thing.
pub fn compare(kind: Kind, old: &str, new: &str) -> Option<Ordering> {
    let (old, new) = comparable(kind, old, new)?;
    let (old, new) = (Ordered::new(kind, old), Ordered::new(kind, new));
    (discriminant(&old) == discriminant(&new)).then(|| old.cmp(&new))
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

/// The two versions, without the maker's name that two compilers share.
fn comparable<'a>(kind: Kind, old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
    let (old, new) = match kind {
        Kind::CmakeOption | Kind::CmakeCheck | Kind::GpuTarget | Kind::Platform => return None,
        Kind::Compiler => {
            let ((old_id, old), (new_id, new)) = (old.rsplit_once(' ')?, new.rsplit_once(' ')?);
            (old_id == new_id).then_some((old, new))?
        }
        _ => (old, new),
    };
    let is_version =
        |text: &str| text.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    (is_version(old) && is_version(new)).then_some((old, new))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_has_its_own_order() {
        for (kind, older, newer) in [
            (Kind::PythonPackage, "1.0.0rc2", "1.0.0"),
            (Kind::PythonPackage, "2024.6", "1!0.3.0"),
            (Kind::SystemPackage, "1.0~rc1-1", "1.0-1"),
            (Kind::SystemPackage, "9.0-1", "1:1.0-1"),
            (Kind::CondaPackage, "1.1.1w", "1.1.1"),
            (Kind::Tool, "3.9", "3.28.1"),
            (Kind::Tool, "4.0.0-rc1", "4.0.0"),
            (Kind::Tool, "21.1.0", "22.0.0git"),
            (Kind::Compiler, "GNU 9.4.0", "GNU 12.2.0"),
        ] {
            assert_eq!(compare(kind, older, newer), Some(Ordering::Less), "{older} < {newer}");
        }
    }

    #[test]
    fn different_compilers_and_options_have_no_order() {
        assert_eq!(compare(Kind::Compiler, "GNU 12.2.0", "Clang 14.0.0"), None);
        assert_eq!(compare(Kind::CmakeOption, "17", "20"), None);
    }

    #[test]
    fn the_first_number_that_moves_sizes_the_step() {
        let size = |old, new| bump(Kind::PythonPackage, old, new);
        assert_eq!(size("7.3.7", "8.0"), Some(Bump::Major));
        assert_eq!(size("0.16", "0.18"), Some(Bump::Minor));
        assert_eq!(size("2", "2.0.1"), Some(Bump::Patch));
        assert_eq!(size("1.0", "1!1.0"), Some(Bump::Major));
    }
}
