//! The part of a report that says how a build failed, how its behaviour changed, and why.

pub mod behaviour;
mod behaviour_json;
pub mod json;

use super::document::{
    Block, Build, Card, Document, Form, Line, List, Logs, Phrase, Priority, Tone,
};
use super::requirers;
use crate::explain::{Conclusion, Confidence, Explanation, Failure, Strength, Suspect};
use crate::model::{LogLine, Origin, Snapshot};
use crate::text::clip;

/// How many characters of a step's name are shown.
const STEP_WIDTH: usize = 70;

/// The outcomes, the error, and the suspects.
pub fn verdict<'a>(document: &mut Document<'a>, logs: Logs<'a>, explanation: &Explanation) {
    let failure = explanation.failure.as_ref();
    let step = failure.and_then(|failure| failing_step(logs, failure));
    for (side, build, step) in [("old", logs.old, None), ("new", Some(logs.new), step)] {
        let Some(build) = build else { continue };
        document.push(Block::Build(Build {
            side: if logs.old.is_some() { side } else { "" },
            is_cited_by_side: logs.old.is_some() && logs.file_names().is_none(),
            name: &build.name,
            job: build.chosen_job.as_ref().map(|job| job.name.as_str()),
            outcome: (build.origin == Origin::Log).then(|| (build.outcome, build.outcome.word())),
            step,
        }));
        document.list(cuts(build));
    }
    let errors = failure.iter().flat_map(|it| [("", &it.error), ("raised as ", &it.raised_as)]);
    let errors = errors.filter_map(|(lead, it)| Some(error(logs, lead, it.as_ref()?)));
    document.list(List::essential(Form::Errors, errors));
    if let Some(commits) = behaviour::commits(logs, &explanation.contrast) {
        document.say(commits);
    }
    document.push(Block::EndOfAnswer);
    if explanation.summary.is_some() || !explanation.suspects.is_empty() {
        conclusion(document, logs, explanation);
    }
}

/// The conclusion, with the likely cause if there is one.
pub fn headline(explanation: &Explanation) -> String {
    let title = explanation.conclusion.title();
    let likely = explanation.suspects.iter().find(|it| it.confidence == Confidence::Likely);
    likely.map_or_else(|| title.to_owned(), |suspect| format!("{title}: {}", suspect.title()))
}

pub fn failing_step<'a>(logs: Logs<'a>, failure: &Failure) -> Option<Line<'a>> {
    let place = format!("in `{}`", clip(&failure.step, STEP_WIDTH));
    (!failure.step.is_empty()).then(|| logs.line(place, None, Some(failure.step_at)))
}

pub fn error<'a>(logs: Logs<'a>, lead: &str, error: &LogLine) -> Line<'a> {
    logs.line(Phrase::from(lead) + Tone::Plain.quote(&error.text), None, Some(error.at))
}

/// The limits that an input passed.
pub fn cuts(build: &Snapshot) -> List<'_> {
    let cuts = build.cuts.iter().map(|cut| Tone::Notable.of(format!("Incomplete: {cut}.")));
    List::new(Form::Sentences, cuts).with(Priority::Warned)
}

fn conclusion<'a>(document: &mut Document<'a>, logs: Logs<'a>, explanation: &Explanation) {
    document.heading(explanation.conclusion.title(), "");
    if let Some(summary) = &explanation.summary {
        document.say(logs.line(format!("  {}", summary.text), summary.old_at, summary.new_at));
    }
    let (likely, possible): (Vec<_>, Vec<_>) =
        explanation.suspects.iter().partition(|suspect| suspect.confidence == Confidence::Likely);
    likely.iter().for_each(|suspect| document.push(Block::Suspect(card(logs, suspect))));
    document.push(Block::EndOfAnswer);
    if possible.is_empty() {
        return;
    }
    let is_open = explanation.conclusion == Conclusion::Unclear;
    document.heading(if is_open { "Possible causes" } else { "Less likely" }, "");
    let (first, others) = possible.split_at(usize::from(is_open));
    for suspect in first {
        document.push(Block::Suspect(card(logs, suspect)));
        document.push(Block::EndOfAnswer);
    }
    let others = others.iter().map(|suspect| {
        let is_worth_trying = is_open && suspect.has(Strength::Medium);
        if is_worth_trying { card(logs, suspect) } else { brief_card(logs, suspect) }
    });
    document.push(Block::Suspects(others.collect()));
}

pub fn brief_card<'a>(logs: Logs<'a>, suspect: &Suspect) -> Card<'a> {
    Card { brief: Some(brief(logs, suspect)), ..card(logs, suspect) }
}

fn card<'a>(logs: Logs<'a>, suspect: &Suspect) -> Card<'a> {
    let change = &suspect.change;
    let citations = logs.cite(&change.name, change.old.at(), change.new.at());
    let details = requirers::of_change(logs, change);
    let reasons = suspect.reasons.iter().chain(&suspect.origin);
    let is_likely = suspect.confidence == Confidence::Likely;
    Card {
        is_likely,
        has_evidence: is_likely || suspect.has(Strength::Weak),
        title: Line { citations, details, ..Line::from(Tone::Strong.of(suspect.title())) },
        reasons: reasons.map(|reason| logs.reason(reason).about(&change.name)).collect(),
        remedy: suspect.remedy.as_ref().map(ToString::to_string),
        brief: None,
    }
}

fn brief<'a>(logs: Logs<'a>, suspect: &Suspect) -> Line<'a> {
    let reason = suspect.reasons.first();
    let why = reason.map(|reason| format!(": {}", reason.text)).unwrap_or_default();
    let remedy = suspect.remedy.as_ref().map(|remedy| format!("; try: {remedy}"));
    let (old_at, new_at) = match reason.filter(|reason| reason.new_at.is_some()) {
        Some(reason) => (reason.old_at, reason.new_at),
        None => (suspect.change.old.at(), suspect.change.new.at()),
    };
    logs.line(Tone::Strong.of(suspect.title()) + why + remedy.unwrap_or_default(), old_at, new_at)
}
