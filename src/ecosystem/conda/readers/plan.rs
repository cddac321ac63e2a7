//! Transactions: the plan that conda or mamba prints, and the line that says it was carried out.

use super::commands::{self, Awaited};
use super::{Conda, from_file_name, package};
use crate::ecosystem::conda::channel;
use crate::model::transaction::{Ending, Entry, Subject, Transaction};
use crate::model::{Gap, Location};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::shell::Invocation;
use crate::text::{after_any, starts_with_any};

pub const READER: Registration = Registration::starting::<Plan>(&[
    "Prefix: ",
    "environment location: ",
    "Package plan for ",
    "PREFIX=",
    "installing: ",
    "installation finished",
    "The following ",
    "Transaction finished",
    "Executing transaction:",
    "# To activate this environment",
    "To activate this environment",
    "Linking ",
    "Dry run. Not executing",
    "DryRunExit",
    "Rolling back transaction",
    "- https://",
    "- http://",
    "# All requested packages",
    "All requested packages",
]);

/// The table of a plan that the lines belong to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Table {
    #[default]
    None,
    /// After `Prefix:`, which other programs print too.
    Awaited,
    /// mamba's, where each row starts with `+` or `-`. It ends at the summary.
    Signed,
    Added,
    Removed,
    Changed,
    /// conda says `Executing transaction`, and `done` on a later line.
    Executing,
}

/// How many lines that are no rows may pass before a table is given up.
const PATIENCE: usize = 2000;
const MOST_ADDRESSES: usize = 100;
const EXECUTED: Ending = Ending::Changed { needed: None };

#[derive(Default)]
struct Plan {
    plan: Transaction<Conda>,
    table: Table,
    other_lines: usize,
    is_dry_run: bool,
    /// The environment that the command names, for output that does not.
    named: Subject,
    way_to_list: Option<String>,
    awaited: Awaited,
    /// Whether the plan has a table. micromamba prints none for an explicit lock.
    has_table: bool,
    /// Whether the rows of mamba's table are under `Remove:`.
    is_removing: bool,
    /// The channels' addresses, from the command or the list of them. A plan drops their server.
    addresses: Vec<String>,
}

pub(super) fn is_conda(command: &Invocation) -> bool {
    ["conda", "mamba", "micromamba"].contains(&command.program().as_ref())
}

impl Reader for Plan {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if let Some(address) = line.text.strip_prefix("- ").filter(|it| it.starts_with("http"))
            && self.addresses.len() < MOST_ADDRESSES
        {
            self.addresses.extend(channel::name(address));
        }
        if !self.row(line, events) && !self.heading(line.text, events) {
            self.verdict(line, events);
        }
        Next::line_if(self.table != Table::None && self.other_lines < PATIENCE)
    }

    fn script(&mut self, script: &[Invocation], at: Location, _: &mut Events) {
        let mut own = script.iter().filter(|command| is_conda(command));
        let naming = own.clone().find(|command| commands::subject(command) != Subject::Unstated);
        self.named = naming.map(commands::subject).unwrap_or_default();
        self.way_to_list = naming.or(own.clone().next()).and_then(commands::way_to_list);
        let words = own.clone().flat_map(|it| &it.words);
        let addresses = words.filter_map(|word| channel::name(&word[word.find("http")?..]));
        self.addresses = addresses.take(MOST_ADDRESSES).collect();
        self.is_dry_run = own.any(commands::is_dry_run);
        self.awaited = Awaited::of(script, at);
    }

    fn end(&mut self, events: &mut Events) {
        self.close(if self.is_dry_run { Ending::Rehearsed } else { Ending::Unfinished }, events);
        self.is_dry_run = false;
        std::mem::take(&mut self.awaited).close(events);
    }
}

impl Plan {
    /// Returns whether the line is a row of the open table.
    fn row(&mut self, line: &Line, events: &mut Events) -> bool {
        if self.table == Table::Awaited
            && (line.text.starts_with("Package ") || line.text.starts_with("+ "))
        {
            self.table = Table::Signed;
        }
        let (old, new) = match self.table {
            Table::Signed => signed_row(line, self.is_removing),
            Table::Added => (None, record(line.text, None, line.at)),
            Table::Removed => (record(line.text, None, line.at), None),
            Table::Changed => changed_row(line),
            Table::None | Table::Awaited | Table::Executing => (None, None),
        };
        let is_row = old.is_some() || new.is_some();
        if !self.plan.is_full() {
            self.plan.removed.extend(old);
        }
        self.plan.add(new, events);
        self.has_table |= is_row;
        if !is_row && !line.text.is_empty() {
            self.is_removing =
                line.text == "Remove:" || (self.is_removing && !line.text.ends_with(':'));
            self.other_lines += 1;
            // Some rows state nothing, such as one that gives only the channels.
            let is_within = matches!(self.table, Table::Awaited | Table::Signed | Table::Executing)
                || line.indent > 0
                || line.text.contains(" --> ");
            if !is_within || line.text == "Summary:" {
                self.table = Table::None;
            }
        }
        is_row
    }

    /// Returns whether the line starts a plan or one of its tables.
    fn heading(&mut self, text: &str, events: &mut Events) -> bool {
        let classic = text
            .strip_prefix("Package plan for ")
            .and_then(|rest| rest.split_once(" in environment "))
            .map(|(_, prefix)| prefix);
        let named = after_any(text, &["Prefix: ", "environment location: ", "PREFIX="]);
        if let Some(prefix) = classic.or(named) {
            self.close(Ending::Unfinished, events);
            self.plan.subject = Subject::Prefix(prefix.trim_end_matches(':').to_owned());
            self.table = if text.starts_with("Prefix") { Table::Awaited } else { Table::None };
        } else if let Some((_, verb)) = text
            .strip_prefix("The following ")
            .and_then(|rest| rest.split_once("packages will be "))
        {
            // apt prints these words too, with no environment before them.
            self.table = match verb.split([' ', ':']).next() {
                Some("INSTALLED") => Table::Added,
                Some("REMOVED") if self.plan.subject != Subject::Unstated => Table::Removed,
                Some("UPDATED" | "DOWNGRADED" | "SUPERSEDED" | "SUPERCEDED" | "REVISED") => {
                    Table::Changed
                }
                _ => Table::None,
            };
        } else {
            return false;
        }
        self.other_lines = 0;
        true
    }

