//! Runs trials in the scratch folder, and keeps their record.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use super::compare::Output;
use super::transcript::Transcript;
use super::trial::Run;
use super::{
    BUILD_FOLDER, Constraint, End, Environment, Error, Mix, Options, Placement, Plan, Progress,
    Purpose, Rebuilder, Release, Trial, Verdict,
};

pub struct Runner<'a> {
    pub plan: Plan,
    pub rebuilders: Vec<Box<dyn Rebuilder>>,
    pub options: &'a Options,
    pub scratch: &'a Path,
    pub progress: &'a dyn Fn(Progress),
    pub trials: Vec<Trial>,
    /// The failure under study, with which the others are compared.
    pub original: Option<Run>,
    pub output: Option<Output>,
    /// The folder of the environment that was built last.
    pub latest: Option<PathBuf>,
}

/// It has one path in every trial, since a build may write that path into its output.
pub fn build_folder(scratch: &Path) -> PathBuf {
    scratch.join("build")
}

impl Runner<'_> {
    pub fn trial(&mut self, purpose: Purpose, reverted: &Mix) -> Result<Verdict, Error> {
        let started = Instant::now();
        let number = self.trials.len() + 1;
        let label = self.plan.label(&purpose, reverted);
        (self.progress)(Progress::Installing { number, label });
        let may_skip =
            matches!(purpose, Purpose::Mix | Purpose::Release { .. } | Purpose::Resolved(_));
        let mut run = match self.build(&purpose, reverted) {
            Ok(environment) => self.repeat(environment)?,
            Err(error) if may_skip && !matches!(error, Error::Interrupted) => {
                let mut run = Run::silent(End::NotBuilt(error.to_string()));
                error.output().iter().for_each(|line| run.transcript.tail.push(line));
                run
            }
            Err(error) => return Err(error),
        };
        let (verdict, took) = (self.verdict(&run), started.elapsed());
        run.transcript.mask(|line| line.replace(&*self.scratch.to_string_lossy(), "<scratch>"));
        if purpose == Purpose::New {
            self.original = Some(run.clone());
        }
        let trial = Trial { purpose, reverted: reverted.clone(), verdict, run, took };
        (self.progress)(Progress::Finished(&trial));
        self.trials.push(trial);
        Ok(verdict)
    }

    pub fn build(&mut self, purpose: &Purpose, reverted: &Mix) -> Result<Environment, Error> {
        let choice = self.plan.choice(purpose, reverted);
        let mut environment = Environment::under(self.scratch);
        environment.set(BUILD_FOLDER, build_folder(self.scratch));
        for rebuilder in &mut self.rebuilders {
            rebuilder.build(&choice, &mut environment)?;
        }
        self.latest = Some(environment.folder.clone().unwrap_or_else(|| self.scratch.to_owned()));
        Ok(environment)
    }

    /// In order.
    pub fn releases(&self, package: usize, reverted: &Mix) -> Result<Vec<Release>, Error> {
        let (choice, mut all) = (self.plan.choice(&Purpose::Mix, reverted), Vec::new());
        for rebuilder in &self.rebuilders {
            all.extend(rebuilder.releases(&self.plan.candidates[package], &choice)?);
        }
        Ok(all)
    }

    /// Searches with the rest of the cause reverted, and for the failure that this member brings.
    pub fn search_releases<T>(
        &mut self,
        cause: &Mix,
        member: usize,
        search: impl FnOnce(&mut Self, &Mix, usize) -> T,
    ) -> T {
        let own = self.plan.without(&self.trials, cause, member).map(|trial| trial.run.clone());
        let original = std::mem::replace(&mut self.original, own);
        let found = search(self, &self.plan.ties.without(cause, member), member);
        self.original = original;
        found
    }

    pub fn place(&self, constraints: &[Constraint]) -> Placement {
        let mut placement = Placement::default();
        self.rebuilders.iter().for_each(|it| it.place(constraints, &mut placement));
        placement
    }

    fn verdict(&self, run: &Run) -> Verdict {
        run.verdict(self.original.as_ref())
    }

    /// An environment is good only if every run is. The first bad run settles it.
    fn repeat(&mut self, mut environment: Environment) -> Result<Run, Error> {
        for step in std::mem::take(&mut environment.steps) {
            let run = self.record(step, None)?;
            if !matches!(run.end, End::Exited(status) if status.success()) {
                return Ok(run);
            }
        }
        (self.progress)(Progress::Running);
        let mut worst = self.run(&environment)?;
        for _ in 1..self.options.repeat {
            if self.verdict(&worst) == Verdict::Bad {
                break;
            }
            let run = self.run(&environment)?;
            if self.verdict(&run) != Verdict::Good {
                worst = run;
            }
        }
        Ok(worst)
    }

    fn run(&mut self, environment: &Environment) -> Result<Run, Error> {
        let folder = build_folder(self.scratch);
        let emptied = if folder.exists() { std::fs::remove_dir_all(&folder) } else { Ok(()) };
        let emptied = emptied.and_then(|()| std::fs::create_dir(&folder));
        emptied
            .and_then(|()| self.output.iter().try_for_each(Output::clear))
            .map_err(Error::Scratch)?;
        let mut command = Command::new(&self.options.program);
        environment.activate(command.args(&self.options.arguments));
        let mut run = self.record(command, self.options.timeout)?;
        if let Some(output) = self.output.as_mut().filter(|_| run.has_passed()) {
            run.difference = output.judge()?;
        }
        Ok(run)
    }

    fn record(&self, command: Command, limit: Option<std::time::Duration>) -> Result<Run, Error> {
        let (program, mut transcript) =
            (command.get_program().display().to_string(), Transcript::default());
        let end = match transcript.record(command, limit, self.options) {
            Ok(end) => end.ok_or(Error::Interrupted)?,
            // Not fatal: the program may belong to the very package that vanished.
            Err(error) if error.kind() == ErrorKind::NotFound => {
                End::NotStarted(format!("there is no program `{program}`"))
            }
            Err(error) => End::NotStarted(format!("cannot start `{program}`: {error}")),
        };
        Ok(Run { end, transcript, difference: None })
    }
}
