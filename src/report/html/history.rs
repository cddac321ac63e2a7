//! The page of `history`: a column for each build, and a row for each fact that changed.

use minijinja::{context, value::Serde};
use serde::Serialize;

use super::item::{Logs, SuspectCard};
use crate::explain::Confidence;
use crate::history::{History, Row, Standing};
use crate::model::{Outcome, Value};
use crate::report::history::text;

/// The timeline marks the others.
const MOST_SUSPECTS: usize = 3;

#[derive(Serialize)]
struct Column {
    name: String,
    outcome: Outcome,
    word: &'static str,
    date: Option<String>,
}

#[derive(Serialize)]
struct Lane {
    name: String,
    kind: &'static str,
    scope: Option<String>,
    standing: Standing,
    is_likely: bool,
    spans: Vec<Stretch>,
}

/// Neighbouring builds with one value.
#[derive(Serialize)]
struct Stretch {
    builds: usize,
    /// `None` where the builds do not show the fact.
    value: Option<String>,
    is_change: bool,
    never_passed: bool,
    citation: Option<String>,
}

pub fn history(history: &History) -> Result<String, minijinja::Error> {
    let columns = history.builds.iter().map(|build| &build.summary).map(|build| Column {
        name: build.name.clone(),
        outcome: build.outcome,
        word: build.outcome.word(),
        date: build.started.map(|time| time.strftime("%F %R").to_string()),
    });
    let accused = history.accusation.as_ref();
    let rank = |row: &usize| accused.and_then(|case| case.ranks.get(row).copied());
    let mut order: Vec<usize> = (0..history.rows.len()).collect();
    order
        .sort_by_cached_key(|row| (rank(row).unwrap_or(usize::MAX), history.rows[*row].standing()));
    let confidence = |row: &usize| Some(accused?.explanation.suspects.get(rank(row)?)?.confidence);
    let lanes = order
        .iter()
        .map(|row| lane(history, &history.rows[*row], confidence(row) == Some(Confidence::Likely)));
    let suspects: Vec<SuspectCard> = accused
        .iter()
        .flat_map(|case| {
            case.explanation
                .suspects
                .iter()
                .take(MOST_SUSPECTS)
                .map(|suspect| Logs { old: &case.old, new: &case.new }.card(suspect))
        })
        .collect();
    let summary = accused.and_then(|case| Some(case.explanation.summary.as_ref()?.text.clone()));
    let alike = history.same_environment.iter().rev().map(|same| text::same_environment_line(history, same));
    let page = context! {
        tally => anstream::adapter::strip_str(&text::tally(history)).to_string(),
        notes => text::notes(history).chain(summary).chain(alike).collect::<Vec<_>>(),
        suspects => Serde(suspects),
        columns => Serde(columns.collect::<Vec<_>>()),
        lanes => Serde(lanes.collect::<Vec<_>>()),
    };
    super::render("history.html", page)
}

fn lane(history: &History, row: &Row, is_likely: bool) -> Lane {
    let changes: Vec<usize> = row.moves().map(|(_, after)| after).collect();
    let spans = row.spans().into_iter().map(|span| {
        let variant = row.variant(span.first);
        let word =
            |value: &Value| if *value == Value::Absent { "absent" } else { "present" }.to_owned();
        Stretch {
            builds: span.last - span.first + 1,
            value: variant
                .map(|variant| variant.value.stated().unwrap_or_else(|| word(&variant.value))),
            is_change: changes.contains(&span.first),
            never_passed: variant.is_some_and(|variant| variant.passed == 0 && variant.failed > 0),
            citation: span
                .cell
                .and_then(|cell| cell.at)
                .map(|at| history.builds[span.first].summary.cite(at)),
        }
    });
    Lane {
        name: row.name.clone(),
        kind: row.kind.noun,
        scope: row.scope().map(ToString::to_string),
        standing: row.standing(),
        is_likely,
        spans: spans.collect(),
    }
}
