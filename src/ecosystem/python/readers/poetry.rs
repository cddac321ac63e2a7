//! Poetry's installs and environments.

use std::collections::BTreeSet;

use super::requirement::{self, is_name, is_version};
use super::{Age, Demand, Ending, Entry, Manager, Program, PythonEvent, Report};
use crate::model::{Location, PackageSource, Requirement, Requirer};
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::pattern;

pub const READER: Registration = Registration::starting::<Poetry>(&[
    "Creating virtualenv ",
    "Recreating virtualenv ",
    "Using virtualenv: ",
    "Skipping virtualenv creation",
    "Package operations: ",
    "- Installing ",
    "- Updating ",
    "- Downgrading ",
    "- Removing ",
    "• ",
    // The bullet, as Windows and ASCII locales leave it.
    "\u{fffd} ",
    "â€¢ ",
    "ΓÇó ",
    "\\u2022 ",
    "Installing the current project: ",
    "No dependencies to install or update",
    "Installing dependencies from lock file",
    "Updating dependencies",
    "Cannot install ",
    "Unable to find installation candidates for ",
    "Note: This error originates from the build backend",
]);

#[derive(Default)]
struct Poetry {
    from_lock: bool,
    open: Option<Operations>,
    /// Whether operations have been announced in this step.
    has_run: bool,
    /// The packages of the operations that are over.
    done: BTreeSet<String>,
}

/// The operations that a manager announced, and those seen so far.
pub(super) struct Operations {
    report: Report,
    announced: usize,
    seen: BTreeSet<String>,
    at: Location,
}

impl Operations {
    /// `counts` is a phrase such as `7 installs, 0 updates, 1 removal, 2 skipped`.
    pub fn new(counts: &str, at: Location) -> Self {
        let numbers =
            counts.split(", ").filter_map(|part| part.split(' ').next()?.parse::<u32>().ok());
        let announced = numbers.map(|number| number as usize).sum();
        Operations {
            report: Report::new(Program::ProjectManager, Ending::Unfinished),
            announced,
            seen: BTreeSet::new(),
            at,
        }
    }

    /// Records that a package went from `old` to `new`. A terminal shows each operation several times.
    pub fn record(
        &mut self,
        old: Option<Entry>,
        new: Option<Entry>,
        from_lock: bool,
        events: &mut Events,
    ) {
        let Some(Entry { name, at, .. }) = new.as_ref().or(old.as_ref()).cloned() else { return };
        if self.report.is_full() || !self.seen.insert(name.clone()) {
            return;
        }
        if from_lock && new.is_some() {
            let requirement =
                Requirement { by: Requirer::Lockfile, specifier: String::new(), at: Some(at) };
            self.report.demands.push(Demand { name, requirement, fetched: true });
        }
        self.report.removed.extend(old);
        self.report.installed.extend(new);
        self.at = at;
        events.emit(at, Event::Cited);
    }

    pub fn is_done(&self) -> bool {
        self.seen.len() >= self.announced
    }

    pub fn close(mut self, events: &mut Events) {
        if self.is_done() {
            self.report.ending = Ending::Changed { needed: None };
        }
        // Composer announces its operations in the same words.
        if self.is_done() || !self.seen.is_empty() {
            events.report(self.at, self.report);
        }
    }
}

/// The project itself, which managers install after all else.
pub(super) fn project_installed(name: &str, version: &str, at: Location, events: &mut Events) {
    let installed = vec![Entry::python(name, Some(version), at).sourced(PackageSource::Project)];
    events.report(at, Report { installed, ..Report::new(Program::Other, Ending::Mentioned) });
}

fn after_bullet(text: &str) -> Option<&str> {
    let (bullet, rest) = text.split_once(' ')?;
    (!bullet.starts_with(|c: char| c.is_ascii_alphabetic())).then_some(rest)
}

