//! A document as Markdown, for a pull request, an issue or a step summary.

use std::fmt::Display;

use super::document::{Block, Build, Card, Document, Form, Line, List, Priority, Tone};
use super::inert;
use crate::text::{clip, count};

/// The most rows of one table, and characters of one cell or block. GitHub refuses a summary above 1 MiB.
const MOST_ROWS: usize = 200;
const LONGEST_CELL: usize = 300;
const LONGEST_BLOCK: usize = 20_000;

/// A longer table is closed until the reader opens it.
const MOST_OPEN_ROWS: usize = 15;

impl Document<'_> {
    pub fn markdown(&self) -> String {
        let mut markdown = format!("## builddrift {}", text(&self.title));
        let mut follows_list = false;
        for paragraph in self.in_words().flat_map(paragraphs).filter(|it| !it.is_empty()) {
            let is_list = paragraph.starts_with("- ");
            markdown.extend([if follows_list && is_list { "\n" } else { "\n\n" }, &paragraph]);
            follows_list = is_list;
        }
        markdown.split('\n').map(|line| inert(line) + "\n").collect()
    }
}

fn paragraphs(block: &Block) -> Vec<String> {
    match block {
        Block::Build(build) => vec![outcome(build)],
        Block::Sentence(line) => vec![sentence(line)],
        Block::Heading { title, summary } => {
            vec![format!("### {}", cell(title)), sentence(summary)]
        }
        Block::List(list @ List { lines, .. }) => match list.form {
            Form::Sentences => capped(lines.iter().map(|line| format!("- {}", sentence(line))), 0),
            Form::Table(titles)
                if list.priority < Priority::Major && lines.len() > MOST_OPEN_ROWS =>
            {
                let opening = format!("<details><summary>{} rows</summary>", lines.len());
                [vec![opening], table(titles, lines), vec!["</details>".to_owned()]].concat()
            }
            Form::Table(titles) => table(titles, lines),
            Form::Commands | Form::Errors => vec![fenced("text", lines)],
            Form::Script => vec![fenced("sh", lines)],
            Form::Patch => vec![fenced("diff", lines)],
        },
        Block::Suspect(card) => vec![suspect(card)],
        Block::Suspects(cards) => capped(cards.iter().map(suspect), 0),
        Block::Figure { .. } | Block::Space | Block::EndOfAnswer => Vec::new(),
    }
}

fn outcome(build: &Build) -> String {
    let side = if build.side.is_empty() { String::new() } else { format!("{}: ", build.side) };
    let job = build.job.map(|job| format!(" (job {})", code(job))).unwrap_or_default();
    let outcome = build.outcome.map(|(_, word)| format!(", **{word}**")).unwrap_or_default();
    let step = build.step.as_ref().map(|step| format!(" {}", sentence(step))).unwrap_or_default();
    format!("- {side}{}{job}{outcome}{step}", code(build.name))
}

fn suspect(card: &Card) -> String {
    let title = cell(card.title.cell(0).to_string().trim());
    let title =
        if card.is_likely { format!("- **{title}**") } else { format!("- possibly {title}") };
    let mut lines = vec![cited(title, &card.title)];
    lines.extend(card.reasons.iter().map(sentence));
    lines.extend(card.remedy.iter().map(|remedy| format!("try: {}", code(remedy))));
    lines.join("\n  - ")
}

fn sentence(line: &Line) -> String {
    let mut words = String::new();
    for span in &line.cell(0).0 {
        words += &match span.tone {
            Tone::Strong | Tone::Good | Tone::Bad => format!("**{}**", prose(span.text.trim())),
            // Indentation would make it a block of code.
            _ if words.is_empty() => prose(span.text.trim_start()),
            _ => prose(&span.text),
        };
    }
    cited(words, line)
}

fn cited(markdown: String, line: &Line) -> String {
    if line.citations.is_empty() {
        markdown
    } else {
        format!("{markdown} ({})", text(line.labels()))
    }
}

/// Columns that are empty in every row are left out.
fn table(titles: &[&str], lines: &[Line]) -> Vec<String> {
    let cells = |line: &Line| {
        line.cells.iter().chain([&line.note]).map(cell).chain([cell(line.labels())]).collect()
    };
    let body: Vec<Vec<String>> = lines.iter().map(cells).collect();
    let is_used =
        |column| body.iter().any(|row| row.get(column).is_some_and(|it: &String| !it.is_empty()));
    let head: Vec<String> = titles.iter().chain(&["Lines"]).map(cell).collect();
    let rule = vec!["---".to_owned(); head.len()];
    let columns: Vec<usize> = (0..head.len()).filter(|column| is_used(*column)).collect();
    let row = |row: &Vec<String>| {
        let cells = columns.iter().map(|column| row.get(*column).map_or("", String::as_str));
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    };
    capped([&head, &rule].into_iter().chain(&body).map(row), 2)
}

/// One paragraph of lines, and one that counts those left out. The first `head` are no rows.
fn capped(mut lines: impl Iterator<Item = String>, head: usize) -> Vec<String> {
    let shown = lines.by_ref().take(head + MOST_ROWS).collect::<Vec<_>>().join("\n");
    match lines.count() {
        0 => vec![shown],
        hidden => vec![
            shown,
            format!("… and {}, which `--format json` lists.", count(hidden, "more row")),
        ],
    }
}

/// Plain text, in a fence that nothing in it can close.
fn fenced(language: &str, lines: &[Line]) -> String {
    let plain = |line: &Line| match line.labels() {
        labels if labels.is_empty() => format!("{}\n", line.cell(0)),
        labels => format!("{}  ({labels})\n", line.cell(0)),
    };
    let text: String = lines.iter().map(plain).collect();
    let text = clip(&text, LONGEST_BLOCK);
    let fence = "`".repeat(longest_run_of_ticks(&text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// Plain text on one line: no markup, HTML, link, mention or end of a table's cell.
fn text(text: impl Display) -> String {
    let mut escaped = String::new();
    let plain = text.to_string();
    for (at, c) in plain.char_indices() {
        let starts_list = at == 0 && matches!(c, '-' | '+' | '=');
        let is_link = (c == ':' && plain[at..].starts_with("://"))
            || (c == '.' && plain[..at].ends_with("www"));
        match c {
            '\n' | '\t' => escaped.push(' '),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // An escape would not stop GitHub from notifying whoever has that name.
            '@' => escaped.push_str("@&#8203;"),
            _ if starts_list || is_link || "\\`*_[]|~#$".contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// [`text`], cut to a length that suits a table.
fn cell(content: impl Display) -> String {
    text(clip(&content.to_string(), LONGEST_CELL))
}

/// A sentence in which `this` is code, and all else is [`text`]. For outside a table.
fn prose(sentence: &str) -> String {
    let sentence = clip(sentence, 2 * LONGEST_CELL);
    if sentence.matches('`').count() % 2 == 1 || sentence.contains("``") {
        return text(sentence);
    }
    let parts = sentence.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { code(part) } else { text(part) }).collect()
}

/// A code span, for outside a table.
fn code(text: &str) -> String {
    let text = clip(text, LONGEST_CELL);
    let ticks = "`".repeat(longest_run_of_ticks(&text) + 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", text.replace('\n', " "))
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
