//! Python's installers and environment managers.

mod arguments;
mod commands;
mod conflicts;
mod easy_install;
mod freeze;
mod list;
mod pdm;
mod pip;
mod pip_request;
mod pip_run;
mod poetry;
mod pytest;
mod requirement;
mod tox;
mod uv;
mod virtualenv;

pub use commands::{Action, Effect, Run, Target, Wish};

use std::collections::BTreeSet;

use crate::ecosystem::python::python_name;
use crate::model::{Location, PackageSource, Requirement};
use crate::readers::{Event, Events, Registration};

pub const READERS: &[Registration] = &[
    commands::READER,
    // The line that ends a listing may start another environment, so these come before those.
    list::READER,
    freeze::READER,
    virtualenv::READER,
    tox::READER,
    pip::READER,
    conflicts::READER,
    easy_install::READER,
    uv::READER,
    poetry::READER,
    pdm::READER,
    pytest::READER,
];

/// More entries than any real install or listing has. The rest are dropped, and the result says so.
pub const MOST_ENTRIES: usize = 10_000;

#[derive(Debug, Clone, PartialEq)]
pub enum PythonEvent {
    /// A script starts, which will do these things.
    Script(Vec<Action>),
    /// A manager made or picked an environment.
    Environment { prefix: String, manager: Manager, is_new: bool, python: Option<String> },
    /// A manager installs into the machine's own Python.
    NoVirtualenv,
    /// One run of an installer, or one listing, is over.
    Report(Box<Report>),
    /// A line that the open report will cite.
    Cited,
}

/// Who looks after an environment, which decides what runs in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manager {
    /// Nobody: it is there to be activated.
    User,
    /// uv, Poetry, PDM or Pipenv, for the project's commands.
    Project,
    /// tox or nox, for the output that follows.
    Session,
}

/// The program whose output a report is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Program {
    #[default]
    Pip,
    Uv,
    /// Poetry, PDM or Pipenv.
    ProjectManager,
    /// `pip list`, `pip freeze` and the like.
    Listing,
    Pytest,
    /// A message about an environment that no command accounts for, such as its seed packages.
    Other,
}

/// What a program said about one environment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub program: Program,
    pub subject: Subject,
    pub ending: Ending,
    pub demands: Vec<Demand>,
    /// Already there, and left alone.
    pub present: Vec<Entry>,
    pub removed: Vec<Entry>,
    pub installed: Vec<Entry>,
    pub python: Option<String>,
}

/// Which environment a report is about, as far as the output says.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Unstated,
    /// The folder that holds `bin` and `lib`.
    Prefix(String),
    /// The throwaway environment in which this package is built.
    BuildOf(String),
    /// The private environment of this tool.
    Tool(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ending {
    /// Some packages were mentioned, and nothing is known of the rest.
    #[default]
    Mentioned,
    /// The install finished, and every package that it needed is listed.
    Resolved,
    /// The install finished, and only what changed is listed. `needed` counts all that it needed.
    Changed { needed: Option<usize> },
    /// Packages were installed but not listed.
    Unlisted,
    /// An install starts. tox and nox hide its output unless they are verbose.
    Announced,
    /// The install failed or is cut off.
    Unfinished,
    /// A dry run, a download or a wheel build.
    Rehearsed,
    /// The whole environment is listed.
    Whole,
}

/// A package as one line shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    pub version: Option<String>,
    /// `None` where the line does not say.
    pub source: Option<PackageSource>,
    pub at: Location,
}

/// A requirement that the installer worked on.
#[derive(Debug, Clone, PartialEq)]
pub struct Demand {
    pub name: String,
    pub requirement: Requirement,
    /// Whether the environment did not meet it yet.
    pub fetched: bool,
}

impl Entry {
    pub fn new(name: &str, version: Option<&str>, at: Location) -> Self {
        Entry { name: python_name(name), version: version.map(str::to_owned), source: None, at }
    }
}

impl Report {
    pub fn new(program: Program, ending: Ending) -> Self {
        Report { program, ending, ..Report::default() }
    }

    pub fn present_names(&self) -> BTreeSet<&str> {
        self.present.iter().map(|entry| entry.name.as_str()).collect()
    }

    /// The packages that were there before, whether they stayed or went.
    pub fn found_in_place(&self) -> std::collections::BTreeSet<&str> {
        self.removed.iter().chain(&self.present).map(|entry| entry.name.as_str()).collect()
    }

    pub fn is_full(&self) -> bool {
        self.demands.len() + self.present.len() + self.removed.len() + self.installed.len()
            >= MOST_ENTRIES
    }
}

impl Events {
    pub fn python(&mut self, at: Location, event: PythonEvent) {
        self.emit(at, Event::Python(event));
    }

    pub fn report(&mut self, at: Location, report: Report) {
        self.python(at, PythonEvent::Report(Box::new(report)));
    }

    fn environment(&mut self, at: Location, prefix: &str, manager: Manager, is_new: bool) {
        let prefix = prefix.to_owned();
        self.python(at, PythonEvent::Environment { prefix, manager, is_new, python: None });
    }
}
