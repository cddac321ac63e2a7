//! What two runs wrote alike in one file, and whether a third run wrote that too.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::text::{clip, count, pattern, tidy_string};

const WIDEST_QUOTE: usize = 50;
/// A diff that takes longer is only rougher, and leaves more out.
const LONGEST_DIFF: Duration = Duration::from_secs(5);

pub enum Steady {
    Bytes(Vec<u8>),
    /// Each line as the two runs wrote it. Words in which they differ are left out.
    Lines(Vec<[String; 2]>),
    /// The same lines in any order.
    Unordered(Vec<String>),
    /// These lines in order, among others.
    Among(Vec<String>),
}

impl Steady {
    /// `None` where nothing can be relied on.
    pub fn between(first: &[u8], second: &[u8]) -> Option<Steady> {
        let (Some(one), Some(other)) = (lines(first), lines(second)) else {
            return (first == second).then(|| Steady::Bytes(first.to_vec()));
        };
        if one != other && sorted(&one) == sorted(&other) {
            return Some(Steady::Unordered(sorted(&one)));
        } else if one.len() == other.len() {
            return Some(Steady::Lines(one.into_iter().zip(other).map(Into::into).collect()));
        }
        let deadline = Instant::now().checked_add(LONGEST_DIFF);
        let parts = capture_diff_slices_deadline(Algorithm::Myers, &one, &other, deadline);
        let equal = parts.iter().filter(|part| part.tag() == DiffTag::Equal);
        let shared: Vec<String> = equal.flat_map(|part| &one[part.old_range()]).cloned().collect();
        (!shared.is_empty()).then_some(Steady::Among(shared))
    }

    pub fn left_out(&self) -> Option<String> {
        match self {
            Steady::Bytes(_) => None,
            Steady::Lines(lines) => match lines.iter().filter(|[a, b]| a != b).count() {
                0 => None,
                unsteady => Some(format!("part of {}", count(unsteady, "line"))),
            },
            Steady::Unordered(_) => Some("the order of its lines".to_owned()),
            Steady::Among(lines) => Some(format!("all but {}", count(lines.len(), "line"))),
        }
    }

    /// Worded to follow the file's name.
    pub fn difference(&self, bytes: &[u8]) -> Option<String> {
        let lacks = |line: &String| format!(" lacks {}", quoted(line));
        match (self, lines(bytes)) {
            (Steady::Bytes(known), _) => (known != bytes).then(|| " differs".to_owned()),
            (_, None) => Some(" is no longer text".to_owned()),
            (Steady::Lines(known), Some(written)) => changed_line(known, &written),
            (Steady::Unordered(known), Some(written)) => {
                let written = sorted(&written);
                let gone = known.iter().find(|line| written.binary_search(line).is_err());
                (*known != written).then(|| gone.map_or(" has other lines".to_owned(), lacks))
            }
            (Steady::Among(known), Some(written)) => {
                let mut rest = written.iter();
                known.iter().find(|line| !rest.any(|it| it == *line)).map(lacks)
            }
        }
    }
}

fn changed_line(known: &[[String; 2]], written: &[String]) -> Option<String> {
    let mut pairs = (1..).zip(known.iter().zip(written));
    let Some((number, ([old, _], new))) = pairs.find(|(_, ([a, b], line))| !fits(a, b, line))
    else {
        let (is, was) = (count(written.len(), "line"), known.len());
        return (written.len() != was).then(|| format!(" has {is}, and had {was}"));
    };
    // A long line is quoted from near where it parts.
    let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let from = |line: &str| match shared.saturating_sub(WIDEST_QUOTE / 2) {
        0 => quoted(line),
        skipped => quoted(&format!("…{}", line.chars().skip(skipped).collect::<String>())),
    };
    Some(format!(":{number} has {} in place of {}", from(new), from(old)))
}

/// Whether a line has the words that two others share.
fn fits(one: &str, other: &str, line: &str) -> bool {
    if one == other {
        return one == line;
    }
    let [one, other, line] = [one, other, line].map(words);
    if one.len() == other.len() {
        let mut places = one.iter().zip(&other).zip(&line);
        return line.len() == one.len() && places.all(|((a, b), word)| a != b || a == word);
    }
    let head = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let tail = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    line.starts_with(&one[..head]) && line.ends_with(&one[one.len() - tail..])
}

/// A time, a path or a number is one word, of which any digit may be the next to move.
fn words(line: &str) -> Vec<&str> {
    let word = pattern!(r"[0-9]+(?::[0-9]+)+[\w.,+:]*|[\w./+-]+(?::[0-9][\w.+-]*)*|\S");
    word.find_iter(line).map(|it| it.as_str()).collect()
}

fn lines(bytes: &[u8]) -> Option<Vec<String>> {
    let text = std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))?;
    Some(text.split_inclusive('\n').map(str::to_owned).collect())
}

fn sorted(lines: &[String]) -> Vec<String> {
    let mut lines = lines.to_vec();
    lines.sort();
    lines
}

fn quoted(line: &str) -> String {
    format!("`{}`", clip(&tidy_string(line.trim()), WIDEST_QUOTE))
}
