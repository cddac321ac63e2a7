//! Changes and a command → proof, and a fix: rebuilds the environments and runs the experiment.
//!
//! The ecosystems fill a [`Setup`]: a [`Plan`] of the [`Candidate`] changes that they can revert,
//! and the [`Rebuilder`]s that revert them. [`run`] searches for a smallest [`Mix`] with which the
//! command passes. Each environment that it tries is a [`Trial`], and the whole is an
//! [`Experiment`]. With an index it goes on to each culprit's [`FirstBad`] release, and a [`Fix`].

mod compare;
mod error;
mod first_bad;
mod fix;
mod plan;
pub mod process;
mod proof;
mod rebuilder;
mod runner;
mod search;
mod sources;
mod transcript;
mod trial;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::time::Duration;

pub use error::{Error, Refusal};
pub use first_bad::{FirstBad, Release};
pub use fix::{Bound, Constraint, Edit, Fix, Placement};
pub use plan::{Candidate, Departure, Plan, Runtime};
pub use rebuilder::{Choice, Environment, Rebuilder, Resolved, Setup};
pub use search::{Mix, Ties, Verdict};
pub use sources::fetch_sources;
pub use trial::{End, Purpose, Trial};

use crate::diff::Diff;
use crate::explain::Suspect;
use compare::Output;
use runner::{Runner, build_folder};

/// The variable that names an empty folder for each run.
pub const BUILD_FOLDER: &str = "BUILDDRIFT_BUILD_DIR";

#[derive(Clone)]
pub struct Options {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub fail_on: Option<regex::Regex>,
    /// What the command writes, which must stay as the old environment has it.
    pub compare: Option<PathBuf>,
    pub repeat: u32,
    pub timeout: Option<Duration>,
    pub keep: bool,
    /// Whether the index may be asked for releases.
    pub is_online: bool,
    /// What earlier experiments found that a fresh install needs.
    pub held: Vec<Constraint>,
    /// How the command's output is read.
    pub reading: &'static crate::extract::Setup,
}

impl Options {
    /// With no more than a command.
    pub fn of(
        program: OsString,
        arguments: Vec<OsString>,
        reading: &'static crate::extract::Setup,
    ) -> Self {
        Options {
            program,
            arguments,
            fail_on: None,
            compare: None,
            repeat: 1,
            timeout: None,
            keep: false,
            is_online: false,
            held: Vec::new(),
            reading,
        }
    }

    pub fn words(&self) -> Vec<&OsStr> {
        [&self.program].into_iter().chain(&self.arguments).map(OsString::as_os_str).collect()
    }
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
    /// One environment gave one result at first, and another when it was tried again.
    Unsteady,
    Stopped(Error),
}

/// An experiment that has ended.
pub struct Experiment {
    pub conclusion: Conclusion,
    pub plan: Plan,
    pub trials: Vec<Trial>,
    pub sequel: Sequel,
    /// Why the command may not have used what was built for it.
    pub doubt: Option<String>,
    pub kept: Option<PathBuf>,
}

/// What follows a proof.
#[derive(Default)]
pub struct Sequel {
    pub first_bad: Vec<FirstBad>,
    pub fix: Option<Fix>,
    /// The lines of a shell script that build an environment in which the command fails.
    pub recipe: Vec<String>,
    /// What cut it short. The proof stands.
    pub setback: Option<Error>,
}

pub fn run(
    Setup { mut plan, rebuilders, .. }: Setup,
    diff: &Diff,
    suspects: &[Suspect],
    options: &Options,
    progress: &dyn Fn(Progress),
) -> Result<Experiment, Error> {
    let mut folder =
        tempfile::Builder::new().prefix("builddrift-").tempdir().map_err(Error::Scratch)?;
    plan.identify(diff);
    plan.suspects = suspects.iter().map(|suspect| suspect.change.thing.clone()).collect();
    let (obstacle, scratch) = (plan.obstacle.take(), folder.path());
    let output = options.compare.as_ref().map(|path| Output::watch(path, &build_folder(scratch)));
    let mut runner = Runner {
        plan,
        rebuilders,
        options,
        scratch,
        progress,
        trials: Vec::new(),
        original: None,
        output: output.transpose()?,
        latest: None,
    };
    let conclusion = obstacle.map_or_else(|| proof::prove(&mut runner), Err);
    let conclusion = conclusion.unwrap_or_else(Conclusion::Stopped);
    let mut sequel = Sequel::default();
    if let Conclusion::Proved(cause) = &conclusion {
        sequel.setback = follow_up(&mut runner, cause, &mut sequel).err();
        sequel.recipe = recipe(&runner, cause, sequel.first_bad.first());
    }
    let Runner { mut plan, rebuilders, trials, latest, output, .. } = runner;
    let left_out = output.into_iter().flat_map(|output| output.left_out());
    plan.departures.extend(left_out.map(|(name, how)| Departure { name, how }));
    let doubt = latest
        .as_ref()
        .and_then(|folder| rebuilders.iter().find_map(|it| it.doubt(folder, &options.words())));
    let kept = if options.keep { latest } else { None };
    folder.disable_cleanup(kept.is_some());
    Ok(Experiment { conclusion, plan, trials, sequel, doubt, kept })
}

fn follow_up(runner: &mut Runner, cause: &Mix, sequel: &mut Sequel) -> Result<(), Error> {
    let is_online = runner.options.is_online;
    let mut search = || {
        for culprit in runner.plan.culprits(&runner.trials, cause) {
            sequel.first_bad.extend(runner.search_releases(cause, culprit, first_bad::search)?);
        }
        sequel.fix = fix::find(runner, cause, &sequel.first_bad)?;
        Ok(())
    };
    let searched = if is_online { search() } else { Ok(()) };
    if runner.options.keep {
        runner.build(&Purpose::Mix, cause)?;
    }
    searched
}

/// The nearest to a good environment that was seen to fail.
fn recipe(runner: &Runner, cause: &Mix, turn: Option<&FirstBad>) -> Vec<String> {
    let plan = &runner.plan;
    let Some(&culprit) = plan.culprits(&runner.trials, cause).first() else { return Vec::new() };
    let purpose = turn.filter(|it| it.package == culprit).map_or(Purpose::Mix, |turn| {
        Purpose::Release { package: culprit, version: turn.first_bad.version.clone() }
    });
    let choice = plan.choice(&purpose, &plan.ties.without(cause, culprit));
    runner.rebuilders.iter().flat_map(|it| it.recipe(&choice)).collect()
}

impl Experiment {
    /// The culprits, and then what had to move with them. Empty without a proof.
    pub fn cause(&self) -> Vec<&Candidate> {
        let Conclusion::Proved(cause) = &self.conclusion else { return Vec::new() };
        let members = self.plan.in_order(&self.trials, cause).into_iter();
        members.map(|at| &self.plan.candidates[at]).collect()
    }

    /// The fewest changes whose reversal had passed when the search was stopped.
    pub fn narrowed_to(&self) -> Vec<&Candidate> {
        let Conclusion::Stopped(_) = self.conclusion else { return Vec::new() };
        let good = self.trials.iter().filter(|trial| trial.verdict == Verdict::Good);
        let fewest = good.map(|trial| &trial.reverted).min_by_key(|reverted| reverted.len());
        fewest.into_iter().flat_map(|mix| self.plan.members(mix)).collect()
    }
}
