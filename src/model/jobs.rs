//! A build of several CI jobs: which scopes are whose, and taking one job out or putting it in.

use std::collections::BTreeSet;

use super::{Role, Scope, Section, Snapshot};

/// The one job that was read of several, where the user named none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChosenJob {
    pub name: String,
    pub others: usize,
}

/// The names of a build's jobs.
pub struct Jobs(BTreeSet<String>);

impl Jobs {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, job: &str) -> bool {
        self.0.contains(job)
    }

    pub fn are_several(&self) -> bool {
        self.0.len() > 1
    }

    /// The job that a scope is in. One job's name may start another's, as `ci` does `ci / test`.
    pub fn of(&self, scope: &Scope) -> Option<&str> {
        let named = scope.lineage().find_map(|name| self.0.get(name));
        named.or_else(|| self.0.get(Scope::default().name())).map(String::as_str)
    }
}

impl Snapshot {
    pub fn jobs(&self) -> Jobs {
        let run = self.steps.iter().filter_map(|step| step.place.job.as_deref());
        let names: BTreeSet<&str> =
            run.chain(self.listed_jobs.iter().map(String::as_str)).collect();
        Jobs(names.into_iter().map(str::to_owned).collect())
    }

    /// This build's jobs, if it has several and `other` has none to pair them with.
    pub fn jobs_unknown_to(&self, other: &Snapshot) -> Vec<String> {
        let jobs = self.jobs();
        let is_known = |job: &str| {
            let job = Scope::named(job);
            job != Scope::default() && other.sections.iter().any(|it| it.scope.is_within(&job))
        };
        let are_unknown =
            jobs.are_several() && !other.jobs().are_several() && !jobs.names().any(is_known);
        if are_unknown { Vec::from_iter(jobs.0) } else { Vec::new() }
    }

    /// One job's facts and steps, as if it were the whole build. It has no behaviour.
    pub fn environment_of(&self, job: &str) -> Snapshot {
        let (jobs, outer) = (self.jobs(), Scope::named(job));
        let inside = |section: &Section| {
            let scope = section.scope.relative_to(&outer).unwrap_or_else(|| section.scope.clone());
            Section { scope, ..section.clone() }
        };
        let own = self.sections.iter().filter(|section| jobs.of(&section.scope) == Some(job));
        let mut sections: Vec<Section> = own.map(inside).collect();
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
            name: self.name.clone(),
            origin: self.origin,
            lone_job: Some(job.to_owned()),
            sections,
            steps: steps.cloned().collect(),
            outcome: self.outcome,
            commit: self.commit.clone(),
            roots: self.roots.clone(),
            ..Snapshot::default()
        }
    }

    /// Makes `build` this lock's job of that name, and leaves its other jobs as they are.
    pub fn put_job(&mut self, job: &str, build: &Snapshot) {
        if let Some(first) = self.lone_job.take() {
            let outer = Scope::named(&first);
            self.sections.iter_mut().for_each(|it| it.scope = outer.join(&it.scope));
            self.listed_jobs.push(first);
        }
        let jobs = self.jobs();
        self.sections.retain(|section| jobs.of(&section.scope) != Some(job));
        if !jobs.has(job) {
            self.listed_jobs.push(job.to_owned());
        }
        for section in build.portable_sections() {
            self.put(Section { scope: Scope::named(job).join(&section.scope), ..section });
        }
    }

    /// Puts `build`, which is narrowed to `scope` or lacks it, in place of that part of this lock.
    pub fn put_scope(&mut self, scope: &Scope, build: &Snapshot) {
        let mut old = self.clone();
        old.narrow_to(scope);
        let machine = self.jobs().of(scope).map(Scope::named).unwrap_or_default();
        let is_named = build.scopes().iter().any(|known| known.is_within(scope));
        for section in build.portable_sections().into_iter().filter(|it| it.role == Role::Main) {
            let replaced = old.main(section.kind).map(|it| &it.scope);
            self.sections.retain(|it| (it.kind, Some(&it.scope)) != (section.kind, replaced));
            let scope = match replaced {
                _ if is_named => section.scope.clone(),
                Some(replaced) => replaced.clone(),
                None => machine.join(&section.scope),
            };
            self.put(Section { scope, ..section });
        }
    }

    /// A kind keeps the main section that it has.
    fn put(&mut self, mut section: Section) {
        self.sections.retain(|it| (it.kind, &it.scope) != (section.kind, &section.scope));
        if section.role == Role::Main && self.main(section.kind).is_some() {
            section.role = Role::Other;
        }
        let at = self
            .sections
            .partition_point(|it| (it.kind, &it.scope) < (section.kind, &section.scope));
        self.sections.insert(at, section);
    }
}
