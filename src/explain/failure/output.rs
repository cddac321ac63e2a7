//! What is kept of one step's output, with the shape of each line among its neighbours.

use std::collections::{BTreeMap, HashSet};

use super::is_echo;
use crate::explain::contrast::{Builds, mask, new_lines};
use crate::model::{Location, Prominence, Snapshot, Speaker, StepId, Symptom};
use crate::readers::behaviour::shape::{self, Shape};
use crate::text::pattern;

pub struct Line<'a> {
    pub at: Location,
    /// Without its indentation.
    pub text: &'a str,
    pub indent: usize,
    pub shape: Shape,
    /// The warning or error that a reader found on it.
    pub symptom: Option<&'a Symptom>,
    /// How many lines of ordinary output the step printed after it.
    pub survived: u64,
}

/// In order. What the old build printed too is routine.
pub fn of<'a>(builds: &Builds<'a>, step: StepId) -> Vec<Line<'a>> {
    let mut lines = shaped(builds.new, step);
    hide_quotations(&mut lines);
    hide_usage(&mut lines);
    hide_forgiven(&mut lines);
    close_wrappers(&mut lines);
    hide_old(builds, step, &mut lines);
    measure(builds.new, step, &mut lines);
    lines
}

fn kept(build: &Snapshot, step: StepId) -> impl Iterator<Item = (Location, &str)> {
    let complaints = build.behaviour.complaints.iter().filter(move |it| it.step == step);
    let lines = complaints.map(|it| &it.line).chain(&build.steps[step].tail);
    lines.map(|line| (line.at, line.text.as_str()))
}

fn shaped(build: &Snapshot, step: StepId) -> Vec<Line<'_>> {
    let line = |at, text| {
        let (indent, shape) = (shape::indent(text), Shape::of(text));
        Line { at, text: str::trim(text), indent, shape, symptom: None, survived: 0 }
    };
    let texts: BTreeMap<Location, &str> = kept(build, step).collect();
    let mut lines: BTreeMap<_, _> = texts.into_iter().map(|(at, it)| (at, line(at, it))).collect();
    let flagged = build.behaviour.complaints.iter().filter(|it| it.prominence > Prominence::Output);
    for complaint in flagged {
        if let Some(line) = lines.get_mut(&complaint.line.at) {
            line.shape = match line.shape {
                Shape::Finding => Shape::Placed,
                Shape::Plain | Shape::Worded | Shape::Logged => Shape::Labelled,
                shape => shape,
            };
        }
    }
    for symptom in build.behaviour.symptoms.iter().filter(|it| it.steps.contains(&step)) {
        let at = build.behaviour.printed_at(symptom, step);
        let unkept = || {
            let shape =
                if symptom.is_error() { Shape::of(&symptom.headline()) } else { Shape::Warning };
            Line { at, text: &symptom.message, indent: 0, shape, symptom: None, survived: 0 }
        };
        let line = lines.entry(at).or_insert_with(unkept);
        (line.shape, line.symptom) = (shape_of(symptom, line.shape), Some(symptom));
    }
    lines.into_values().collect()
}

/// What a reader knows of a line counts for more than how the line looks.
fn shape_of(symptom: &Symptom, look: Shape) -> Shape {
    let has_place = !symptom.frames.is_empty();
    match symptom.speaker {
        _ if !symptom.is_error() => Shape::Warning,
        Speaker::Other if is_echo(symptom) => Shape::Closing,
        _ if is_echo(symptom) => Shape::Relayed,
        Speaker::Exception if symptom.label != "Error" => Shape::Exception,
        _ if has_place => Shape::Placed,
        _ if look >= Shape::Logged || look <= Shape::Routine || look == Shape::Closing => look,
        _ => Shape::Labelled,
    }
}

/// Source in a diff, a traceback or under a warning says nothing, whatever words it holds.
fn hide_quotations(lines: &mut [Line]) {
    let mut is_in_diff = false;
    // The indentation of the message that the deeper lines belong to.
    let mut message: Option<usize> = None;
    for index in 0..lines.len() {
        let line = &mut lines[index];
        let is_change = line.indent > 0 || line.text.starts_with(['+', '-', '\\']);
        is_in_diff = line.text.starts_with("@@ ")
            || (is_in_diff && (is_change || line.text.is_empty()) && line.shape < Shape::Numbered);
        message = message.filter(|indent| line.indent > *indent || line.text.is_empty());
        let is_deeper = message.is_some() && line.shape < Shape::Finding;
        if is_in_diff || (is_deeper && line.symptom.is_none()) {
            line.shape = Shape::Filler;
        }
        let frames = line.symptom.map_or(&[][..], |symptom| &symptom.frames);
        if line.shape == Shape::Warning || !frames.is_empty() {
            message = message.or(Some(line.indent));
        }
        if let Some(first) = frames.first() {
            let quoted = lines[..index].iter_mut().rev().take_while(|line| line.at >= first.at);
            quoted.take_while(|it| it.symptom.is_none()).for_each(|it| it.shape = Shape::Filler);
        }
    }
}

