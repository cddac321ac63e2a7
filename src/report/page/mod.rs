//! Lays out text for a terminal or a pipe. Styles are always written; the output stream drops them.

mod fold;
mod list;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::model::Outcome;
use list::Items;
pub use list::List;

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();

pub fn styled(style: Style, text: impl Display) -> String {
    let text = text.to_string();
    if text.is_empty() { text } else { format!("{style}{text}{style:#}") }
}

pub fn outcome(outcome: Outcome) -> String {
    let style = match outcome {
        Outcome::Success => GOOD,
        Outcome::Failure => BAD,
        Outcome::Cancelled => NOTICE,
        Outcome::Unknown => Style::new(),
    };
    styled(style, outcome.word())
}

/// Where text is going.
#[derive(Debug, Clone, Copy, Default)]
pub struct Screen {
    /// Columns to wrap at. A pipe has none, so that each item stays on one line for `grep`.
    pub width: Option<usize>,
    /// Rows that long lists are folded to fit. A pipe has none, nor has `--all`.
    pub height: Option<usize>,
}

enum Block {
    Line(String),
    /// A line that a short screen can do without.
    Aside(String),
    Heading(String),
    List(List),
    EndOfAnswer,
}

/// A text report under construction.
pub struct Page {
    screen: Screen,
    blocks: Vec<Block>,
}

impl Page {
    pub fn new(screen: Screen) -> Self {
        Page { screen, blocks: Vec::new() }
    }

    /// A line that is never folded. If it wraps, it keeps its indentation.
    pub fn line(&mut self, text: impl Display) {
        self.blocks.push(Block::Line(self.screen.wrapped(&text.to_string())));
    }

    /// A line to be copied, such as a command: never wrapped.
    pub fn verbatim(&mut self, text: impl Display) {
        self.blocks.push(Block::Line(text.to_string()));
    }

    /// A line that is left out where the screen is too short for it.
    pub fn aside(&mut self, text: impl Display) {
        self.blocks.push(Block::Aside(self.screen.wrapped(&text.to_string())));
    }

    /// What follows may be cut off, so that what came before stays on the screen.
    pub fn end_of_answer(&mut self) {
        self.blocks.push(Block::EndOfAnswer);
    }

    /// A blank line, then a title with an optional summary beside it.
    pub fn heading(&mut self, title: &str, summary: &str) {
        let heading = format!("{}  {summary}", styled(HEADING, title));
        self.blocks.push(Block::Heading(heading.trim_end().to_owned()));
    }

    /// Lines that fold on a short screen.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        self.add(List::new(Items::Text(items.into_iter().collect())));
    }

    /// Lines that are the first to fold.
    pub fn minor_list(&mut self, items: impl IntoIterator<Item = String>) {
        self.add(List::new(Items::Text(items.into_iter().collect())).minor(true));
    }

    /// Lines to be copied, which fold but are never wrapped.
    pub fn verbatim_list(&mut self, items: impl IntoIterator<Item = String>) {
        self.add(List::new(Items::Verbatim(items.into_iter().collect())));
    }

    /// An indented list with aligned columns, which folds on a short screen.
    pub fn table(&mut self, rows: impl IntoIterator<Item = Vec<String>>) {
        self.add(List::table(rows));
    }

    /// A table that is never folded.
    pub fn whole_table(&mut self, rows: impl IntoIterator<Item = Vec<String>>) {
        let lines = List::table(rows).lines(usize::MAX, self.screen);
        self.blocks.extend(lines.into_iter().map(Block::Line));
    }

    pub fn add(&mut self, list: List) {
        self.blocks.push(Block::List(list));
    }

    pub fn finish(self) -> String {
        self.rows().iter().map(|row| inert(row) + "\n").collect()
    }
}

impl Screen {
    fn wrapped(&self, text: &str) -> String {
        let Some(width) = self.width else { return text.to_owned() };
        let wrap = |line: &str| {
            let indent = " ".repeat(line.len() - line.trim_start_matches(' ').len() + 4);
            let options =
                textwrap::Options::new(width).subsequent_indent(&indent).break_words(false);
            textwrap::fill(line, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
        };
        text.split('\n').map(wrap).collect::<Vec<_>>().join("\n")
    }
}

/// Breaks up what a CI runner would obey as a command, so that quoted log text stays text.
pub fn inert(line: &str) -> String {
    let line = line.replace("##[", "## [").replace("##vso[", "## vso[");
    let plain = anstream::adapter::strip_str(&line).to_string();
    if plain.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}
