//! The globs of rules, `--ignore` and `--only`.

use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use crate::findings::{Code, Finding};
use crate::model::Kind;

/// `globset` panics on a pattern that is too large or too deep to compile.
const LONGEST: usize = 200;

/// A glob over `name` or `kind/name`. As in Python's names, case and `-`, `_` and `.` do not matter.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    text: String,
    glob: GlobMatcher,
}

impl Pattern {
    pub fn matches(&self, kind: Kind, name: &str) -> bool {
        // Without a slash it names no kind, so that `python*` does not match `python-package/six`.
        self.glob.is_match(folded(name))
            || (self.text.contains('/') && self.glob.is_match(folded(&format!("{kind}/{name}"))))
    }

    /// It must spell out the code, so that `*` alone says nothing of findings.
    pub fn matches_finding(&self, finding: &Finding) -> bool {
        let named = self.text.split_once('/').map(|(start, _)| start);
        let mut codes = codes(finding).map(crate::text::name_of).filter(|code| named == Some(code));
        codes.any(|code| self.glob.is_match(folded(&format!("{code}/{}", finding.subject))))
    }
}

/// The codes that a finding answers to, closest first: forbidding downgrades forbids them all.
pub(super) fn codes(finding: &Finding) -> impl Iterator<Item = Code> {
    let wider = (finding.code == Code::NewestThenDowngraded).then_some(Code::Downgrade);
    std::iter::once(finding.code).chain(wider)
}

fn folded(text: &str) -> String {
    text.to_lowercase().replace(['_', '.'], "-")
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err(format!("a glob may be at most {LONGEST} bytes long"));
        }
        let glob = GlobBuilder::new(&folded(text)).backslash_escape(true).build();
        let glob = glob.map_err(|error| format!("`{text}` is no glob: {}", error.kind()))?;
        Ok(Pattern { text: text.to_owned(), glob: glob.compile_matcher() })
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&crate::text::tidy_string(&self.text))
    }
}
