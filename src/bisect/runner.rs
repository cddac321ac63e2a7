//! Runs trials in the scratch folder, and keeps their record.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use super::transcript::Transcript;
use super::trial::Run;
use super::{End, Error, Mix, Options, Plan, Progress, Purpose, Rebuilder, Trial, Verdict};

pub struct Runner<'a> {
    pub plan: Plan,
    pub rebuilder: Box<dyn Rebuilder>,
    pub options: &'a Options,
    pub scratch: &'a Path,
    pub progress: &'a dyn Fn(Progress),
    pub trials: Vec<Trial>,
    /// The environment that was built last.
    pub latest: Option<PathBuf>,
}

impl Runner<'_> {
    pub fn trial(&mut self, purpose: Purpose, reverted: &Mix) -> Result<Verdict, Error> {
        let started = Instant::now();
        let number = self.trials.len() + 1;
        let label = self.plan.label(&purpose, reverted);
        (self.progress)(Progress::Installing { number, label });
        let may_skip = matches!(purpose, Purpose::Mix | Purpose::Release { .. });
        let run = match self.build(&purpose, reverted) {
            Ok(environment) => self.repeat(&environment)?,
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

    pub fn build(&mut self, purpose: &Purpose, reverted: &Mix) -> Result<PathBuf, Error> {
        let reverted: Vec<_> = self.plan.members(reverted).collect();
        let folder = self.rebuilder.build(self.scratch, &reverted, purpose)?;
        Ok(self.latest.insert(folder).clone())
    }

    /// The first trial is the new environment's, whose failure the others are compared with.
    fn verdict(&self, run: &Run) -> Verdict {
        run.verdict(self.trials.first().map(|first| &first.run))
    }

    /// An environment is good only if every run is. The first bad run settles it.
    fn repeat(&self, environment: &Path) -> Result<Run, Error> {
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

    fn run(&self, environment: &Path) -> Result<Run, Error> {
        let Options { program, arguments, .. } = self.options;
        let (mut command, mut transcript) = (Command::new(program), Transcript::default());
        let activated = self.rebuilder.activate(environment, command.args(arguments));
        let ending = activated.and_then(|()| transcript.record(command, self.options));
        let end = match ending {
            Ok(end) => end.ok_or(Error::Interrupted)?,
            // Not fatal: the program may belong to the very package that vanished.
            Err(error) if error.kind() == ErrorKind::NotFound => {
                End::NotStarted(format!("there is no program `{}`", program.display()))
            }
            Err(error) => End::NotStarted(format!("cannot start `{}`: {error}", program.display())),
        };
        Ok(Run { end, transcript })
    }
}
