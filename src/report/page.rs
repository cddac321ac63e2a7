//! Lays out text for a terminal or a pipe. Styles are always written; the output stream drops them.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use crate::snapshot::Outcome;

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();

/// Cells wider than this do not widen their column.
const WIDEST_COLUMN: usize = 44;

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
    /// Items, each of one or more rows, that may be folded.
    List(Vec<String>),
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
        self.blocks.push(Block::Line(self.wrapped(&text.to_string())));
    }

    /// A line to be copied, such as a command: never wrapped.
    pub fn verbatim(&mut self, text: impl Display) {
        self.blocks.push(Block::Line(text.to_string()));
    }

    /// A blank line, then a title with an optional summary beside it.
    pub fn heading(&mut self, title: &str, summary: &str) {
        if !self.blocks.is_empty() {
            self.line("");
        }
        self.line(format!("{}  {summary}", styled(HEADING, title)).trim_end());
    }

    /// Lines that fold on a short screen.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let items = items.into_iter().map(|item| self.wrapped(&item)).collect();
        self.blocks.push(Block::List(items));
    }

    /// An indented list with aligned columns, which folds on a short screen.
    pub fn table(&mut self, rows: impl IntoIterator<Item = Vec<String>>) {
        let lines = self.aligned(rows.into_iter().collect());
        self.list(lines);
    }

    /// A table that is never folded.
    pub fn whole_table(&mut self, rows: impl IntoIterator<Item = Vec<String>>) {
        self.aligned(rows.into_iter().collect()).into_iter().for_each(|line| self.line(line));
    }

    pub fn finish(self) -> String {
        let most = self.most_items();
        let mut lines = Vec::new();
        for block in self.blocks {
            match block {
                Block::Line(line) => lines.push(line),
                Block::List(items) => {
                    let shown = shown_of(items.len(), most);
                    let hidden = items.len() - shown;
                    lines.extend(items.into_iter().take(shown));
                    if hidden > 0 {
                        lines.push(styled(DIM, format!("  … {hidden} more (--all shows them)")));
                    }
                }
            }
        }
        lines.iter().flat_map(|line| line.split('\n')).map(|line| inert(line) + "\n").collect()
    }

    /// The most items a list may show for the page to fit the screen. Never fewer than three.
    fn most_items(&self) -> usize {
        let Some(height) = self.screen.height else { return usize::MAX };
        let rows = |text: &String| text.split('\n').count();
        let fits = |most: &usize| {
            let heights = self.blocks.iter().map(|block| match block {
                Block::Line(line) => rows(line),
                Block::List(items) => {
                    let shown = shown_of(items.len(), *most);
                    items.iter().take(shown).map(rows).sum::<usize>()
                        + usize::from(shown < items.len())
                }
            });
            heights.sum::<usize>() < height
        };
        (3..=height).rev().find(fits).unwrap_or(3)
    }

    fn aligned(&self, rows: Vec<Vec<String>>) -> Vec<String> {
        let widest =
            self.screen.width.map_or(WIDEST_COLUMN, |width| WIDEST_COLUMN.min(width * 2 / 5));
        let width_of = |column: usize| {
            let cells =
                rows.iter().filter_map(|row| row.get(column)).map(|cell| display_width(cell));
            // Only a column of empty cells has no width, and is left out.
            cells.map(|width| if width <= widest { width } else { 1 }).max().unwrap_or(1)
        };
        let widths: Vec<usize> =
            (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width_of).collect();
        let pad = |(cell, width): (&String, &usize)| {
            format!("  {cell}{}", " ".repeat(width.saturating_sub(display_width(cell))))
        };
        let line = |row: &Vec<String>| {
            row.iter().zip(&widths).filter(|(_, width)| **width > 0).map(pad).collect::<String>()
        };
        rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
    }

    fn wrapped(&self, text: &str) -> String {
        let Some(width) = self.screen.width else { return text.to_owned() };
        let wrap = |line: &str| {
            let indent = " ".repeat(line.len() - line.trim_start_matches(' ').len() + 4);
            let options =
                textwrap::Options::new(width).subsequent_indent(&indent).break_words(false);
            textwrap::fill(line, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
        };
        text.split('\n').map(wrap).collect::<Vec<_>>().join("\n")
    }
}

/// Folding away a single item would save no row.
fn shown_of(items: usize, most: usize) -> usize {
    if items > most.saturating_add(1) { most } else { items }
}

/// Breaks up what a CI runner would obey as a command, so that quoted log text stays text.
pub fn inert(line: &str) -> String {
    let line = line.replace("##[", "## [").replace("##vso[", "## vso[");
    let plain = anstream::adapter::strip_str(&line).to_string();
    if plain.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}
