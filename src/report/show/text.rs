//! `show` as text.

use super::outline;
use crate::model::{KeyTools, Snapshot};
use crate::report::page::{self, Page, Screen};

pub fn render(build: &Snapshot, key_tools: &KeyTools, screen: Screen) -> String {
    let mut page = Page::new(screen);
    page.line(format!("{}: {}", build.name, page::outcome(build.outcome)));
    for row in outline::failure(build) {
        let label = row.citations.first().map_or("", |citation| &citation.label);
        page.line(format!("  {}  {}", row.note, page::styled(page::DIM, label)));
    }
    for hint in outline::hints(build) {
        page.line(page::styled(page::NOTICE, hint));
    }
    page.end_of_answer();
    let parts = outline::parts(build, key_tools);
    if parts.is_empty() {
        page.line("The log states nothing about its environment.");
    }
    parts.iter().for_each(|part| part.write(&mut page));
    page.finish()
}
