//! Cargo's status lines. Only a crate that is compiled, found fresh or refused is part of the build:
//! Cargo also locks and downloads crates for other platforms, and for features that are off.

use super::kind::{git_source, is_name};
use super::replay::{Action, Status};
use crate::model::transaction::{Entry, MOST_ENTRIES};
use crate::model::{Location, PackageSource};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::pattern;
use crate::text::shell::Invocation;

pub const READER: Registration = Registration::starting::<Statuses>(&[
    "Compiling ",
    "Checking ",
    "Documenting ",
    "Fresh ",
    "Running `",
    "Updating ",
    "Downgrading ",
    "Removing ",
    "Installing ",
    "Finished ",
    "error: could not compile ",
    "error: failed to ",
    "error: package `",
    "error: rustc ",
    DRY_RUN,
]);

const DRY_RUN: &str = "warning: not updating lockfile due to dry run";

#[derive(Default)]
struct Statuses {
    /// Whether the log shows a script start, and so does not begin within the run.
    is_from_start: bool,
    run: Run,
    /// The versions that an update took out of the lock, unless it proves to be a dry run.
    replaced: Vec<Entry>,
}

#[derive(Default)]
struct Run {
    /// The tool that `cargo install` is building, whose crates are not the project's.
    tool: Option<String>,
    last_crate: Option<Location>,
    is_verbose: bool,
    has_failed: bool,
}

impl Reader for Statuses {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if let Some(entry) = too_new(line) {
            self.update_lock(events);
            self.tell(line.at, Action::Built(entry), events);
            self.tell(line.at, Action::ShowedPart, events);
            return Next::Line;
        }
        let (verb, rest) = line.text.split_once(' ').unwrap_or_default();
        match (verb, package(rest, line.at)) {
            ("Compiling" | "Checking" | "Documenting" | "Fresh", Some(entry)) => {
                self.update_lock(events);
                self.run.is_verbose |= verb == "Fresh";
                self.run.last_crate = Some(line.at);
                self.tell(line.at, Action::Built(entry), events);
            }
            ("Running", _) if self.run.last_crate.is_some() && !self.run.is_verbose => {
                self.run.is_verbose = rest.contains(" --crate-name ");
            }
            ("Updating" | "Downgrading" | "Removing", Some(entry))
                if self.replaced.len() < MOST_ENTRIES =>
            {
                self.replaced.push(entry);
            }
            ("Installing", Some(entry)) if entry.source != Some(PackageSource::Project) => {
                self.stop(events);
                self.run.tool = Some(entry.name);
            }
            ("Finished", _) if rest.contains("] target(s) in ") => {
                let action = match self.run.last_crate {
                    None => Action::ShowedNone,
                    Some(_) if self.is_from_start && self.run.is_verbose => Action::ShowedAll,
                    Some(_) => Action::ShowedPart,
                };
                self.tell(line.at, action, events);
                self.run = Run::default();
            }
            ("error:", _) => {
                self.run.has_failed = true;
                self.stop(events);
            }
            _ if line.text == DRY_RUN => self.replaced.clear(),
            _ => {}
        }
        Next::line_if(line.text.starts_with("error: rustc "))
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        self.is_from_start = true;
        let moves_quietly = |command: &Invocation| {
            command.program() == "cargo"
                && command.has(&["update", "add", "generate-lockfile"])
                && command.has(&["-q", "--quiet"])
        };
        if commands.iter().any(moves_quietly) {
            self.tell(at, Action::MovedQuietly, events);
        }
    }

    fn end(&mut self, events: &mut Events) {
        let unfinished = self.run.last_crate;
        self.stop(events);
        if let Some(at) = unfinished
            && !self.run.has_failed
        {
            self.tell(at, Action::BrokeOff, events);
        }
        self.run = Run::default();
    }
}

impl Statuses {
    fn tell(&self, at: Location, action: Action, events: &mut Events) {
        events.own(at, Status { tool: self.run.tool.clone(), action });
    }

    fn update_lock(&mut self, events: &mut Events) {
        for entry in std::mem::take(&mut self.replaced) {
            self.tell(entry.at, Action::Unlocked(entry), events);
        }
    }

    /// The run will not finish. Its other jobs may still print.
    fn stop(&mut self, events: &mut Events) {
        self.update_lock(events);
        if let Some(at) = self.run.last_crate.take() {
            self.tell(at, Action::ShowedPart, events);
        }
    }
}

/// A crate that the build needs, and that Cargo will not give to so old a compiler.
fn too_new(line: &Line) -> Option<Entry> {
    if !line.text.contains(" requires rustc ") {
        return None;
    }
    let refusal =
        pattern!(r"^(?:error: package `)?([^ @]+)(?:@| v)([^ `]+)(?:` cannot be built| requires)");
    let (_, [name, version]) = refusal.captures(line.text)?.extract();
    // The line does not say where the crate is from.
    package(&format!("{name} v{version}"), line.at).map(|entry| entry.sourced(None))
}

/// `rand v0.8.5`, then perhaps its source in brackets, or `-> v0.9.2`.
fn package(text: &str, at: Location) -> Option<Entry> {
    let found = pattern!(r"^([^ ]+) v([^ ]+)(?: \((.+)\))?(?: -> .*)?$").captures(text)?;
    let (name, version) = (&found[1], &found[2]);
    if !is_name(name) || semver::Version::parse(version).is_err() {
        return None;
    }
    let source = match found.get(3).map(|source| source.as_str()) {
        Some(address) if address.contains("://") && address.contains('#') => git_source(address),
        Some(source) if !source.starts_with("registry ") => PackageSource::Project,
        _ => PackageSource::Index,
    };
    Some(Entry::new(name, Some(version), at).sourced(source))
}
