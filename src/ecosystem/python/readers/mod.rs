//! Python's installers and environment managers.

mod arguments;
mod built;
mod collect_env;
mod commands;
mod conflicts;
mod easy_install;
mod failures;
mod freeze;
mod interpreter;
mod list;
mod notebook;
mod pasted;
mod pdm;
mod pip;
mod pip_request;
mod pip_run;
mod pipx;
mod poetry;
mod prefixed;
mod pytest;
mod recipes;
mod requirement;
mod tox;
mod traceback;
mod uv;
mod verdicts;
mod virtualenv;

pub(super) use arguments::operand_positions;

pub use commands::{Action, Effect, Run, Target, Wish};
pub use interpreter::{python_in_path, python_of_image};
pub use traceback::DIALECT;
pub use verdicts::VERDICTS;

use crate::ecosystem::python::python_name;
use crate::model::Location;
use crate::model::transaction::{Demand, Ending, Entry, MOST_ENTRIES, Subject, Transaction};
use crate::readers::{Events, Registration};

pub const READERS: &[Registration] = &[
    commands::READER,
    // The line that ends a listing may start another environment, so these come before those.
    list::READER,
    freeze::READER,
    pasted::READER,
    virtualenv::READER,
    tox::READER,
    pip::READER,
    conflicts::READER,
    easy_install::READER,
    built::READER,
    uv::READER,
    poetry::READER,
    pdm::READER,
    pytest::READER,
    // An echoed command ends the output of the one before, so this comes after its reader.
    recipes::READER,
    pipx::READER,
    collect_env::READER,
];

/// One run of an installer, or one listing.
pub type Report = Transaction<Program>;

#[derive(Debug, Clone, PartialEq)]
pub enum PythonEvent {
    /// A script starts, which will do these things.
    Script(Vec<Action>),
    /// A program that the script runs is about to do these things.
    Echoed(Vec<Action>),
    /// A manager made or picked an environment.
    Environment {
        prefix: String,
        manager: Manager,
        age: Age,
        python: Option<String>,
    },
    /// A manager installs into the machine's own Python.
    NoVirtualenv,
    Report(Report),
    /// A path into the environment at a prefix shows its Python.
    Hosted {
        prefix: String,
        python: String,
    },
    /// The build made a wheel or source archive of this package.
    Built {
        name: String,
        version: Option<String>,
    },
    /// conda put packages in the environment at a prefix, or listed it with what pip put there.
    Filled {
        prefix: String,
        python: Option<String>,
        is_install: bool,
        pips: Vec<Entry>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Age {
    New,
    Existing,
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

impl Entry {
    pub fn python(name: &str, version: Option<&str>, at: Location) -> Self {
        Entry::new(python_name(name), version, at)
    }
}

impl Events {
    fn report(&mut self, at: Location, report: Report) {
        self.own(at, PythonEvent::Report(report));
    }

    /// A listing, which is reported at its last row, if it has any.
    fn listing(&mut self, report: Report) {
        if let Some(last) = report.present.last() {
            self.report(last.at, report);
        }
    }

    /// A path into some `site-packages`.
    fn site(&mut self, at: Location, path: &str) {
        if let Some((prefix, python)) = requirement::prefix_of_site(path).zip(python_in_path(path))
        {
            self.own(at, PythonEvent::Hosted { prefix, python });
        }
    }

    fn created(&mut self, at: Location, prefix: &str, manager: Manager, python: Option<String>) {
        let prefix = prefix.to_owned();
        self.own(at, PythonEvent::Environment { prefix, manager, age: Age::New, python });
    }

    fn environment(&mut self, at: Location, prefix: &str, manager: Manager, age: Age) {
        let prefix = prefix.to_owned();
        self.own(at, PythonEvent::Environment { prefix, manager, age, python: None });
    }
}
