//! Which step failed.

use super::output::{self, Line};
use super::{Found, is_echo};
use crate::explain::contrast::Builds;
use crate::explain::programs;
use crate::extract::TAIL_LINES;
use crate::model::{FENCE, Outcome, Step, StepId};
use crate::readers::behaviour::shape::Shape;
use crate::text::{pattern, shell};

/// How many steps back an error is looked for, where the log does not say which step has it.
const MOST_STEPS_BACK: usize = 10;
/// How many ordinary lines may follow the error with which a step ended.
const CLOSING_LINES: u64 = 5;
/// A text this short, with no command, was cut out to show its error.
const EXCERPT_LINES: usize = 6;

/// The step whose failure is the build's.
pub fn failing(builds: &Builds) -> Option<StepId> {
    match builds.new.outcome {
        Outcome::Failure => stated(builds).or_else(|| unstated(builds)),
        Outcome::Unknown => shown(builds),
        Outcome::Success | Outcome::Cancelled => None,
    }
}

/// The first step that failed and had not failed before, since a build may tolerate some.
fn stated(builds: &Builds) -> Option<StepId> {
    let steps = &builds.new.steps;
    let failed = || (0..steps.len()).filter(|id| steps[*id].outcome == Outcome::Failure);
    let has_status = failed().any(|id| steps[id].exit_code.is_some());
    let is_tolerated = |id: &StepId| {
        let step = &steps[*id];
        // Where commands have a status, one without it only printed what looks like a failure.
        let is_bare = step.commands.first().is_none_or(|it| it.at == step.at);
        let went_on = has_status && step.exit_code.is_none() && is_bare && !is_inner(step);
        (went_on && !step.name.starts_with("Run ") && !has_inner_failure(steps, *id))
            || builds.forward.twin(*id).is_some_and(|twin| twin.outcome == Outcome::Failure)
    };
    let first = failed().find(|id| !is_tolerated(id));
    // A container stage or a subproject fails inside the step that runs it, and has the error.
    let inner = || match first {
        Some(first) if !is_inner(&steps[first]) => inside(steps, first),
        Some(first) => first..inside(steps, first).end,
        None => 0..steps.len(),
    };
    let with_error = || {
        let errors = builds.forward.unshared.iter().filter(|s| s.is_error() && !is_echo(s));
        let (inner, mut with_errors) = (inner(), errors.flat_map(|error| &error.steps).copied());
        with_errors.find(|id| {
            inner.contains(id)
                && is_inner(&steps[*id])
                && matches!(steps[*id].outcome, Outcome::Failure | Outcome::Unknown)
                && !is_tolerated(id)
        })
    };
    let failed_inside =
        || inner().find(|id| steps[*id].outcome == Outcome::Failure && !is_tolerated(id));
    with_error().or_else(failed_inside).or(first).or_else(|| failed().next_back())
}

fn is_inner(step: &Step) -> bool {
    step.place.stage.is_some() || step.place.subproject.is_some()
}

/// The inner steps that directly follow a step.
fn inside(steps: &[Step], id: StepId) -> std::ops::Range<StepId> {
    id + 1..id + 1 + steps[id + 1..].iter().take_while(|step| is_inner(step)).count()
}

fn has_inner_failure(steps: &[Step], id: StepId) -> bool {
    steps[inside(steps, id)].iter().any(|step| step.outcome == Outcome::Failure)
}

/// The service calls the build failed and blames no step. Clean-up may follow the one that did.
fn unstated(builds: &Builds) -> Option<StepId> {
    let steps = &builds.new.steps;
    let spoken = || (0..steps.len()).rev().filter(|id| !steps[*id].tail.is_empty());
    let open = spoken().take_while(|id| steps[*id].exit_code != Some(0));
    let has_error = |id: &StepId| {
        Found::in_step(builds, *id).is_some_and(|found| found.line().shape >= Shape::Finding)
    };
    open.take(MOST_STEPS_BACK).find(has_error).or_else(|| spoken().next())
}

/// A script that traces its commands may fail in one, and exit with another that prints nothing.
pub fn before_silent(builds: &Builds, silent: StepId) -> Option<StepId> {
    let steps = &builds.new.steps;
    let open = (0..silent).rev().take_while(|id| steps[*id].outcome != Outcome::Success);
    let mut spoken = open.take(MOST_STEPS_BACK).filter(|id| !steps[*id].tail.is_empty());
    spoken.find(|id| {
        Found::in_step(builds, *id).is_some_and(|found| {
            let line = found.line();
            line.shape > Shape::Labelled
                || (line.shape >= Shape::Finding && line.survived <= CLOSING_LINES)
        })
    })
}

