//! What the exports for other tools share: their warnings, and the comments that repeat them.
//!
//! The comments are read back, so that a build passes `check` against any export of itself.

use crate::model::{Coverage, Kind, Section, Snapshot};

const INCOMPLETE: &str = "Incomplete: ";
const LEFT_OUT: &str = "Left out: ";

/// A file's text, and what its user must know before trusting it.
#[derive(Debug, Default)]
pub struct Export {
    pub text: String,
    pub warnings: Vec<String>,
    /// How many facts it sets. With none, it is not worth writing.
    pub entries: usize,
}

impl Export {
    /// How every export begins.
    pub const SIGNATURE: &str = "Written by `builddrift lock`.";

    pub fn new(usage: &str) -> Self {
        let mut export = Export::default();
        export.comment(&format!("{} {usage}", Self::SIGNATURE));
        export
    }

    /// Says what the input does not show of these sections.
    pub fn note_gaps(&mut self, snapshot: &Snapshot, sections: &[&Section]) {
        for gap in sections.iter().filter_map(|section| shortfall(section)) {
            self.comment(&format!("{INCOMPLETE}{gap}."));
            self.warnings.push(gap);
        }
        if !snapshot.cuts.is_empty() {
            self.comment(&format!("{INCOMPLETE}part of the input was not read."));
        }
    }

    pub fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    pub fn entry(&mut self, line: &str) {
        self.entries += 1;
        self.line(line);
    }

    pub fn comment(&mut self, text: &str) {
        self.line(&format!("# {}", comment_text(text)));
    }

    pub fn leave_out(&mut self, what: &str, why: &str) {
        self.comment(&format!("{LEFT_OUT}{what} ({why})"));
        self.warnings.push(format!("left out {what}: {why}"));
    }
}

/// Text that cannot leave its comment, join the next line to it, or command a CI runner.
pub fn comment_text(text: &str) -> String {
    text.replace(['\n', '\t'], " ")
        .replace("#[", "# [")
        .replace("#vso[", "# vso[")
        .trim_end_matches(['\\', ' '])
        .to_owned()
}

/// A sentence on how a section falls short of its environment, if it does.
pub fn shortfall(section: &Section) -> Option<String> {
    let what = format!("the input shows only some of the {}s", section.kind.noun);
    match section.gap {
        Some(gap) => Some(format!("{what}, because {}", gap.reason())),
        None => (section.coverage == Coverage::Partial).then_some(what),
    }
}

/// A string on one line, valid in TOML 1.0 and in YAML, whose escapes are JSON's.
/// The `toml` crate picks among four styles, which a later release of it may do differently.
pub fn quoted(text: &str) -> String {
    // CI runners obey `##[` and `##vso[` anywhere in a line, should the file be printed.
    serde_json::json!(text).to_string().replace("##", "#\\u0023")
}

/// What a comment says was left out.
pub fn left_out(comment: &str) -> Option<&str> {
    Some(comment.strip_prefix(LEFT_OUT)?.split_once(" (")?.0)
}

pub fn is_incomplete(comment: &str, kind: Kind) -> bool {
    let rest = comment.strip_prefix(INCOMPLETE);
    rest.is_some_and(|rest| rest.contains(kind.noun) || rest.starts_with("part of"))
}

/// The text of each line that is only a comment.
pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim()))
}
