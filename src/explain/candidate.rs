//! The things that changed, and so may be the cause.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::diff::Diff;
use crate::model::version::{self, Bump};
use crate::model::{Change, Identity, Kind, Nature, Origin, Scope, Thing};

/// An index into [`Candidates::all`].
pub type Id = usize;

pub struct Candidates<'a> {
    pub all: Vec<Thing<'a>>,
    by_thing: BTreeMap<Identity, Id>,
    baseline: Origin,
}

impl<'a> Candidates<'a> {
    /// `aside` orders the changes to one thing by how far each is from where the error arose.
    pub fn new(
        diff: &'a Diff,
        baseline: Origin,
        other_jobs: &[Scope],
        is_ruled_out: impl Fn(&Change) -> bool,
        aside: impl Fn(&Change) -> Vec<bool>,
    ) -> Self {
        let in_other_job = |scope| other_jobs.iter().any(|job| is_within(scope, job));
        let (mut all, mut by_thing) = (Vec::new(), BTreeMap::new());
        for mut thing in diff.things() {
            thing.changes.retain(|change| !change.scopes.iter().all(in_other_job));
            if thing.changes.iter().all(|change| is_ruled_out(change)) {
                continue;
            }
            thing.changes.sort_by_key(|change| (change.precedence(), aside(change)));
            by_thing.insert(thing.identity.clone(), all.len());
            if matches!(thing.identity, Identity::Named(_)) {
                for change in thing.changes.iter().filter(|change| change.kind.fills_environment) {
                    by_thing.entry(Identity::Named(change.name.clone())).or_insert(all.len());
                }
            }
            all.push(thing);
        }
        Candidates { all, by_thing, baseline }
    }

    /// The candidate for a thing that is known to have changed.
    pub fn find(&self, thing: &Identity) -> Option<Id> {
        self.find_any(thing).filter(|id| self.counts(&self.all[*id]))
    }

    /// Also one that only one of the logs shows.
    pub fn find_any(&self, thing: &Identity) -> Option<Id> {
        self.by_thing.get(thing).copied()
    }

    pub fn named(&self, name: &str) -> Option<Id> {
        self.find(&Identity::Named(name.to_owned()))
    }

    /// The interpreter, if it moved by more than a patch.
    pub fn runtime(&self) -> Option<Id> {
        let (id, runtime) =
            self.known().find(|(_, it)| matches!(it.identity, Identity::Runtime(_)))?;
        (runtime.change().bump() != Some(Bump::Patch)).then_some(id)
    }

    pub fn known(&self) -> impl Iterator<Item = (Id, &Thing<'a>)> {
        self.all.iter().enumerate().filter(|(_, candidate)| self.counts(candidate))
    }

    /// With nothing to compare, whatever has a version may have changed.
    fn counts(&self, thing: &Thing) -> bool {
        let change = thing.change();
        let has_version = matches!(change.kind.nature, Nature::Package | Nature::Versioned)
            && change.new.present().is_some();
        thing.is_known() || (self.baseline == Origin::Nothing && has_version)
    }
}

impl Thing<'_> {
    pub fn label(&self) -> String {
        self.change().label()
    }

    /// Whether it moved from below a version to that or above, or may have.
    pub fn reaches(&self, version: &str) -> bool {
        let change = self.change();
        let order =
            |text: Option<&str>| version::compare(Kind::TOOL, text?.rsplit(' ').next()?, version);
        (change.old.fact().is_none() || order(change.old.text()) == Some(Ordering::Less))
            && order(change.new.text()).is_some_and(Ordering::is_ge)
    }
}

fn is_within(scope: &Scope, job: &Scope) -> bool {
    *job != Default::default() && scope.is_within(job)
}
