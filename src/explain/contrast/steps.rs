//! Steps that were added, removed or much slower, and commands whose arguments changed.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::builds::{Builds, View};
use super::mask;
use crate::explain::programs;
use crate::model::{Location, Outcome, Snapshot, Step, StepId};
use crate::text::shell;

/// A step is much slower when it takes this many times as long, and this many seconds more.
const SLOWER: (f64, f64) = (2.0, 30.0);

/// One step, in either build or both.
#[derive(Debug, Clone, PartialEq)]
pub struct StepChange {
    pub name: String,
    /// What it runs, in a word or two: `pip install`.
    pub program: String,
    pub status: StepStatus,
    pub old: Option<StepRun>,
    pub new: Option<StepRun>,
    /// The words that only the old command has, and those that only the new one has.
    pub removed_arguments: Vec<String>,
    pub added_arguments: Vec<String>,
    /// The program that those words belong to, if it is one, and both builds ran it.
    pub changed_program: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StepStatus {
    /// Both builds ran it.
    Both,
    Added,
    Removed,
    /// One build stopped before it got this far.
    NotReached,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StepRun {
    pub at: Location,
    pub outcome: Outcome,
    pub seconds: Option<f64>,
}

impl StepChange {
    /// The old and new durations, if the step got much slower.
    pub fn slowdown(&self) -> Option<(f64, f64)> {
        let finished = |run: &StepRun| matches!(run.outcome, Outcome::Success | Outcome::Unknown);
        let (old, new) = (self.old.filter(finished)?.seconds?, self.new?.seconds?);
        (new >= old * SLOWER.0 && new >= old + SLOWER.1).then_some((old, new))
    }

    pub fn has_new_arguments(&self) -> bool {
        !self.removed_arguments.is_empty() || !self.added_arguments.is_empty()
    }
}

/// The new build's steps in order, then those that only the old one has.
pub fn changes(builds: &Builds) -> Vec<StepChange> {
    let change = |step: &Step, status, old_id: Option<StepId>, new_id: Option<StepId>| {
        let (old, new) =
            (old_id.map(|id| &builds.old.steps[id]), new_id.map(|id| &builds.new.steps[id]));
        let is_timed = old.into_iter().chain(new).any(|step| step.seconds.is_some());
        let run = |build: &Snapshot, id: StepId| {
            let Step { at, outcome, seconds, .. } = build.steps[id];
            let of_tests = build.behaviour.test_seconds.get(&id).copied();
            StepRun { at, outcome, seconds: if is_timed { seconds } else { of_tests } }
        };
        let words = old.zip(new).map(|(old, new)| (words(builds.old, old), words(builds.new, new)));
        let program = programs::signature(step);
        // These name another commit or cache key on every run.
        let is_volatile = program.starts_with("git") || program == "tar";
        let (old_words, new_words) = words.filter(|_| !is_volatile).unwrap_or_default();
        let (removed, added) = (lacking(&old_words, &new_words), lacking(&new_words, &old_words));
        let shown = |words: &[&Word]| words.iter().map(|word| word.shown.clone()).collect();
        let changed_program = added.iter().chain(&removed).next().and_then(|first| {
            let is_its = |word: &Word| word.program == first.program;
            let is_shared = old_words.iter().any(is_its) && new_words.iter().any(is_its);
            let is_alone = added.iter().chain(&removed).all(|word| is_its(word));
            first.program.clone().filter(|_| is_shared && is_alone)
        });
        StepChange {
            changed_program,
            name: if step.name.is_empty() { "tests".to_owned() } else { step.name.clone() },
            program,
            status,
            old: old_id.map(|id| run(builds.old, id)),
            new: new_id.map(|id| run(builds.new, id)),
            removed_arguments: shown(&removed),
            added_arguments: shown(&added),
        }
    };
    let new = statuses(&builds.forward, StepStatus::Added)
        .map(|(id, twin, status)| change(&builds.new.steps[id], status, twin, Some(id)));
    let old = statuses(&builds.backward, StepStatus::Removed)
        .filter(|(_, twin, _)| twin.is_none())
        .map(|(id, _, status)| change(&builds.old.steps[id], status, Some(id), None));
    // Output under no command is a step only in that its tests may have become slower.
    let unnamed = builds.new.steps.iter().enumerate().filter(|(_, step)| step.name.is_empty());
    let slower = unnamed
        .map(|(id, step)| change(step, StepStatus::Both, builds.forward.twin_id(id), Some(id)))
        .filter(|change| change.slowdown().is_some());
    new.chain(slower).chain(old).collect()
}

/// Each named step with its twin. One that has none is `alone`, if the other build got that far.
fn statuses(
    view: &View,
    alone: StepStatus,
) -> impl Iterator<Item = (StepId, Option<StepId>, StepStatus)> {
    let steps = &view.this.steps;
    let stopped = view.other.steps.iter().position(|step| step.outcome == Outcome::Failure);
    let stopped = stopped.filter(|_| view.other.outcome == Outcome::Failure).unwrap_or(usize::MAX);
    // Clean-up steps run after a failure too, and do not show how far the build got.
    let furthest =
        (0..steps.len()).rfind(|id| view.twin_id(*id).is_some_and(|twin| twin <= stopped));
    let is_framed = view.other.steps.iter().any(|step| !step.name.is_empty());
    let named =
        steps.iter().enumerate().filter(move |(_, step)| is_framed && !step.name.is_empty());
    named.map(move |(id, _)| {
        let reached = view.other.outcome == Outcome::Success || Some(id) < furthest;
        let status = match view.twin(id) {
            Some(_) => StepStatus::Both,
            None if reached => alone,
            None => StepStatus::NotReached,
        };
        (id, view.twin_id(id), status)
    })
}

/// One word of a step's commands.
struct Word {
    /// `None` for a variable that the script sets.
    program: Option<String>,
    compared: String,
    shown: String,
}

/// The words of a step's programs and variables, without the shell's housekeeping around them.
fn words(build: &Snapshot, step: &Step) -> Vec<Word> {
    let compared = |word: &str| {
        let word = build.roots.portable(word);
        let is_folder = word.starts_with('<') && word.contains('>');
        if is_folder { "#".to_owned() } else { mask::places(&word) }
    };
    let mut all = Vec::new();
    for command in step.commands.iter().flat_map(|script| shell::invocations(&script.text)) {
        let program = programs::run_by(&command);
        if program.is_none() && !command.words.is_empty() && command.program() != "export" {
            continue;
        }
        let mut words: Vec<String> = Vec::new();
        let parts = command.assignments.iter().chain(&command.words);
        for word in parts.flat_map(|word| word.split_whitespace()) {
            let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
            match words.last_mut().filter(|last| is_number && last.starts_with('-')) {
                // A number means nothing without its option.
                Some(option) => option.extend([" ", word]),
                None => words.push(word.to_owned()),
            }
        }
        all.extend(words.into_iter().map(|shown| Word {
            program: program.clone(),
            compared: compared(&shown),
            shown,
        }));
    }
    all
}

fn lacking<'a>(these: &'a [Word], others: &[Word]) -> Vec<&'a Word> {
    let mut seen: HashSet<&String> = others.iter().map(|word| &word.compared).collect();
    these.iter().filter(|word| seen.insert(&word.compared)).collect()
}
