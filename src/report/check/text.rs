//! `check` for a terminal or a CI log.

use super::{Check, rows::ALLOWED};
use crate::policy::Status;
use crate::report::page::{self, List, Page, Screen, styled};

pub fn render(check: &Check, screen: Screen) -> String {
    let mut page = Page::new(screen);
    let style = if check.verdict.status() == Status::Pass { page::GOOD } else { page::BAD };
    page.line(format_args!("{}: {}", styled(style, check.word()), check.headline()));
    for note in check.notes() {
        page.line(format_args!("  {}", styled(page::DIM, note)));
    }
    for (title, rows) in check.lists() {
        page.heading(title, "");
        let table = List::table(rows.iter().map(|row| {
            let [group, name, detail, citation, rule] =
                row.cells().map(|cell| cell.replace('\n', " "));
            vec![styled(page::DIM, group), name, detail, styled(page::DIM, citation), rule]
        }));
        let is_minor = title == ALLOWED;
        page.add(table.keep_by(|at| rows[at].weight).minor(is_minor));
    }
    for step in check.advice() {
        page.line("");
        page.line(step.title);
        page.verbatim_list(step.lines.iter().map(|line| format!("  {line}")));
    }
    page.finish()
}
