//! What Python's exceptions, tracebacks and warnings say about a change.

mod classes;
mod dependencies;
mod foreign;
mod installing;
mod interpreter;
mod missing;
mod mistakes;
mod modules;
mod packaging;
mod reach;
mod releases;
mod runner;
mod unlisted;
mod vocabulary;

use super::PYTHON_PACKAGE;
use crate::explain::expert::{
    Case, Clue, Expert, Form, Id, OfCase, OfClue, Owner, Pointer, Scene, Unlisted, Vocabulary, Word,
};
use crate::model::{Change, Frame, Identity, Role, Snapshot, Symptom};

pub use releases::{Upgrade, can_settle};

pub struct Python;

impl Expert for Python {
    fn vocabulary(&self) -> &'static Vocabulary {
        &vocabulary::VOCABULARY
    }

    fn modules(&self, builds: [&Snapshot; 2], changes: &[Change]) -> Vec<(String, String)> {
        modules::supplied(builds, changes)
    }

    fn owner(&self, case: &Case, frame: &Frame) -> Option<Owner> {
        modules::owner(case, frame)
    }

    fn named(&self, case: &Case, word: &Word) -> Option<(Id, Form)> {
        modules::named(case, word)
    }

    fn hinted(&self, case: &Case, word: &Word) -> Vec<(Id, Form)> {
        modules::hinted(case, word)
    }

    fn is_built_in(&self, name: &str) -> bool {
        modules::is_standard(name)
    }

    fn rules_out(&self, scene: &Scene, change: &Change) -> bool {
        let is_pythons =
            change.kind == PYTHON_PACKAGE || change.thing == Identity::Runtime("python");
        is_pythons && foreign::is_foreign(scene)
    }

    fn is_being_built(&self, scene: &Scene, change: &Change) -> bool {
        change.kind == PYTHON_PACKAGE && installing::unbuilt(scene).any(|name| name == change.name)
    }

    fn unlisted(&self, builds: [&Snapshot; 2], error: &Symptom) -> Vec<Unlisted> {
        unlisted::find(builds, error)
    }

    /// pip and uv build each package in an environment of its own.
    fn is_aside(&self, frames: &[Frame], change: &Change) -> bool {
        (change.role == Role::Throwaway) != frames.iter().any(installing::is_isolated)
    }

    fn mistake(&self, case: &Case, clue: &Clue) -> Option<Pointer> {
        mistakes::find(case, clue)
    }

    fn clue_rules(&self) -> &'static [OfClue] {
        &[
            missing::weigh,
            classes::weigh,
            installing::weigh,
            interpreter::weigh,
            packaging::weigh_complaint,
            dependencies::weigh,
            runner::weigh,
        ]
    }

    fn case_rules(&self) -> &'static [OfCase] {
        &[packaging::weigh_program, runner::weigh_names]
    }
}
