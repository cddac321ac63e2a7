//! Runs trials in the scratch folder, and keeps their record.

use std::collections::btree_map::{BTreeMap, Entry};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::environment::Environment;
use super::plan::{Plan, Recipe, Want};
use super::process::{self, Ending};
use super::python::Pythons;
use super::search::{Mix, Verdict};
use super::transcript::Transcript;
use super::trial::{End, Purpose, Run, Trial};
use super::{Error, Options, Progress};

pub struct Lab<'a> {
    pub plan: Plan,
    pub pythons: Pythons,
    pub trials: Vec<Trial>,
    pub options: &'a Options,
    scratch: &'a Path,
    progress: &'a dyn Fn(Progress),
    /// One for each Python, by whether that is the old one.
    environments: BTreeMap<bool, Environment<'a>>,
    /// The environment that was built last.
    pub latest: Option<PathBuf>,
}

impl<'a> Lab<'a> {
    pub fn new(
        plan: Plan,
        pythons: Pythons,
        options: &'a Options,
        scratch: &'a Path,
        progress: &'a dyn Fn(Progress),
    ) -> Self {
        let (trials, environments) = (Vec::new(), BTreeMap::new());
        Lab { plan, pythons, trials, options, scratch, progress, environments, latest: None }
    }

    pub fn trial(&mut self, purpose: Purpose, reverted: &Mix) -> Result<Verdict, Error> {
        let started = Instant::now();
        let number = self.trials.len() + 1;
        (self.progress)(Progress::Installing {
            number,
            label: self.plan.label(&purpose, reverted),
        });
        let mut recipe = self.plan.recipe(reverted);
        if let Purpose::Release(pin) = &purpose {
            recipe.packages.insert(pin.name().to_owned(), Want::Pinned(pin.clone()));
        }
        let may_skip = matches!(purpose, Purpose::Mix | Purpose::Release(_));
        let run = match self.build(&recipe) {
            Ok(()) => self.repeat(&self.environments[&recipe.old_python])?,
            Err(error) if may_skip && !matches!(error, Error::Interrupted) => {
                Run { end: End::NotBuilt(error.to_string()), transcript: Transcript::default() }
            }
            Err(error) => return Err(error),
        };
        let (verdict, took) = (self.verdict(&run), started.elapsed());
        let trial = Trial { purpose, reverted: reverted.clone(), verdict, run, took };
        (self.progress)(Progress::Finished(&trial));
        self.trials.push(trial);
        Ok(verdict)
    }

    pub fn build(&mut self, recipe: &Recipe) -> Result<(), Error> {
        let environment = match self.environments.entry(recipe.old_python) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let python =
                    if recipe.old_python { self.pythons.for_old() } else { &self.pythons.new };
                let path = self.scratch.join(format!("python-{}", python.version));
                entry.insert(Environment::create(path, python, self.options)?)
            }
        };
        self.latest = Some(environment.path().to_owned());
        environment.sync(&recipe.packages)
    }

    pub fn stray_script(&self) -> Option<PathBuf> {
        self.environments.values().find_map(|it| it.stray_script(&self.options.program))
    }

    /// The first trial is the new environment's, whose failure the others are compared with.
    fn verdict(&self, run: &Run) -> Verdict {
        run.verdict(self.trials.first().map(|first| &first.run))
    }

    /// An environment is good only if every run is. The first bad run settles it.
    fn repeat(&self, environment: &Environment) -> Result<Run, Error> {
        (self.progress)(Progress::Running);
        let mut worst = self.run(environment)?;
        for _ in 1..self.options.repeat {
            if self.verdict(&worst) == Verdict::Bad {
                break;
            }
            let run = self.run(environment)?;
            if self.verdict(&run) != Verdict::Good {
                worst = run;
            }
        }
        Ok(worst)
    }

    fn run(&self, environment: &Environment) -> Result<Run, Error> {
        let Options { program, arguments, fail_on, timeout, .. } = self.options;
        let mut transcript = Transcript::default();
        let ending = environment.command(program, arguments).and_then(|command| {
            process::run(command, *timeout, |line| transcript.read(line, fail_on.as_ref()))
        });
        let end = match ending {
            Ok(Ending::Exited(status)) => End::Exited(status),
            Ok(Ending::TimedOut) => End::TimedOut,
            Ok(Ending::Interrupted) => return Err(Error::Interrupted),
            // Not fatal: the program may belong to the very package that vanished.
            Err(error) if error.kind() == ErrorKind::NotFound => {
                End::NotStarted(format!("there is no program `{}`", program.display()))
            }
            Err(error) => End::NotStarted(format!("cannot start `{}`: {error}", program.display())),
        };
        Ok(Run { end, transcript })
    }
}
