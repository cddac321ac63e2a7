//! A document for a terminal or a pipe. Styles are always written; the output stream drops them.

mod fold;
mod list;

use anstyle::{AnsiColor, Style};

use super::document::{Block, Build, Card, Document, Form, Line, List, Phrase, Priority, Tone};
use crate::text::clip;
use list::{Foldable, Items};

/// How many characters of a quotation are shown.
const QUOTE_WIDTH: usize = 200;

/// Where text is going.
#[derive(Debug, Clone, Copy, Default)]
pub struct Screen {
    /// Columns to wrap at. A pipe has none, so that each item stays on one line for `grep`.
    pub width: Option<usize>,
    /// Rows that long lists are folded to fit. A pipe has none, nor has `--all`.
    pub height: Option<usize>,
}

/// Styled text that is yet to be folded.
enum Piece {
    Line(String),
    /// A line that a short screen can do without.
    Aside(String),
    Heading(String),
    List(Foldable),
    EndOfAnswer,
}

impl Document<'_> {
    pub fn text(&self, screen: Screen) -> String {
        let pieces: Vec<Piece> = self.in_words().flat_map(|block| screen.pieces(block)).collect();
        screen.fit(&pieces).iter().map(|row| inert(row) + "\n").collect()
    }
}

impl Screen {
    fn pieces(self, block: &Block) -> Vec<Piece> {
        let line = |text: &str| Piece::Line(self.wrapped(text));
        match block {
            Block::Build(build) => outcome(build).as_deref().map(line).into_iter().collect(),
            Block::Sentence(it) => vec![line(&sentence("", it))],
            Block::Heading { title, summary } => {
                let heading = sentence(&(Tone::Strong.of(title).styled() + "  "), summary);
                vec![Piece::Heading(heading.trim_end().to_owned())]
            }
            Block::List(list) if list.priority == Priority::Warned => Vec::new(),
            Block::List(list) if list.priority == Priority::Essential => {
                self.list(list).lines(usize::MAX, self).into_iter().map(Piece::Line).collect()
            }
            Block::List(list) => vec![Piece::List(self.list(list))],
            Block::Suspect(card) => {
                let is_minor = |at| (2..=card.reasons.len()).contains(&at);
                let piece = |(at, text): (usize, &String)| {
                    if is_minor(at) { Piece::Aside(self.wrapped(text)) } else { line(text) }
                };
                suspect(card).iter().enumerate().map(piece).collect()
            }
            Block::Suspects(cards) => {
                let items = cards.iter().map(|card| self.wrapped(&suspect(card).join("\n")));
                let (items, weights) = (Items::Lines(items.collect()), vec![0; cards.len()]);
                vec![Piece::List(Foldable::new(items, &weights, Priority::Normal))]
            }
            Block::Figure { .. } => Vec::new(),
            Block::Space => vec![line("")],
            Block::EndOfAnswer => vec![Piece::EndOfAnswer],
        }
    }

    fn list(self, List { form, priority, lines, .. }: &List) -> Foldable {
        let sentences = lines.iter().map(|line| sentence("  ", line));
        let items = match form {
            Form::Table(_) => Items::Rows(lines.iter().map(cells).collect()),
            Form::Commands | Form::Script => Items::Lines(sentences.collect()),
            _ => Items::Lines(sentences.map(|line| self.wrapped(&line)).collect()),
        };
        Foldable::new(items, &lines.iter().map(|line| line.weight).collect::<Vec<_>>(), *priority)
    }

    /// A line that wraps keeps its indentation.
    fn wrapped(self, text: &str) -> String {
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

fn outcome(build: &Build) -> Option<String> {
    let outcome = Phrase::from(build.outcome?.0).styled();
    let side = if build.is_cited_by_side { format!("{}  ", build.side) } else { String::new() };
    let job = build.job.map(|job| format!(" (job `{job}`)")).unwrap_or_default();
    let step = build.step.as_ref().map(|step| sentence(" ", step)).unwrap_or_default();
    Some(format!("{side}{}{job}: {outcome}{step}", build.name))
}

fn suspect(card: &Card) -> Vec<String> {
    if let Some(brief) = &card.brief {
        return vec![sentence("  ", brief)];
    }
    let mut lines = vec![sentence("  ", &card.title)];
    lines.extend(card.reasons.iter().map(|reason| sentence("    ", reason)));
    lines.extend(card.remedy.iter().map(|remedy| format!("    try: {remedy}")));
    lines
}

fn sentence(indent: &str, line: &Line) -> String {
    let gap = if line.citations.is_empty() { "" } else { "  " };
    format!("{indent}{}{gap}{}", line.cell(0).styled(), Tone::Muted.of(line.labels()).styled())
}

fn cells(row: &Line) -> Vec<String> {
    let labels = Tone::Muted.of(row.labels());
    let cells = row.cells.iter().chain([&labels, &row.note]);
    cells.map(|cell| cell.styled().replace('\n', " ")).collect()
}

impl Phrase {
    /// With a terminal's codes for its tones.
    pub fn styled(&self) -> String {
        let spans = self.0.iter().map(|span| {
            let style = match span.tone {
                Tone::Plain => Style::new(),
                Tone::Muted => Style::new().dimmed(),
                Tone::Notable => AnsiColor::Yellow.on_default(),
                Tone::Strong => Style::new().bold(),
                Tone::Good => AnsiColor::Green.on_default(),
                Tone::Bad => AnsiColor::Red.on_default().bold(),
            };
            let width = if span.is_quote { QUOTE_WIDTH } else { usize::MAX };
            format!("{style}{}{style:#}", clip(&span.text, width))
        });
        spans.collect()
    }
}

/// Breaks up what a CI runner would obey as a command, so that quoted log text stays text.
pub fn inert(line: &str) -> String {
    let line = line.replace("##[", "## [").replace("##vso[", "## vso[");
    let plain = anstream::adapter::strip_str(&line).to_string();
    if plain.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}
