//! `check --format markdown`, for a pull request or a step summary.

use super::Check;
use crate::report::markdown::{Document, cell, text};

pub fn render(check: &Check) -> String {
    let mut document = Document::default();
    document.heading(2, format_args!("builddrift check: {}", check.word()));
    document.paragraph(format_args!("{}.", text(check.headline())));
    document.list(check.notes().iter().chain(&check.verdict.unused).map(text));
    for (title, rows) in check.lists() {
        document.heading(3, title);
        let rows = rows.iter().map(|row| row.cells().map(cell).to_vec());
        document.table(&["Kind", "Name", "Lock → build", "Line", "Rule"], rows);
    }
    for step in check.advice() {
        document.paragraph(text(&step.title));
        if !step.lines.is_empty() {
            document.block("text", &step.lines.join("\n"));
        }
    }
    document.finish()
}
