//! The things that changed. One thing may be several changes: a package, its banner, and the
//! option that chose it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::knowledge::{libraries, lists};
use crate::diff::Diff;
use crate::ecosystem::conda::CONDA_PACKAGE;
use crate::ecosystem::native::CMAKE_PACKAGE;
use crate::ecosystem::python::INTERPRETER;
use crate::ecosystem::system::SYSTEM_PACKAGE;
use crate::model::version::{self, Bump};
use crate::model::{Kind, Role, Scope};

/// An index into [`Candidates::all`].
pub type Id = usize;
pub use crate::model::{Identity, Thing as Candidate};

pub struct Candidates<'a> {
    pub all: Vec<Candidate<'a>>,
    by_thing: BTreeMap<Identity, Id>,
}

/// What the failure shows of where it happened, which picks among the changes to one thing.
#[derive(Default)]
pub struct Setting {
    /// The language that was being compiled, as CMake names it.
    pub language: Option<&'static str>,
    /// Whether it was in an environment made to build one package.
    pub isolated: bool,
    /// The jobs that did not fail.
    pub other_jobs: Vec<Scope>,
}

impl<'a> Candidates<'a> {
    pub fn new(diff: &'a Diff, setting: &Setting) -> Self {
        let in_other_job = |scope| setting.other_jobs.iter().any(|job| is_within(scope, job));
        let (mut all, mut by_thing) = (Vec::new(), BTreeMap::new());
        for mut thing in diff.things() {
            thing.changes.retain(|change| !change.scopes.iter().all(in_other_job));
            if thing.changes.is_empty() {
                continue;
            }
            thing.changes.sort_by_key(|change| {
                (
                    change.precedence(),
                    (change.role == Role::Throwaway) != setting.isolated,
                    change.name != setting.language.unwrap_or("CXX"),
                )
            });
            by_thing.insert(thing.identity.clone(), all.len());
            if matches!(thing.identity, Identity::Named(_)) {
                for change in thing.changes.iter().filter(|change| change.kind.fills_environment) {
                    by_thing.entry(Identity::Named(change.name.clone())).or_insert(all.len());
                }
            }
            all.push(thing);
        }
        Candidates { all, by_thing }
    }

    /// The candidate for a thing that is known to have changed.
    pub fn find(&self, thing: &Identity) -> Option<Id> {
        self.find_any(thing).filter(|id| self.all[*id].is_known())
    }

    /// Also one that only one of the logs shows.
    pub fn find_any(&self, thing: &Identity) -> Option<Id> {
        self.by_thing.get(thing).copied()
    }

    pub fn named(&self, name: &str) -> Option<Id> {
        self.find(&Identity::Named(name.to_owned()))
    }

    /// Python, if it moved by more than a patch.
    pub fn python(&self) -> Option<Id> {
        self.find(&INTERPRETER).filter(|id| self.all[*id].change().bump() != Some(Bump::Patch))
    }

    pub fn known(&self) -> impl Iterator<Item = (Id, &Candidate<'a>)> {
        self.all.iter().enumerate().filter(|(_, candidate)| candidate.is_known())
    }
}

impl Candidate<'_> {
    pub fn label(&self) -> String {
        self.change().label()
    }
    pub fn is_library(&self) -> bool {
        let kinds = [CMAKE_PACKAGE, SYSTEM_PACKAGE, CONDA_PACKAGE];
        matches!(self.identity, Identity::Named(_)) && kinds.iter().any(|kind| self.is_of(*kind))
    }
    pub fn reaches(&self, version: &str) -> bool {
        let change = self.change();
        let order =
            |text: Option<&str>| version::compare(Kind::TOOL, text?.rsplit(' ').next()?, version);
        order(change.old.text()) == Some(Ordering::Less)
            && order(change.new.text()).is_some_and(Ordering::is_ge)
    }
}

fn is_within(scope: &Scope, job: &Scope) -> bool {
    *job != Default::default() && scope.is_within(job)
}

pub fn toolchain(stem: &str) -> Option<Identity> {
    lists("python pythoninterp cpython python_abi", stem)
        .then_some(INTERPRETER)
        .or_else(|| libraries::toolchain(stem))
}
