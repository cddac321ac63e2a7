//! Finds the line of one build at which another stopped.
//!
//! Steps are matched by name. Within the last one, a failure stands where the other build's program
//! passed, and a cut as many lines after the last fact that both state.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::model::{Gap, Location, Outcome, Scope, Section, Sequel, Snapshot, Step};

const END: Location = Location { file: usize::MAX, line: u64::MAX };

/// How many steps before one with no namesake are tried, to find its place.
const LOOKBACK: usize = 20;

/// Where one job stopped.
pub struct Stop {
    /// `None` where the builds have one job.
    pub job: Option<Scope>,
    pub cause: Cause,
    /// The first line of the stopped build that comes after the stop, such as a clean-up's.
    pub own: Location,
    /// The first line of the other build that it did not reach.
    pub unreached: Location,
    /// The same, in whole steps.
    pub unreached_step: Location,
    /// Whether it was cut off, without failing, while it configured.
    pub is_within_configure: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Failure,
    /// It was cancelled, or its log stops in the middle of a line.
    Cut,
    /// Its log ends, and no service says that the job is over.
    Silence,
}

/// One job of one build.
struct Job<'a> {
    steps: Vec<&'a Step>,
    sections: Vec<&'a Section>,
}

pub fn stops(stopped: &Snapshot, other: &Snapshot) -> Vec<Stop> {
    let (ours, theirs) = (steps_by_job(stopped), steps_by_job(other));
    if theirs.len() < 2 {
        let [ours, theirs] =
            [stopped, other].map(|it| Job::of(it, None, it.steps.iter().collect()));
        return Vec::from_iter(stop(None, stopped.outcome, &ours, &theirs));
    }
    let of_job = |(name, steps): (Option<&str>, _)| {
        let job = Scope::named(name?);
        let theirs = Job::of(other, Some(&job), theirs.get(&name)?.clone());
        stop(Some(job.clone()), stopped.outcome, &Job::of(stopped, Some(&job), steps), &theirs)
    };
    ours.into_iter().filter_map(of_job).collect()
}

fn steps_by_job(build: &Snapshot) -> BTreeMap<Option<&str>, Vec<&Step>> {
    let mut jobs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    build.steps.iter().for_each(|it| jobs.entry(it.place.job.as_deref()).or_default().push(it));
    jobs
}

fn stop(job: Option<Scope>, outcome: Outcome, ours: &Job, theirs: &Job) -> Option<Stop> {
    // A CI service runs its own clean-up after a failure, so the build's reach ends at the failure.
    let has_failed = |outcome| matches!(outcome, Outcome::Failure | Outcome::Cancelled);
    let failure = ours.steps.iter().rposition(|it| has_failed(outcome) && has_failed(it.outcome));
    let index = failure.or(ours.steps.len().checked_sub(1))?;
    let last = ours.steps[index];
    let cause = match (last.outcome, last.sequel) {
        (Outcome::Failure, _) if last.sequel != Sequel::Cut || last.exit_code.is_none() => {
            Cause::Failure
        }
        (Outcome::Cancelled, _) | (_, Sequel::Cut) => Cause::Cut,
        (_, Sequel::Verdict) if !has_failed(outcome) => return None,
        _ => Cause::Silence,
    };
    let own = ours.lines_of(index);
    let is_name_cut = last.sequel == Sequel::Cut && last.at == last.last_line;
    let (unreached, unreached_step) =
        match ours.counterpart(index, theirs).or_else(|| ours.reworded(index, theirs)) {
            Some(same) if !is_name_cut => {
                let lines = theirs.lines_of(same);
                let landmark = landmark(ours, &own, theirs, &lines);
                // Output with no step around it may be any part of the other build.
                if index == 0 && last.name.is_empty() && landmark.is_none() {
                    return None;
                }
                let (here, there) = landmark.unwrap_or((own.start, lines.start));
                let reached = if cause == Cause::Failure {
                    let passes = theirs.steps[same].passes.iter().skip(last.passes.len());
                    passes.copied().find(|pass| *pass >= there).unwrap_or(lines.end)
                } else {
                    there.plus(last.last_line.line.saturating_sub(here.line) + 1)
                };
                (reached.min(lines.end), lines.end)
            }
            _ if is_name_cut || last.name.is_empty() => {
                let next = theirs.lines_of(ours.counterpart(index.checked_sub(1)?, theirs)?).end;
                (next, next)
            }
            _ => return None,
        };
    let is_configuring = |it: &&Section| {
        let is_current = it.facts.values().any(|fact| fact.at >= Some(own.start));
        !it.kind.is_package() && it.gap == Some(Gap::Unfinished) && is_current
    };
    let is_within_configure = cause != Cause::Failure && ours.sections.iter().any(is_configuring);
    Some(Stop { job, cause, own: own.end, unreached, unreached_step, is_within_configure })
}

