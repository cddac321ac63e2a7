//! The globs of rules, `--ignore` and `--only`.

use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use crate::findings::Code;
use crate::snapshot::Kind;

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

    /// Whether it starts with this code, so that `*` alone says nothing of findings.
    pub fn names_code(&self, code: Code) -> bool {
        self.text.split_once('/').is_some_and(|(start, _)| start == code.name())
    }

    pub fn matches_finding(&self, code: Code, name: &str) -> bool {
        self.names_code(code) && self.glob.is_match(folded(&format!("{}/{name}", code.name())))
    }
}

fn folded(text: &str) -> String {
    text.to_lowercase().replace(['_', '.'], "-")
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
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
