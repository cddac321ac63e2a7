//! Changes and a command → proof: rebuilds the Python environments and runs the experiment.

mod error;
pub mod lab;
pub mod process;
pub mod search;
pub mod transcript;
pub mod trial;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub use error::Error;
pub use first_bad::FirstBad;
pub use installer::Installer;
pub use plan::{Candidate, Plan, Want};
pub use process::interrupt;
pub use python::Pythons;
pub use search::{Mix, Verdict};
pub use trial::{End, Purpose, Trial};

use crate::diff::Diff;
use crate::ecosystem::python::index::Index;
use crate::ecosystem::python::rebuild::{environment, first_bad, installer, pin, plan, python};
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::explain::Suspect;
use crate::model::{Change, Snapshot};
use lab::Lab;
use search::Found;

pub struct Options {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub fail_on: Option<regex::Regex>,
    pub repeat: u32,
    pub timeout: Option<Duration>,
    pub installer: Installer,
    pub allow_build: bool,
    /// A folder to install in editable form.
    pub project: Option<PathBuf>,
    /// Where the culprit's releases are listed.
    pub index: Option<Index>,
    pub keep: bool,
}

pub enum Progress<'a> {
    Installing { number: usize, label: String },
    Running,
    Finished(&'a Trial),
}

pub enum Conclusion {
    /// The command passes with these candidates reverted.
    Proved(Mix),
    NewDoesNotFail,
    OldDoesNotPass,
    /// The new environment failed at first, and not when it was tried again.
    Unsteady,
    Stopped(Error),
}

/// An experiment that has ended.
pub struct Experiment {
    pub conclusion: Conclusion,
    pub plan: Plan,
    pub pythons: Pythons,
    pub trials: Vec<Trial>,
    pub first_bad: Vec<FirstBad>,
    /// What went wrong after the proof, which stands.
    pub setback: Option<Error>,
    /// The command's program, if it is a script from outside the rebuilt environment.
    pub stray_script: Option<PathBuf>,
    pub kept: Option<PathBuf>,
}

pub fn run(
    (old, new): (&Snapshot, &Snapshot),
    pythons: Pythons,
    suspects: &[Suspect],
    options: &Options,
    progress: &dyn Fn(Progress),
) -> Result<Experiment, Error> {
    let mut scratch =
        tempfile::Builder::new().prefix("builddrift-").tempdir().map_err(Error::Scratch)?;
    let plan = Plan::new(old, new, pythons.change(old, new), project_name(options));
    let mut lab = Lab::new(plan, pythons, options, scratch.path(), progress);
    let conclusion = check_inputs(old, new, &lab.plan)
        .and_then(|()| conclude(&mut lab, suspects))
        .unwrap_or_else(Conclusion::Stopped);
    let mut first_bad = Vec::new();
    let setback = match &conclusion {
        Conclusion::Proved(cause) => follow_up(&mut lab, cause, &mut first_bad).err(),
        _ => None,
    };
    let stray_script = lab.stray_script();
    let Lab { plan, pythons, trials, latest, .. } = lab;
    let kept = latest.filter(|_| options.keep);
    scratch.disable_cleanup(kept.is_some());
    Ok(Experiment { conclusion, plan, pythons, trials, first_bad, setback, stray_script, kept })
}

/// The name in the `pyproject.toml` of `--project`, or else of the current folder.
fn project_name(options: &Options) -> Option<String> {
    let file = options.project.clone().unwrap_or_default().join("pyproject.toml");
    let table: toml::Table = std::fs::read_to_string(file).ok()?.parse().ok()?;
    let poetry = || table.get("tool")?.get("poetry");
    Some(python_name(table.get("project").or_else(poetry)?.get("name")?.as_str()?))
}

