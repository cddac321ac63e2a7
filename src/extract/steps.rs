//! The steps of a build, and its outcome.

use std::collections::{BTreeMap, VecDeque};

use super::ledger::{Ledger, only_the_first};
use super::recent::Tail;
use crate::model::{Location, LogLine, Outcome, Place, Sequel, Step, StepId};
use crate::text::clip;

/// Past this, each step takes the place of the one before, so that the last is still known.
const MOST_STEPS: usize = 20_000;
/// Room for the steps that fail after that.
const MOST_LATE_FAILURES: usize = 100;
const MOST_PASSES: usize = 32;
const MOST_COMMAND_BYTES: usize = 4 << 20;
/// Past this, the earliest steps that did not fail lose their last lines.
const MOST_TAIL_BYTES: usize = 12 << 20;

#[derive(Default)]
pub struct Steps {
    steps: Vec<Step>,
    lost_steps: bool,
    command_bytes: usize,
    /// Oldest first: those of the steps that did not fail, and of those that did.
    tails: [VecDeque<(StepId, Location, Tail)>; 2],
    tail_bytes: usize,
    lost_tails: bool,
    jobs: BTreeMap<Option<String>, Job>,
}

#[derive(Default)]
struct Job {
    /// The service's verdict.
    verdict: Option<Outcome>,
    /// How the last step of each log ended, by its subproject.
    endings: BTreeMap<Option<String>, Outcome>,
    /// The last step that ran one of the job's own commands.
    last_command: Option<StepId>,
    is_cleaning_up: bool,
    last_step: StepId,
    /// Whether the verdict came after the last step. Some services give it first.
    is_concluded: bool,
}

impl Steps {
    pub fn open(&mut self, name: &str, place: &Place, at: Location) -> StepId {
        if self.steps.len() >= MOST_STEPS {
            let failed = self.steps.last().is_some_and(|step| step.outcome == Outcome::Failure);
            if !failed || self.steps.len() >= MOST_STEPS + MOST_LATE_FAILURES {
                self.lost_steps = true;
                self.steps.pop();
            }
        }
        let name = clip(name.lines().next().unwrap_or_default().trim(), 400).into_owned();
        let id = self.steps.len();
        // What follows the verdict with no name is a closing remark.
        if let Some(job) = self.jobs.get_mut(&place.job)
            && !name.is_empty()
        {
            (job.last_step, job.is_concluded) = (id, false);
        }
        self.steps.push(Step { name, place: place.clone(), at, last_line: at, ..Step::default() });
        id
    }

    /// Whether a step failed, was cancelled, or is where the log ends with no word of how it went.
    pub fn has_stopped(&self, id: StepId) -> bool {
        let Some(step) = self.steps.get(id) else { return false };
        let is_left_open = |job: &Job| job.last_step <= id && !job.is_concluded;
        match step.outcome {
            Outcome::Failure | Outcome::Cancelled => true,
            Outcome::Unknown => self.jobs.get(&step.place.job).is_some_and(is_left_open),
            Outcome::Success => false,
        }
    }

    /// A program within a step says that it has passed.
    pub fn note_pass(&mut self, step: Option<StepId>, at: Location) {
        if let Some(step) = step.and_then(|step| self.steps.get_mut(step))
            && step.passes.len() < MOST_PASSES
        {
            step.passes.push(at);
        }
    }

    /// The log stops in the middle of this line.
    pub fn cut_at(&mut self, at: Location) {
        if let Some(step) = self.steps.last_mut().filter(|step| step.at.file == at.file) {
            (step.last_line, step.sequel) = (at, Sequel::Cut);
        }
    }

    pub fn command(&mut self, id: StepId, text: String, at: Location) {
        let Some(step) = self.steps.get_mut(id) else { return };
        let job = self.jobs.entry(step.place.job.clone()).or_default();
        if !job.is_cleaning_up {
            job.last_command = Some(id);
        }
        self.command_bytes = self.command_bytes.saturating_add(text.len() + size_of::<LogLine>());
        if self.command_bytes <= MOST_COMMAND_BYTES {
            step.commands.push(LogLine { at, text });
        }
    }

