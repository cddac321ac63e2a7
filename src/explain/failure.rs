//! Finds the step that failed, and its first real error.

use super::contrast::{Builds, full_text, new_lines};
use super::programs;
use crate::model::{Chain, Location, LogLine, Outcome, Speaker, Step, StepId, Symptom};
use crate::text::{pattern, shell};

/// How many lines before a traceback a logged error still belongs to it.
const NEAR: u64 = 5;

/// Where and how the new build failed.
#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// The step's name. Empty where the log shows no steps.
    pub step: String,
    pub step_at: Location,
    pub exit_code: Option<i32>,
    /// The first real error, if the log shows one.
    pub error: Option<LogLine>,
    /// The exception that it was finally raised as, if that is another.
    pub raised_as: Option<LogLine>,
}

/// A failure, with the symptoms that it consists of.
pub struct Breakdown<'a> {
    pub failure: Failure,
    pub step: StepId,
    /// The first real error, then the exceptions that were raised because of it.
    pub chain: Vec<&'a Symptom>,
    /// The step's other new errors.
    pub further: Vec<&'a Symptom>,
    /// Whether the old build failed there with the same error.
    pub is_old: bool,
}

impl<'a> Breakdown<'a> {
    pub fn of(builds: &Builds<'a>) -> Option<Self> {
        let step = failing_step(builds)?;
        let is_real = |s: &&Symptom| s.is_error() && s.steps.contains(&step) && !is_echo(s);
        let mut errors: Vec<&Symptom> =
            builds.forward.unshared.iter().copied().filter(is_real).collect();
        let failed_before = builds.forward.twin(step).is_some_and(|twin| {
            twin.outcome == Outcome::Failure && builds.old.outcome == Outcome::Failure
        });
        let mut is_old = false;
        if errors.is_empty() && failed_before {
            errors = builds.new.behaviour.symptoms.iter().filter(is_real).collect();
            is_old = !errors.is_empty();
        }
        let ran_tests = builds.new.behaviour.failed_tests.iter().any(|test| test.step == step);
        let is_cut = builds.new.behaviour.cut_steps.contains(&step);
        let first = first_real(&errors, ran_tests || is_cut);
        let first = first
            + errors.windows(2).skip(first).take_while(|pair| is_probe(pair[0], pair[1])).count();
        let chained =
            errors.iter().skip(first + 1).take_while(|error| error.chain.is_some()).count();
        let chain: Vec<&Symptom> =
            errors.drain(first..errors.len().min(first + 1 + chained)).collect();
        let failed = &builds.new.steps[step];
        // What a program logs just before it raises says more than the exception does.
        let logged = first.checked_sub(1).map(|before| errors[before]).filter(|logged| {
            let traceback = chain.first().and_then(|error| error.frames.first());
            logged.speaker == Speaker::Other
                && traceback
                    .is_some_and(|frame| (logged.at..logged.at.plus(NEAR)).contains(&frame.at))
        });
        let shown: Vec<&Symptom> = logged.into_iter().chain(chain.iter().copied()).collect();
        let failure = Failure {
            step: title(failed),
            step_at: failed.at,
            exit_code: failed.exit_code,
            error: shown.first().map(|error| quote(error)).or_else(|| stand_in(builds, step)),
            raised_as: shown.last().filter(|_| shown.len() > 1).map(|error| quote(error)),
        };
        Some(Breakdown { failure, step, chain, further: errors, is_old })
    }
}

/// A program may log an error or a traceback and carry on, so the traceback that ended it is its
/// last. A test runner or a compiler reports many errors, of which the first matters most.
fn first_real(errors: &[&Symptom], carries_on: bool) -> usize {
    let first = errors.iter().position(|error| error.speaker != Speaker::Other).unwrap_or(0);
    let is_traceback = |error: &&Symptom| {
        error.speaker == Speaker::Exception && error.chain.is_none() && !error.frames.is_empty()
    };
    let is_script = !carries_on && errors.get(first).is_some_and(is_traceback);
    errors.iter().rposition(is_traceback).filter(|_| is_script).unwrap_or(first)
}

/// Whether an exception was only code trying one way first, before it failed in another.
fn is_probe(error: &Symptom, next: &Symptom) -> bool {
    let is_lookup =
        ["AttributeError", "KeyError", "IndexError", "StopIteration"].contains(&error.class());
    is_lookup
        && next.chain == Some(Chain::During)
        && !next.lines().any(|line| line.contains(&error.message))
}