    fn verdict(&mut self, line: &Line, events: &mut Events) {
        let text = line.text;
        let is_executing =
            text.starts_with("Executing transaction:") || self.table == Table::Executing;
        let done = [
            "Transaction finished",
            "# To activate this env",
            "To activate this env",
            "Linking packages",
            "installation finished",
        ];
        if let Some(file) =
            text.strip_prefix("installing: ").and_then(|rest| rest.strip_suffix(" ..."))
        {
            self.plan.add(from_file_name(file, None, line.at), events);
        } else if let Some(file) = text.strip_prefix("Linking ")
            && !self.has_table
            && let entry @ Some(_) = from_file_name(file, None, line.at)
        {
            self.plan.add(entry, events);
        } else if text.contains("All requested packages") {
            self.awaited.hear();
            self.close(EXECUTED, events);
        } else if text.starts_with("Dry") {
            self.close(Ending::Rehearsed, events);
        } else if text.starts_with("Rolling back") || (is_executing && text.ends_with("failed")) {
            self.close(Ending::Unfinished, events);
        } else if starts_with_any(text, &done) || (is_executing && text.ends_with("done")) {
            if is_executing && !self.has_table {
                let unlisted = Transaction::new(Conda, Ending::Unseen(Gap::Quiet));
                let (subject, way_to_list) = (self.named.clone(), self.way_to_list.clone());
                events.own(line.at, Transaction { subject, way_to_list, ..unlisted });
                self.awaited.hear();
            }
            self.close(EXECUTED, events);
        } else if is_executing {
            self.table = Table::Executing;
        }
    }

    fn close(&mut self, ending: Ending, events: &mut Events) {
        self.table = Table::None;
        let mut plan = std::mem::take(&mut self.plan);
        if plan.subject == Subject::Unstated {
            plan.subject = self.named.clone();
        }
        for short in plan.installed.iter_mut().filter_map(|entry| entry.channel.as_mut()) {
            if let Some(address) = self.addresses.iter().find(|it| channel::spells_out(it, short)) {
                short.clone_from(address);
            }
        }
        // Other programs say `Linking` too, so without a table only a verdict counts.
        if std::mem::take(&mut self.has_table) || ending == EXECUTED {
            if plan.last_line().is_some() {
                self.awaited.hear();
            }
            plan.way_to_list.clone_from(&self.way_to_list);
            plan.close(ending, events);
        }
    }
}

/// `+ click  8.1.3  pyhd8ed1ab_2  conda-forge  76kB`, as `(removed, added)`.
/// Early versions of mamba have no sign, only a colour and the heading.
fn signed_row(line: &Line, is_removing: bool) -> (Option<Entry>, Option<Entry>) {
    let mut cells = line.text.split_whitespace().peekable();
    let sign = cells.next_if(|cell| ["+", "-", "o"].contains(cell));
    let [name, version, build, channel] = [(); 4].map(|()| cells.next());
    let is_row =
        channel.is_some() && line.text.contains("  ") && (sign.is_some() || cells.next().is_some());
    let record = if is_row && let Some((name, version)) = name.zip(version) {
        package(name, version, build, channel, line.at)
    } else {
        None
    };
    if sign.map_or(is_removing, |sign| sign == "-") { (record, None) } else { (None, record) }
}

/// `pip: 7.1.2-py27_0 --> 8.0.2-py27_0` or `pip  pkgs/main::pip-7.1.2-0 --> conda-forge::pip-8.0.2-0`.
fn changed_row(line: &Line) -> (Option<Entry>, Option<Entry>) {
    let Some((old, new)) = line.text.split_once(" --> ") else { return (None, None) };
    let name = old.split([' ', ':']).next();
    let (old, new) = (record(old, None, line.at), record(new, name, line.at));
    // A row that gives only the channels leaves the version as it was.
    (new.as_ref().and(old), new)
}

/// One package in any of conda's spellings. `name` is given where an earlier column held it.
fn record(text: &str, name: Option<&str>, at: Location) -> Option<Entry> {
    let mut cells = text.split_whitespace().peekable();
    let first = cells.next()?;
    let (name, spelling) = match name {
        Some(name) => (name, first),
        None if cells.peek().is_none() => {
            return from_file_name(first.rsplit("::").next()?, None, at);
        }
        None => (first.trim_end_matches(':'), cells.next()?),
    };
    // conda cuts what is too long for its column, and marks the cut.
    let is_cut = spelling.ends_with('~');
    if let Some((channel, file)) = spelling.split_once("::") {
        let record = from_file_name(file, Some(channel), at)?;
        let is_named = name
            .strip_suffix('~')
            .map_or(record.name == name, |start| !is_cut && record.name.starts_with(start));
        let build = if is_cut { None } else { record.build };
        return is_named.then_some(Entry { build, ..record });
    }
    let (version, build) =
        spelling.split_once('-').filter(|(it, _)| it.starts_with(|c: char| c.is_ascii_digit()))?;
    package(
        name,
        version,
        (!is_cut).then_some(build),
        cells.find(|cell| !cell.starts_with(['[', '(']) && *cell != "None"),
        at,
    )
}
