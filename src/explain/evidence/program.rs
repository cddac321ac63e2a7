//! The change is the failing step's program, or a part of it.

use super::{Notes, Rule};
use crate::explain::case::Case;
use crate::explain::{Reason, programs};
use crate::model::{Kind, Speaker};
use crate::text::{lists, words_under};

pub fn weigh(case: &Case, notes: &mut Notes) {
    let speaker = case.main_clues().next().map(|clue| clue.symptom.speaker);
    for program in of_step(case).iter().filter(|it| !case.is_listed(|words| words.messengers, it)) {
        let mut runners = case.vocabularies().map(|words| words.runners);
        let only_runs = runners.any(|(names, own)| lists(names, program) && speaker != Some(own));
        let rule = match speaker {
            _ if only_runs => Rule::Runner,
            None | Some(Speaker::Other) => Rule::Complainant,
            _ => Rule::Program,
        };
        note(case, program, rule, &format!("it is the program of the step {}", which(case)), notes);
        if !only_runs {
            for part in case.vocabularies().flat_map(|words| words_under(words.parts, program)) {
                note_part(case, program, part, notes);
            }
        }
    }
}

/// The programs of the step that is to be explained.
pub fn of_step(case: &Case) -> Vec<String> {
    let Some(step) = case.step() else { return Vec::new() };
    let mut programs = programs::of(step);
    // A banner shows what runs behind `make html` or `tox`, or in a log that echoes no commands.
    let banners = case.builds.new.sections_of(Kind::TOOL).flat_map(|section| section.present());
    let in_step = |at| step.tail.iter().any(|line| Some(line.at) == at);
    programs.extend(banners.filter(|(_, fact)| in_step(fact.at)).map(|(name, _)| name.to_owned()));
    if step.commands.is_empty() {
        let mut bare = step.tail.iter().rev().filter_map(|line| programs::bare(&line.text));
        programs.extend(bare.find(|name| case.candidates.named(name).is_some()).map(str::to_owned));
    }
    // A failed assertion is what a test runner is for.
    programs
        .retain(|program| !case.is_listed(|it| it.test_runners, program) || !case.is_assertion());
    programs
}

pub fn note_part(case: &Case, program: &str, part: &str, notes: &mut Notes) {
    let text = format!("`{program}`, the program {}, relies on it", which(case));
    note(case, part, Rule::ProgramPart, &text, notes);
}

fn note(case: &Case, name: &str, rule: Rule, text: &str, notes: &mut Notes) {
    if let Some((id, step)) = case.candidates.named(name).zip(case.step()) {
        notes.add(id, rule, Reason::in_new(text, step.at));
    }
}

fn which(case: &Case) -> &'static str {
    if case.breakdown.is_some() { "that failed" } else { "whose output changed" }
}
