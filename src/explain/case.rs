//! Everything that the evidence is drawn from.

use super::candidate::{Candidates, Id};
use super::clue::{self, Clue, Role};
use super::contrast::{Builds, Contrast};
use super::expert::{Experts, Vocabulary};
use super::failure::Breakdown;
use super::owner::{Modules, Owner};
use super::research::Research;
use crate::diff::Diff;
use crate::model::{
    Change, Fact, Frame, Identity, Kind, Origin, Place, Requirer, Scope, Snapshot, Step, Symptom,
    Thing,
};
use crate::text::{keys_listing, lists};
use std::collections::BTreeSet;

pub struct Case<'a> {
    pub builds: &'a Builds<'a>,
    pub diff: &'a Diff,
    pub contrast: &'a Contrast,
    pub breakdown: Option<&'a Breakdown<'a>>,
    pub scene: Option<Scene<'a>>,
    /// The main ones first.
    pub clues: Vec<Clue>,
    pub candidates: Candidates<'a>,
    pub modules: Modules,
    pub research: &'a Research,
    pub experts: &'a Experts,
}

impl<'a> Case<'a> {
    pub fn new(
        builds: &'a Builds<'a>,
        diff: &'a Diff,
        contrast: &'a Contrast,
        breakdown: Option<&'a Breakdown<'a>>,
        research: &'a Research,
        experts: &'a Experts,
    ) -> Self {
        let clues = clue::gather(builds, diff, contrast, breakdown);
        let scene =
            breakdown.map(|it| Scene { step: &builds.new.steps[it.step], error: it.chain.first() });
        let other_jobs = other_jobs(builds.new, scene.as_ref().map(|scene| scene.step));
        let frames = clues.first().map_or(&[][..], |clue| &clue.symptom.frames);
        let aside =
            |change: &Change| experts.iter().map(|it| it.is_aside(frames, change)).collect();
        let is_ruled_out = |change: &Change| scene.iter().any(|it| it.rules_out(experts, change));
        let candidates = Candidates::new(diff, builds.old.origin, &other_jobs, is_ruled_out, aside);
        let modules = Modules::new(
            experts.iter().flat_map(|it| it.modules([builds.old, builds.new], &diff.changes)),
        );
        Case {
            builds,
            diff,
            contrast,
            breakdown,
            scene,
            clues,
            candidates,
            modules,
            research,
            experts,
        }
    }

    /// Whether there is nothing to compare with, so that all that the build had is a candidate.
    pub fn is_alone(&self) -> bool {
        self.builds.old.origin == Origin::Nothing
    }

    pub fn candidate(&self, id: Id) -> &Thing<'a> {
        &self.candidates.all[id]
    }

    pub fn main_clues(&self) -> impl Iterator<Item = &Clue> {
        self.clues.iter().filter(|clue| clue.role == Role::Main)
    }

    pub fn is_assertion(&self) -> bool {
        self.main_clues().any(|clue| clue.symptom.class() == "AssertionError")
    }

    /// Whether the step that failed is a test runner's.
    pub fn runs_tests(&self) -> bool {
        let mut programs = self.scene.iter().flat_map(|scene| super::programs::of(scene.step));
        programs.any(|program| self.is_listed(|words| words.test_runners, &program))
    }

    /// The changed package that supplies a dotted module.
    pub fn supplier(&self, module: &str) -> Option<Id> {
        self.modules.suppliers(module).iter().find_map(|package| self.candidates.named(package))
    }

    pub fn owner(&self, frame: &Frame) -> Owner {
        self.experts.iter().find_map(|expert| expert.owner(self, frame)).unwrap_or(Owner::Project)
    }

    /// The changed package, library or toolchain that a file is part of.
    pub fn changed_owner(&self, frame: &Frame) -> Option<Id> {
        match self.owner(frame) {
            Owner::Package(name) => self.candidates.named(&name),
            _ => self.experts.iter().find_map(|expert| expert.changed_owner(self, frame)),
        }
    }

    pub fn vocabularies(&self) -> impl Iterator<Item = &'static Vocabulary> {
        self.experts.iter().map(|expert| expert.vocabulary())
    }

    /// Whether any ecosystem has a name in this list.
    pub fn is_listed(&self, list: fn(&Vocabulary) -> &'static str, name: &str) -> bool {
        self.vocabularies().any(|words| lists(list(words), name))
    }

    /// The interpreter that goes by a name.
    pub fn runtime_named(&self, name: &str) -> Option<Identity> {
        let tool = self.vocabularies().find_map(|words| keys_listing(words.runtimes, name).next());
        tool.map(Identity::Runtime)
    }

    /// The innermost frame outside the standard library, which only passes on what it is given.
    pub fn raising_frame<'s>(&self, symptom: &'s Symptom) -> Option<(&'s Frame, Owner)> {
        let mut owned = symptom.frames.iter().rev().map(|frame| (frame, self.owner(frame)));
        owned.find(|(_, owner)| matches!(owner, Owner::Package(_) | Owner::Project))
    }

    /// What a package of the new build requires, as far as the log or its metadata says.
    pub fn required_by(&self, kind: Kind, name: &str) -> BTreeSet<&'a str> {
        let requirer = Requirer::Package(name.to_owned());
        let installed = self.builds.new.sections_of(kind).flat_map(|section| section.present());
        let logged =
            installed.filter(|(_, it)| it.package.required_by.iter().any(|it| it.by == requirer));
        let stated = self.research.requirements.get(&(kind, name.to_owned())).into_iter().flatten();
        logged.map(|(name, _)| name).chain(stated.map(String::as_str)).collect()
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

/// A package in whichever environment has it, the main one first.
pub fn package<'s>(build: &'s Snapshot, kind: Kind, name: &str) -> Option<&'s Fact> {
    build.fact(kind, name).or_else(|| {
        let mut facts = build.sections_of(kind).filter_map(|s| s.facts.get(name));
        facts.find(|fact| fact.is_present())
    })
}

/// Where a build failed.
pub struct Scene<'a> {
    pub step: &'a Step,
    /// The first real error, if one was printed in a known form.
    pub error: Option<&'a Symptom>,
}

impl Scene<'_> {
    pub fn rules_out(&self, experts: &Experts, change: &Change) -> bool {
        experts.iter().any(|expert| expert.rules_out(self, change))
            && !experts.iter().any(|expert| expert.is_being_built(self, change))
    }
}

/// The machines of the jobs that did not fail.
fn other_jobs(new: &Snapshot, failed: Option<&Step>) -> Vec<Scope> {
    let Some(job) = failed.and_then(|step| step.place.job.as_ref()) else { return Vec::new() };
    let jobs: BTreeSet<_> = new.steps.iter().filter_map(|step| step.place.job.as_ref()).collect();
    let others = jobs.into_iter().filter(|other| *other != job);
    others.map(|job| Place { job: Some(job.clone()), ..Place::default() }.machine()).collect()
}
