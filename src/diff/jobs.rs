//! Picks the job to compare, of a build that has several where the other has one.

use crate::model::{ChosenJob, Location, Outcome, Snapshot, Step};

/// Which of the two builds one is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compared {
    Old,
    New,
}

/// `other`'s namesake, or the new build's job that failed, or else the job that is most like `other`.
pub fn choose_job(
    build: &Snapshot,
    side: Compared,
    other: &Snapshot,
    failing_step: fn(&Snapshot) -> Option<Location>,
) -> Option<ChosenJob> {
    let jobs = build.jobs_unknown_to(other);
    let others = jobs.len().checked_sub(1)?;
    let failed_at = failing_step(build);
    let merit = |job: &String| {
        let is_namesake = other.lone_job.as_ref() == Some(job);
        let job = build.environment_of(job);
        let is_failed =
            |step: &Step| step.outcome == Outcome::Failure || Some(step.at) == failed_at;
        let has_failed = build.outcome == Outcome::Failure && job.steps.iter().any(is_failed);
        let (mut names, mut values) = (0, 0);
        for section in &job.sections {
            for (name, fact) in section.present() {
                let theirs = other.fact(section.kind, name);
                names += usize::from(theirs.is_some());
                values += usize::from(theirs.is_some_and(|theirs| theirs.value == fact.value));
            }
        }
        (is_namesake, side == Compared::New && has_failed, names, !has_failed, values)
    };
    let name = jobs.into_iter().rev().max_by_key(merit)?;
    Some(ChosenJob { name, others })
}
