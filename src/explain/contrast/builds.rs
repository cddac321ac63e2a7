//! Two logs, with their steps paired and their symptoms sorted into new, gone and not comparable.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{mask, symptoms::full_text};
use crate::explain::programs;
use crate::model::{Origin, Outcome, Snapshot, Step, StepId, Symptom};

pub struct Builds<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
    /// The new build, held against the old.
    pub forward: View<'a>,
    /// The old build, held against the new.
    pub backward: View<'a>,
}

/// One build, held against the other.
pub struct View<'a> {
    pub this: &'a Snapshot,
    pub other: &'a Snapshot,
    /// For each of this build's steps, the same step in the other.
    twins: Vec<Option<StepId>>,
    /// The symptoms that the other build did not print.
    pub unshared: Vec<&'a Symptom>,
}

impl<'a> Builds<'a> {
    /// `None` unless the new one is a log: nothing else shows behaviour.
    pub fn new(old: &'a Snapshot, new: &'a Snapshot) -> Option<Self> {
        if new.origin != Origin::Log {
            return None;
        }
        let in_old = pair(&new.steps, &old.steps);
        let mut in_new = vec![None; old.steps.len()];
        for (step, twin) in in_old.iter().enumerate() {
            twin.iter().for_each(|twin| in_new[*twin] = Some(step));
        }
        let (forward, backward) = (View::new(new, old, in_old), View::new(old, new, in_new));
        Some(Builds { old, new, forward, backward })
    }
}

impl<'a> View<'a> {
    fn new(this: &'a Snapshot, other: &'a Snapshot, twins: Vec<Option<StepId>>) -> Self {
        let shared: HashSet<_> = other.behaviour.symptoms.iter().map(identity).collect();
        let unshared = this.behaviour.symptoms.iter().filter(|s| !shared.contains(&identity(s)));
        View { this, other, twins, unshared: unshared.collect() }
    }

    pub fn twin_id(&self, step: StepId) -> Option<StepId> {
        *self.twins.get(step)?
    }

    pub fn twin(&self, step: StepId) -> Option<&'a Step> {
        self.other.steps.get(self.twin_id(step)?)
    }

    /// Whether the other build ran this step to its end, so that what it lacks there is absent.
    pub fn is_comparable(&self, step: StepId) -> bool {
        let Some(twin) = self.twin_id(step) else {
            // With no steps to pair, only a build that passed is known to have run everything.
            let is_unframed =
                |build: &Snapshot| build.steps.iter().all(|step| step.name.is_empty());
            return (is_unframed(self.this) || is_unframed(self.other))
                && self.other.outcome == Outcome::Success
                && self.other.behaviour.left_out == 0;
        };
        !self.other.behaviour.cut_steps.contains(&twin) && !stopped_early(self.other, twin)
    }

    /// The symptoms that the other build is known not to have.
    pub fn only_here(&self) -> impl Iterator<Item = &'a Symptom> {
        self.unshared.iter().copied().filter(|symptom| self.was_compared(symptom))
    }

    pub fn was_compared(&self, symptom: &Symptom) -> bool {
        // A lock or a date stands for a build that had nothing to complain of.
        self.other.origin != Origin::Log
            || symptom.steps.iter().any(|step| self.is_comparable(*step))
    }
}

/// A failed step is cut short, unless it is a test run that got as far as its totals.
fn stopped_early(build: &Snapshot, id: StepId) -> bool {
    let is_last = id + 1 == build.steps.len();
    let outcome = match build.steps[id].outcome {
        Outcome::Unknown if is_last => build.outcome,
        outcome => outcome,
    };
    let ran_tests = || {
        let runs = &build.behaviour.test_runs;
        runs.iter().any(|run| run.step == id && run.totals.passed + run.totals.failed > 0)
    };
    outcome == Outcome::Cancelled || (outcome == Outcome::Failure && !ran_tests())
}

/// What makes a symptom the same one in another run.
pub fn identity(symptom: &Symptom) -> (String, &str) {
    let file = symptom.place().map_or("", |place| place.file_name());
    (mask::numbers(&full_text(symptom)), file)
}

/// Pairs steps in order: by name where it matches, and failing that by what they run.
fn pair(these: &[Step], others: &[Step]) -> Vec<Option<StepId>> {
    let keys: [fn(&Step) -> String; 4] = [
        |step| format!("{:?} {}", step.place, step.name),
        |step| format!("{:?} {}", step.place, mask::numbers(&step.name)),
        |step| format!("{:?} {}", step.place, programs::signature(step)),
        |step| format!("{:?} {}", step.place.subproject, programs::signature(step)),
    ];
    let mut twins = vec![None; these.len()];
    let mut taken = vec![false; others.len()];
    for key in keys {
        let mut waiting: HashMap<String, VecDeque<StepId>> = HashMap::new();
        for (id, step) in others.iter().enumerate().filter(|(id, _)| !taken[*id]) {
            waiting.entry(key(step)).or_default().push_back(id);
        }
        if waiting.is_empty() {
            break;
        }
        for (step, twin) in these.iter().zip(&mut twins).filter(|(_, twin)| twin.is_none()) {
            *twin = waiting.get_mut(&key(step)).and_then(VecDeque::pop_front);
            twin.iter().for_each(|twin| taken[*twin] = true);
        }
    }
    twins
}
