//! What `figures.html` draws.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::explain::contrast::{StepChange, StepRun};
use crate::explain::{Confidence, Link};
use crate::history::History;
use crate::model::{self, Outcome};
use crate::report::document::Figure;

impl Serialize for Figure<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let figure = match self {
            Figure::Path(links) => json!({ "path": path(links) }),
            Figure::Steps(steps) => json!({ "steps": bars(steps) }),
            Figure::Timeline(history) => timeline(history),
            // `Document::in_full` puts its blocks in its place.
            Figure::Blocks(_) => json!({}),
        };
        figure.serialize(serializer)
    }
}

/// Each name and specifier, from what the project asked for.
fn path(links: &[Link]) -> Vec<Value> {
    let root = links.first().map(|link| json!([link.by.to_string(), ""]));
    root.into_iter().chain(links.iter().map(|link| json!([link.package, link.specifier]))).collect()
}

/// The steps that either log gives a duration for, as shares of the longest.
fn bars(steps: &[StepChange]) -> Vec<Value> {
    let runs = |step: &StepChange| [step.old, step.new].into_iter().flatten();
    let longest = steps.iter().flat_map(runs).filter_map(|run| run.seconds).fold(0.0, f64::max);
    let percent = |seconds: f64| (1000.0 * seconds / longest).round() / 10.0;
    let bar = |run: Option<StepRun>| {
        let (seconds, outcome) = (run?.seconds?, run?.outcome);
        let (amount, unit) = if seconds < 120.0 { (seconds, "s") } else { (seconds / 60.0, "min") };
        let time = format!("{amount:.0} {unit}");
        Some(json!({ "percent": percent(seconds), "time": time, "outcome": outcome }))
    };
    // Steps that took no time in either build would only hide the ones that did.
    let is_telling = |run: StepRun| {
        run.seconds.is_some_and(|it| percent(it) >= 1.0 || run.outcome == Outcome::Failure)
    };
    let telling = steps.iter().filter(|step| longest > 0.0 && runs(step).any(is_telling));
    telling
        .map(|step| json!({ "name": step.name, "bars": [bar(step.old), bar(step.new)] }))
        .collect()
}

/// A column for each build, and a lane for each fact that changed.
fn timeline(history: &History) -> Value {
    let last_green = history.breakage.and_then(|breakage| breakage.last_green);
    let first_red = history.breakage.map(|breakage| breakage.first_red);
    let columns = history.builds.iter().map(|build| &build.summary).zip(0..).map(|(build, at)| {
        let turns = [(last_green, "last green"), (first_red, "first red")];
        let turn = turns.into_iter().find(|turn| turn.0 == Some(at)).map(|turn| turn.1);
        let date = build.started.map(|time| time.strftime("%F %R").to_string());
        json!({ "name": build.name, "outcome": build.outcome, "word": build.outcome.word(), "date": date, "turn": turn })
    });
    let accused = history.accusation.as_ref();
    let rank = |row: &usize| accused.and_then(|case| case.ranks.get(row).copied());
    let mut order: Vec<usize> = (0..history.rows.len()).collect();
    order
        .sort_by_cached_key(|row| (rank(row).unwrap_or(usize::MAX), history.rows[*row].standing()));
    let lanes = order.iter().map(|row| lane(history, *row));
    let between = last_green.zip(first_red).map_or(0, |(green, red)| red.saturating_sub(green + 1));
    json!({ "columns": columns.collect::<Value>(), "lanes": lanes.collect::<Value>(), "between": between })
}

/// A span's value is `null` where its builds do not show the fact.
fn lane(history: &History, row: usize) -> Value {
    let confidence = history.accusation.as_ref().and_then(|case| case.confidence_in(row));
    let row = &history.rows[row];
    let changes: Vec<usize> = row.moves().map(|(_, after)| after).collect();
    let spans = row.spans().into_iter().map(|span| {
        let variant = row.variant(span.first);
        let word = |value: &model::Value| {
            let word = if *value == model::Value::Absent { "absent" } else { "present" };
            value.stated().unwrap_or_else(|| word.to_owned())
        };
        let at = span.cell.and_then(|cell| cell.at);
        json!({
            "builds": span.last - span.first + 1,
            "value": variant.map(|variant| variant.with_make(word(&variant.value))),
            "is_change": changes.contains(&span.first),
            "never_passed": variant.is_some_and(|variant| variant.passed == 0 && variant.failed > 0),
            "citation": at.map(|at| history.builds[span.first].summary.cite(at)),
        })
    });
    json!({
        "name": row.name,
        "kind": row.kind.noun,
        "scope": row.scope().map(ToString::to_string),
        "standing": row.standing(),
        "is_likely": confidence == Some(Confidence::Likely),
        "spans": spans.collect::<Value>(),
    })
}
