//! Which line of a failed step is its error.
//!
//! Test runners and compilers go on after an error, so their first matters most. Any other
//! program stops at the error that ends it, so one that much output follows was survived.

use super::output::Line;
use crate::model::{Chain, Speaker, Symptom};
use crate::readers::behaviour::complaints::DETAIL_LINES;
use crate::readers::behaviour::shape::Shape;
use crate::text::pattern;

/// How many ordinary lines may stand between two complaints about one thing.
const PASSAGE: u64 = 5;
/// An error that this many ordinary lines follow may not be what ended its step.
const FAR: u64 = 150;

/// How a step's output is to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Run {
    /// It stops at its first uncaught error.
    Script,
    /// A reader knows it to have gone on after errors, as a test runner does.
    Report,
}

/// An index into `lines`.
pub fn error(lines: &[Line], run: Run) -> Option<usize> {
    let test = explained_test(lines);
    let placed = || first(lines, Shape::Placed);
    let failed_test = || {
        let name = first(lines, Shape::FailedTest)?;
        first(lines, Shape::Relayed).or(Some(name))
    };
    let is_outlived = |read: &usize| {
        let line = &lines[*read];
        let is_before = |later: usize| line.survived > lines[later].survived + FAR;
        let ended = ending(lines).filter(|_| line.shape == Shape::Exception);
        run == Run::Script
            && (test.is_some_and(is_before)
                || ended.is_some_and(|end| lines[end].shape >= Shape::Finding && is_before(end)))
    };
    read(lines, run)
        .filter(|read| !is_outlived(read))
        .or(test)
        .or_else(placed)
        .or_else(failed_test)
        .or_else(|| ending(lines))
}

fn first(lines: &[Line], shape: Shape) -> Option<usize> {
    lines.iter().position(|line| line.shape == shape)
}

/// The error among those that a reader knows in full: tracebacks, and a toolchain's diagnostics.
fn read(lines: &[Line], run: Run) -> Option<usize> {
    let is_whole = |symptom: &Symptom| match symptom.speaker {
        Speaker::Other => run == Run::Report && !symptom.frames.is_empty(),
        Speaker::Exception => run == Run::Report || !symptom.frames.is_empty(),
        _ => true,
    };
    let real = lines.iter().enumerate().filter(|(_, line)| line.shape >= Shape::Logged);
    let mut errors: Vec<(usize, &Symptom)> =
        real.filter_map(|(index, line)| Some((index, line.symptom?))).collect();
    errors.retain(|(_, error)| is_whole(error));
    // What the tests logged as they ran comes before the report on the first that failed.
    let is_title = |line: &Line| line.shape == Shape::FailedTest && line.text.starts_with('_');
    let report = lines.iter().position(is_title).or_else(|| first(lines, Shape::FailedTest));
    let reported = errors.iter().position(|(index, _)| run == Run::Report && Some(*index) > report);
    let is_traceback = |(_, error): &(usize, &Symptom)| {
        error.speaker == Speaker::Exception && error.chain.is_none() && !error.frames.is_empty()
    };
    let root = match errors.iter().rposition(is_traceback) {
        Some(last) if run == Run::Script && errors.first().is_some_and(is_traceback) => last,
        _ => reported.unwrap_or(0),
    };
    let probes = errors.windows(2).skip(root).take_while(|pair| is_probe(pair[0].1, pair[1].1));
    Some(errors.get(root + probes.count())?.0)
}

/// Whether an exception was only code trying one way first, before it failed in another.
fn is_probe(error: &Symptom, next: &Symptom) -> bool {
    let is_lookup =
        ["AttributeError", "KeyError", "IndexError", "StopIteration"].contains(&error.class());
    is_lookup
        && next.chain == Some(Chain::During)
        && !next.lines().any(|line| line.contains(&error.message))
}

/// What went wrong in the first failed test of which the runner says that.
fn explained_test(lines: &[Line]) -> Option<usize> {
    let mut names = (0..lines.len()).filter(|index| lines[*index].shape >= Shape::Numbered);
    names.find_map(|name| detail(lines, name))
}

