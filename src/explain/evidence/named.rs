//! The error or new warning names the change.

use super::deprecation::is_deprecation;
use super::{Notes, Rule};
use crate::explain::candidate::Id;
use crate::explain::case::Case;
use crate::explain::clue::{Clue, Role};
use crate::explain::mention::{self, Form, Mention};
use crate::explain::owner::Owner;
use crate::model::{ChangeKind, Identity, Speaker, Symptom};
use crate::text::{lists, pattern};

/// Exceptions whose message is the program's data, in which any name may turn up.
const QUOTES_DATA: &str = "AssertionError KeyError Failed FileNotFoundError NameError \
    ValidationError JSONDecodeError OperationalError IntegrityError";

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;

    for (number, line) in symptom.lines().enumerate() {
        for mention in mention::find(case, line) {
            // Output that lists the options or targets only repeats that they changed.
            let is_setting = matches!(
                case.candidate(mention.id).identity,
                Identity::Setting(_) | Identity::Target(_)
            );

            let is_lint = clue.role == Role::Output && pattern!("^[^ ]+:[0-9]+:").is_match(line);
            if is_lint || (is_setting && clue.role == Role::Output) {
                continue;
            }
            let rule = rule(case, symptom, &mention, number);
            notes.cite(mention.id, rule, clue, sentence(case, clue, &mention));
        }
    }
    if symptom.speaker.is_runtime() {
        weigh_label(case, clue, notes);
    }
    for id in announced(case, &clue.text()) {
        let text = format!("{} speaks of a version that this step reaches", clue.noun());
        notes.cite(id, Rule::AnnouncedVersion, clue, text);
    }
}

fn rule(case: &Case, symptom: &Symptom, mention: &Mention, line_number: usize) -> Rule {
    let is_first_line = line_number == 0;
    let candidate = case.candidate(mention.id);
    let is_about_document = symptom.speaker == Speaker::Other && !symptom.frames.is_empty();
    let is_data = lists(QUOTES_DATA, symptom.class()) || is_about_document;
    // Later lines may be any output, or a list of what else would do.
    let counts = is_first_line
        || pattern!("(?i-u:grade|version|install|removed|deprecated)")
            .is_match(&symptom.detail.join(" "));
    let is_bystander = match candidate.identity {
        Identity::Target(_) => !is_first_line || candidate.change().how == ChangeKind::Removed,
        Identity::Setting(_) => !is_first_line,
        _ => false,
    };
    // The project's own names are made of anything, such as `redis_url`.
    let is_foreign = || {
        let mut owners = symptom.frames.iter().map(|frame| case.owner(frame));
        symptom.class() == "AttributeError"
            && owners.len() > 0
            && owners.all(|owner| owner != Owner::Project)
    };
    let is_in_passing = is_data || is_bystander || !counts;
    let is_runtime = matches!(candidate.identity, Identity::Runtime(_));
    match mention.form {
        Form::Class => Rule::ClassNamed,
        Form::Prose if is_in_passing => Rule::Mentioned,
        _ if is_in_passing => Rule::NamedInPassing,
        Form::Exact | Form::Advice => Rule::Named,
        Form::Part if is_foreign() => Rule::Named,
        Form::Part => Rule::PartlyNamed,
        Form::Prose if is_runtime && is_deprecation(symptom) => Rule::RuntimeDeprecation,
        Form::Prose => Rule::Mentioned,
    }
}

fn sentence(case: &Case, clue: &Clue, mention: &Mention) -> String {
    let (noun, word) = (clue.noun(), &mention.word);
    let name = &case.candidate(mention.id).change().name;
    match mention.form {
        Form::Class => format!("{noun} is about `{word}`, and {name} has a class of that name"),
        _ if word.eq_ignore_ascii_case(name) => format!("{noun} names it"),
        _ => format!("{noun} names it, in `{word}`"),
    }
}

/// A warning's category says whose deprecation it is. An exception's class says only who raised it.
fn weigh_label(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    let class = symptom.class();
    let is_deprecation = pattern!("Deprecat|Removed|Moved|Future").is_match(class);
    let issuing = symptom
        .place()
        .filter(|place| place.source.contains("warn"))
        .map(|place| case.owner(place));
    for mention in mention::find(case, &symptom.label) {
        // A plugin may warn with its host's category.
        let is_borrowed = issuing.as_ref().is_some_and(|owner| {
            *owner != Owner::Package(case.candidate(mention.id).change().name.clone())
        });
        let rule = if is_deprecation && !is_borrowed {
            Rule::DeprecationClass
        } else {
            Rule::ExceptionClass
        };
        notes.cite(mention.id, rule, clue, format!("`{class}` is its own class"));
    }
}

/// The changes that reach a version that a deprecation speaks of: `removed in v2.0`.
pub fn announced(case: &Case, text: &str) -> Vec<Id> {
    let announces = pattern!(concat!(
        r"(?i-u:deprecated|removed|renamed|changed?|dropped) (?:in|since|as of|from|with)",
        r" (?:[A-Za-z-]+ ){0,2}v?([0-9]+\.[0-9]+)",
    ));
    let versions = announces.captures_iter(text).filter_map(|found| found.get(1));
    let reached = versions.flat_map(|version| {
        let major = version.as_str().split('.').next();
        case.candidates.known().filter(move |(_, candidate)| {
            let new_major = candidate.change().new.text().and_then(|new| new.split('.').next());
            candidate.reaches(version.as_str()) && new_major == major
        })
    });
    reached.map(|(id, _)| id).collect()
}
