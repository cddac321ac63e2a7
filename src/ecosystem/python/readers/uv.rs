//! uv's installs and environments.

use super::requirement::{self, frozen, is_version};
use super::{Ending, Manager, Program, Report, Subject};
use crate::model::transaction::run_afterwards;
use crate::model::{Gap, Location};
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::{after_any, starts_with_any};

pub const READER: Registration = Registration::starting::<Uv>(&[
    "Using CPython ",
    "Using PyPy ",
    "Using Python ",
    "Creating virtual",
    "Resolved ",
    "Installed ",
    "Uninstalled ",
    "Audited ",
    "Checked ",
    "Would ",
    "+ ",
    "× Failed to ",
    "× No solution",
    "error: Failed to ",
    "error: Distribution ",
]);

#[derive(Default)]
struct Uv {
    python: Option<String>,
    subject: Subject,
    /// How many packages were resolved, where nothing has been installed since.
    resolved: Option<(usize, Location)>,
    open: Option<Changes>,
}

/// A list of changes, after the lines that count them.
struct Changes {
    report: Report,
    announced: usize,
    /// How many of them the last count announced. What needs no build isolation comes in a second batch.
    last_batch: usize,
    uninstalled: usize,
    at: Location,
}

impl Changes {
    /// Whether more may be counted before the list.
    fn awaits_list(&self) -> bool {
        self.report.last_line().is_none() && self.announced > 0 && !self.is_rebuild()
    }

    /// `uv run` builds the project again whenever its metadata is touched.
    fn is_rebuild(&self) -> bool {
        (self.announced, self.uninstalled) == (1, 1)
    }
}

impl Reader for Uv {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if !self.change(line, events) && !self.count(line, events) {
            if let Some((changes, (_, tools))) =
                self.open.as_mut().zip(line.text.split_once(" executable"))
            {
                let first = tools.split_once(": ").and_then(|(_, tools)| tools.split(',').next());
                changes.report.subject = Subject::Tool(first.unwrap_or("tool").to_owned());
            }
            // Compiling and warnings of several lines come between the counts and the list.
            let asides = [
                "Bytecode compiled",
                "warning: ",
                "DEBUG ",
                "If the cache and",
                "If this is intentional",
            ];
            let building = ["Building ", "Built ", "Prepared ", "Downloading ", "Downloaded "];
            let is_unlisted = self.open.as_ref().is_some_and(Changes::awaits_list);
            if !(starts_with_any(line.text, &asides)
                || is_unlisted && starts_with_any(line.text, &building))
            {
                self.close(events);
            }
            self.environment(line, events);
        }
        Next::line_if(self.open.is_some())
    }

    fn end(&mut self, events: &mut Events) {
        self.close(events);
        if let Some((_, at)) = self.resolved {
            self.stopped(at, events);
        }
        *self = Uv::default();
    }
}

impl Uv {
    /// ` + idna==3.7`. Returns whether the line is one.
    fn change(&mut self, line: &Line, events: &mut Events) -> bool {
        let Some((sign @ ("+" | "-" | "~"), rest)) = line.text.split_once(' ') else {
            return false;
        };
        let (pin, from) = rest
            .strip_suffix(')')
            .and_then(|rest| rest.split_once(" (from "))
            .unwrap_or((rest, ""));
        let Some(mut entry) = frozen(pin, line.at) else { return false };
        // With no count before it, this is a seed package or the top of a cut log.
        if self.open.is_none() && (sign != "+" || line.indent != 1) {
            return false;
        }
        if !pin.contains(" @ ") {
            let source = Some(from).filter(|from| !from.is_empty()).and_then(requirement::source);
            entry.source = Some(source.unwrap_or_default());
        }
        let changes = self.changes(line.at, Ending::Mentioned);
        if changes.report.ending == Ending::Mentioned {
            changes.report.program = Program::Other;
        }
        changes.at = line.at;
        if !changes.report.is_full() {
            if sign == "-" { &mut changes.report.removed } else { &mut changes.report.installed }
                .push(entry);
            events.emit(line.at, Event::Cited);
        }
        true
    }

