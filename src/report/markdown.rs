//! Builds Markdown in which a log's text stays text.

use std::fmt::Display;

use super::page::inert;
use crate::text::{clip, count};

/// The most rows of one table, and characters of one cell or block. GitHub refuses a summary above 1 MiB.
const MOST_ROWS: usize = 200;
const LONGEST_CELL: usize = 300;
const LONGEST_BLOCK: usize = 20_000;

/// Plain text on one line: no markup, HTML, link, mention or end of a table's cell.
pub fn text(text: impl Display) -> String {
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
pub fn cell(content: impl Display) -> String {
    text(clip(&content.to_string(), LONGEST_CELL))
}

/// A sentence in which `this` is code, and all else is [`text`]. For outside a table.
pub fn prose(sentence: &str) -> String {
    let sentence = clip(sentence, 2 * LONGEST_CELL);
    if sentence.matches('`').count() % 2 == 1 || sentence.contains("``") {
        return text(sentence);
    }
    let parts = sentence.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { code(part) } else { text(part) }).collect()
}

/// A code span, for outside a table.
pub fn code(text: &str) -> String {
    let text = clip(text, LONGEST_CELL);
    let ticks = "`".repeat(longest_run_of_ticks(&text) + 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", text.replace('\n', " "))
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A document under construction. Its methods take Markdown, so a log's text goes through [`text`] first.
#[derive(Default)]
pub struct Document(Vec<String>);

impl Document {
    pub fn heading(&mut self, level: usize, title: impl Display) {
        self.paragraph(format_args!("{} {title}", "#".repeat(level)));
    }

    pub fn paragraph(&mut self, markdown: impl Display) {
        self.0.push(markdown.to_string());
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        self.capped(Vec::new(), items.into_iter().map(|item| format!("- {item}")).collect());
    }

    /// Columns that are empty in every row are left out.
    pub fn table(&mut self, titles: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let rows: Vec<Vec<String>> = rows.into_iter().collect();
        let is_used = |column: &usize| {
            rows.iter().any(|row| row.get(*column).is_some_and(|cell| !cell.is_empty()))
        };
        let columns: Vec<usize> = (0..titles.len()).filter(is_used).collect();
        let line = |cell: &dyn Fn(usize) -> String| {
            format!(
                "| {} |",
                columns.iter().map(|column| cell(*column)).collect::<Vec<_>>().join(" | ")
            )
        };
        let head = vec![line(&|column| titles[column].to_owned()), line(&|_| "---".to_owned())];
        let body =
            rows.iter().map(|row| line(&|column| row.get(column).cloned().unwrap_or_default()));
        self.capped(head, body.collect());
    }

    /// Plain text, in a fence that nothing in it can close.
    pub fn block(&mut self, language: &str, text: &str) {
        let text = clip(text, LONGEST_BLOCK);
        let fence = "`".repeat(longest_run_of_ticks(&text).max(2) + 1);
        self.paragraph(format_args!("{fence}{language}\n{}\n{fence}", text.trim_end()));
    }

    /// A part that is closed until the reader opens it. `summary` is HTML, and holds no log text.
    pub fn folded(&mut self, summary: &str, fill: impl FnOnce(&mut Self)) {
        self.paragraph(format_args!("<details><summary>{summary}</summary>"));
        fill(self);
        self.paragraph("</details>");
    }

    pub fn finish(self) -> String {
        self.0.join("\n\n").split('\n').map(|line| inert(line) + "\n").collect()
    }

    fn capped(&mut self, mut lines: Vec<String>, body: Vec<String>) {
        let hidden = body.len().saturating_sub(MOST_ROWS);
        if !body.is_empty() {
            lines.extend(body.into_iter().take(MOST_ROWS));
            self.paragraph(lines.join("\n"));
        }
        if hidden > 0 {
            self.paragraph(format_args!(
                "… and {}, which `--format json` lists.",
                count(hidden, "more row")
            ));
        }
    }
}
