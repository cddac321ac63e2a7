//! The steps of a build, and its outcome.

use std::collections::{BTreeMap, VecDeque};

use super::ledger::Ledger;
use super::recent::Tail;
use crate::model::{Location, LogLine, Outcome, Place, Step, StepId};
use crate::text::clip;

/// Past this, each step takes the place of the one before, so that the last is still known.
const MOST_STEPS: usize = 20_000;
/// Room for the steps that fail after that.
const MOST_LATE_FAILURES: usize = 100;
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
        self.steps.push(Step { name, place: place.clone(), at, ..Step::default() });
        self.steps.len() - 1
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
            ledger.cut(MOST_STEPS, "steps and the last");
        }
        if self.command_bytes > MOST_COMMAND_BYTES {
            ledger.cut(MOST_COMMAND_BYTES, "bytes of commands");
        }
        if self.lost_tails {
            ledger.note_cut(format!(
                "only the last {MOST_TAIL_BYTES} bytes of steps' output were kept"
            ));
        }
        for (id, at, tail) in self.tails.into_iter().flatten() {
            if let Some(step) = self.steps.get_mut(id).filter(|step| step.at == at) {
                step.tail = tail.lines();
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
