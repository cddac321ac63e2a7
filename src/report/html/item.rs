//! What the pages are made of: statements that unfold to the log lines behind them.

use serde::Serialize;

use crate::explain::{Confidence, Reason, Suspect};
use crate::model::{Location, Outcome, Snapshot};
use crate::report::outline::{Citation, Part, Row, Tone};
use crate::text::clip;

/// How many characters of a log line are shown.
const LINE_WIDTH: usize = 240;

#[derive(Serialize)]
pub struct List {
    pub title: String,
    pub summary: String,
    pub items: Vec<Item>,
}

/// A row of a table if it has a name, and otherwise a sentence in `note`.
#[derive(Serialize, Default)]
pub struct Item {
    pub name: String,
    pub value: String,
    pub note: String,
    pub tone: Tone,
    pub excerpts: Vec<Excerpt>,
}

#[derive(Serialize)]
pub struct Excerpt {
    label: String,
    source: String,
    lines: Vec<ExcerptLine>,
}

#[derive(Serialize)]
struct ExcerptLine {
    number: u64,
    is_cited: bool,
    /// The text before the name in question, the name, and the rest.
    pieces: [String; 3],
}

#[derive(Serialize)]
pub struct BuildLine {
    side: &'static str,
    name: String,
    outcome: Outcome,
    word: &'static str,
    cuts: Vec<String>,
    details: Vec<Item>,
}

#[derive(Serialize)]
pub struct SuspectCard {
    is_likely: bool,
    title: Item,
    reasons: Vec<Item>,
    remedy: Option<String>,
}

/// The two builds that citations point into.
#[derive(Clone, Copy)]
pub struct Logs<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
}

impl Logs<'_> {
    pub fn cited(self, text: String, old_at: Option<Location>, new_at: Option<Location>) -> Item {
        Item { note: text, excerpts: self.excerpts("", old_at, new_at), ..Item::default() }
    }

    pub fn sentence(self, reason: &Reason) -> Item {
        self.cited(reason.text.clone(), reason.old_at, reason.new_at)
    }

    pub fn card(self, suspect: &Suspect) -> SuspectCard {
        let change = &suspect.change;
        let excerpts = self.excerpts(&change.name, change.old.at(), change.new.at());
        SuspectCard {
            is_likely: suspect.confidence == Confidence::Likely,
            title: Item { note: suspect.title(), excerpts, ..Item::default() },
            reasons: suspect
                .reasons
                .iter()
                .chain(&suspect.origin)
                .map(|reason| self.sentence(reason))
                .collect(),
            remedy: suspect.remedy.as_ref().map(ToString::to_string),
        }
    }

    fn excerpts(
        self,
        name: &str,
        old_at: Option<Location>,
        new_at: Option<Location>,
    ) -> Vec<Excerpt> {
        Citation::pair(self.old, self.new, [old_at, new_at])
            .iter()
            .map(|citation| Excerpt::new(citation, name))
            .collect()
    }
}

impl BuildLine {
    pub fn new(side: &'static str, build: &Snapshot, details: Vec<Item>) -> Self {
        let (name, outcome) = (build.name.clone(), build.outcome);
        BuildLine { side, name, outcome, word: outcome.word(), cuts: build.cuts.clone(), details }
    }
}

impl From<&Part<'_>> for List {
    fn from(part: &Part) -> Self {
        List {
            title: part.title.clone(),
            summary: part.summary.clone(),
            items: part.rows.iter().map(Item::from).collect(),
        }
    }
}

impl From<&Row<'_>> for Item {
    fn from(row: &Row) -> Self {
        let excerpts =
            row.citations.iter().map(|citation| Excerpt::new(citation, &row.name)).collect();
        Item {
            name: row.name.clone(),
            value: row.value.clone(),
            note: row.note.clone(),
            tone: row.tone,
            excerpts,
        }
    }
}

impl Excerpt {
    /// The lines around a citation, with `name` marked in the cited one.
    fn new(citation: &Citation, name: &str) -> Self {
        let lines = citation.build.lines_around(citation.at).into_iter().map(|(at, text)| {
            let is_cited = at == citation.at;
            ExcerptLine {
                number: at.line,
                is_cited,
                pieces: pieces(text, if is_cited { name } else { "" }),
            }
        });
        Excerpt {
            label: citation.label.clone(),
            source: citation.build.name.clone(),
            lines: lines.collect(),
        }
    }
}

/// pip lists a hundred packages on one line, so a long line is cut around the one in question.
fn pieces(text: &str, name: &str) -> [String; 3] {
    let fold = |text: &str| text.to_ascii_lowercase().replace(['_', '.'], "-");
    let (folded, name) = (fold(text), fold(name));
    let is_whole_name = |at: &usize| {
        let (before, after) = (&folded[..*at], folded[at + name.len()..].trim_start_matches('-'));
        (!before.ends_with(|c: char| c.is_alphanumeric() || c == '-') || before.ends_with("-d"))
            && !after.starts_with(char::is_alphabetic)
    };
    let found = folded
        .match_indices(&name)
        .map(|(at, _)| at)
        .find(is_whole_name)
        .filter(|_| !name.is_empty());
    let Some(start) = found else {
        return [clip(text, LINE_WIDTH).into_owned(), String::new(), String::new()];
    };
    let end = text[start..].find(' ').map_or(text.len(), |length| start + length);
    let before = match text[..start].char_indices().nth_back(LINE_WIDTH / 4) {
        Some((cut, _)) => format!("…{}", &text[cut..start]),
        None => text[..start].to_owned(),
    };
    [
        before,
        clip(&text[start..end], LINE_WIDTH).into_owned(),
        clip(&text[end..], LINE_WIDTH / 2).into_owned(),
    ]
}
