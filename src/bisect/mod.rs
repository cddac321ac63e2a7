//! Changes and a command → proof: rebuilds the environments and runs the experiment.
//!
//! An ecosystem gives a [`Setup`]: a [`Plan`] of the [`Candidate`] changes that it can revert, and
//! the [`Rebuilder`] that reverts them. [`run`] searches the things that they belong to for a
//! smallest [`Mix`] with which the command passes. Each environment that it tries is a [`Trial`],
//! and the whole is an [`Experiment`].

mod error;
mod first_bad;
mod plan;
pub mod process;
mod runner;
mod search;
mod transcript;
mod trial;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub use error::{Error, Refusal};
pub use first_bad::{FirstBad, Release};
pub use plan::{Candidate, Departure, Plan, Runtime};
pub use search::{Mix, Verdict};
pub use trial::{End, Purpose, Trial};

use crate::diff::Diff;
use crate::explain::Suspect;
use runner::Runner;
use search::Found;

/// An ecosystem's part in one experiment.
pub struct Setup {
    pub plan: Plan,
    pub rebuilder: Box<dyn Rebuilder>,
    /// Where the trials will not be as the user may expect.
    pub warnings: Vec<String>,
    /// Says that an option has no effect.
    pub note: Option<String>,
}

/// Builds the environments of one [`Plan`], one at a time.
pub trait Rebuilder {
    /// Builds the new environment under `scratch` with `reverted` undone, and returns its folder.
    /// For [`Purpose::Release`], one package is at that release.
    fn build(
        &mut self,
        scratch: &Path,
        reverted: &[&Candidate],
        purpose: &Purpose,
    ) -> Result<PathBuf, Error>;

    /// Makes a command run in the environment that was built in this folder.
    fn activate(&self, folder: &Path, command: &mut Command) -> std::io::Result<()>;

    /// Gives up a package that cannot be installed here, if the inputs allow that.
    fn give_up(&mut self, package: &str) -> Option<Departure>;

    /// A culprit's releases from its old version to its new, or none if they are not known.
    fn releases(&self, culprit: &Candidate, reverted: &[&Candidate])
    -> Result<Vec<Release>, Error>;

    /// The script that `program` runs, if no trial in this folder can have an effect on it.
    fn stray_script(&self, folder: &Path, program: &Path) -> Option<PathBuf>;
}

pub struct Options {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub fail_on: Option<regex::Regex>,
    pub repeat: u32,
    pub timeout: Option<Duration>,
    pub keep: bool,
    /// How the command's output is read.
    pub reading: &'static crate::extract::Setup,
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
    pub trials: Vec<Trial>,
    pub first_bad: Vec<FirstBad>,
    /// What went wrong after the proof, which stands.
    pub setback: Option<Error>,
    /// The command's program, if it is a script from outside the rebuilt environment.
    pub stray_script: Option<PathBuf>,
    pub kept: Option<PathBuf>,
}

pub fn run(
    Setup { mut plan, rebuilder, .. }: Setup,
    diff: &Diff,
    suspects: &[Suspect],
    options: &Options,
    progress: &dyn Fn(Progress),
) -> Result<Experiment, Error> {
    let mut folder =
        tempfile::Builder::new().prefix("builddrift-").tempdir().map_err(Error::Scratch)?;
    plan.identify(diff);
    let (obstacle, scratch) = (plan.obstacle.take(), folder.path());
    let mut runner =
        Runner { plan, rebuilder, options, scratch, progress, trials: vec![], latest: None };
    let conclusion = obstacle.map_or_else(|| conclude(&mut runner, suspects), Err);
    let conclusion = conclusion.unwrap_or_else(Conclusion::Stopped);
    let mut first_bad = Vec::new();
    let setback = match &conclusion {
        Conclusion::Proved(cause) => follow_up(&mut runner, cause, &mut first_bad).err(),
        _ => None,
    };
    let Runner { plan, rebuilder, trials, latest, .. } = runner;
    let stray_script =
        latest.as_ref().and_then(|it| rebuilder.stray_script(it, options.program.as_ref()));
    let kept = if options.keep { latest } else { None };
    folder.disable_cleanup(kept.is_some());
    Ok(Experiment { conclusion, plan, trials, first_bad, setback, stray_script, kept })
}