impl Reader for Poetry {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let (text, at) = (line.text, line.at);
        if let Some(operation) = after_bullet(text) {
            self.operation(operation, at, events);
        } else if let Some(counts) = text.strip_prefix("Package operations: ") {
            self.close(events);
            (self.open, self.has_run) = (Some(Operations::new(counts, at)), true);
        } else if text.starts_with("No dependencies") {
            Operations::new("", at).close(events);
        } else if let Some(project) = text.strip_prefix("Installing the current project: ") {
            self.close(events);
            if let Some((name, (version, _))) = project
                .split_once(" (")
                .and_then(|(name, rest)| Some((name, rest.split_once(')')?)))
            {
                project_installed(name, version, at, events);
            }
        } else if let Some((_, rest)) = text.split_once("reating virtualenv ") {
            if let Some((name, folder)) = rest.split_once(" in ") {
                let prefix = if folder.ends_with(".venv") || folder.ends_with(name) {
                    folder.to_owned()
                } else {
                    format!("{folder}/{name}")
                };
                events.environment(at, &prefix, Manager::Project, Age::New);
            }
        } else if text.starts_with("Skipping virtualenv") {
            events.own(at, PythonEvent::NoVirtualenv);
        } else if let Some(prefix) = text.strip_prefix("Using virtualenv: ") {
            events.environment(at, prefix, Manager::Project, Age::Existing);
        } else if text.starts_with("Installing dependencies")
            || text.starts_with("Updating dependencies")
        {
            self.from_lock = text.ends_with("lock file");
        } else if self.has_run {
            self.failure(line, events);
        }
        Next::Triggered
    }

    fn end(&mut self, events: &mut Events) {
        self.close(events);
        *self = Poetry::default();
    }
}

impl Poetry {
    fn operation(&mut self, text: &str, at: Location, events: &mut Events) -> Option<()> {
        let (verb, rest) = text.split_once(' ')?;
        let (name, rest) = rest.split_once(" (").filter(|(name, _)| is_name(name))?;
        let (versions, status) = rest.split_once(')')?;
        let entry = |text: &str| {
            let (version, origin) = text.split_once(' ').unwrap_or((text, ""));
            // What follows the version is a path or URL, or else a commit of a repository that goes unnamed.
            let source = match origin {
                "" => PackageSource::Index,
                path if path.contains(['/', '\\']) => requirement::source(path).unwrap_or_default(),
                commit if pattern!("^[0-9a-f]{7,}$").is_match(commit) => {
                    PackageSource::Commit(commit.to_owned())
                }
                _ => PackageSource::Local,
            };
            is_version(version).then(|| Entry::python(name, Some(version), at).sourced(source))
        };
        let is_left_alone = status.contains("Skipped") && !status.contains("Already installed");
        let (old, new) = match (verb, versions.split_once(" -> ")) {
            ("Removing", _) if is_left_alone => (Some(Entry::python(name, None, at)), None),
            _ if is_left_alone => (None, None),
            ("Installing", None) => (None, Some(entry(versions)?)),
            ("Removing", None) => (Some(entry(versions)?), None),
            ("Updating" | "Downgrading", Some((old, new))) => (entry(old), Some(entry(new)?)),
            _ => return None,
        };
        if status.contains("Failed") || status.contains("Cancelled") {
            self.not_installed(name, at, events);
        } else if let Some(open) = &mut self.open {
            open.announced -= usize::from(is_left_alone && old.is_none() && open.announced > 0);
            open.record(old, new, self.from_lock, events);
            if open.is_done() {
                self.close(events);
            }
        } else if let Some(Entry { name, version: Some(version), .. }) = new
            && self.has_run
            && !self.done.contains(&name)
        {
            // Poetry 1.0 lists the project like any package, but does not count it.
            project_installed(&name, &version, at, events);
        }
        Some(())
    }

    fn failure(&mut self, line: &Line, events: &mut Events) {
        let failure = pattern!(
            r"^(?:Cannot install ([A-Za-z0-9._-]+)\.$|(?:Unable to find installation candidates for|Note: .* but with) ([A-Za-z0-9._-]+) \()"
        );
        if let Some(name) =
            failure.captures(line.text).and_then(|found| found.get(1).or(found.get(2)))
        {
            self.not_installed(name.as_str(), line.at, events);
        }
    }

    /// Poetry lists an operation when it starts, so one that fails is taken back.
    fn not_installed(&mut self, name: &str, at: Location, events: &mut Events) {
        self.close(events);
        let removed = vec![Entry::python(name, None, at)];
        events.report(at, Report { removed, ..Report::new(Program::Other, Ending::Unfinished) });
    }

    fn close(&mut self, events: &mut Events) {
        if let Some(open) = self.open.take() {
            self.done = open.seen.clone();
            open.close(events);
        }
    }
}
