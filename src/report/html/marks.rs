//! Finds the words of a cited line that a claim is about.

use std::ops::Range;

use crate::text::pattern;

/// A claim that lists many things is about the first of them.
const MOST_TERMS: usize = 12;
const MOST_LEADS: usize = 3;
/// A term this long may be the start of a word, as a commit's abbreviation is.
const SHORTEST_PREFIX: usize = 10;

/// Byte ranges of `line`, in order and apart. Where no word stands out, it is the whole line.
pub fn find(line: &str, subject: &str, claim: &str) -> Vec<Range<usize>> {
    let line = Cited { text: line, folded: fold(line) };
    let mut marks: Vec<_> = match line.quotation(claim) {
        Some(quotation) => vec![quotation],
        None => {
            let name = line.package(subject).or_else(|| line.word(subject));
            name.into_iter().chain(line.terms(claim)).collect()
        }
    };
    let whole = line.text.len() - line.text.trim_start().len()..line.text.trim_end().len();
    // The name may be in the part of a long line that was not kept.
    let is_cut_off = !subject.is_empty() && line.text.ends_with('…');
    if marks.is_empty() && !whole.is_empty() && !is_cut_off {
        marks.push(whole);
    }
    marks.sort_by_key(|mark| mark.start);
    marks.dedup_by(|next, first| {
        let overlaps = next.start <= first.end;
        if overlaps {
            first.end = first.end.max(next.end);
        }
        overlaps
    });
    marks
}

/// Names are compared as pip compares them. Every byte keeps its place.
fn fold(text: &str) -> String {
    text.to_ascii_lowercase().replace(['_', '.'], "-")
}

struct Cited<'a> {
    text: &'a str,
    folded: String,
}

impl Cited<'_> {
    /// An error or a warning is its own claim, perhaps after a lead such as `new: ` or `a.c:4: `.
    fn quotation(&self, claim: &str) -> Option<Range<usize>> {
        let claim = claim.trim().trim_start_matches("raised as ").trim_end_matches('…');
        let ends = claim.match_indices(": ").take(MOST_LEADS).map(|(at, _)| &claim[at + 2..]);
        let mut messages = [claim].into_iter().chain(ends).filter(|text| text.contains(' '));
        messages.find_map(|message| self.word(message))
    }

    /// What the claim quotes, and those of its other words that are no plain English.
    fn terms(&self, claim: &str) -> Vec<Range<usize>> {
        let terms = pattern!(r#"`[^`]+`|“[^”]+”|[^ `“”(),;'"]+"#).find_iter(claim);
        let find = |term: &str| {
            let bare = term.trim_matches(['`', '“', '”', '…', ' ']);
            if term.starts_with(['`', '“']) {
                // A traceback gives `a.b.c` as `cannot import name 'c' from 'a.b'`.
                let last = bare.rsplit(['.', ':']).next().filter(|_| !bare.contains(' '));
                return self.word(bare).or_else(|| self.word(last?));
            }
            let bare = bare.trim_end_matches(['.', ':']);
            let is_code = pattern!("[0-9_./=]|[a-z][A-Z]").is_match(bare) && bare.len() > 2;
            let versioned = self.package(bare).filter(|found| {
                pattern!("^(?:-|[<>=~!]=?)[0-9]").is_match(&self.text[found.start + bare.len()..])
            });
            versioned.or_else(|| if is_code { self.word(bare) } else { None })
        };
        terms.filter_map(|term| find(term.as_str())).take(MOST_TERMS).collect()
    }

    /// A whole name in any spelling, with the version, specifier or value that follows it.
    fn package(&self, name: &str) -> Option<Range<usize>> {
        let is_whole = |found: &Range<usize>| {
            let (before, after) = (&self.folded[..found.start], &self.folded[found.end..]);
            let is_option = before.ends_with("-d");
            (is_option || !before.ends_with(|c: char| c.is_alphanumeric() || c == '-'))
                && !after.starts_with(char::is_alphanumeric)
                && !after.trim_start_matches('-').starts_with(char::is_alphabetic)
        };
        let found = places(&self.folded, &fold(name)).find(is_whole)?;
        let value = pattern!(r"^(?:(?:-[0-9]|[\[<>=~!]|:[A-Z]+=)[^ )]*| +v?[0-9]+\.[^ ),]*)");
        let value = value.find(&self.text[found.end..]).map_or("", |value| value.as_str());
        Some(found.start..found.end + value.trim_end_matches([',', '.']).len())
    }

    /// A term that is not part of a longer word, or of another package's version.
    fn word(&self, term: &str) -> Option<Range<usize>> {
        let is_number = term.starts_with(|c: char| c.is_ascii_digit());
        let stands_alone = |found: &Range<usize>| {
            let (before, after) = (&self.text[..found.start], &self.text[found.end..]);
            let is_joined =
                before.ends_with(|c: char| c.is_alphanumeric() || is_number && "-.=".contains(c));
            !is_joined
                && (term.len() >= SHORTEST_PREFIX || !after.starts_with(char::is_alphanumeric))
        };
        let term = fold(term);
        places(&self.folded, &term).find(stands_alone)
    }
}

fn places<'a>(text: &'a str, term: &'a str) -> impl Iterator<Item = Range<usize>> {
    let found = text.match_indices(term).take_while(|_| !term.is_empty());
    found.map(|(start, _)| start..start + term.len())
}
