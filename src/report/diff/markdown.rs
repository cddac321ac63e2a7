//! `diff --format markdown`, for a pull request or an issue.

use super::{Comparison, outline};
use crate::report::explanation::text as explanation;
use crate::report::markdown::{Document, cell, text};
use crate::report::outline::Part;
use crate::report::page::{Page, Screen};
use crate::snapshot::KeyTools;

/// A longer list is closed until the reader opens it.
const MOST_OPEN_ROWS: usize = 15;

pub fn render(comparison: &Comparison, key_tools: &KeyTools) -> String {
    let &Comparison { old, new, explanation, .. } = comparison;
    let mut document = Document::default();
    document.heading(2, text(format_args!("{} → {}", old.name, new.name)));
    quote(&mut document, |page| explanation::verdict(page, explanation, old, new));
    outline::key_tools(comparison, key_tools).iter().for_each(|key| part(&mut document, key));
    quote(&mut document, |page| explanation::behaviour(page, explanation, old, new));
    outline::changes(comparison, key_tools).iter().for_each(|kind| part(&mut document, kind));
    quote(&mut document, |page| explanation::printed_files(page, explanation, old, new));
    let closing = [outline::no_change(comparison), outline::not_compared(comparison)];
    closing.into_iter().flatten().for_each(|line| document.paragraph(text(line)));
    document.finish()
}

fn part(document: &mut Document, part: &Part) {
    document.heading(3, text(&part.title));
    if !part.summary.is_empty() {
        document.paragraph(text(&part.summary));
    }
    let rows = part.rows.iter().map(|row| {
        let lines: Vec<&str> =
            row.citations.iter().map(|citation| citation.label.as_str()).collect();
        [&row.name, &row.value, &row.note, &lines.join(" ")].map(cell).to_vec()
    });
    let table =
        |document: &mut Document| document.table(&["Name", "Change", "Note", "Lines"], rows);
    if part.is_essential || part.rows.len() <= MOST_OPEN_ROWS {
        table(document);
    } else {
        document.folded(&format!("{} rows", part.rows.len()), table);
    }
}

fn quote(document: &mut Document, write: impl FnOnce(&mut Page)) {
    let mut page = Page::new(Screen::default());
    write(&mut page);
    let plain = anstream::adapter::strip_str(&page.finish()).to_string();
    if !plain.is_empty() {
        document.block("text", &plain);
    }
}
