//! The change owns the file in which the error arose, or one on the way there.

use super::deprecation::is_deprecation;
use super::{Notes, Rule};
use crate::explain::Reason;
use crate::explain::candidate::Id;
use crate::explain::case::Case;
use crate::explain::clue::{Clue, Role};
use crate::explain::owner::Owner;
use crate::model::{Speaker, Symptom};

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    if is_deprecation(symptom)
        && let Some(id) = issuer(case, symptom)
    {
        let text = format!("{} is about a deprecation of its own", clue.noun());
        notes.cite(id, Rule::IssuedDeprecation, clue, text);
    }
    let mut owners: Vec<(Owner, Option<Id>)> = Vec::new();
    for frame in symptom.frames.iter().rev() {
        let owner = (case.owner(frame), case.changed_owner(frame));
        let passes_on =
            owner.1.is_none() && matches!(owner.0, Owner::StandardLibrary | Owner::Unknown);
        if owners.contains(&owner) || (passes_on && symptom.speaker == Speaker::Exception) {
            continue;
        }
        if let Some(id) = owner.1 {
            let is_launcher =
                matches!(&owner.0, Owner::Package(name) if case.is_listed(|it| it.launchers, name));
            let (rule, words) = match (owners.len(), symptom.speaker) {
                _ if clue.role == Role::Wrapper => (Rule::OuterFrame, "passes through its code"),
                (0, Speaker::RuntimeWarning) if !frame.source.contains("warn") => {
                    (Rule::WarnedCall, "is about a call in its code")
                }
                (0, _) => (Rule::RaisingFrame, "arose in its code"),
                (_, Speaker::Compiler) => {
                    (Rule::DeclaringHeader, "is about what its headers declare")
                }
                _ if is_launcher => (Rule::LauncherFrame, "passes through its code"),
                (1, _) => (Rule::CallingFrame, "arose in code that it called"),
                _ => (Rule::OuterFrame, "passes through its code"),
            };
            let text = format!("{} {words} ({})", clue.noun(), frame.file_name());
            notes.add_for(id, rule, clue, Reason::in_new(text, frame.at));
        }
        owners.push(owner);
    }
}

/// The change that issued a warning. Most warnings give their caller's place instead.
pub fn issuer(case: &Case, warning: &Symptom) -> Option<Id> {
    if warning.speaker == Speaker::Compiler {
        return warning.frames.iter().rev().skip(1).find_map(|note| case.changed_owner(note));
    }
    let place = warning.place().filter(|place| place.source.contains("warn"))?;
    case.changed_owner(place)
}
