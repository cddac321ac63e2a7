//! What a report says and in which order, apart from any format.

mod line;
mod phrase;

use serde::Serialize;

use crate::explain::{Link, contrast::StepChange};
use crate::history::History;
use crate::model::Outcome;
pub use line::{Citation, Line, Logs};
pub use phrase::{Phrase, Tone};

#[derive(Default)]
pub struct Document<'a> {
    /// The command, which heads Markdown.
    pub(super) title: String,
    /// The inputs, which name a browser's tab.
    pub(super) subject: String,
    /// The answer in a few words, which heads a page.
    pub(super) headline: String,
    pub(super) blocks: Vec<Block<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Block<'a> {
    Build(Build<'a>),
    Sentence(Line<'a>),
    Heading {
        title: String,
        summary: Line<'a>,
    },
    List(List<'a>),
    /// A short screen keeps its title, its first reason and its remedy.
    Suspect(Card<'a>),
    /// They fold as a list does.
    Suspects(Vec<Card<'a>>),
    /// HTML draws the figure, and the other formats give the words.
    Figure {
        figure: Figure<'a>,
        #[serde(skip)]
        words: Vec<Block<'a>>,
    },
    /// Ends a heading's section.
    Space,
    /// A short screen may cut off what follows, to keep what came before.
    EndOfAnswer,
}

/// One of the inputs, and how it ended.
#[derive(Default, Serialize)]
pub struct Build<'a> {
    /// `old` or `new`, where there are two.
    pub side: &'static str,
    /// Whether citations call it by its side, as its name would not do.
    pub is_cited_by_side: bool,
    pub name: &'a str,
    pub job: Option<&'a str>,
    /// With its word. `None` for an input that did not run, such as a lock.
    pub outcome: Option<(Outcome, &'static str)>,
    /// Where it failed.
    pub step: Option<Line<'a>>,
}

#[derive(Serialize)]
pub struct Card<'a> {
    pub is_likely: bool,
    /// Whether more speaks against it than that it changed.
    pub has_evidence: bool,
    pub title: Line<'a>,
    pub reasons: Vec<Line<'a>>,
    pub remedy: Option<String>,
    /// All of it in one line, for a suspect that is not worth trying first.
    pub brief: Option<Line<'a>>,
}

pub enum Figure<'a> {
    /// The requirements that lead to a package.
    Path(&'a [Link]),
    /// Two builds' durations, side by side.
    Steps(&'a [StepChange]),
    Timeline(&'a History),
    /// What only a page has room for.
    Blocks(Vec<Block<'a>>),
}

#[derive(Serialize)]
pub struct List<'a> {
    pub(super) form: Form,
    pub(super) priority: Priority,
    pub(super) lines: Vec<Line<'a>>,
    /// Whether a page shows only its heading until the reader opens it.
    pub(super) starts_folded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    Sentences,
    /// With a title for each cell, and then one for the note.
    Table(&'static [&'static str]),
    /// To be copied, and so never wrapped.
    Commands,
    /// The lines of one shell script.
    Script,
    /// A build's own words.
    Errors,
    /// A unified diff.
    Patch,
}

/// How readily a list gives up its room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Priority {
    /// Standard error has warned of it, so text leaves it out.
    Warned,
    /// The first to fold.
    Minor,
    Normal,
    /// It folds only to fit a screen.
    Major,
    /// It is the answer, and never folds.
    Essential,
}

impl<'a> Document<'a> {
    pub fn new(title: &str, subject: &str, headline: &str) -> Self {
        let [title, subject, headline] = [title, subject, headline].map(str::to_owned);
        Document { title, subject, headline, blocks: Vec::new() }
    }

    pub fn push(&mut self, block: Block<'a>) {
        self.blocks.push(block);
    }

    pub fn say(&mut self, sentence: impl Into<Line<'a>>) {
        self.push(Block::Sentence(sentence.into()));
    }

    pub fn heading(&mut self, title: &str, summary: impl Into<Line<'a>>) {
        self.push(Block::Heading { title: title.to_owned(), summary: summary.into() });
    }

    pub fn list(&mut self, list: List<'a>) {
        if !list.lines.is_empty() {
            self.push(Block::List(list));
        }
    }

    /// A heading and its list, unless the list is empty.
    pub fn section(&mut self, title: &str, summary: impl Into<Line<'a>>, list: List<'a>) {
        if !list.lines.is_empty() {
            self.heading(title, summary);
            self.list(list);
        }
    }

    /// Adds one document's blocks to a page, and another's to the other formats.
    pub fn on_page(&mut self, page: Document<'a>, otherwise: Document<'a>) {
        if !(page.blocks.is_empty() && otherwise.blocks.is_empty()) {
            let figure = Figure::Blocks(page.blocks);
            self.push(Block::Figure { figure, words: otherwise.blocks });
        }
    }

    /// The blocks, for a page.
    pub(super) fn in_full(&self) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Figure { figure: Figure::Blocks(blocks), .. } => blocks,
            block => std::slice::from_ref(block),
        })
    }

    /// The blocks, for a format that cannot draw.
    pub(super) fn in_words(&self) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Figure { words, .. } => words,
            block => std::slice::from_ref(block),
        })
    }
}

impl<'a> List<'a> {
    pub fn new(form: Form, lines: impl IntoIterator<Item = impl Into<Line<'a>>>) -> Self {
        let lines = lines.into_iter().map(Into::into).collect();
        List { form, priority: Priority::Normal, lines, starts_folded: false }
    }

    pub fn essential(form: Form, lines: impl IntoIterator<Item = impl Into<Line<'a>>>) -> Self {
        List::new(form, lines).with(Priority::Essential)
    }

    pub fn with(self, priority: Priority) -> Self {
        List { priority, ..self }
    }

    pub fn folded_if(self, starts_folded: bool) -> Self {
        List { starts_folded, ..self }
    }
}
