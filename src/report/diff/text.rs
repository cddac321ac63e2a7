//! `diff` as text: the answer first, then the lists.

use super::{Comparison, outline};
use crate::model::KeyTools;
use crate::report::explanation::text as explanation;
use crate::report::{page::Page, releases};

pub fn write(page: &mut Page, comparison: &Comparison, key_tools: &KeyTools) {
    let &Comparison { old, new, explanation, .. } = comparison;
    explanation::verdict(page, explanation, old, new);
    outline::key_tools(comparison, key_tools).iter().for_each(|part| part.write(page));
    explanation::behaviour(page, explanation, old, new);
    outline::changes(comparison, key_tools).iter().for_each(|part| part.write(page));
    comparison.dates.into_iter().for_each(|dates| releases::text(page, dates));
    explanation::printed_files(page, explanation, old, new);
    let closing: Vec<String> = [outline::no_change(comparison), outline::not_compared(comparison)]
        .into_iter()
        .flatten()
        .collect();
    if !closing.is_empty() {
        page.line("");
    }
    closing.into_iter().for_each(|line| page.line(line));
}