/// No line says how the build ended, but the text ends with an error or was pasted to show one.
fn shown(builds: &Builds) -> Option<StepId> {
    let steps = &builds.new.steps;
    let is_an_excerpt =
        matches!(&steps[..], [only] if only.name.is_empty() && only.tail.len() <= EXCERPT_LINES);
    let is_pasted = is_an_excerpt
        || steps.iter().flat_map(|step| &step.tail).any(|line| is_written(&line.text));
    for id in (0..steps.len()).rev().take(MOST_STEPS_BACK) {
        let lines = output::of(builds, id);
        let ends_so = match lines.iter().rposition(|line| is_error(line, &lines)) {
            Some(last) => {
                is_pasted || (went_no_further(&lines[last..], steps) && !is_caught(&lines, last))
            }
            None => false,
        };
        if ends_so && steps[id].outcome != Outcome::Success {
            return Some(id);
        }
        let only_lists = lines.iter().all(|line| line.shape <= Shape::Routine);
        let is_over = programs::is_work(&steps[id]) || steps[id].outcome == Outcome::Success;
        if !is_pasted && (is_over || !only_lists || !is_listing(&steps[id])) {
            return None;
        }
    }
    None
}

fn is_listing(step: &Step) -> bool {
    let lists = pattern!(r"(?:freeze|list|show|version|-V)(?: |$)");
    step.name.is_empty() || lists.is_match(&step.name)
}

/// A line that would be an error in any log, or a weaker one that a closing line bears out.
fn is_error(line: &Line, lines: &[Line]) -> bool {
    let is_closed = || lines.iter().any(|it| it.at > line.at && it.shape == Shape::Closing);
    match line.shape {
        Shape::Exception | Shape::Placed | Shape::Relayed => true,
        Shape::Labelled => line.symptom.is_some() || line.survived == 0 || is_closed(),
        Shape::Finding | Shape::FailedTest => is_closed(),
        _ => false,
    }
}

/// Whether a person wrote the line: a Markdown fence or heading, or a sentence about themselves.
fn is_written(text: &str) -> bool {
    let written = pattern!(concat!(
        r"^#{2,3} [A-Z][a-z]+[A-Za-z ?]*$|^\*\*[A-Z][A-Za-z ]+:?\*\*|^</?details>",
        r"|^(?:Hi|Hello|Thanks|Thank you|Any ideas?|I|I'm|I've|My|Our)[ ,!?.]|^Thanks$",
        r"|^[A-Z][a-z]+,? (?:[A-Za-z,]+ )*(?:I|my|our) [a-z]",
    ));
    text == FENCE || written.is_match(text)
}

/// Whether nothing follows an error but its own lines, and a list of what is installed.
fn went_no_further(from_error: &[Line], steps: &[Step]) -> bool {
    let describes = pattern!(concat!(
        r":$|^[A-Za-z0-9._-]+(?:==| @ | +v?[0-9]+\.[0-9])|^(?:pip |Package +Version)",
        r"|^(?:OS|Platform|Python|Version)[A-Za-z ]*: ",
    ));
    let goes_on =
        |pair: &&[Line]| pair[0].survived > pair[1].survived && !describes.is_match(pair[1].text);
    let is_closed = from_error.iter().any(|it| it.shape == Shape::Closing && it.survived == 0);
    let further = from_error.windows(2).filter(goes_on).count() as u64;
    // With no command, and cut to a page, it is an excerpt that a remark may follow.
    let is_excerpt =
        matches!(steps, [only] if only.name.is_empty() && only.tail.len() < TAIL_LINES);
    further <= if is_closed || is_excerpt { CLOSING_LINES } else { 0 }
}

/// Whether a program logged an exception, or the interpreter said that it went on.
fn is_caught(lines: &[Line], error: usize) -> bool {
    let above = lines[..error].iter().rfind(|line| line.shape != Shape::Filler);
    let survived = pattern!(r"(?i-u:ignored|ignoring|in thread|logging error|retry|continuing)");
    above.is_some_and(|line| {
        matches!(line.shape, Shape::Warning | Shape::Logged)
            && line.symptom.is_none_or(|it| it.frames.is_empty())
            || survived.is_match(line.text)
    })
}

/// A script is named after its first line, or after its program if that line only prepares for it.
pub fn title(step: &Step) -> String {
    let name = step.name.strip_prefix("Run ").unwrap_or(&step.name);
    let goes_on = step.commands.iter().any(|script| {
        script
            .text
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with('\n') && !rest.trim().is_empty())
    });
    let only_prepares = || shell::invocations(name).iter().all(|it| programs::run_by(it).is_none());
    match goes_on {
        true if only_prepares() && !programs::of(step).is_empty() => {
            format!("{} …", programs::signature(step))
        }
        true => format!("{name} …"),
        false => name.to_owned(),
    }
}
