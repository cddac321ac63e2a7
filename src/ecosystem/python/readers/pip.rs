//! pip's installs, from version 6 on. A run is told from the ones that it starts by their indentation.

use super::pip_request::{Satisfied, Site, Wanted};
use super::pip_run::PipRun;
use super::requirement::prefix_of_site;
use super::{Ending, Subject, python_in_path};
use crate::model::Location;
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::{base_name, contains_any, pattern, shell::Invocation, starts_with_any};

pub const READER: Registration = Registration::starting::<Pip>(&[
    "Collecting ",
    "Requirement already ",
    "Requirement not upgraded",
    "Processing /",
    "Processing .",
    "Processing c:",
    "Processing d:",
    "Processing e:",
    "Processing $",
    "Processing %",
    "Defaulting to user installation",
    "Obtaining ",
    "Looking in links: ",
    "Downloading ",
    "Using cached ",
    "Resolved ",
    "Installing collected packages",
    "Installing build dependencies",
    "Installing backend dependencies",
    "Created wheel for ",
    "Building wheel for ",
    "Building editable for ",
    "Running setup.py ",
    "Found existing installation: ",
    "Successfully ",
    "Rolling back uninstall of ",
    "Would install ",
    "Saved ",
    "ERROR: Could not ",
    "ERROR: No matching distribution",
    "No matching distribution",
    "ERROR: ResolutionImpossible",
    "ERROR: Invalid requirement",
    "error: externally-managed",
    "Using pip ",
    "pip ",
    "You are using pip",
    "WARNING: You are using pip",
    "[notice] A new release of pip",
    "* Installing packages in isolated",
    "* Getting ",
    "* Building ",
    "Fetching",
    "--> Working on ",
    "Building native extensions",
]);

/// How deep builds within builds are followed.
const DEEPEST: usize = 16;
const MOST_LINKS: usize = 20;
/// The name of a build environment whose package the log does not name.
pub(super) const PROJECT: &str = "project";

#[derive(Default)]
struct Pip {
    /// The open runs, outermost first.
    runs: Vec<PipRun>,
    /// Whether `python -m build` is filling its own environment.
    isolated: bool,
    /// Whether RubyGems or cpanm is running. Both print `Successfully installed name-1.0` too.
    other_installer: bool,
    /// Such a line with nothing of pip before it, held until the next line shows whose it is.
    doubtful: Option<PipRun>,
    /// The last name of each folder of `--find-links`.
    links: Vec<String>,
    site: Site,
}

impl Reader for Pip {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if let Some(run) = self.doubtful.take()
            && !is_other_installer(line.text)
        {
            run.close(Ending::Resolved, events);
        }
        if !self.read(line, events) && self.runs.last().is_some_and(PipRun::is_settled) {
            self.close_innermost(events);
        }
        Next::line_if(self.doubtful.is_some() || self.runs.last().is_some_and(PipRun::is_settled))
    }

    fn script(&mut self, commands: &[Invocation], _: Location, _: &mut Events) {
        self.other_installer = commands
            .iter()
            .any(|command| ["gem", "cpanm", "rvm"].contains(&command.program().as_ref()));
    }

    fn end(&mut self, events: &mut Events) {
        if let Some(run) = self.doubtful.take() {
            run.close(Ending::Resolved, events);
        }
        while !self.runs.is_empty() {
            self.close_innermost(events);
        }
        *self = Pip::default();
    }
}

impl Pip {
    /// Returns whether the line is pip's.
    fn read(&mut self, line: &Line, events: &mut Events) -> bool {
        let (text, at) = (line.text, line.at);
        let Some((first, rest)) = text.split_once(' ') else { return false };
        match first {
            // pip 23.2 says this of every package that it has just named.
            "Obtaining" if rest.starts_with("dependency information") => {}
            "Collecting" | "Processing" | "Obtaining" => {
                let Some(wanted) = Wanted::parse(first, rest, &self.links, at) else {
                    return false;
                };
                let run = self.resolving_run(line, events);
                run.want(wanted);
                run.note_wheel(rest);
            }
            "Looking" if let Some(links) = rest.strip_prefix("in links: ") => {
                let folders = links.split(", ").map(|link| link.trim_end_matches(['/', '\\']));
                self.links = folders.take(MOST_LINKS).map(|it| base_name(it).to_owned()).collect();
                return false;
            }
            "Downloading" | "Using" if !rest.starts_with("pip ") => {
                self.runs.last_mut().into_iter().for_each(|run| run.note_wheel(rest));
                return false;
            }
            "Requirement" => {
                let Some(satisfied) = Satisfied::parse(rest, at, &mut self.site) else {
                    return false;
                };
                self.resolving_run(line, events).keep(satisfied);
            }
            "Installing" if rest.starts_with("collected packages") => {
                self.run(line, events).start_installing(rest)
            }
            "Defaulting" => self.resolving_run(line, events).locate(Some("~/.local".to_owned())),
            "Successfully" => return self.succeeded(line, rest, events),
            "Would" if rest.starts_with("install ") && self.is_open(line) => {
                self.close(Ending::Rehearsed, events)
            }
            "Found" => {
                let Some(found) = rest.strip_prefix("existing installation: ") else {
                    return false;
                };
                if self.runs.is_empty() {
                    self.run(line, events);
                }
                self.runs.last_mut().into_iter().for_each(|run| run.found(found, at));
            }
            "ERROR:" | "error:" | "No" => return self.failed(line, events),
            "*" => self.isolated = rest.starts_with("Installing"),
            "Fetching" | "Fetching:" | "-->" => self.other_installer |= is_other_installer(text),
            "Building" if is_other_installer(text) => self.other_installer = true,
            "Using" | "pip" | "You" | "WARNING:" | "[notice]" => return self.banner(line, events),
            _ => return self.runs.last_mut().is_some_and(|run| run.progress(text)),
        }
        if matches!(first, "Collecting" | "Requirement") {
            events.emit(at, Event::Cited);
        }
        true
    }