/// Two builds that show no packages can still differ in their Python.
fn check_inputs(old: &Snapshot, new: &Snapshot, plan: &Plan) -> Result<(), Error> {
    let is_bare = |build: &&Snapshot| build.main(PYTHON_PACKAGE).is_none();
    match [new, old].into_iter().find(is_bare) {
        Some(_) if is_bare(&old) && is_bare(&new) && !plan.candidates.is_empty() => Ok(()),
        Some(bare) => Err(Error::NoPackages(bare.name.clone())),
        None => Ok(()),
    }
}

fn conclude(lab: &mut Lab, suspects: &[Suspect]) -> Result<Conclusion, Error> {
    let cause = match find(lab, suspects)? {
        Found::Cause(cause) => cause,
        Found::NewIsNotBad => return Ok(Conclusion::NewDoesNotFail),
        Found::OldIsNotGood => return Ok(Conclusion::OldDoesNotPass),
    };
    // A command that fails only until it has filled its cache passes whatever is reverted.
    let mut since_proof = lab.trials.iter().skip_while(|trial| trial.reverted != cause);
    let still_fails = since_proof.any(|trial| trial.verdict == Verdict::Bad)
        || lab.trial(Purpose::Recheck, &Mix::new())? == Verdict::Bad;
    Ok(if still_fails { Conclusion::Proved(cause) } else { Conclusion::Unsteady })
}

/// Starts again for each package of another platform that a lock lists.
fn find(lab: &mut Lab, suspects: &[Suspect]) -> Result<Found, Error> {
    loop {
        let changes = lab.plan.candidates.len();
        let found = search::find(changes, &lab.plan.ranked(suspects), |mix| {
            let purpose = match mix.len() {
                0 => Purpose::New,
                reverted if reverted == changes => Purpose::Old,
                _ => Purpose::Mix,
            };
            lab.trial(purpose, mix)
        });
        match &found {
            Err(Error::Uninstallable { pin, .. }) if lab.plan.drop_if_optional(pin.name()) => {
                lab.trials.clear();
            }
            _ => return found,
        }
    }
}

fn follow_up(lab: &mut Lab, cause: &Mix, first_bad: &mut Vec<FirstBad>) -> Result<(), Error> {
    let options = lab.options;
    let searched = options.index.as_ref().map_or(Ok(()), |index| {
        cause.iter().try_for_each(|&culprit| {
            // One that is there only to suit another has no bad release.
            if without(&lab.trials, cause, culprit).is_some_and(|t| t.verdict == Verdict::Bad) {
                first_bad.extend(first_bad::search(lab, index, cause, culprit)?);
            }
            Ok(())
        })
    });
    if options.keep {
        lab.build(&lab.plan.recipe(cause))?;
    }
    searched
}

/// The trial that reverts all of `cause` but one change, which shows why that one is needed.
pub fn without<'a>(trials: &'a [Trial], cause: &Mix, change: usize) -> Option<&'a Trial> {
    let rest = cause - &Mix::from([change]);
    trials.iter().find(|trial| trial.reverted == rest)
}

impl Experiment {
    /// Empty without a proof.
    pub fn cause(&self) -> Vec<&Candidate> {
        match &self.conclusion {
            Conclusion::Proved(cause) => self.plan.members(cause).collect(),
            _ => Vec::new(),
        }
    }

    /// The fewest changes whose reversal had passed when the search was stopped.
    pub fn narrowed_to(&self) -> Vec<&Candidate> {
        let good = self.trials.iter().filter(|trial| trial.verdict == Verdict::Good);
        let fewest = good.map(|trial| &trial.reverted).min_by_key(|reverted| reverted.len());
        let fewest = fewest.filter(|_| matches!(self.conclusion, Conclusion::Stopped(_)));
        fewest.into_iter().flat_map(|mix| self.plan.members(mix)).collect()
    }

    /// The differences that no trial could revert.
    pub fn not_rebuilt<'a>(&self, diff: &'a Diff) -> Vec<&'a Change> {
        let is_rebuilt =
            |change: &Change| self.plan.candidates.iter().any(|c| c.stands_for(change));
        diff.known().filter(|change| !is_rebuilt(change)).collect()
    }
}
