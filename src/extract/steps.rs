//! The steps of a build, and its outcome.

use std::collections::BTreeMap;

use super::ledger::Ledger;
use crate::snapshot::{Location, LogLine, Outcome, Place, Step, StepId};
use crate::text::clip;

#[derive(Default)]
pub struct Steps {
    steps: Vec<Step>,
    /// The service's verdict on each job.
    verdicts: BTreeMap<Option<String>, Outcome>,
}

impl Steps {
    pub fn open(&mut self, name: &str, place: &Place, at: Location) -> StepId {
        let name = clip(name.lines().next().unwrap_or_default().trim(), 400).into_owned();
        self.steps.push(Step { name, place: place.clone(), at, ..Step::default() });
        self.steps.len() - 1
    }

    pub fn command(&mut self, step: StepId, text: String, at: Location) {
        if let Some(step) = self.steps.get_mut(step) {
            step.commands.push(LogLine { at, text });
        }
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

    pub fn close(&mut self, step: StepId, tail: Vec<LogLine>) {
        if let Some(step) = self.steps.get_mut(step) {
            step.tail = tail;
        }
    }

    pub fn service_verdict(&mut self, place: &Place, outcome: Outcome) {
        self.verdicts.insert(place.job.clone(), outcome);
    }

    pub fn finish(self, _ledger: &mut Ledger) -> (Vec<Step>, Outcome) {
        let by_service = [Outcome::Failure, Outcome::Cancelled, Outcome::Success]
            .into_iter()
            .find(|outcome| self.verdicts.values().any(|verdict| verdict == outcome));
        let outcome = by_service.or(self.steps.last().map(|step| step.outcome)).unwrap_or_default();
        (self.steps, outcome)
    }
}
