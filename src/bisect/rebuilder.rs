//! What an experiment asks of an ecosystem.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Candidate, Constraint, Error, Placement, Plan, Refusal, Release};
use crate::model::{Kind, Section};

/// All that one experiment can rebuild. Each ecosystem adds its part.
#[derive(Default)]
pub struct Setup {
    pub plan: Plan,
    /// Each builds on what those before it built.
    pub rebuilders: Vec<Box<dyn Rebuilder>>,
    /// Where the trials will not be as the user may expect.
    pub warnings: Vec<String>,
    /// Says that an option has no effect.
    pub note: Option<String>,
}

/// Builds one ecosystem's part of each trial. It says nothing of a candidate of another's.
pub trait Rebuilder {
    fn build(&mut self, choice: &Choice, environment: &mut Environment) -> Result<(), Error>;

    /// The lines of a shell script that build the same in an empty folder.
    fn recipe(&self, choice: &Choice) -> Vec<String>;

    /// Drops from the plan a package that cannot be installed here, if the inputs allow that.
    fn give_up(&mut self, _refusal: &Refusal, _plan: &mut Plan) -> bool {
        false
    }

    /// Further changes to try, once those of the plan do not account for the failure.
    fn widen(&mut self, _scratch: &Path, _why: Option<&Refusal>) -> Result<Vec<Candidate>, Error> {
        Ok(Vec::new())
    }

    /// Whether `one` cannot be reverted unless `other` is.
    fn ties(&self, _one: &Candidate, _other: &Candidate) -> bool {
        false
    }

    /// The package whose other version brought an added package, or dropped a removed one.
    fn bringer(&self, _culprit: &Candidate) -> Option<String> {
        None
    }

    /// Every release of a package that the index lists.
    fn releases(&self, _package: &Candidate, _choice: &Choice) -> Result<Vec<Release>, Error> {
        Ok(Vec::new())
    }

    /// What the last trial under constraints resolved, and the packages that it got.
    fn resolved(&self) -> Option<Resolved> {
        None
    }

    /// Finds where each of its own constraints belongs in the project.
    fn place(&self, _constraints: &[Constraint], _placement: &mut Placement) {}

    /// Why a command may not have used what was built for it.
    fn doubt(&self, _environment: &Path, _command: &[&OsStr]) -> Option<String> {
        None
    }
}

/// What one trial is to have.
pub struct Choice<'a> {
    pub reverted: Vec<&'a Candidate>,
    /// Those that stay as the new build has them.
    pub kept: Vec<&'a Candidate>,
    /// One package at a version of neither build, with whatever that version needs.
    pub release: Option<(&'a Candidate, &'a str)>,
    /// With any of its own, an installer resolves the project's requirements afresh under them.
    pub constraints: &'a [Constraint],
}

impl Choice<'_> {
    /// Of the changes to the environment that the command runs in.
    pub fn reverts(&self, kind: Kind, name: &str) -> bool {
        self.reverted.iter().any(|it| it.is(kind, name))
    }

    pub fn constraints_of(&self, kind: Kind) -> Vec<&Constraint> {
        self.constraints.iter().filter(|it| it.kind == kind).collect()
    }
}

#[derive(Clone)]
pub struct Resolved {
    /// Whose requirements, worded to follow "a fresh install of".
    pub of: String,
    /// `None` where a further experiment could not start from them.
    pub packages: Option<Section>,
}

/// What a trial's command runs in.
#[derive(Default)]
pub struct Environment {
    /// The folder that all is built under. It lasts for the whole experiment.
    pub scratch: PathBuf,
    /// Where the packages are.
    pub folder: Option<PathBuf>,
    /// Installs that are part of the trial, so that their failure is the trial's.
    pub steps: Vec<Command>,
    variables: BTreeMap<OsString, Option<OsString>>,
}

impl Environment {
    pub(super) fn under(scratch: &Path) -> Self {
        Environment { scratch: scratch.to_owned(), ..Environment::default() }
    }

    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.variables.insert(name.into(), Some(value.into()));
    }

    pub fn unset(&mut self, name: impl Into<OsString>) {
        self.variables.insert(name.into(), None);
    }

    pub fn get(&self, name: &str) -> Option<OsString> {
        self.variables.get(OsStr::new(name)).cloned().unwrap_or_else(|| std::env::var_os(name))
    }

    pub fn activate(&self, command: &mut Command) {
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
}
