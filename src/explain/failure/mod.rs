//! Finds the step that failed, and its first real error.
//!
//! `step` finds the step, `output` gives each of its lines a shape, and `choice` picks one line by
//! its shape and its place. None of them knows a tool.

mod choice;
mod output;
mod step;

use super::contrast::{Builds, full_text};
use crate::model::{Location, LogLine, Outcome, Prominence, Snapshot, Speaker, StepId, Symptom};
use crate::readers::behaviour::shape::Shape;
use crate::text::pattern;
use choice::Run;
use output::Line;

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
    /// The first real error, then the exceptions that were raised because of it. Empty where the
    /// error is a warning, or a line that does not call itself one.
    pub chain: Vec<Symptom>,
    /// The step's other new errors.
    pub further: Vec<&'a Symptom>,
    /// Whether the old build failed there with the same error.
    pub is_old: bool,
}

impl<'a> Breakdown<'a> {
    pub fn of(builds: &Builds<'a>) -> Option<Self> {
        let failed = step::failing(builds)?;
        let mut found = Found::in_step(builds, failed);
        if found.as_ref().is_none_or(|found| found.line().shape == Shape::Closing) {
            let earlier = step::before_silent(builds, failed);
            found = earlier.and_then(|step| Found::in_step(builds, step)).or(found);
        }
        let step = found.as_ref().map_or(failed, |found| found.step);
        let failure = Failure {
            step: step::title(&builds.new.steps[step]),
            step_at: builds.new.steps[step].at,
            exit_code: builds.new.steps[failed].exit_code,
            error: None,
            raised_as: None,
        };
        let mut breakdown =
            Breakdown { failure, step, chain: Vec::new(), further: Vec::new(), is_old: false };
        let failed_before = builds.old.outcome == Outcome::Failure
            && builds.forward.twin(step).is_some_and(|twin| twin.outcome == Outcome::Failure);
        let is_new = found.as_ref().is_some_and(|found| found.line().shape >= Shape::Logged);
        if let Some(reason) = stopped(builds.new).filter(|_| breakdown.failure.exit_code.is_none())
        {
            breakdown.chain.push(Symptom { steps: vec![step], ..Symptom::of_line(reason) });
            breakdown.failure.error = Some(reason.clone());
            return Some(breakdown);
        }
        if failed_before && !is_new {
            let nothing = Snapshot::default();
            let alone = Builds::new(&nothing, builds.new)?;
            let old = Found::in_step(&alone, step).filter(|it| it.line().shape >= Shape::Logged);
            if let Some(old) = old {
                (breakdown.chain, breakdown.is_old) = (old.chain(), true);
                (breakdown.failure.error, breakdown.failure.raised_as) = old.quotes();
                return Some(breakdown);
            }
        }
        if let Some(found) = found {
            (breakdown.chain, breakdown.further) = (found.chain(), found.further());
            (breakdown.failure.error, breakdown.failure.raised_as) = found.quotes();
        }
        Some(breakdown)
    }
}

/// Why the service stopped the build, if it did.
fn stopped(build: &Snapshot) -> Option<&LogLine> {
    let mut complaints = build.behaviour.complaints.iter();
    Some(&complaints.find(|complaint| complaint.prominence == Prominence::Reason)?.line)
}

/// A step's output, and the line of it that is its error.
struct Found<'a> {
    step: StepId,
    lines: Vec<Line<'a>>,
    error: usize,
}

impl<'a> Found<'a> {
    fn in_step(builds: &Builds<'a>, step: StepId) -> Option<Self> {
        let behaviour = &builds.new.behaviour;
        let is_report = behaviour.failed_tests.iter().any(|test| test.step == step)
            || behaviour.test_runs.iter().any(|run| run.step == step && run.totals.failed > 0)
            || behaviour.cut_steps.contains(&step);
        let lines = output::of(builds, step);
        let error = choice::error(&lines, if is_report { Run::Report } else { Run::Script })?;
        let is_compared = builds.forward.twin(step).is_some();
        let is_vague = lines[error].shape < Shape::Logged;
        let warning = choice::first_warning(&lines)
            .filter(|_| is_vague && (is_compared || choice::ends_on_warnings(&lines)));
        let error = warning.unwrap_or(error);
        Some(Found { step, error: choice::announced(&lines, error), lines })
    }

