//! The page of `diff`.

use minijinja::{context, value::Serde};
use serde::Serialize;

use super::item::{BuildLine, Item, List, Logs};
use crate::explain::Explanation;
use crate::explain::contrast::{StepChange, StepRun};
use crate::model::{KeyTools, Outcome};
use crate::report::diff::{Comparison, outline};
use crate::report::{outline::Tone, releases};

/// One link of the chain from what the project asked for to the first suspect.
#[derive(Serialize)]
struct Hop {
    name: String,
    specifier: String,
}

#[derive(Serialize)]
struct StepBars {
    name: String,
    bars: [Option<Bar>; 2],
}

#[derive(Serialize)]
struct Bar {
    /// Of the longest step of either build.
    percent: f64,
    time: String,
    outcome: Outcome,
}

pub fn diff(comparison: &Comparison, key_tools: &KeyTools) -> Result<String, minijinja::Error> {
    let &Comparison { old, new, explanation, .. } = comparison;
    let logs = Logs { old, new };
    let contrast = &explanation.contrast;
    let parts = outline::key_tools(comparison, key_tools)
        .into_iter()
        .chain(outline::changes(comparison, key_tools));
    let topics = explanation.topics().into_iter().map(|topic| List {
        title: topic.title.to_owned(),
        summary: topic.summary,
        items: topic.lines.iter().map(|line| logs.sentence(line)).collect(),
    });
    let files =
        contrast.files.iter().map(|file| (&file.path, file.diff.lines().collect::<Vec<_>>()));
    let closing = [outline::no_change(comparison), outline::not_compared(comparison)];
    let builds = [
        BuildLine::new("old", old, vec![]),
        BuildLine::new("new", new, failure(logs, explanation)),
    ];
    let suspects = explanation.suspects.iter().map(|suspect| logs.card(suspect));
    let page = context! {
        builds => Serde(builds),
        commits => Serde(contrast.commit_sentence().map(|sentence| logs.sentence(&sentence))),
        conclusion => explanation.conclusion.title(),
        summary => Serde(explanation.summary.as_ref().map(|summary| logs.sentence(summary))),
        suspects => Serde(suspects.collect::<Vec<_>>()),
        path => Serde(path(explanation)),
        steps => Serde(step_bars(&contrast.steps)),
        lists => Serde(parts.map(|part| List::from(&part)).collect::<Vec<_>>()),
        closing => closing.into_iter().flatten().collect::<Vec<_>>(),
        dates => comparison.dates.map(releases::plain),
        topics => Serde(topics.collect::<Vec<_>>()),
        files => Serde(files.collect::<Vec<_>>()),
    };
    super::render("diff.html", page)
}

fn failure(logs: Logs, explanation: &Explanation) -> Vec<Item> {
    let Some(failure) = &explanation.failure else { return Vec::new() };
    let step = (!failure.step.is_empty())
        .then(|| logs.cited(format!("in `{}`", failure.step), None, Some(failure.step_at)));
    let errors = [&failure.error, &failure.raised_as].into_iter().flatten();
    let errors = errors.map(|error| Item {
        tone: Tone::Notable,
        ..logs.cited(error.text.clone(), None, Some(error.at))
    });
    step.into_iter().chain(errors).collect()
}

fn path(explanation: &Explanation) -> Vec<Hop> {
    let links = explanation.suspects.first().map_or(&[][..], |suspect| &suspect.path);
    let root =
        links.first().map(|link| Hop { name: link.by.to_string(), specifier: String::new() });
    let hops = links
        .iter()
        .map(|link| Hop { name: link.package.clone(), specifier: link.specifier.clone() });
    root.into_iter().chain(hops).collect()
}

/// The steps that either log gives a duration for.
fn step_bars(steps: &[StepChange]) -> Vec<StepBars> {
    let runs = steps.iter().flat_map(|step| [step.old, step.new]).flatten();
    let longest = runs.filter_map(|run| run.seconds).fold(0.0, f64::max);
    let bar = |run: Option<StepRun>| {
        let seconds = run?.seconds?;
        let time = if seconds < 120.0 {
            format!("{seconds:.0} s")
        } else {
            format!("{:.0} min", seconds / 60.0)
        };
        Some(Bar {
            percent: (1000.0 * seconds / longest).round() / 10.0,
            time,
            outcome: run?.outcome,
        })
    };
    let bars = steps
        .iter()
        .map(|step| StepBars { name: step.name.clone(), bars: [bar(step.old), bar(step.new)] });
    // Steps that took no time in either build would only hide the ones that did.
    let is_telling = |bar: &Bar| bar.percent >= 1.0 || bar.outcome == Outcome::Failure;
    bars.filter(|step| longest > 0.0 && step.bars.iter().flatten().any(is_telling)).collect()
}