    pub fn outcome(&self, step: StepId) -> Outcome {
        self.steps.get(step).map(|step| step.outcome).unwrap_or_default()
    }

    pub fn own_verdict(&mut self, step: Option<StepId>, outcome: Outcome) {
        if let Some(step) = step.and_then(|step| self.steps.get_mut(step)) {
            step.outcome = outcome;
        }
    }

    pub fn ended(
        &mut self,
        step: StepId,
        outcome: Outcome,
        exit_code: Option<i32>,
        seconds: Option<f64>,
    ) {
        if let Some(step) = self.steps.get_mut(step) {
            if outcome != Outcome::Unknown {
                step.outcome = outcome;
            }
            (step.exit_code, step.seconds) = (exit_code, seconds);
        }
    }

    pub fn close(&mut self, id: StepId, tail: Tail) {
        let (Some(step), false) = (self.steps.get(id), tail.is_empty()) else { return };
        self.tail_bytes += tail.size();
        self.tails[usize::from(step.outcome == Outcome::Failure)].push_back((id, step.at, tail));
        while self.tail_bytes > MOST_TAIL_BYTES {
            // The newest stay, since a service can still blame one of them.
            let [passed, failed] = &mut self.tails;
            let from = if passed.len() > 20 || failed.is_empty() { passed } else { failed };
            let Some((_, _, oldest)) = from.pop_front() else { break };
            self.tail_bytes -= oldest.size();
            self.lost_tails = true;
        }
    }

    fn job(&mut self, place: &Place) -> &mut Job {
        self.jobs.entry(place.job.clone()).or_default()
    }

    /// A job that has failed stays failed, though it then cleans up as any other does.
    pub fn service_verdict(&mut self, place: &Place, outcome: Outcome) {
        let job = self.job(place);
        job.verdict = Outcome::worst(job.verdict.into_iter().chain([outcome]));
        job.is_concluded = outcome != Outcome::Unknown;
    }

    pub fn cleanup(&mut self, place: &Place) {
        self.job(place).is_cleaning_up = true;
    }

    /// The job's script failed, so the last command that it ran did.
    pub fn job_exited(&mut self, place: &Place, exit_code: Option<i32>) {
        let last = self.job(place).last_command;
        if let Some(step) = last.and_then(|step| self.steps.get_mut(step)) {
            step.outcome = Outcome::Failure;
            step.exit_code = step.exit_code.or(exit_code);
        }
    }

    /// A log, or a job's part of one, is over, and its last step ended with `outcome`.
    pub fn log_ended(&mut self, place: &Place, outcome: Outcome) {
        self.job(place).endings.insert(place.subproject.clone(), outcome);
    }

    pub fn finish(mut self, ledger: &mut Ledger) -> (Vec<Step>, Outcome) {
        if self.lost_steps {
            ledger.trim(only_the_first(MOST_STEPS, "steps and the last"));
        }
        if self.command_bytes > MOST_COMMAND_BYTES {
            ledger.trim(only_the_first(MOST_COMMAND_BYTES, "bytes of commands"));
        }
        if self.lost_tails {
            ledger
                .trim(format!("only the last {MOST_TAIL_BYTES} bytes of steps' output were kept"));
        }
        for (id, at, tail) in self.tails.into_iter().flatten() {
            if let Some(step) = self.steps.get_mut(id).filter(|step| step.at == at) {
                step.tail = tail.lines();
                step.last_line = step.tail.last().map_or(at, |line| line.at).max(step.last_line);
            }
        }
        for (name, _) in self.jobs.iter().filter(|(_, job)| job.is_concluded) {
            if let Some(step) = self.steps.iter_mut().rfind(|step| step.place.job == *name) {
                step.sequel = Sequel::Verdict;
            }
        }
        // What stands outside the jobs of a log is its title, unless it says how something ended.
        let has_jobs = self.jobs.keys().any(Option::is_some);
        let outcomes = self.jobs.iter().filter_map(|(name, job)| {
            let outcome = job.verdict.or_else(|| Outcome::worst(job.endings.values().copied()))?;
            (name.is_some() || !has_jobs || outcome != Outcome::Unknown).then_some(outcome)
        });
        (self.steps, Outcome::worst(outcomes).unwrap_or_default())
    }
}
