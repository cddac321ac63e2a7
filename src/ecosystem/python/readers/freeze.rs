//! Listings that are known only by the command before them: `pip freeze`, and `pip list` without its header.
//!
//! A printed requirements file and a resolver's output look the same, and install nothing.

use std::collections::VecDeque;

use super::commands::action;
use super::requirement::{frozen, is_aside, is_name, is_version};
use super::{Action, Effect, Ending, Entry, Program, Report, Run, tox};
use crate::model::Location;
use crate::readers::{Event, Events, Line, Next, Reader, Registration, fresh};
use crate::text::shell::{self, Invocation};
use crate::text::starts_with_any;

pub const READER: Registration = Registration {
    starts: &[
        "nox > ",
        "pip freeze",
        "pip3 freeze",
        "python -m pip freeze",
        "python3 -m pip freeze",
        "uv pip freeze",
    ],
    contains: &[": commands", "] | "],
    new: fresh::<Freeze>,
};

/// How many other lines may pass before a listing is no longer expected.
const PATIENCE: usize = 20_000;

const INSTALLING: [&str; 4] = ["Collecting ", "Requirement already ", "Resolved ", "ERROR: "];

/// What a command prints that looks like a listing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Printer {
    Pins,
    Rows,
    /// Pins that say nothing of the environment.
    Decoy,
}

#[derive(Default)]
struct Freeze {
    expected: VecDeque<Printer>,
    block: Vec<Entry>,
    waited: usize,
    /// Where a printed file comes first, its end cannot be seen. The longest block after it is the listing.
    longest: Option<Vec<Entry>>,
}

impl Reader for Freeze {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let entry = match self.expected.front() {
            Some(Printer::Rows) => row(line),
            Some(_) => frozen(
                line.text.split(" ;").next().unwrap_or_default().trim_end_matches([' ', '\\']),
                line.at,
            ),
            None => None,
        };
        if let Some(entry) = entry {
            // pip sorts what it lists, so the next command's output may start with nothing between.
            let restarts = self.block.last().is_some_and(|last| {
                entry.source.is_none()
                    && last.source.is_none()
                    && entry.name.as_bytes().first() < last.name.as_bytes().first()
            });
            if restarts && (self.expected.len() > 1 || self.longest.is_some()) {
                self.close(events);
            }
            if self.block.len() < super::MOST_ENTRIES {
                self.block.push(entry);
            }
            events.emit(line.at, Event::Cited);
        } else if let Some(script) = tox::echoed_command(line.text).or(bare_echo(line)) {
            self.end(events);
            self.script(&shell::invocations(script), line.at, events);
        } else if !self.is_within_block(line.text) {
            self.close(events);
            if starts_with_any(line.text, &INSTALLING) {
                self.longest.iter_mut().for_each(Vec::clear);
            }
            self.waited += 1;
            // A table with a header is read by its look.
            if line.text.starts_with("Package ") && self.expected.front() == Some(&Printer::Rows) {
                self.expected.pop_front();
            }
        }
        self.after_script()
    }

    fn script(&mut self, commands: &[Invocation], _: Location, _: &mut Events) {
        *self =
            Freeze { expected: commands.iter().filter_map(printer).collect(), ..Freeze::default() };
        while self.expected.pop_back_if(|printer| *printer == Printer::Decoy).is_some() {}
        let last = commands.iter().rev().find_map(|command| match action(command) {
            Some(Action::Run(run)) if run.effect != Effect::Uses => Some(run.effect),
            _ => None,
        });
        let decoys = self.expected.iter().take_while(|printer| **printer == Printer::Decoy).count();
        if decoys > 0
            && decoys + 1 == self.expected.len()
            && matches!(last, Some(Effect::Lists { as_pins: true, .. }))
        {
            self.longest = Some(Vec::new());
        }
    }

    fn after_script(&self) -> Next {
        Next::line_if(!self.expected.is_empty() && self.waited < PATIENCE)
    }

    fn end(&mut self, events: &mut Events) {
        self.close(events);
        self.expected.clear();
        report(self.longest.take().unwrap_or_default(), events);
    }
}

impl Freeze {
    /// An empty line may be all that parts two commands' pins, so it is passed over only in the last.
    fn is_within_block(&self, text: &str) -> bool {
        text.starts_with(['#', '-', '├', '│', '└'])
            || text.starts_with("WARNING")
            || (is_aside(text) && self.expected.len() == 1)
    }

    fn close(&mut self, events: &mut Events) {
        let block = std::mem::take(&mut self.block);
        match (self.expected.front(), &mut self.longest) {
            _ if block.is_empty() => {}
            (Some(Printer::Decoy) | None, _) => _ = self.expected.pop_front(),
            (_, Some(longest)) if block.len() >= longest.len() => *longest = block,
            (_, Some(_)) => {}
            (_, None) => {
                self.expected.pop_front();
                report(block, events);
            }
        }
    }
}

fn report(present: Vec<Entry>, events: &mut Events) {
    events.listing(Report { present, ..Report::new(Program::Listing, Ending::Whole) });
}

/// make echoes its commands with no prompt.
pub fn bare_echo<'a>(line: &Line<'a>) -> Option<&'a str> {
    Some(line.text).filter(|text| {
        line.indent == 0 && (text.ends_with(" freeze") || text.ends_with(" freeze --all"))
    })
}

/// Whether a command's output holds pins, of the environment or not.
pub fn prints_pins(command: &Invocation) -> bool {
    printer(command).is_some()
}

fn printer(command: &Invocation) -> Option<Printer> {
    match action(command) {
        Some(Action::Run(Run { effect: Effect::Lists { as_pins: true, .. }, .. })) => {
            Some(Printer::Pins)
        }
        Some(Action::Run(Run { effect: Effect::Lists { .. }, .. })) => {
            command.has(&["list"]).then_some(Printer::Rows)
        }
        _ => {
            let program = command.program();
            let prints_pins = program == "pip-compile"
                || (["uv", "poetry", "pdm", "pipenv"].contains(&program.as_ref())
                    && command.has(&["compile", "export", "requirements"]))
                || (["cat", "type", "head", "tail"].contains(&program.as_ref())
                    && command
                        .arguments()
                        .iter()
                        .any(|file| file.contains("req") || file.contains("constraint")));
            (prints_pins && !command.redirected).then_some(Printer::Decoy)
        }
    }
}

/// `torch      2.3.0`, as `grep` leaves it, or `six (1.10.0)` from pip before version 18.
fn row(line: &Line) -> Option<Entry> {
    let (name, rest) = line.text.split_once(' ')?;
    let version = match rest.strip_prefix('(') {
        Some(old) => old.strip_suffix(')')?.split(',').next()?,
        None => rest
            .strip_prefix(' ')?
            .split_whitespace()
            .next()
            .filter(|version| version.contains('.'))?,
    };
    (line.indent == 0 && is_name(name) && is_version(version))
        .then(|| Entry::python(name, Some(version), line.at))
}