/// The latest line within `there` whose fact is stated within `here` too, after the place of that.
/// An install that ended in both has been passed as a whole.
fn landmark(
    ours: &Job,
    here: &Range<Location>,
    theirs: &Job,
    there: &Range<Location>,
) -> Option<(Location, Location)> {
    let mut stated: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for section in &theirs.sections {
        for (name, fact) in section.statements() {
            if let Some(at) = fact.at.filter(|at| there.contains(at)) {
                stated.entry((section.kind, name)).or_default().push((at, &fact.value, *section));
            }
        }
    }
    let mut marks = Vec::new();
    for section in &ours.sections {
        for (name, fact) in section.statements() {
            let Some(at) = fact.at.filter(|at| here.contains(at)) else { continue };
            let same = stated.get(&(section.kind, name)).into_iter().flatten();
            let first = same.min_by_key(|(at, value, _)| (**value != fact.value, *at));
            let Some((same_at, _, other)) = first else { continue };
            let ends = section.trail.install_end(at).zip(other.trail.install_end(*same_at));
            let ends = ends.filter(|(own, same)| here.contains(own) && there.contains(same));
            marks.push(ends.unwrap_or((at, *same_at)));
        }
    }
    marks.into_iter().max_by_key(|(own, same)| (*same, std::cmp::Reverse(*own)))
}

/// A step's first words, up to an option or a path: `python -m pytest`.
fn program_of(name: &str) -> Vec<&str> {
    let is_argument = |word: &str| {
        word != "-m" && (word.starts_with('-') || (word.contains('/') && !word.starts_with("./")))
    };
    let words = name.strip_prefix("Run ").unwrap_or(name).split_whitespace().enumerate();
    words.take_while(|(at, word)| *at == 0 || !is_argument(word)).map(|(_, word)| word).collect()
}

impl<'a> Job<'a> {
    fn of(build: &'a Snapshot, job: Option<&Scope>, steps: Vec<&'a Step>) -> Self {
        let is_its = |section: &&Section| job.is_none_or(|job| section.scope.is_within(job));
        Job { steps, sections: build.sections.iter().filter(is_its).collect() }
    }

    fn lines_of(&self, step: usize) -> Range<Location> {
        self.steps[step].at..self.steps.get(step + 1).map_or(END, |next| next.at)
    }

    /// The step of `other` that runs the same program with other arguments, in the same place.
    fn reworded(&self, step: usize, other: &Job) -> Option<usize> {
        let program = program_of(&self.steps[step].name);
        let before = (0..step).rev().take(LOOKBACK).find_map(|it| self.counterpart(it, other));
        let start = before.map_or(0, |before| before + 1);
        (start..other.steps.len())
            .find(|at| !program.is_empty() && program_of(&other.steps[*at].name) == program)
    }

    /// The step of `other` that has the same name, as often before. One with no name goes by the
    /// step before it.
    fn counterpart(&self, step: usize, other: &Job) -> Option<usize> {
        let Some(named) = self.steps[..=step].iter().rposition(|it| !it.name.is_empty()) else {
            return other.steps.get(step)?.name.is_empty().then_some(step);
        };
        let name = &self.steps[named].name;
        let earlier_runs = self.steps[..named].iter().filter(|it| it.name == *name).count();
        let mut runs = (0..other.steps.len()).filter(|at| other.steps[*at].name == *name);
        let same = runs.nth(earlier_runs)? + step - named;
        (other.steps.get(same)?.name == self.steps[step].name).then_some(same)
    }
}
