//! A library is no longer found, or a feature was switched by something that changed.

use super::options::shared_word;
use crate::ecosystem::native::{CMAKE_PACKAGE, names};
use crate::explain::contrast::{FeatureChange, TotalsChange};
use crate::explain::expert::{Case, Id, Notes, Reason, Rule, mention};
use crate::model::{ChangeKind, Identity, Speaker};

pub fn weigh(case: &Case, notes: &mut Notes) {
    let failed = case.breakdown.is_some();
    let mut unexplained: Vec<&FeatureChange> = Vec::new();
    for feature in &case.contrast.features {
        let named = named_by(case, feature);
        for id in &named {
            // An option that switches its own feature did as it was told, and explains no more.
            let is_asked_for = matches!(case.candidate(*id).identity, Identity::Setting(_));
            let rule = if failed || is_asked_for { Rule::Switched } else { Rule::FeatureReason };
            notes.add(*id, rule, switched(feature, ", and the build's words point at this"));
        }
        if named.is_empty() {
            unexplained.push(feature);
        }
    }
    let lost = unexplained.iter().find(|feature| !feature.enabled);
    let is_compile_error =
        failed && case.main_clues().any(|clue| clue.symptom.speaker == Speaker::Compiler);
    let fewer_tests = !failed && case.contrast.totals.iter().any(TotalsChange::is_loss);
    for (id, candidate) in case.candidates.known() {
        let change = candidate.change();
        let is_library = candidate.is_of(CMAKE_PACKAGE);
        let is_removed = change.how == ChangeKind::Removed;
        let mut searches = candidate.changes.iter().filter(|it| it.kind == CMAKE_PACKAGE);
        // What a compiler misses for want of a library, it names.
        if let Some(change) = searches.find(|it| it.is_loss()).filter(|_| !is_compile_error) {
            let has_effect =
                !failed && (lost.is_some() || fewer_tests || case.main_clues().next().is_none());
            let rule = if has_effect { Rule::LibraryLost } else { Rule::NotFound };
            notes.add(
                id,
                rule,
                Reason::new("it is no longer found", change.old.at(), change.new.at()),
            );
        }
        let is_target = matches!(candidate.identity, Identity::Target(_));
        let moves_with = |feature: &&&FeatureChange| {
            change.how == if feature.enabled { ChangeKind::Added } else { ChangeKind::Removed }
        };
        match unexplained.iter().find(moves_with) {
            Some(feature) if is_library || is_target => {
                notes.add(id, Rule::MovedWithFeature, switched(feature, " at the same time"));
            }
            None if is_target && is_removed && !failed => {
                let reason =
                    Reason::new("code for this GPU is no longer built", change.old.at(), None);
                notes.add(id, Rule::TargetDropped, reason);
            }
            _ => {}
        }
    }
}

/// The changes that a feature's name or reason speaks of.
fn named_by(case: &Case, feature: &FeatureChange) -> Vec<Id> {
    let text = format!("{} {}", feature.name, feature.reason.as_deref().unwrap_or_default());
    let options = case
        .options()
        .filter(|(_, name)| *name == feature.name || shared_word(name, &text).is_some());
    let options: Vec<Id> = options.map(|(id, _)| id).collect();
    if !options.is_empty() {
        return options;
    }
    let words = feature.name.split(|c: char| !c.is_ascii_alphanumeric());
    let libraries = words.filter_map(|word| case.candidates.named(&names::stem(word)));
    let libraries = libraries.filter(|id| case.candidate(*id).is_of(CMAKE_PACKAGE));
    mention::find(case, &text).into_iter().map(|mention| mention.id).chain(libraries).collect()
}

fn switched(feature: &FeatureChange, ending: &str) -> Reason {
    let state = if feature.enabled { "on" } else { "off" };
    let text = format!("the feature “{}” was switched {state}{ending}", feature.name);
    Reason::new(text, Some(feature.old_at), Some(feature.new_at))
}
