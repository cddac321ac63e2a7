//! What `history` says: the answer first, then the timeline.

use super::timeline;
use crate::explain::{Conclusion, Confidence, Strength, Suspect};
use crate::history::{Accusation, Breakage, Cause, History, SameEnvironment};
use crate::model::Outcome;
use crate::report::document::{Block, Document, Figure, Form, List, Logs, Phrase, Tone};
use crate::report::explanation;
use crate::text::count;

/// The timeline marks the others.
const MOST_SUSPECTS: usize = 5;

pub fn document(history: &History) -> Document<'_> {
    let tally = tally(history);
    let mut document = Document::new("history", &tally.to_string(), &tally.to_string());
    document.say(tally);
    notes(history).for_each(|note| document.say(note));
    history.accusation.iter().for_each(|case| verdict(&mut document, case));
    let alike = history.same_environment.iter().rev().map(|it| same_environment_line(history, it));
    document.section("Same environment, different outcome", "", List::new(Form::Sentences, alike));
    document.push(Block::Figure {
        figure: Figure::Timeline(history),
        words: timeline::blocks(history),
    });
    document
}

fn tally(history: &History) -> Phrase {
    let outcomes = [Outcome::Success, Outcome::Failure, Outcome::Cancelled, Outcome::Unknown];
    let stated = |outcome| history.builds.iter().filter(|it| it.summary.outcome == outcome).count();
    let counted = outcomes.into_iter().filter_map(|outcome| match stated(outcome) {
        0 => None,
        number if outcome == Outcome::Unknown => {
            Some(format!("{number} with no stated outcome").into())
        }
        number => Some(Phrase::from(format!("{number} ")) + outcome),
    });
    Phrase::from(count(history.builds.len(), "build")) + ": " + Phrase::join(counted, ", ")
}

/// When the failures began, and what limits the answer.
fn notes(history: &History) -> impl Iterator<Item = String> {
    let presumed = "No log states a pass, so those that show no failure are taken to have passed.";
    let all_red = "None of these builds passed: add one that did, to find suspects.";
    let notes = [
        history.presumes_passes.then(|| presumed.to_owned()),
        history.breakage.map(|breakage| when(history, breakage)),
        (history.breakage.is_some() && history.accusation.is_none()).then(|| all_red.to_owned()),
    ];
    notes.into_iter().flatten()
}

fn when(history: &History, breakage: Breakage) -> String {
    let name = |build: usize| &history.builds[build].summary.name;
    let (first, last) = (name(breakage.first_red), name(breakage.last_red));
    match (breakage.last_green.map(name), breakage.mended.map(name)) {
        (_, Some(mended)) if breakage.first_red == breakage.last_red => {
            format!("The last failure was {first}; passing since {mended}.")
        }
        (_, Some(mended)) => format!("Failed from {first} to {last}; passing since {mended}."),
        (Some(green), None) => format!("Failing since {first}; the last to pass was {green}."),
        (None, None) => format!("Failing since {first} or earlier."),
    }
}

/// As `diff` has it for the two builds, with the suspects of the whole series.
fn verdict<'a>(document: &mut Document<'a>, case: &'a Accusation) {
    let mut shown = case.explanation.clone();
    if shown.conclusion != Conclusion::Unclear {
        shown.suspects.retain(|it| it.confidence == Confidence::Likely || it.has(Strength::Medium));
    }
    shown.suspects.truncate(MOST_SUSPECTS);
    document.push(Block::Space);
    let logs = Logs::two(&case.old, &case.new);
    explanation::verdict(document, logs, &shown);
    let is_left = |it: &&Suspect| shown.suspects.iter().all(|shown| shown.change != it.change);
    let others = case.explanation.suspects.iter().filter(is_left);
    let others: Vec<_> = others.map(|suspect| explanation::brief_card(logs, suspect)).collect();
    if !others.is_empty() {
        let sentence = format!("  The timeline marks {}.", count(others.len(), "weaker suspect"));
        let words = vec![Block::Sentence(Tone::Muted.of(sentence).into())];
        let figure = Figure::Blocks(vec![Block::Suspects(others)]);
        document.push(Block::Figure { figure, words });
    }
}

fn same_environment_line(history: &History, same: &SameEnvironment) -> String {
    let name = |build: usize| &history.builds[build].summary.name;
    let meaning = match same.cause {
        Cause::Flaky => "at the same commit: flaky, or something that the logs do not show",
        Cause::Source => "at another commit: look at the source",
        Cause::FlakyOrSource => "so the build is flaky or the source changed",
    };
    let meaning = match same.gap {
        Some(gap) => format!("but the logs may hide a difference, because {}", gap.reason()),
        None => meaning.to_owned(),
    };
    format!("{} failed and {} passed, {meaning}", name(same.red), name(same.green))
}
