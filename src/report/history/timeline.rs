//! Each build with its outcome, and under it what changed.

use textwrap::core::display_width;

use crate::explain::Confidence;
use crate::history::{History, Row};
use crate::model::{Outcome, Value};
use crate::report::document::{Block, Document, Form, Line, List, Phrase, Tone};
use crate::text::{clip, count};

const SHORT_COMMIT: usize = 7;
const LONGEST_VALUE: usize = 60;

/// A row's change between two builds.
struct Move {
    row: usize,
    before: usize,
    after: usize,
}

/// What the outcomes say of one change, most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Likely,
    Suspect,
    NeverPassed,
    None,
    Cleared,
}

pub fn blocks(history: &History) -> Vec<Block<'_>> {
    let mut document = Document::default();
    let order = if history.by_date { "by date" } else { "in the order given" };
    let changed = match history.rows.len() {
        0 => "no change is shown".to_owned(),
        rows => format!("{} changed", count(rows, "fact")),
    };
    document.heading("Timeline", format!("{changed}; builds {order}"));
    let moves = moves_by_build(history);
    let names = history.builds.iter().map(|build| display_width(&build.summary.name));
    let width = names.max().unwrap_or(0);
    let builds: Vec<usize> = (0..history.builds.len()).collect();
    let is_uneventful =
        |a: &usize, b: &usize| moves[*b].is_empty() && history.outcome(*a) == history.outcome(*b);
    for run in builds.chunk_by(is_uneventful) {
        document.say(build_line(history, run[0], width));
        let table = Form::Table(&["Name", "Change", "Mark", "Line"]);
        document.list(List::new(table, moves[run[0]].iter().map(|step| cells(history, step))));
        let rest = match &run[1..] {
            [between @ .., last] if between.len() > 2 => {
                document.say(Tone::Muted.of(format!("  … {} more the same", between.len())));
                std::slice::from_ref(last)
            }
            rest => rest,
        };
        rest.iter().for_each(|build| document.say(build_line(history, *build, width)));
    }
    document.blocks
}

fn moves_by_build(history: &History) -> Vec<Vec<Move>> {
    let mut moves: Vec<Vec<Move>> = history.builds.iter().map(|_| Vec::new()).collect();
    for (index, row) in history.rows.iter().enumerate() {
        for (before, after) in row.moves() {
            moves[after].push(Move { row: index, before, after });
        }
    }
    for of_build in &mut moves {
        of_build.sort_by_cached_key(|step| mark(history, step));
    }
    moves
}

fn build_line(history: &History, build: usize, width: usize) -> Phrase {
    let summary = &history.builds[build].summary;
    let padding = " ".repeat(width - display_width(&summary.name));
    let date = summary.started.map(|time| format!("  {}", time.strftime("%F %R")));
    let commit = summary.commit.as_ref().map(|commit| format!("  {:.SHORT_COMMIT$}", commit.text));
    let details = Tone::Muted.of(date.unwrap_or_default() + &commit.unwrap_or_default());
    Phrase::from(format!("  {}{padding}", summary.name)) + details + "  " + summary.outcome
}

fn cells<'a>(history: &History, step: &Move) -> Line<'a> {
    let row = &history.rows[step.row];
    let kind = if row.kind.is_usual { None } else { Some(row.kind.noun) };
    let context: Vec<&str> =
        kind.into_iter().chain(row.scope().map(|scope| scope.name())).collect();
    let context =
        if context.is_empty() { String::new() } else { format!(" ({})", context.join(", ")) };
    let mark = match mark(history, step) {
        Mark::Likely => Tone::Bad.of("likely cause"),
        Mark::Suspect => Tone::Notable.of("suspect"),
        Mark::NeverPassed => "never passed".into(),
        Mark::None => Phrase::default(),
        Mark::Cleared => Tone::Muted.of("cleared"),
    };
    let at = row.cells[step.after].and_then(|cell| cell.at);
    let line = at.map(|at| history.builds[step.after].summary.cite(at)).unwrap_or_default();
    let name = Phrase::from(format!("    {}", row.name)) + Tone::Muted.of(context);
    Line::row([name, transition(row, step).into(), mark], Tone::Muted.of(line))
}

fn mark(history: &History, step: &Move) -> Mark {
    let row = &history.rows[step.row];
    let is_compared = history.count(Outcome::Success) > 0 && history.breakage.is_some();
    let case = history.accusation.as_ref().filter(|case| !row.differs(step.after, case.red));
    let confidence = case.and_then(|case| case.confidence_in(step.row));
    match row.variant(step.after) {
        _ if !is_compared => Mark::None,
        Some(_) if confidence == Some(Confidence::Likely) => Mark::Likely,
        Some(_) if confidence.is_some() => Mark::Suspect,
        Some(variant) if variant.passed > 0 => Mark::Cleared,
        Some(variant) if variant.failed > 0 => Mark::NeverPassed,
        _ => Mark::None,
    }
}

fn transition(row: &Row, step: &Move) -> String {
    let value = |build| row.variant(build).map_or(&Value::Absent, |variant| &variant.value);
    let text = |value: &Value| clip(&value.shown().unwrap_or_default(), LONGEST_VALUE).into_owned();
    let gone = if row.kind.is_sought { "not found" } else { "removed" };
    match (value(step.before), value(step.after)) {
        (Value::Absent, new) => format!("added {}", text(new)).trim_end().to_owned(),
        (Value::Present, Value::Absent) => gone.to_owned(),
        (old, Value::Absent) => format!("{gone}, was {}", text(old)),
        _ => {
            let sides =
                [step.before, step.after].into_iter().filter_map(|build| row.variant(build));
            sides.map(|it| it.with_make(text(&it.value))).collect::<Vec<_>>().join(" → ")
        }
    }
}