fn conclude(runner: &mut Runner, suspects: &[Suspect]) -> Result<Conclusion, Error> {
    let cause = match find(runner, suspects)? {
        Found::Cause(cause) => cause,
        Found::NewIsNotBad => return Ok(Conclusion::NewDoesNotFail),
        Found::OldIsNotGood => return Ok(Conclusion::OldDoesNotPass),
    };
    // A command that fails only until it has filled its cache passes whatever is reverted.
    let mut since_proof = runner.trials.iter().skip_while(|trial| trial.reverted != cause);
    let still_fails = since_proof.any(|trial| trial.verdict == Verdict::Bad)
        || runner.trial(Purpose::Recheck, &Mix::new())? == Verdict::Bad;
    Ok(if still_fails { Conclusion::Proved(cause) } else { Conclusion::Unsteady })
}

/// Starts again for each package of another platform that a lock lists.
fn find(runner: &mut Runner, suspects: &[Suspect]) -> Result<Found, Error> {
    loop {
        let (changes, things) = (runner.plan.candidates.len(), runner.plan.things());
        let ranked = suspects.iter().filter_map(|suspect| {
            let is_suspected = |it: &Candidate| it.change.thing == suspect.change.thing;
            things.iter().position(|thing| runner.plan.members(thing).any(is_suspected))
        });
        let found = search::find_among(&things, &ranked.collect::<Vec<_>>(), |mix| {
            let purpose = match mix.len() {
                0 => Purpose::New,
                reverted if reverted == changes => Purpose::Old,
                _ => Purpose::Mix,
            };
            runner.trial(purpose, mix)
        });
        let Err(Error::Installer(Refusal { package: Some(name), .. })) = &found else {
            return found;
        };
        let Some(departure) = runner.rebuilder.give_up(name) else { return found };
        runner.plan.candidates.retain(|candidate| candidate.change.name != *name);
        runner.plan.departures.push(departure);
        runner.trials.clear();
    }
}

fn follow_up(runner: &mut Runner, cause: &Mix, first_bad: &mut Vec<FirstBad>) -> Result<(), Error> {
    let searched = cause.iter().try_for_each(|&culprit| {
        if is_culprit(&runner.trials, cause, culprit) {
            first_bad.extend(first_bad::search(runner, cause, culprit)?);
        }
        Ok(())
    });
    if runner.options.keep {
        runner.build(&Purpose::Mix, cause)?;
    }
    searched
}

/// The trial that reverts all of `cause` but one change, which shows why that one is needed.
pub fn without<'a>(trials: &'a [Trial], cause: &Mix, change: usize) -> Option<&'a Trial> {
    let rest = cause - &Mix::from([change]);
    trials.iter().find(|trial| trial.reverted == rest)
}

/// Whether a change brings the failure back, and is not in the cause only to suit another.
fn is_culprit(trials: &[Trial], cause: &Mix, change: usize) -> bool {
    without(trials, cause, change).is_some_and(|trial| trial.verdict == Verdict::Bad)
}

impl Experiment {
    /// The culprits, and then what had to move with them.
    pub fn in_order(&self, cause: &Mix) -> Vec<(usize, &Candidate)> {
        let mut members: Vec<_> = cause.iter().copied().zip(self.plan.members(cause)).collect();
        members.sort_by_key(|(number, _)| !is_culprit(&self.trials, cause, *number));
        members
    }

    /// Empty without a proof.
    pub fn cause(&self) -> Vec<&Candidate> {
        match &self.conclusion {
            Conclusion::Proved(cause) => self.in_order(cause).into_iter().map(|it| it.1).collect(),
            _ => Vec::new(),
        }
    }

    /// The fewest changes whose reversal had passed when the search was stopped.
    pub fn narrowed_to(&self) -> Vec<&Candidate> {
        let Conclusion::Stopped(_) = self.conclusion else { return Vec::new() };
        let good = self.trials.iter().filter(|trial| trial.verdict == Verdict::Good);
        let fewest = good.map(|trial| &trial.reverted).min_by_key(|reverted| reverted.len());
        fewest.into_iter().flat_map(|mix| self.plan.members(mix)).collect()
    }
}
