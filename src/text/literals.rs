//! Finds many literals in one vectorised pass, over a line or a whole buffer of lines.

use std::ops::Range;

use aho_corasick::{AhoCorasick, Input, MatchKind};

/// One bit for each party that looks for literals.
pub type Owners = u64;

/// Pieces that several literals share. The search has fewer false starts with one needle for them all.
const SHARED: [&str; 5] = ["rror", "arning", "nstall", "arch=", "cmake"];

pub struct Literals {
    search: AhoCorasick,
    /// For each needle, the literals that hold it.
    holders: Vec<Vec<Literal>>,
}

struct Literal {
    bytes: &'static [u8],
    needle_at: usize,
    owners: Owners,
}

/// The literals in some text. `span` is from the first one's start to the last one's end.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Hits {
    pub owners: Owners,
    pub span: Range<usize>,
}

/// A line that has been searched as part of its buffer. Its place is an address, so that it
/// answers for any slice of that line, and for no copy of it.
#[derive(Debug, Clone, Default)]
pub struct Searched {
    line: Range<usize>,
    hits: Hits,
}

impl Literals {
    pub fn new(mut literals: Vec<(&'static str, Owners)>) -> Self {
        literals.sort_by_key(|(literal, _)| (literal.len(), *literal));
        // No needle holds another, so no match hides one.
        let mut needles = SHARED.to_vec();
        let mut holders: Vec<Vec<Literal>> = needles.iter().map(|_| Vec::new()).collect();
        for (literal, owners) in literals {
            let held = needles
                .iter()
                .enumerate()
                .find_map(|(index, needle)| Some((index, literal.find(needle)?)));
            let (index, needle_at) = held.unwrap_or_else(|| {
                needles.push(literal);
                holders.push(Vec::new());
                (needles.len() - 1, 0)
            });
            holders[index].push(Literal { bytes: literal.as_bytes(), needle_at, owners });
        }
        let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&needles);
        Literals { search: search.expect("a few short literals fit the automaton"), holders }
    }

    /// Calls `found` for each literal in `text`, line by line.
    pub fn each(&self, text: &[u8], mut found: impl FnMut(Hits)) {
        let mut from = 0;
        while let Some(needle) = self.search.find(Input::new(text).range(from..)) {
            for literal in &self.holders[needle.pattern().as_usize()] {
                if let Some(start) = needle.start().checked_sub(literal.needle_at)
                    && text[start..].starts_with(literal.bytes)
                {
                    found(Hits {
                        owners: literal.owners,
                        span: start..start + literal.bytes.len(),
                    });
                }
            }
            from = needle.start() + 1;
        }
    }

    pub fn all(&self, text: &[u8]) -> Hits {
        let mut all = Hits::default();
        self.each(text, |hit| all.add(hit));
        all
    }
}

impl Hits {
    #[inline]
    pub fn add(&mut self, other: Hits) {
        if self.owners != 0 {
            self.span = self.span.start.min(other.span.start)..self.span.end.max(other.span.end);
        } else {
            self.span = other.span;
        }
        self.owners |= other.owners;
    }
}

impl Searched {
    /// `hits` are counted from the start of `line`.
    #[inline]
    pub fn new(line: &[u8], hits: Hits) -> Self {
        Searched { line: line.as_ptr().addr()..line.as_ptr().addr() + line.len(), hits }
    }

    /// The literals in `text`, if it is the part of this line that holds them all.
    #[inline]
    pub fn hits_in(&self, text: &[u8]) -> Option<Hits> {
        let start = text.as_ptr().addr().checked_sub(self.line.start)?;
        let end = start + text.len();
        match &self.hits {
            _ if end > self.line.len() => None,
            Hits { owners: 0, .. } => Some(Hits::default()),
            Hits { owners, span } => (start <= span.start && span.end <= end)
                .then(|| Hits { owners: *owners, span: span.start - start..span.end - start }),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const LITERALS: [&str; 6] = ["error:", ": error ", "rror in", "cmake ", "make[", "make[1"];

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_finds_what_a_plain_search_finds(text in "(error|: | in|c|make|\\[|1| |:){0,30}") {
            let literals = Literals::new(LITERALS.into_iter().zip([1, 2, 4, 8, 16, 32]).collect());
            let plain = (0..).zip(LITERALS).filter(|(_, literal)| text.contains(literal)).map(|(bit, _)| 1 << bit);
            prop_assert_eq!(literals.all(text.as_bytes()).owners, plain.sum::<u64>());
        }
    }
}
