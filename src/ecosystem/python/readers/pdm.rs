//! PDM's installs, and the environments of PDM and Pipenv.

use super::poetry::{Operations, project_installed};
use super::requirement::{is_name, is_version};
use super::{Age, Ending, Entry, Manager, Program, Report};
use crate::model::Gap;
use crate::model::transaction::run_afterwards;
use crate::readers::{Events, Line, Next, Reader, Registration};

pub const READER: Registration = Registration::starting::<Pdm>(&[
    "Synchronizing working set with",
    "All packages are synced to date",
    "✔ ",
    "v Install ",
    "v Update ",
    "v Remove ",
    // The tick, where the terminal has none.
    "? Install ",
    "? Update ",
    "? Remove ",
    "Virtualenv is created successfully at ",
    "INFO: Virtualenv ",
    "Updating the lock file",
    "Changes are written to pdm.lock",
    "Virtualenv location: ",
    "Installing dependencies from Pipfile",
]);

#[derive(Default)]
struct Pdm {
    open: Option<Operations>,
    /// Whether the lock was written in this step, rather than read.
    relocked: bool,
}

impl Reader for Pdm {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let (text, at) = (line.text, line.at);
        if let Some(prefix) = text.strip_prefix("Virtualenv location: ") {
            events.environment(at, prefix, Manager::Project, Age::Existing);
        } else if let Some(prefix) = text.strip_prefix("Virtualenv is created successfully at ") {
            events.environment(at, prefix, Manager::Project, Age::New);
        } else if let Some(prefix) =
            text.strip_prefix("INFO: Virtualenv ").and_then(|rest| rest.strip_suffix(" is reused."))
        {
            events.environment(at, prefix, Manager::Project, Age::Existing);
        } else if let Some((_, counts)) =
            text.strip_prefix("Synchronizing").and_then(|rest| rest.split_once(": "))
        {
            self.close(events);
            self.open = Some(Operations::new(counts, at));
        } else if text.starts_with("All packages") {
            Operations::new("", at).close(events);
        } else if text.starts_with("Installing dependencies") {
            let way_to_list = run_afterwards("pipenv run pip freeze --all");
            let report = Report::new(Program::ProjectManager, Ending::Unseen(Gap::Quiet));
            events.report(at, Report { way_to_list, ..report });
        } else if text.contains("lock") && !text.ends_with("successful") {
            self.relocked = true;
        } else {
            self.operation(line, events);
        }
        Next::Triggered
    }

    fn end(&mut self, events: &mut Events) {
        self.close(events);
        self.relocked = false;
    }
}

impl Pdm {
    /// `✔ Update click 8.1.7 -> 8.1.3 successful`.
    fn operation(&mut self, line: &Line, events: &mut Events) -> Option<()> {
        let words: Vec<&str> = line.text.strip_suffix(" successful")?.split(' ').skip(1).collect();
        let entry = |name: &str, version: &str| {
            (is_name(name) && is_version(version))
                .then(|| Entry::python(name, Some(version), line.at))
        };
        let (old, new) = match words[..] {
            ["Install", name, version] => (None, Some(entry(name, version)?)),
            ["Remove", name, version] => (Some(entry(name, version)?), None),
            ["Update", name, old, "->", new] => (entry(name, old), Some(entry(name, new)?)),
            _ => return None,
        };
        match &mut self.open {
            Some(open) => open.record(old, new, !self.relocked, events),
            // The project itself is not among the counted operations.
            None => project_installed(words[1], new?.version.as_deref()?, line.at, events),
        }
        if self.open.as_ref().is_some_and(Operations::is_done) {
            self.close(events);
        }
        Some(())
    }

    fn close(&mut self, events: &mut Events) {
        if let Some(open) = self.open.take() {
            open.close(events);
        }
    }
}
