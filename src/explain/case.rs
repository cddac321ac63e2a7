//! Everything that the evidence is drawn from.

use std::collections::BTreeSet;

use super::candidate::{Candidate, Candidates, Id, Identity, Setting};
use super::clue::{self, Clue, Role};
use super::contrast::{Builds, Contrast};
use super::failure::Breakdown;
use super::owner::{Owner, Owners};
use crate::diff::Diff;
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::model::{Fact, Frame, Place, Snapshot, Step, Symptom};

pub struct Case<'a> {
    pub builds: &'a Builds<'a>,
    pub diff: &'a Diff,
    pub contrast: &'a Contrast,
    pub breakdown: Option<&'a Breakdown<'a>>,
    /// The main ones first.
    pub clues: Vec<Clue>,
    pub candidates: Candidates<'a>,
    pub owners: Owners,
}

impl<'a> Case<'a> {
    pub fn new(
        builds: &'a Builds<'a>,
        diff: &'a Diff,
        contrast: &'a Contrast,
        breakdown: Option<&'a Breakdown<'a>>,
    ) -> Self {
        let clues = clue::gather(builds, contrast, breakdown);
        let failed = breakdown.map(|breakdown| &builds.new.steps[breakdown.step]);
        let candidates = Candidates::new(diff, &setting(builds.new, failed, &clues));
        let owners = Owners::new([builds.old, builds.new]);
        Case { builds, diff, contrast, breakdown, clues, candidates, owners }
    }

    pub fn candidate(&self, id: Id) -> &Candidate<'a> {
        &self.candidates.all[id]
    }

    pub fn main_clues(&self) -> impl Iterator<Item = &Clue> {
        self.clues.iter().filter(|clue| clue.role == Role::Main)
    }

    pub fn is_assertion(&self) -> bool {
        self.main_clues().any(|clue| clue.symptom.class() == "AssertionError")
    }

    /// The changed package that supplies a dotted module.
    pub fn supplier(&self, module: &str) -> Option<Id> {
        self.owners.of_module(module).iter().find_map(|package| self.candidates.named(package))
    }

    /// The innermost frame outside the standard library, which only passes on what it is given.
    pub fn raising_frame<'s>(&self, symptom: &'s Symptom) -> Option<(&'s Frame, Owner)> {
        let mut owned =
            symptom.frames.iter().rev().map(|frame| (frame, self.owners.of_frame(frame)));
        owned.find(|(_, owner)| matches!(owner, Owner::Package(_) | Owner::Project))
    }

    /// The options that changed, by name.
    pub fn options(&self) -> impl Iterator<Item = (Id, &str)> {
        self.candidates.known().filter_map(|(id, candidate)| match &candidate.identity {
            Identity::Setting(name) => Some((id, name.as_str())),
            _ => None,
        })
    }

    /// The step that failed, or else the first whose behaviour is new.
    pub fn step(&self) -> Option<&'a Step> {
        let steps = &self.builds.new.steps;
        let of_clue = || {
            let clue = &self.clues.first()?.symptom;
            clue.steps
                .first()
                .copied()
                .or_else(|| steps.iter().rposition(|step| step.at <= clue.at))
        };
        steps.get(self.breakdown.map(|breakdown| breakdown.step).or_else(of_clue)?)
    }
}

/// A Python package in whichever environment has it, the main one first.
pub fn package<'s>(build: &'s Snapshot, name: &str) -> Option<&'s Fact> {
    build.fact(PYTHON_PACKAGE, name).or_else(|| {
        let mut facts = build.sections_of(PYTHON_PACKAGE).filter_map(|s| s.facts.get(name));
        facts.find(|fact| fact.is_present())
    })
}

/// The language of a source file, as CMake names it.
pub fn language(frame: &Frame) -> Option<&'static str> {
    match frame.extension() {
        "c" => Some("C"),
        "cc" | "cpp" | "cxx" | "hpp" | "hh" | "hxx" => Some("CXX"),
        "cu" | "cuh" => Some("CUDA"),
        "hip" => Some("HIP"),
        _ => None,
    }
}

fn setting(new: &Snapshot, failed: Option<&Step>, clues: &[Clue]) -> Setting {
    let frames = || clues.iter().take(1).flat_map(|clue| clue.symptom.frames.iter().rev());
    let job = failed.and_then(|step| step.place.job.as_ref());
    let jobs: BTreeSet<_> = new.steps.iter().filter_map(|step| step.place.job.as_ref()).collect();
    let others = jobs.into_iter().filter(|other| job.is_some_and(|job| job != *other));
    Setting {
        language: frames().find_map(language).filter(|language| ["C", "CXX"].contains(language)),
        isolated: frames()
            .any(|frame| ["build-env-", "builds-v"].iter().any(|f| frame.path.contains(f))),
        other_jobs: others
            .map(|job| Place { job: Some(job.clone()), ..Place::default() }.machine())
            .collect(),
    }
}
