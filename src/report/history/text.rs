//! `history` as text: the answer first, then the timeline.

use super::timeline;
use crate::explain::{Confidence, Suspect};
use crate::history::{Accusation, Breakage, Cause, History, Twin};
use crate::report::page::{self, DIM, Page, Screen, styled};
use crate::snapshot::Outcome;
use crate::text::count;

/// The timeline marks the others.
const MOST_SUSPECTS: usize = 5;

pub fn report(history: &History, screen: Screen) -> String {
    let mut page = Page::new(screen);
    page.line(tally(history));
    if let Some(breakage) = history.breakage {
        page.line(when(history, breakage));
        match history.accusation.as_ref().filter(|case| !case.explanation.suspects.is_empty()) {
            Some(case) => suspects(&mut page, case),
            None => {
                page.heading("No suspect", "");
                page.line(format!("  {}", why_no_suspect(history, breakage.first_red)));
            }
        }
    }
    if !history.twins.is_empty() {
        page.heading("Same environment, different outcome", "");
        page.list(history.twins.iter().rev().map(|twin| twin_line(history, twin)));
    }
    timeline::write(&mut page, history);
    page.finish()
}

fn tally(history: &History) -> String {
    let outcomes = [Outcome::Success, Outcome::Failure, Outcome::Cancelled, Outcome::Unknown];
    let counted = outcomes.into_iter().filter_map(|outcome| match history.count(outcome) {
        0 => None,
        number if outcome == Outcome::Unknown => Some(format!("{number} with no stated outcome")),
        number => Some(format!("{number} {}", page::outcome(outcome))),
    });
    format!("{}: {}", count(history.builds.len(), "build"), counted.collect::<Vec<_>>().join(", "))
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

fn why_no_suspect(history: &History, first_red: usize) -> String {
    let name = &history.builds[first_red].summary.name;
    let mut moves = history.rows.iter().flat_map(|row| row.moves());
    if history.count(Outcome::Success) == 0 {
        "None of these builds passed. Add one that did.".to_owned()
    } else if moves.any(|(_, after)| after == first_red) {
        format!("No change at {name} sets it apart from the builds that passed.")
    } else {
        format!("The logs show no change in the environment at {name}.")
    }
}

fn suspects(page: &mut Page, case: &Accusation) {
    let all = &case.explanation.suspects;
    let shown = &all[..all.len().min(MOST_SUSPECTS)];
    for group in shown.chunk_by(|a, b| a.confidence == b.confidence) {
        let word = if group[0].confidence == Confidence::Likely { "Likely" } else { "Possible" };
        page.heading(&format!("{word} cause{}", if group.len() > 1 { "s" } else { "" }), "");
        group.iter().for_each(|suspect| write_suspect(page, suspect, case));
    }
    if all.len() > shown.len() {
        page.line(format!("  and {} more, marked in the timeline", all.len() - shown.len()));
    }
}

fn write_suspect(page: &mut Page, suspect: &Suspect, case: &Accusation) {
    let change = &suspect.change;
    let lines =
        [change.old.at().map(|at| case.old.cite(at)), change.new.at().map(|at| case.new.cite(at))];
    let lines: Vec<String> = lines.into_iter().flatten().collect();
    page.line(format!(
        "  {} {}  {}",
        change.name,
        change.transition(),
        styled(DIM, lines.join("  "))
    ));
    suspect.reasons.iter().for_each(|reason| page.line(format!("    {}", reason.text)));
    if let Some(remedy) = &suspect.remedy {
        page.verbatim(format!("    try: {remedy}"));
    }
}

fn twin_line(history: &History, twin: &Twin) -> String {
    let name = |build: usize| &history.builds[build].summary.name;
    let meaning = match twin.cause {
        Cause::Flaky => "at the same commit: flaky, or something that the logs do not show",
        Cause::Source => "at another commit: look at the source",
        Cause::FlakyOrSource => "so the build is flaky or the source changed",
    };
    let meaning = match twin.gap {
        Some(gap) => format!("but the logs may hide a difference, because {}", gap.reason()),
        None => meaning.to_owned(),
    };
    format!("  {} failed and {} passed, {meaning}", name(twin.red), name(twin.green))
}
