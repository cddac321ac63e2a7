//! Warnings and errors that are new or gone, grouped and counted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::builds::{Builds, View};
use super::{Presence, mask};
use crate::explain::Reason;
use crate::explain::failure::is_echo;
use crate::explain::programs;
use crate::model::{Location, Outcome, Severity, Symptom};
use crate::text::count;

/// Symptoms that say the same thing, of whatever names and places.
#[derive(Debug, Clone, PartialEq)]
pub struct SymptomGroup {
    pub presence: Presence,
    pub severity: Severity,
    /// The first of them.
    pub text: String,
    pub count: usize,
    /// In the new log for what is new, and in the old for what is gone.
    pub at: Location,
}

/// The headline, with the line that it announces if it says nothing itself.
pub fn full_text(symptom: &Symptom) -> String {
    match symptom.detail.first().filter(|_| symptom.message.ends_with(':')) {
        Some(detail) => format!("{} {detail}", symptom.headline()),
        None => symptom.headline(),
    }
}

pub fn groups(builds: &Builds) -> Vec<SymptomGroup> {
    let mut groups: HashMap<_, SymptomGroup> = HashMap::new();
    for (presence, view) in [(Presence::New, &builds.forward), (Presence::Gone, &builds.backward)] {
        let mut last_error: Option<&Symptom> = None;
        for symptom in view.only_here() {
            let repeats =
                symptom.chain.is_some() || last_error.is_some_and(|last| restates(symptom, last));
            if symptom.is_error() && (repeats || is_echo(symptom)) {
                continue;
            }
            last_error = Some(symptom).filter(|symptom| symptom.is_error()).or(last_error);
            let (text, severity) = (full_text(symptom), symptom.severity);
            let key = (presence, mask::quotations(&text));
            let first = SymptomGroup { presence, severity, text, count: 0, at: symptom.at };
            groups.entry(key).or_insert(first).count += 1;
        }
    }
    let mut groups: Vec<SymptomGroup> = groups.into_values().collect();
    groups.sort_by_key(|group| (group.severity, group.presence, Reverse(group.count), group.at));
    groups
}

/// A program's closing words on an exception, which it has already printed.
fn restates(symptom: &Symptom, earlier: &Symptom) -> bool {
    symptom.frames.is_empty() && !earlier.frames.is_empty() && symptom.label.ends_with(" error")
}

pub fn not_compared(builds: &Builds) -> Vec<Reason> {
    let new = unmatched(&builds.forward, "old").map(|(text, at)| Reason::new(text, None, Some(at)));
    let old =
        unmatched(&builds.backward, "new").map(|(text, at)| Reason::new(text, Some(at), None));
    let cuts =
        [("old", builds.old), ("new", builds.new)].into_iter().filter_map(|(side, build)| {
            let left_out = build.behaviour.left_out;
            let kept = build.behaviour.symptoms.len();
            (left_out > 0).then(|| {
                Reason::plain(format!(
                    "{left_out} warnings, errors or test results of the {side} log, \
                 which came after the {kept} that are kept"
                ))
            })
        });
    new.chain(old).chain(cuts).collect()
}

/// A sentence for each program whose symptoms the other build had no chance to print.
fn unmatched(view: &View, other: &str) -> impl Iterator<Item = (String, Location)> {
    let mut by_program: BTreeMap<(String, &str), Vec<&Symptom>> = BTreeMap::new();
    let symptoms = view.unshared.iter().filter(|s| !view.was_compared(s) && !is_echo(s));
    for symptom in symptoms {
        let Some(&id) = symptom.steps.first() else { continue };
        let Some(step) = view.this.steps.get(id) else { continue };
        let why = match view.twin_id(id) {
            Some(twin) if view.other.behaviour.cut_steps.contains(&twin) => {
                "printed too many there"
            }
            Some(_) => "did not finish that step",
            None if view.other.outcome == Outcome::Cancelled => "was cancelled without running it",
            None => "did not run that step",
        };
        by_program.entry((programs::signature(step), why)).or_default().push(symptom);
    }
    let mut sentences: Vec<(String, Location)> = Vec::new();
    for ((program, why), symptoms) in by_program {
        let errors = symptoms.iter().filter(|symptom| symptom.is_error()).count();
        let counts = [(errors, "error"), (symptoms.len() - errors, "warning")];
        let counts: Vec<String> =
            counts.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
        let from = if program.is_empty() { String::new() } else { format!(" from `{program}`") };
        let text = format!("{}{from}: the {other} build {why}", counts.join(" and "));
        sentences.push((text, symptoms[0].at));
    }
    sentences.sort_by_key(|(_, at)| *at);
    sentences.into_iter()
}
