//! Collects symptoms in bounded memory.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use super::replay::Context;
use crate::model::{
    Behaviour, Complaint, FailedTest, Frame, LogLine, Prominence, StepId, Symptom, TestRun,
};
use crate::readers::behaviour::{BehaviourEvent, MOST_SYMPTOMS};

/// For how many warnings, and as many errors, the lines around them are kept.
const MOST_WITH_EXCERPTS: usize = 500;
/// How much memory the warnings may take, and as much the errors.
const MOST_BYTES: usize = 3 << 20;
/// Each step may keep this many, up to twice the limits, so that a flood in one step does not
/// hide the error that ends the build.
const RESERVED_FOR_A_STEP: usize = 20;
/// How many of the steps that repeat a symptom are recorded.
const MOST_REPEATS: usize = 64;
/// How many steps are recorded as cut. There are never more steps than this in a snapshot.
const MOST_CUT_STEPS: usize = 100_000;

#[derive(Default)]
pub struct BehaviourKeeper {
    behaviour: Behaviour,
    /// The index of each kept symptom, by a hash of its text and place.
    kept: HashMap<u64, usize>,
    failed: HashSet<String>,
    errors: Quota,
    warnings: Quota,
}

#[derive(Default)]
struct Quota {
    count: usize,
    bytes: usize,
    by_step: HashMap<StepId, usize>,
}

impl Quota {
    fn admit(&mut self, step: StepId, bytes: usize) -> bool {
        let reserved = self.by_step.get(&step).is_none_or(|kept| *kept < RESERVED_FOR_A_STEP);
        let stretch = if reserved { 2 } else { 1 };
        let fits = self.count < MOST_SYMPTOMS * stretch && self.bytes < MOST_BYTES * stretch;
        if fits {
            self.count += 1;
            self.bytes += bytes;
            *self.by_step.entry(step).or_default() += 1;
        }
        fits
    }
}

impl BehaviourKeeper {
    /// Returns whether the event was kept, so that its line may be cited.
    ///
    /// A cut is recorded in the behaviour and not in the ledger: the facts are still whole, and
    /// a noisy build must not become one that `check` cannot verify.
    pub fn apply(&mut self, event: BehaviourEvent, context: &Context) -> bool {
        let (at, step) = (context.at, context.step.unwrap_or_default());
        match event {
            BehaviourEvent::Symptom(symptom) => return self.symptom(*symptom, step),
            BehaviourEvent::Complaint(text, prominence) => {
                let complaints = &mut self.behaviour.complaints;
                if complaints.len() < MOST_SYMPTOMS
                    || (prominence == Prominence::Reason && complaints.len() < 2 * MOST_SYMPTOMS)
                {
                    complaints.push(Complaint { line: LogLine { at, text }, step, prominence });
                }
                return complaints.len() <= MOST_WITH_EXCERPTS;
            }
            BehaviourEvent::TestTime(seconds) => {
                *self.behaviour.test_seconds.entry(step).or_default() += seconds;
                return false;
            }
            BehaviourEvent::TestFailed(name) if self.failed.contains(&name) => return false,
            BehaviourEvent::TestFailed(name) if self.failed.len() < MOST_SYMPTOMS => {
                self.failed.insert(name.clone());
                self.behaviour.failed_tests.push(FailedTest { name, at, step });
            }
            BehaviourEvent::Totals(runner, totals)
                if self.behaviour.test_runs.len() < MOST_SYMPTOMS =>
            {
                self.behaviour.test_runs.push(TestRun { runner, totals, at, step });
            }
            _ => return self.leave_out(step),
        }
        true
    }

    pub fn finish(mut self) -> Behaviour {
        self.behaviour.symptoms.sort_by_key(|symptom| symptom.at);
        self.behaviour
    }

    fn symptom(&mut self, mut symptom: Symptom, step: StepId) -> bool {
        let place = symptom.place().map(|frame| (&frame.path, frame.line));
        // What follows an exception may be any output, and differs each time it is repeated.
        let detail = if symptom.message.ends_with(':') { symptom.detail.first() } else { None };
        let key = self.kept.hasher().hash_one((&symptom.label, &symptom.message, detail, place));
        if let Some(&index) = self.kept.get(&key) {
            let Symptom { steps, at, .. } = &mut self.behaviour.symptoms[index];
            if steps.len() < MOST_REPEATS && !steps.contains(&step) {
                steps.push(step);
                if symptom.is_error() {
                    self.behaviour.repeats.insert((step, *at), symptom.at);
                }
            }
            return false;
        }
        let budget = if symptom.is_error() { &mut self.errors } else { &mut self.warnings };
        if !budget.admit(step, size(&symptom)) {
            return self.leave_out(step);
        }
        let has_excerpt = budget.count <= MOST_WITH_EXCERPTS;
        symptom.steps.push(step);
        self.kept.insert(key, self.behaviour.symptoms.len());
        self.behaviour.symptoms.push(symptom);
        has_excerpt
    }

    fn leave_out(&mut self, step: StepId) -> bool {
        self.behaviour.left_out += 1;
        if self.behaviour.cut_steps.len() < MOST_CUT_STEPS {
            self.behaviour.cut_steps.insert(step);
        }
        false
    }
}

fn size(symptom: &Symptom) -> usize {
    let frame = |frame: &Frame| size_of::<Frame>() + frame.path.len() + frame.source.len();
    size_of::<Symptom>()
        + symptom.lines().map(str::len).sum::<usize>()
        + symptom.frames.iter().map(frame).sum::<usize>()
}