/// A program that is called wrongly says so, and then prints its help.
fn hide_usage(lines: &mut [Line]) {
    let heading = pattern!(r"^(?i-u:usage|synopsis):");
    let Some(start) = lines.iter().rposition(|line| heading.is_match(line.text)) else { return };
    let is_help = |line: &&mut Line| {
        line.shape < Shape::Logged
            && (line.indent > 0 || line.text.is_empty() || line.text.ends_with(':'))
    };
    if let (true, [usage, help @ ..]) = (start > 0, &mut lines[start..]) {
        help.iter_mut().take_while(is_help).chain([usage]).for_each(|it| it.shape = Shape::Filler);
    }
}

/// The next line may say that an error does not count.
fn hide_forgiven(lines: &mut [Line]) {
    let forgives = pattern!(r"^(?:\.\.\. ?)?(?:[Ii]gnoring|[Rr]etrying)(?:[. ]*$| in [0-9])");
    for index in 1..lines.len() {
        if forgives.is_match(lines[index].text) {
            lines[index - 1].shape = Shape::Routine;
        }
    }
}

/// A wrapper's whole report only passes a failure on, if it gives the status of what it ran.
fn close_wrappers(lines: &mut [Line]) {
    let is_wrapped =
        |line: &Line| line.text.is_empty() || shape::after_named_label(line.text).is_some();
    for report in lines.chunk_by_mut(|one, next| is_wrapped(one) && is_wrapped(next)) {
        let tells = |line: &Line| {
            let text = line.text.to_ascii_lowercase();
            ["exit status", "command failed", "lifecycle"].iter().any(|it| text.contains(it))
        };
        if report.len() > 1 && report.iter().any(tells) {
            for line in report {
                let own = shape::after_named_label(line.text).map(Shape::of);
                if line.shape == Shape::Labelled && own < Some(Shape::Labelled) {
                    line.shape = Shape::Closing;
                }
            }
        }
    }
}

fn hide_old(builds: &Builds, step: StepId, lines: &mut [Line]) {
    let twin = builds.forward.twin_id(step).into_iter().flat_map(|twin| kept(builds.old, twin));
    let old: HashSet<String> = twin.map(|(_, text)| mask::measurements(text)).collect();
    let new_symptoms: HashSet<Location> = builds.forward.unshared.iter().map(|it| it.at).collect();
    let telling: HashSet<Location> = new_lines(builds, step).iter().map(|line| line.at).collect();
    for line in lines.iter_mut().filter(|line| line.shape > Shape::Routine) {
        let is_old = match line.symptom {
            Some(symptom) => !new_symptoms.contains(&symptom.at),
            None if line.shape == Shape::Plain => !telling.contains(&line.at),
            None => !old.is_empty() && old.contains(&mask::measurements(line.text)),
        };
        if is_old {
            line.shape = Shape::Routine;
        }
    }
}

fn measure(build: &Snapshot, step: StepId, lines: &mut [Line]) {
    // The lines that are indented under a complaint are a part of it.
    let mut complaint: Option<usize> = None;
    let mut is_ordinary = Vec::new();
    for line in lines.iter() {
        complaint = complaint.filter(|indent| line.indent > *indent || line.shape == Shape::Filler);
        is_ordinary
            .push(complaint.is_none() && (Shape::Routine..=Shape::Plain).contains(&line.shape));
        if line.shape >= Shape::Relayed {
            complaint = complaint.or(Some(line.indent));
        }
    }
    let end = build.steps[step].tail.first().map_or(Location::default(), |line| line.at);
    let mut after = 0;
    for (line, is_ordinary) in lines.iter_mut().zip(is_ordinary).rev() {
        line.survived = after + end.line.saturating_sub(line.at.line);
        after += u64::from(is_ordinary && line.at >= end);
    }
}
