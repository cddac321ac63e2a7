//! Listings that are known by their look: the table of `pip list`, `pip show`, and dependency trees.

use super::requirement::{self, is_aside, is_name, is_version};
use super::{Ending, Entry, Program, Report, Subject};
use crate::readers::{Event, Events, Line, Next, Reader, Registration, fresh};
use crate::text::pattern;

pub const READER: Registration = Registration {
    starts: &["Package  ", "Package Version", "Name: "],
    contains: &[" installed: "],
    new: fresh::<List>,
};

#[derive(Default)]
enum List {
    #[default]
    Idle,
    Table(Table),
    Shown {
        name: String,
        entry: Option<Entry>,
        fields: usize,
    },
}

/// The rows after a header.
struct Table {
    report: Report,
    /// Whether a third column gives editable projects' folders.
    locations: bool,
    /// Where the header has `Version`.
    column: usize,
    /// Whether the rule under the header agrees with it, so that no space was lost in copying.
    is_aligned: bool,
}

impl Reader for List {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let continues = match self {
            List::Idle => false,
            List::Table(table) => row(line, table, events),
            List::Shown { name, entry, fields } => field(line, name, entry, fields, events),
        };
        if !continues {
            self.end(events);
            *self = start(line, events);
        }
        Next::line_if(!matches!(self, List::Idle))
    }

    fn end(&mut self, events: &mut Events) {
        if let List::Table(Table { report, .. }) = std::mem::take(self) {
            events.listing(report);
        }
    }
}

fn start(line: &Line, events: &mut Events) -> List {
    if let Some(name) = line.text.strip_prefix("Name: ").filter(|name| is_name(name)) {
        return List::Shown { name: name.to_owned(), entry: None, fields: 0 };
    }
    let mut words = line.text.split_whitespace();
    let (ending, locations) = match [(); 4].map(|()| words.next().unwrap_or_default()) {
        ["Package", "Version", "" | "Build", ""]
        | ["Package", "Version", "Location" | "Build", "Installer" | "Location"] => {
            (Ending::Whole, false)
        }
        ["Package", "Version", "Editable", _]
        | ["Package", "Version", "Location", ""]
        | ["Package", "Version", "Build", "Editable"] => (Ending::Whole, true),
        ["Package", "Version", "Latest", _] => (Ending::Mentioned, false),
        _ => {
            tree_node(line, events);
            return List::Idle;
        }
    };
    let column = line.text.find("Version").unwrap_or_default();
    List::Table(Table {
        report: Report::new(Program::Listing, ending),
        locations,
        column,
        is_aligned: false,
    })
}

/// Returns whether the line belongs to the table.
fn row(line: &Line, table: &mut Table, events: &mut Events) -> bool {
    let Table { report, locations, column, is_aligned } = table;
    if is_aside(line.text) {
        return *is_aligned;
    }
    let mut cells = line.text.split_whitespace();
    let (Some(name), Some(version)) = (cells.next(), cells.next()) else { return false };
    if name.starts_with(['-', '~']) {
        // The rule under the header, or what a broken install left behind.
        *is_aligned |= name.starts_with("--") && name.len() + 1 == *column;
        return name.starts_with("--") || is_version(version);
    }
    let folder = cells.find(|cell| cell.contains(['/', '\\']) && !cell.contains("-packages"));
    let is_in_column = line.text.get(*column..).is_some_and(|rest| rest.starts_with(version));
    let is_row =
        (is_in_column || !*is_aligned) && is_name(name) && is_version(version) && !report.is_full();
    // Rows are sorted, so a line of the same shape that is not, such as `Python 3.12.1`, is the next command's.
    let entry = Entry::python(name, Some(version), line.at);
    let in_order = report.present.last().is_none_or(|last| {
        line.text.contains("  ") || last.name.as_bytes().first() <= entry.name.as_bytes().first()
    });
    if is_row && in_order && name != "Python" && !line.text.contains(" from ") {
        let source = if *locations { folder.and_then(requirement::source) } else { None };
        report.present.push(entry.sourced(source));
        events.emit(line.at, Event::Cited);
        return true;
    }
    false
}

/// The fields of `pip show`. Only `Location` tells them from any other list of fields.
fn field(
    line: &Line,
    name: &str,
    entry: &mut Option<Entry>,
    fields: &mut usize,
    events: &mut Events,
) -> bool {
    const MOST_FIELDS: usize = 12;
    *fields += 1;
    match line.text.split_once(':').map(|(key, value)| (key, value.trim())) {
        Some(("Version", version)) if *fields == 1 && is_version(version) => {
            *entry = Some(Entry::python(name, Some(version), line.at))
        }
        Some(("Location", path)) => {
            if let Some((entry, prefix)) = entry.take().zip(requirement::prefix_of_site(path)) {
                let report = Report::mention(Program::Listing, vec![entry]);
                events.listing(Report { subject: Subject::Prefix(prefix), ..report });
                events.site(line.at, path);
            }
        }
        _ => {}
    }
    entry.is_some() && *fields < MOST_FIELDS
}

/// `├── idna [required: >=2.5,<4, installed: 3.7]`, from `pipenv graph` or pipdeptree.
fn tree_node(line: &Line, events: &mut Events) {
    if line.text.contains("[required: ")
        && let Some(found) =
            pattern!(r" ([A-Za-z0-9._-]+) \[required: [^\]]*, installed: ([0-9][^\]]*)\]$")
                .captures(line.text)
    {
        let present = vec![Entry::python(&found[1], Some(&found[2]), line.at)];
        events.report(line.at, Report::mention(Program::Other, present));
    }
}
