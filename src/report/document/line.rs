//! A statement, and the lines of the logs that bear it out.

use super::Phrase;
use crate::explain::Reason;
use crate::model::{Location, Snapshot};
use crate::text::base_name;

/// A row of a table, or with one cell a sentence.
#[derive(Default)]
pub struct Line<'a> {
    pub cells: Vec<Phrase>,
    /// A row's last words, which need not line up.
    pub note: Phrase,
    pub citations: Vec<Citation<'a>>,
    /// What only a page has room for. It shows them when the line is opened.
    pub details: Vec<Line<'a>>,
    /// The heavier lines of a list are the last to fold.
    pub weight: u8,
}

pub struct Citation<'a> {
    pub label: String,
    pub build: &'a Snapshot,
    pub at: Location,
    /// The name to mark in the log's line. May be empty.
    pub subject: String,
}

/// The builds that a report cites.
#[derive(Clone, Copy)]
pub struct Logs<'a> {
    pub old: Option<&'a Snapshot>,
    pub new: &'a Snapshot,
}

impl<'a> Line<'a> {
    pub fn row(
        cells: impl IntoIterator<Item = impl Into<Phrase>>,
        note: impl Into<Phrase>,
    ) -> Self {
        let cells = cells.into_iter().map(Into::into).collect();
        Line { cells, note: note.into(), ..Line::default() }
    }

    pub fn citing(self, citations: Vec<Citation<'a>>) -> Self {
        Line { citations, ..self }
    }

    /// Names what to mark in each line that it cites.
    pub fn about(mut self, subject: &str) -> Self {
        self.citations.iter_mut().for_each(|citation| citation.subject = subject.to_owned());
        self
    }

    pub fn cell(&self, column: usize) -> &Phrase {
        static EMPTY: Phrase = Phrase(Vec::new());
        self.cells.get(column).unwrap_or(&EMPTY)
    }

    /// `old.log:88 new.log:91`.
    pub fn labels(&self) -> String {
        self.citations.iter().map(|citation| &*citation.label).collect::<Vec<_>>().join(" ")
    }
}

impl<T: Into<Phrase>> From<T> for Line<'_> {
    fn from(sentence: T) -> Self {
        Line::row([sentence], "")
    }
}

impl<'a> Logs<'a> {
    pub fn one(build: &'a Snapshot) -> Self {
        Logs { old: None, new: build }
    }

    pub fn two(old: &'a Snapshot, new: &'a Snapshot) -> Self {
        Logs { old: Some(old), new }
    }

    /// `line 91` in a report on one build, and `old.log:88 new.log:91` in one on two.
    pub fn cite(
        self,
        subject: &str,
        old_at: Option<Location>,
        new_at: Option<Location>,
    ) -> Vec<Citation<'a>> {
        let [old, new] = self.file_names().unwrap_or(["old", "new"]);
        let cite = |side: &str, build: &'a Snapshot, at: Location| {
            let label = match (self.old, build.files.get(at.file)) {
                (None, _) => build.cite_within(at),
                (_, Some(file)) => format!("{side}/{file}:{}", at.line),
                (_, None) => format!("{side}:{}", at.line),
            };
            Citation { label, build, at, subject: subject.to_owned() }
        };
        let old = self.old.zip(old_at).map(|(build, at)| cite(old, build, at));
        old.into_iter().chain(new_at.map(|at| cite(new, self.new, at))).collect()
    }

    pub fn line(
        self,
        sentence: impl Into<Phrase>,
        old_at: Option<Location>,
        new_at: Option<Location>,
    ) -> Line<'a> {
        Line::from(sentence).citing(self.cite("", old_at, new_at))
    }

    pub fn reason(self, reason: &Reason) -> Line<'a> {
        self.line(&reason.text, reason.old_at, reason.new_at)
    }

    /// The two builds' file names, if they are short and tell them apart.
    pub fn file_names(self) -> Option<[&'a str; 2]> {
        const LONGEST: usize = 14;
        let names = [self.old?, self.new].map(|build| base_name(build.name.trim_end_matches('/')));
        let are_short = names.iter().all(|name| name.len() <= LONGEST && !name.contains(' '));
        (names[0] != names[1] && are_short).then_some(names)
    }
}
