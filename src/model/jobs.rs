//! A build of several CI jobs, held against an input that has only one.

use std::collections::BTreeSet;

use super::{Role, Scope, Section, Snapshot};

/// The one job that was read of several, where the user named none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChosenJob {
    pub name: String,
    pub others: usize,
}

impl Snapshot {
    fn jobs(&self) -> BTreeSet<&str> {
        self.steps.iter().filter_map(|step| step.place.job.as_deref()).collect()
    }

    /// This build's jobs, if it has several and `other` has none to pair them with.
    pub fn jobs_unknown_to(&self, other: &Snapshot) -> Vec<&str> {
        let jobs = self.jobs();
        let is_known = |job: &&str| {
            let job = Scope::named(*job);
            job != Scope::default() && other.sections.iter().any(|it| it.scope.is_within(&job))
        };
        let are_unknown = jobs.len() > 1 && other.jobs().len() < 2 && !jobs.iter().any(is_known);
        if are_unknown { Vec::from_iter(jobs) } else { Vec::new() }
    }

    /// One job's facts and steps, as if it were the whole build. It has no behaviour.
    pub fn environment_of(&self, job: &str) -> Snapshot {
        let outer = Scope::named(job);
        let inside = |section: &Section| {
            Some(Section { scope: section.scope.relative_to(&outer)?, ..section.clone() })
        };
        let mut sections: Vec<Section> = self.sections.iter().filter_map(inside).collect();
        for kind in self.kinds() {
            let lasting =
                sections.iter_mut().filter(|it| it.kind == kind && it.role != Role::Throwaway);
            let main = lasting.max_by_key(|section| {
                let facts = section.present().count();
                // Packages go into the environment that a job makes, not into the machine's.
                let is_made = kind.is_package() && section.scope != Scope::default();
                (section.role == Role::Main, facts > 0, is_made, facts)
            });
            main.into_iter().for_each(|main| main.role = Role::Main);
        }
        let steps = self.steps.iter().filter(|step| step.place.job.as_deref() == Some(job));
        Snapshot {
            sections,
            steps: steps.cloned().collect(),
            outcome: self.outcome,
            commit: self.commit.clone(),
            roots: self.roots.clone(),
            ..Snapshot::default()
        }
    }
}