/// Whether an error only passes on that something else failed.
pub fn is_echo(symptom: &Symptom) -> bool {
    let echo = pattern!(concat!(
        r"subprocess-exited-with-error|metadata-generation-failed|did not run successfully",
        r"|[Ss]ee above for|(?:returned|exited with|failed with|errored out with) .*(?:exit|code",
        r"|status)",
        r"|[Ff]ailed (?:building|to build)|[Cc]ould not build wheels|build backend returned",
        r"|Call to `.*` failed|did not complete successfully|failed to solve|exit (?:code",
        r"|status):? [0-9]",
        r"|error while generating package metadata|failed-wheel-build|legacy-install-failure",
        r"|\*\*\* .*Error [0-9]|\*\*\* Waiting|linker command failed|InvocationError",
        r"|commands failed",
        r"|There is a programmable error in your configuration file|too many errors emitted",
        r"|is not able to compile a simple test|compiler identification source file|Aborted with",
        r"|Ignored the following (?:yanked )?versions|ResolutionImpossible: for help",
        r"|^Command failed",
    ));
    symptom.is_error() && echo.is_match(&symptom.message)
}

/// The first step that failed and had not failed before, since a build may tolerate some.
fn failing_step(builds: &Builds) -> Option<StepId> {
    let steps = &builds.new.steps;
    if builds.new.outcome != Outcome::Failure {
        return None;
    }
    let failed = || (0..steps.len()).filter(|id| steps[*id].outcome == Outcome::Failure);
    let is_tolerated =
        |id: &StepId| builds.forward.twin(*id).is_some_and(|twin| twin.outcome == Outcome::Failure);
    let last_error = || {
        let last = builds.forward.unshared.iter().rfind(|symptom| symptom.is_error())?;
        last.steps.last().copied().filter(|id| *id < steps.len())
    };
    // A container stage or a subproject fails inside the step that runs it, and has the error.
    let with_error = || {
        let mut errors = builds.forward.unshared.iter().filter(|s| s.is_error() && !is_echo(s));
        let is_inner = |step: &Step| step.place.stage.is_some() || step.place.subproject.is_some();
        let fits = |id: &StepId| {
            let step = steps.get(*id);
            step.is_some_and(|step| match step.outcome {
                Outcome::Failure => !is_tolerated(id),
                outcome => outcome == Outcome::Unknown && is_inner(step),
            })
        };
        errors.find_map(|error| error.steps.iter().copied().find(fits))
    };
    with_error()
        .or_else(|| failed().find(|id| !is_tolerated(id)))
        .or_else(|| failed().next_back())
        .or_else(last_error)
        .or_else(|| steps.iter().rposition(|step| !step.tail.is_empty()))
}

/// A script is named after its first line, or after its program if that line only prepares for it.
fn title(step: &Step) -> String {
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

fn quote(symptom: &Symptom) -> LogLine {
    let place = symptom.place().filter(|_| symptom.speaker != Speaker::Exception);
    let place = place.map(|place| match place.line {
        Some(line) => format!("{}:{line}: ", place.file_name()),
        None => format!("{}: ", place.file_name()),
    });
    LogLine { at: symptom.at, text: place.unwrap_or_default() + &full_text(symptom) }
}

/// The best line to show for a step that printed no error in any known form.
fn stand_in(builds: &Builds, step: StepId) -> Option<LogLine> {
    let test = builds.new.behaviour.failed_tests.iter().find(|test| test.step == step);
    let test = test.map(|test| LogLine { at: test.at, text: format!("test {} failed", test.name) });
    let symptom = |error: bool| {
        let mut symptoms = builds.forward.unshared.iter();
        symptoms.find(|s| s.steps.contains(&step) && s.is_error() == error).map(|s| quote(s))
    };
    let lines = new_lines(builds, step);
    let complaint = || {
        let complains = pattern!(concat!(
            r"(?i-u:error|fail|fatal|cannot|could not|not found|no such|denied|would )",
            r"|^[^ ]+:[0-9]+:",
        ));
        lines.iter().find(|line| complains.is_match(&line.text))
    };
    let trimmed = |line: &&LogLine| LogLine { at: line.at, text: line.text.trim().to_owned() };
    let last_line =
        builds.new.steps[step].tail.iter().rfind(|line| line.text.contains(char::is_alphabetic));
    let echo = symptom(true);
    // Where warnings fail a step, it has no error of its own.
    test.or_else(|| symptom(false).filter(|_| echo.is_none()))
        .or_else(|| complaint().map(trimmed))
        .or(echo)
        .or_else(|| last_line.as_ref().map(trimmed))
}
