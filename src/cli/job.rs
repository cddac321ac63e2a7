//! Picks the job to compare, of a build that has several where the other has one.

use crate::explain;
use crate::model::{ChosenJob, Outcome, Snapshot};

/// Which of the two builds one is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Age {
    Old,
    New,
}

/// The new build's job that failed, and otherwise the job that is most like `other`.
pub fn choose(build: &Snapshot, other: &Snapshot, age: Age) -> Option<ChosenJob> {
    let jobs = build.jobs_unknown_to(other);
    let others = jobs.len().checked_sub(1)?;
    let failed_at = explain::failure(build).map(|failure| failure.step_at);
    let merit = |job: &&str| {
        let job = build.environment_of(job);
        let has_failed = build.outcome == Outcome::Failure
            && job
                .steps
                .iter()
                .any(|it| it.outcome == Outcome::Failure || Some(it.at) == failed_at);
        let (mut names, mut values) = (0, 0);
        for section in &job.sections {
            for (name, fact) in section.present() {
                let twin = other.fact(section.kind, name);
                names += usize::from(twin.is_some());
                values += usize::from(twin.is_some_and(|twin| twin.value == fact.value));
            }
        }
        (age == Age::New && has_failed, names, !has_failed, values)
    };
    let name = jobs.into_iter().rev().max_by_key(merit)?;
    Some(ChosenJob { name: name.to_owned(), others })
}
