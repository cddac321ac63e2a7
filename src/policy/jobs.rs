//! Decides which job of a build is held against which part of a lock.

use std::collections::BTreeMap;

use super::{Judged, Level, Policy, Subject, Verdict};
use crate::model::{Change, Kind, Role, Scope, Snapshot};

impl Policy {
    pub(super) fn judge_jobs(&self, verdict: &mut Verdict, lock: &Snapshot, build: &Snapshot) {
        if lock.jobs().are_several() {
            self.judge_matrix(verdict, lock, build);
        } else {
            self.judge_each_job(verdict, lock, build);
        }
    }

    /// A lock without jobs holds for every job that installs or configures what it lists.
    fn judge_each_job(&self, verdict: &mut Verdict, lock: &Snapshot, build: &Snapshot) {
        let is_locked =
            |kind| kind != Kind::TOOL && kind != Kind::PLATFORM && lock.main(kind).is_some();
        let locks_only_tools = !lock.kinds().into_iter().any(is_locked);
        for job in build.jobs_unknown_to(lock) {
            let environment = build.environment_of(&job);
            if environment.sections.iter().any(|it| locks_only_tools || is_locked(it.kind)) {
                self.judge_changes(verdict, lock, &environment, Some(&job));
                verdict.jobs.push(job);
            }
        }
        if verdict.jobs.is_empty() {
            self.judge_changes(verdict, lock, build, None);
        }
    }

    /// Each job is held against its namesake, and against no other.
    fn judge_matrix(&self, verdict: &mut Verdict, lock: &Snapshot, build: &Snapshot) {
        let (locked, built) = (lock.jobs(), build.jobs());
        let mut guarded: Vec<&str> =
            locked.names().filter(|job| self.needs_a_log(&lock.environment_of(job))).collect();
        let lone = match (&build.lone_job, &guarded[..]) {
            _ if built.are_several() => None,
            (Some(job), _) => Some(job.as_str()),
            (None, [only]) => Some(*only),
            (None, _) => None,
        };
        for job in locked.names() {
            let (part, failures) = (lock.environment_of(job), verdict.violations.len());
            if built.has(job) {
                self.judge_changes(verdict, &part, &build.environment_of(job), Some(job));
            } else if lone == Some(job) {
                self.judge_changes(verdict, &part, build, None);
            } else {
                continue;
            }
            guarded.retain(|other| *other != job);
            if verdict.violations[failures..]
                .iter()
                .any(|it| matches!(it.subject, Subject::Drift(_)))
            {
                verdict.drifted_jobs.push(job.to_owned());
            }
        }
        for list in [&mut verdict.violations, &mut verdict.warnings, &mut verdict.allowed] {
            *list = merged(std::mem::take(list));
        }
        let missing = |job: &&str| format!("{} has no log of the job `{job}`", build.name);
        let sentences: Vec<String> = match guarded.first() {
            Some(first) if lone.is_none() && !built.are_several() => vec![format!(
                "{} holds several jobs, such as `{first}`, and nothing says which one {} is",
                lock.name, build.name
            )],
            _ => guarded.iter().map(missing).collect(),
        };
        for why in sentences {
            self.record(verdict, Subject::Blind(why), Level::Deny, None);
        }
        verdict.missing_jobs = guarded.into_iter().map(str::to_owned).collect();
        let unlocked = built.names().filter(|job| !locked.has(job));
        let unlocked = unlocked.filter(|job| self.needs_a_log(&build.environment_of(job)));
        verdict.unlocked_jobs = unlocked.map(str::to_owned).collect();
    }

    /// Whether a job holds anything whose change would fail the check.
    fn needs_a_log(&self, job: &Snapshot) -> bool {
        let mut trial = Verdict::default();
        self.judge_changes(&mut trial, job, &Snapshot::default(), None);
        !trial.violations.is_empty() || !trial.warnings.is_empty()
    }
}

/// A change that several jobs share is reported once.
fn merged(list: Vec<Judged>) -> Vec<Judged> {
    let (mut kept, mut places) = (Vec::<Judged>::new(), BTreeMap::new());
    for judged in list {
        let Subject::Drift(change) = &judged.subject else {
            kept.push(judged);
            continue;
        };
        let values = [&change.old, &change.new].map(|side| side.value().cloned());
        let key = (change.kind, change.name.clone(), values, change.variants());
        let at = *places.entry(key).or_insert(kept.len());
        match kept.get_mut(at).map(|first| &mut first.subject) {
            Some(Subject::Drift(first)) => first.absorb(change.clone()),
            _ => kept.push(judged),
        }
    }
    kept
}

/// A change of one job, named as the whole build knows it.
pub(super) fn within(job: Option<&str>, mut change: Change) -> Change {
    let Some(job) = job.map(Scope::named) else { return change };
    change.scopes.iter_mut().for_each(|scope| *scope = job.join(scope));
    if change.role == Role::Main {
        change.role = Role::Other;
    }
    change
}