    fn succeeded(&mut self, line: &Line, rest: &str, events: &mut Events) -> bool {
        let (verb, list) = rest.split_once(' ').unwrap_or((rest, ""));
        match (verb, self.runs.last_mut()) {
            ("installed", _) => return self.installed(line, list, events),
            ("uninstalled", Some(run)) => run.uninstalled(list, line.at),
            ("uninstalled", None) => self.run(line, events).uninstalled(list, line.at),
            ("downloaded", Some(_)) => self.close(Ending::Rehearsed, events),
            ("built", Some(run)) => run.stop_resolving(),
            _ => return false,
        }
        true
    }

    fn installed(&mut self, line: &Line, list: &str, events: &mut Events) -> bool {
        let is_alone = self.runs.is_empty();
        let is_pips = self.run(line, events).installed(list, line.at);
        if is_alone && (!is_pips || !list.contains(' ')) {
            let run = self.runs.pop();
            self.doubtful = if is_pips && !self.other_installer { run } else { None };
        } else if is_pips {
            self.close(Ending::Resolved, events);
        }
        is_pips
    }

    fn failed(&mut self, line: &Line, events: &mut Events) -> bool {
        let failures = [
            "Could not find a version",
            "Could not open requirements",
            "Could not install packages",
            "ResolutionImpossible",
            "Invalid requirement",
            "externally-managed",
        ];
        let is_failure = contains_any(line.text, &failures)
            || (line.text.contains("No matching distribution") && self.is_open(line));
        if is_failure {
            self.run(line, events);
            self.close(Ending::Unfinished, events);
        }
        is_failure
    }

    fn banner(&mut self, line: &Line, events: &mut Events) -> bool {
        let banner = pattern!(
            r"^(?:(?:Using )?pip ([0-9][^ ]*) from (.*)|(?:WARNING: )?You are using pip version ([0-9][^ ,;]*)|\[notice\] A new release of pip (?:is )?available: ([0-9][^ ]*) )"
        );
        let Some(found) = line.text.contains("pip ").then(|| banner.captures(line.text)).flatten()
        else {
            return false;
        };
        if let Some(version) = [1, 3, 4].into_iter().find_map(|group| found.get(group)) {
            events.tool(line.at, "pip", version.as_str());
        }
        if line.text.starts_with("Using") {
            let prefix = found.get(2).and_then(|path| prefix_of_site(path.as_str()));
            let run = self.resolving_run(line, events);
            run.locate(prefix);
            run.note_python(python_in_path(line.text));
        } else if let Some(path) = found.get(2) {
            events.site(line.at, path.as_str());
        }
        line.text.starts_with("Using")
    }

    fn is_open(&self, line: &Line) -> bool {
        self.runs.last().is_some_and(|run| run.indent == line.indent)
    }

    /// As [`Self::run`], but a run that is past resolving has ended without a word, and this is the next.
    fn resolving_run(&mut self, line: &Line, events: &mut Events) -> &mut PipRun {
        if !self.run(line, events).is_resolving() {
            self.close_innermost(events);
        }
        self.run(line, events)
    }

    /// The run that printed `line`, which is opened if need be.
    fn run(&mut self, line: &Line, events: &mut Events) -> &mut PipRun {
        while self.runs.last().is_some_and(|run| {
            run.indent > line.indent || (run.indent < line.indent && run.building().is_none())
        }) {
            self.close_innermost(events);
        }
        if !self.is_open(line) && self.runs.len() < DEEPEST {
            let built =
                self.runs.last().and_then(PipRun::building).or(self.isolated.then_some(PROJECT));
            let subject = built.map_or(Subject::Unstated, |name| Subject::BuildOf(name.to_owned()));
            self.runs.push(PipRun::new(line, subject));
        }
        let innermost = self.runs.len() - 1;
        &mut self.runs[innermost]
    }

    fn close(&mut self, ending: Ending, events: &mut Events) {
        if let Some(run) = self.runs.pop() {
            run.close(ending, events);
        }
    }

    fn close_innermost(&mut self, events: &mut Events) {
        self.close(self.runs.last().map(PipRun::silent_ending).unwrap_or_default(), events);
    }
}

fn is_other_installer(text: &str) -> bool {
    let starts = [
        "--> Working on ",
        "Building native extensions",
        "Parsing documentation",
        "Installing ri documentation",
    ];
    let ends = [
        "gem installed",
        "gems installed",
        "distribution installed",
        "distributions installed",
        ".gem",
        ".gem (100%)",
    ];
    starts_with_any(text, &starts) || ends.iter().any(|end| text.ends_with(end))
}