    /// `Installed 3 packages in 8ms`. Returns whether the line is one.
    fn count(&mut self, line: &Line, events: &mut Events) -> bool {
        let mut words = line.text.splitn(5, ' ');
        let first = words.next().unwrap_or_default();
        let verb = if first == "Would" { words.next().unwrap_or_default() } else { first };
        let Some(number) = words.next().and_then(|number| number.parse::<usize>().ok()) else {
            return false;
        };
        if !words.next().is_some_and(|noun| noun.starts_with("package"))
            || !matches!(words.next(), None | Some("in"))
        {
            return false;
        }
        let is_over = |open: &Changes| {
            let is_next_batch = open.awaits_list() && matches!(first, "Installed" | "Uninstalled");
            (open.report.last_line().is_some() || open.announced > 0) && !is_next_batch
        };
        if verb == "Prepared" {
            return false;
        }
        if verb == "Resolved" || self.open.as_ref().is_some_and(is_over) {
            self.close(events);
        }
        let changed = Ending::Changed { needed: self.resolved.map(|(needed, _)| needed) };
        match (first, verb) {
            ("Resolved", _) => self.resolved = Some((number, line.at)),
            ("Would", _) => {
                self.changes(line.at, Ending::Rehearsed).report.ending = Ending::Rehearsed
            }
            ("Installed", _) => {
                let changes = self.changes(line.at, changed);
                (changes.announced, changes.last_batch) =
                    (changes.announced.saturating_add(number), number);
            }
            ("Uninstalled", _) => self.changes(line.at, changed).uninstalled = number,
            ("Audited" | "Checked", _) => {
                _ = self.changes(line.at, Ending::Changed { needed: Some(number) })
            }
            _ => return false,
        }
        true
    }

    fn environment(&mut self, line: &Line, events: &mut Events) {
        let text = line.text;
        if let Some(rest) = after_any(text, &["Using CPython ", "Using Python "]) {
            let (version, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            let is_uvs = rest.starts_with("environment at")
                || rest.starts_with("interpreter at")
                || text.starts_with("Using CPython");
            if is_uvs && is_version(version) {
                events.tool(line.at, "python", version);
                self.python = Some(version.to_owned());
            }
            if let Some(prefix) = rest.strip_prefix("environment at") {
                self.subject = Subject::Prefix(prefix.trim_start_matches([':', ' ']).to_owned());
            }
        } else if let Some((_, prefix)) =
            text.strip_prefix("Creating virtual").and_then(|rest| rest.split_once(" at: "))
        {
            if text.contains("with seed packages") {
                self.subject = Subject::Prefix(prefix.to_owned());
            }
            events.created(line.at, prefix, Manager::Project, self.python.take());
        } else if text.starts_with('×') || (text.starts_with("error: ") && self.resolved.is_some())
        {
            self.stopped(line.at, events);
        }
    }

    fn changes(&mut self, at: Location, ending: Ending) -> &mut Changes {
        self.open.get_or_insert_with(|| Changes {
            report: Report::new(Program::Uv, ending),
            announced: 0,
            last_batch: 0,
            uninstalled: 0,
            at,
        })
    }

    /// uv resolved and went no further: `uv lock`, or an install that failed. The command tells which.
    fn stopped(&mut self, at: Location, events: &mut Events) {
        self.resolved = None;
        let subject = std::mem::take(&mut self.subject);
        events.report(at, Report { subject, ..Report::new(Program::Uv, Ending::Unfinished) });
    }

    fn close(&mut self, events: &mut Events) {
        let Some(changes) = self.open.take() else { return };
        let is_rebuild = changes.is_rebuild();
        let Changes { mut report, announced, last_batch, at, .. } = changes;
        if report.installed.len() < announced {
            report.ending = match report.installed.len() {
                0 if is_rebuild => Ending::Mentioned,
                listed if listed == 0 || listed == last_batch => Ending::Unseen(Gap::Quiet),
                _ => Ending::Unfinished,
            };
        }
        let subject = std::mem::take(&mut self.subject);
        if report.subject == Subject::Unstated {
            report.subject = subject;
        }
        report.runtime = self.python.take();
        if report.program == Program::Uv {
            report.way_to_list = run_afterwards("uv pip freeze");
        }
        self.resolved = None;
        events.report(at, report);
    }
}