/// The complaint that stands under a failed test's name.
fn detail(lines: &[Line], name: usize) -> Option<usize> {
    let title = &lines[name];
    let below = (name + 1..lines.len()).filter(|index| !lines[*index].text.is_empty());
    let mut worded = None;
    for (nth, index) in below.take(DETAIL_LINES).enumerate() {
        let line = &lines[index];
        let is_under = line.indent > title.indent || nth == 0;
        match line.shape {
            _ if line.at > title.at.plus(3 * DETAIL_LINES as u64) => break,
            Shape::Numbered | Shape::FailedTest => break,
            // The next test, or the next part of the report.
            Shape::Routine if line.indent <= title.indent => break,
            Shape::Plain if line.text.starts_with("====") => break,
            Shape::Labelled | Shape::Exception | Shape::Placed | Shape::Relayed => {
                return Some(index);
            }
            Shape::Finding | Shape::Worded if is_under => worded = worded.or(Some(index)),
            Shape::Filler | Shape::Closing => {}
            _ if is_under => {}
            _ => break,
        }
    }
    // A numbered list of advice has such words too, but no place and no assertion.
    let is_told = |index: &usize| {
        let text = lines[*index].text.to_ascii_lowercase();
        title.shape == Shape::FailedTest || text.contains("assert") || text.contains("expect")
    };
    // A runner that shows output as it comes gives the test's name last.
    let is_its_output = |index: &usize| {
        lines[*index].indent > title.indent && lines[*index].shape == Shape::Finding
    };
    let above = (0..name).rev().take_while(is_its_output).last();
    worded.or(above).filter(is_told)
}

/// How many ordinary lines after it a line of this shape is worth.
fn reach(shape: Shape) -> Option<i64> {
    match shape {
        Shape::Exception => Some(70),
        Shape::Labelled => Some(60),
        Shape::Finding => Some(40),
        Shape::Logged => Some(30),
        Shape::Worded => Some(10),
        Shape::Relayed => Some(8),
        _ => None,
    }
}

/// The first of the most telling complaints near the end, or else the last thing that was said.
fn ending(lines: &[Line]) -> Option<usize> {
    let worth = |line: &Line| Some(reach(line.shape)? - i64::try_from(line.survived).ok()?);
    let best = (0..lines.len()).filter_map(|index| Some((worth(&lines[index])?, index))).max();
    let Some((worth, mut chosen)) = best else { return last_words(lines) };
    let shape = lines[chosen].shape;
    if worth < 0 && (shape < Shape::Finding || lines[chosen].survived > FAR) {
        return last_words(lines);
    }
    // An exception's handlers and causes follow it, and so do the further findings of a check.
    let passage = if shape > Shape::Worded { PASSAGE } else { 0 };
    for index in (0..chosen).rev().filter(|index| lines[*index].shape >= shape) {
        if lines[index].survived > lines[chosen].survived + passage {
            break;
        }
        if lines[index].shape < Shape::Numbered {
            chosen = index;
        }
    }
    Some(chosen)
}

/// The last line that says anything, unless only closing lines follow what was routine.
fn last_words(lines: &[Line]) -> Option<usize> {
    let is_ordinary = |line: &Line| (Shape::Routine..=Shape::Plain).contains(&line.shape);
    let closing = lines.iter().position(|line| line.shape == Shape::Closing && line.survived == 0);
    let said = lines.iter().rposition(|line| matches!(line.shape, Shape::Plain | Shape::Warning));
    let last = lines.iter().rposition(is_ordinary);
    // What a wrapper prints after its first closing line is advice.
    let passed_on =
        lines.iter().position(|line| line.shape == Shape::Closing && line.survived <= 3);
    let before = passed_on.and_then(|end| lines[..end].iter().rposition(is_ordinary));
    let before = before.filter(|index| lines[*index].shape != Shape::Routine);
    before.or(said.filter(|_| said == last)).or(closing).or(said).or(last)
}

/// Where warnings fail a step, it has no error of its own.
pub fn first_warning(lines: &[Line]) -> Option<usize> {
    let is_echoed = lines.iter().any(|line| line.symptom.is_some_and(super::is_echo));
    let is_read = |line: &Line| line.shape == Shape::Warning && line.symptom.is_some();
    lines.iter().position(is_read).filter(|_| !is_echoed || ends_on_warnings(lines))
}

/// Whether a step's last words are a count of warnings, or say that they are not allowed.
pub fn ends_on_warnings(lines: &[Line]) -> bool {
    let counted = pattern!(r"(?i-u:[0-9] warnings?|warnings (?:treated|found|as)|strict mode)");
    let mut last = lines.iter().rev().take_while(|line| line.survived <= PASSAGE);
    last.any(|line| counted.is_match(line.text))
}

/// A heading such as `What went wrong:` stands for the line below it.
pub fn announced(lines: &[Line], index: usize) -> usize {
    let heading = &lines[index];
    let is_bare = heading.symptom.is_none()
        && heading.shape != Shape::Finding
        && heading.text.ends_with(':')
        && heading.text.split_whitespace().count() <= 4;
    let below = (index + 1..lines.len()).find(|below| !lines[*below].text.is_empty());
    below.filter(|below| is_bare && lines[*below].shape >= Shape::Plain).unwrap_or(index)
}