    fn line(&self) -> &Line<'a> {
        &self.lines[self.error]
    }

    /// The step's new errors that a reader knows, each with its place in `lines`.
    fn errors(&self) -> impl Iterator<Item = (usize, &'a Symptom)> {
        let real = self.lines.iter().enumerate().filter(|(_, line)| line.shape >= Shape::Logged);
        real.filter_map(|(index, line)| Some((index, line.symptom?)))
    }

    /// The error and what was raised because of it, as places in `lines`.
    fn links(&self) -> Vec<usize> {
        let later = self.errors().filter(|(index, _)| *index > self.error);
        let raised = later.take_while(|(_, error)| error.chain.is_some()).map(|(index, _)| index);
        [self.error].into_iter().chain(raised).collect()
    }

    fn chain(&self) -> Vec<Symptom> {
        let symptom = |line: &Line| match line.symptom {
            Some(symptom) => Symptom { at: line.at, ..symptom.clone() },
            None => Symptom { steps: vec![self.step], ..Symptom::of_line(&quote(line)) },
        };
        let line = self.line();
        let is_read = line.symptom.is_some() && line.shape >= Shape::Relayed;
        if !is_read && !(Shape::Labelled..=Shape::Placed).contains(&line.shape) {
            return Vec::new();
        }
        self.links().into_iter().map(|index| symptom(&self.lines[index])).collect()
    }

    fn further(&self) -> Vec<&'a Symptom> {
        let links = self.links();
        self.errors().filter(|(index, _)| !links.contains(index)).map(|(_, error)| error).collect()
    }

    /// The error as reports give it, and what it was finally raised as.
    fn quotes(&self) -> (Option<LogLine>, Option<LogLine>) {
        // What a program logs just before it raises says more than the exception does.
        let traceback = self.line().symptom.and_then(|error| error.frames.first());
        let logged = self.errors().filter(|(index, _)| *index < self.error).last();
        let logged = logged.filter(|(index, logged)| {
            logged.speaker == Speaker::Other
                && self.lines[*index].shape < Shape::Numbered
                && self.line().shape == Shape::Exception
                && traceback.is_some_and(|it| (logged.at..logged.at.plus(NEAR)).contains(&it.at))
        });
        let shown = logged.map(|(index, _)| index).into_iter().chain(self.links());
        let mut quotes = shown.map(|index| quote(&self.lines[index]));
        (quotes.next(), quotes.next_back())
    }
}

/// Whether an error only passes on that something else failed.
pub fn is_echo(symptom: &Symptom) -> bool {
    let echo = pattern!(concat!(
        r"subprocess-exited-with-error|metadata-generation-failed|did not run successfully",
        r"|[Ss]ee above for|(?:returned|exited with|failed with|errored out with) .*(?:exit|code",
        r"|status)",
        r"|[Ff]ailed (?:building|to build)|[Cc]ould not build wheels|build backend returned",
        r"|Call to `.*` failed|did not complete successfully|exit (?:code",
        r"|status):? [0-9]",
        r"|error while generating package metadata|failed-wheel-build|legacy-install-failure",
        r"|\*\*\* .*Error [0-9]|\*\*\* Waiting|linker command failed|InvocationError",
        r"|commands failed",
        r"|There is a programmable error in your configuration file|too many errors emitted",
        r"|is not able to compile a simple test|compiler identification source file|Aborted with",
        r"|Ignored the following (?:yanked )?versions|ResolutionImpossible: for help",
        r"|^Command failed|^Failed to import test module|^No solution found when",
    ));
    symptom.is_error() && echo.is_match(&symptom.message)
}

fn quote(line: &Line) -> LogLine {
    let Some(symptom) = line.symptom else {
        return LogLine { at: line.at, text: line.text.into() };
    };
    let place = symptom.place().filter(|_| symptom.speaker != Speaker::Exception);
    let place = place.map(|place| match place.line {
        Some(line) => format!("{}:{line}: ", place.file_name()),
        None => format!("{}: ", place.file_name()),
    });
    let mut text = place.unwrap_or_default() + &full_text(symptom);
    if let Some(cause) = symptom.detail.iter().rev().find_map(|it| it.strip_prefix("Caused by: ")) {
        text = format!("{text}: {cause}");
    }
    LogLine { at: line.at, text }
}
