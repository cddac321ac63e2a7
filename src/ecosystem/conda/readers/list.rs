//! `conda list` and `micromamba list`, and the rows of it that PyTorch's `collect_env` picks.

use super::{Conda, package};
use crate::ecosystem::conda::channel;
use crate::model::Location;
use crate::model::transaction::{Ending, Entry, Subject, Transaction};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::shell::Invocation;

pub const READER: Registration = Registration::starting::<List>(&[
    "# packages in environment at ",
    "List of packages in environment: ",
]);

pub const PICKED_ROWS: Registration = Registration::starting::<PickedRows>(&["[conda] "]);

#[derive(Default)]
struct PickedRows;

impl Reader for PickedRows {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let entry =
            line.text.strip_prefix("[conda] ").and_then(|text| row(&Line { text, ..*line }));
        let mut listing = Transaction::<Conda>::default();
        // The report has listed pip's packages already.
        listing.add(entry.filter(|entry| entry.channel.as_deref() != Some("pypi")), events);
        listing.close(Ending::Mentioned, events);
        Next::Triggered
    }
}

#[derive(Default)]
struct List {
    open: Option<Transaction<Conda>>,
    /// Whether the command picks some of the packages.
    filtered: bool,
}

impl Reader for List {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if let Some(prefix) = READER.starts.iter().find_map(|start| line.text.strip_prefix(start)) {
            self.close(events);
            let subject =
                Subject::Prefix(prefix.trim_end_matches(':').trim_matches('"').to_owned());
            self.open = Some(Transaction { subject, ..Transaction::default() });
        } else if let Some(listing) = &mut self.open {
            let is_heading = listing.installed.is_empty()
                && (line.text.is_empty()
                    || line.text.starts_with(['#', '─', '-'])
                    || line.text.starts_with("Name "));
            match row(line) {
                _ if is_heading => {}
                None => self.close(events),
                entry => listing.add(entry, events),
            }
        }
        Next::line_if(self.open.is_some())
    }

    fn script(&mut self, commands: &[Invocation], _: Location, _: &mut Events) {
        self.filtered =
            commands.iter().filter(|command| super::plan::is_conda(command)).any(|command| {
                let mut after =
                    command.arguments().iter().skip_while(|word| *word != "list").skip(1);
                let named = usize::from(command.has(&["-n", "--name", "-p", "--prefix"]));
                command.has(&["list"])
                    && (command.redirected
                        || after.by_ref().filter(|word| !word.starts_with('-')).count() > named)
            });
    }

    fn end(&mut self, events: &mut Events) {
        self.close(events);
        self.filtered = false;
    }
}

impl List {
    fn close(&mut self, events: &mut Events) {
        if let Some(listing) = self.open.take() {
            listing.close(if self.filtered { Ending::Mentioned } else { Ending::Whole }, events);
        }
    }
}

fn row(line: &Line) -> Option<Entry> {
    let mut cells = line.text.split_whitespace();
    let (name, version, build) = (cells.next()?, cells.next()?, cells.next()?);
    // Old versions put a package's features, such as `[mkl]`, before its channel.
    // conda leaves its default channels unsaid.
    let channel = cells.find(|cell| !cell.starts_with('[')).or(Some(channel::DEFAULTS));
    (line.text.contains("  ") && cells.next().is_none())
        .then(|| package(name, version, Some(build), channel, line.at))?
}
