//! How much of an environment the log has shown.

use std::collections::{BTreeMap, BTreeSet};

use crate::ecosystem::python::SEED_PACKAGES;
use crate::ecosystem::python::readers::{Ending, MOST_ENTRIES, Program, Report};
use crate::model::{Coverage, Fact, Gap, StepId};

pub type Facts = BTreeMap<String, Fact>;

#[derive(Debug, Clone, Default)]
pub struct Extent {
    /// Whether an install or a listing has shown all that it needs.
    is_shown: bool,
    pub is_listed: bool,
    hidden: Option<Gap>,
    /// Whether an install was announced, and has printed nothing yet.
    is_awaited: bool,
    /// What installs that did not finish were fetching.
    unfinished: Option<BTreeSet<String>>,
    /// A step whose script holds an install that never printed. If it failed, it stopped before that.
    pub unheard_in: Option<StepId>,
}

pub fn is_seed(name: &str) -> bool {
    SEED_PACKAGES.contains(&name)
}

impl Extent {
    pub fn is_quiet(&self) -> bool {
        self.is_awaited || self.hidden == Some(Gap::Quiet)
    }

    pub fn hide(&mut self, gap: Gap) {
        self.hidden = Some(gap);
    }

    pub fn leave_unfinished(&mut self) {
        self.unfinished.get_or_insert_default();
    }

    pub fn absorb(&mut self, other: Extent) {
        self.is_shown |= other.is_shown;
        self.hidden = self.hidden.or(other.hidden);
        self.unfinished = self.unfinished.take().or(other.unfinished);
    }

    /// Looks for signs of packages from before the log, given the facts before `report`.
    /// Making a virtualenv does not rule them out, since `venv` keeps what a cache restored.
    pub fn note_start(&mut self, report: &Report, facts: &Facts, is_created: bool) {
        let is_unseen = |name: &String| !is_seed(name) && !facts.contains_key(name);
        let held_more = match report.ending {
            Ending::Changed { needed } => {
                let known = || facts.values().filter(|fact| fact.is_present());
                let added = report.installed.iter().filter(|new| !facts.contains_key(&new.name));
                let count = || known().count() + added.clone().count();
                let is_unexplained = match needed {
                    None if report.installed.is_empty() => !self.is_shown,
                    None => !is_created && !self.is_shown,
                    // A lock counts other platforms' packages too, but an audit does not.
                    Some(needed) if is_created => {
                        report.installed.is_empty() && needed > count() + SEED_PACKAGES.len()
                    }
                    Some(needed) => needed > count(),
                };
                is_unexplained || report.removed.iter().any(|entry| is_unseen(&entry.name))
            }
            _ if report.program == Program::Pytest => {
                is_created && self.is_shown && !facts.contains_key("pytest")
            }
            _ => false,
        };
        if held_more && !self.is_listed {
            self.hidden = self.hidden.or(Some(Gap::Preexisting));
        }
    }

    /// Takes in how `report` ended, given the facts after it.
    pub fn note_ending(&mut self, report: &Report, facts: &Facts) {
        match report.ending {
            Ending::Mentioned | Ending::Rehearsed => return,
            Ending::Unlisted => return self.hide(Gap::Quiet),
            Ending::Announced if self.is_awaited => return self.hide(Gap::Quiet),
            Ending::Announced => return self.is_awaited = true,
            Ending::Unfinished => {
                let fetched = report.demands.iter().filter(|demand| demand.fetched);
                let names = self.unfinished.get_or_insert_default();
                let room = MOST_ENTRIES.saturating_sub(names.len());
                return names.extend(fetched.take(room).map(|demand| demand.name.clone()));
            }
            Ending::Resolved | Ending::Changed { .. } => {}
            Ending::Whole => *self = Extent { is_listed: true, ..Extent::default() },
        }
        self.is_awaited = false;
        // Scripts upgrade pip even when the real install is skipped for a cache.
        let mut entries = report.present.iter().chain(&report.installed);
        if report.ending != Ending::Resolved || entries.any(|entry| !is_seed(&entry.name)) {
            (self.is_shown, self.unheard_in) = (true, None);
        }
        // A second attempt that brings in what the first was fetching makes up for it.
        self.unfinished.take_if(|names| {
            names.iter().all(|name| facts.get(name).is_some_and(Fact::is_present))
        });
    }

    pub fn finish(&self, has_failed: impl Fn(StepId) -> bool) -> (Coverage, Option<Gap>) {
        let is_unfinished = self.unfinished.is_some() || self.unheard_in.is_some_and(has_failed);
        let hidden = self.hidden.or(self.is_awaited.then_some(Gap::Quiet));
        let gap = is_unfinished.then_some(Gap::Unfinished).or(hidden);
        (if self.is_shown && gap.is_none() { Coverage::Complete } else { Coverage::Partial }, gap)
    }
}
