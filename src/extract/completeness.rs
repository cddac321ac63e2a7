//! How much of an environment the log has shown.

use std::collections::{BTreeMap, BTreeSet};

use super::Steps;
use crate::model::transaction::{Ending, MOST_ENTRIES, Transaction};
use crate::model::{Fact, Gap, Outcome, StepId};

pub type Facts = BTreeMap<String, Fact>;

#[derive(Debug, Clone, Default)]
pub struct Completeness {
    pub shown: Shown,
    hidden: Option<Gap>,
    /// Whether an install was announced, and has printed nothing yet.
    is_awaited: bool,
    /// What installs that did not finish were fetching.
    unfinished: Option<BTreeSet<String>>,
    /// A step whose script holds an install that never printed. If it stopped, that was before.
    pub unheard_in: Option<StepId>,
    /// A step whose install had found nothing to do so far. If it was cancelled, there may have been more.
    pub idle_in: Option<StepId>,
    /// What the log has named since the last install that it did not show.
    since_hidden: Option<BTreeSet<String>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    #[default]
    Mentions,
    /// An install has shown all that it needs.
    Needs,
    /// A listing has shown every package.
    All,
}

impl Completeness {
    pub fn listed() -> Self {
        Completeness { shown: Shown::All, ..Completeness::default() }
    }

    /// A capture shows all that is there. That does not finish an install: what one that failed
    /// left out was not removed.
    pub(super) fn note_capture(&mut self, facts: &Facts) {
        let is_made_up_for = |names: &BTreeSet<String>| {
            !names.is_empty() && names.iter().all(|name| facts.contains_key(name))
        };
        let unfinished = self.unfinished.take().filter(|names| !is_made_up_for(names));
        *self = Completeness { unfinished, ..Completeness::listed() };
    }

    pub fn is_quiet(&self) -> bool {
        self.is_awaited || self.hidden == Some(Gap::Quiet)
    }

    pub fn hide(&mut self, gap: Gap) {
        self.hidden = Some(gap);
        if matches!(gap, Gap::Quiet | Gap::Mixed) {
            self.since_hidden = Some(BTreeSet::new());
        }
    }

    /// Whether a hidden install had the last word on any package. One that only comes before the
    /// real install does not.
    pub(super) fn is_stale(&self, facts: &Facts, seeds: &[&str]) -> bool {
        let is_stale = |named: &BTreeSet<String>| {
            let mut held = facts.iter().filter(|(_, fact)| fact.is_present());
            held.any(|(name, _)| !named.contains(name) && !seeds.contains(&&**name))
        };
        self.is_awaited || self.since_hidden.as_ref().is_some_and(is_stale)
    }

    /// There is a sign of packages from before the log.
    pub fn note_earlier_packages(&mut self) {
        if self.shown != Shown::All {
            self.hidden = self.hidden.or(Some(Gap::Preexisting));
        }
    }

    pub fn leave_unfinished(&mut self) {
        self.unfinished.get_or_insert_default();
    }

    pub(super) fn absorb(&mut self, other: Completeness) {
        self.shown = self.shown.max(other.shown.min(Shown::Needs));
        self.hidden = self.hidden.or(other.hidden);
        self.since_hidden = self.since_hidden.take().or(other.since_hidden);
        self.unfinished = self.unfinished.take().or(other.unfinished);
    }

    /// Takes in how `run` ended, given the facts after it.
    pub(super) fn note_ending<P>(&mut self, run: &Transaction<P>, facts: &Facts, seeds: &[&str]) {
        let listed = run.listed();
        if let Some(since) = &mut self.since_hidden
            && run.ending != Ending::Rehearsed
        {
            let kept = listed.iter().filter(|name| facts.contains_key(**name));
            since.extend(kept.map(|name| (*name).to_owned()));
        }
        match run.ending {
            Ending::Mentioned | Ending::Rehearsed | Ending::Listing | Ending::Expected => return,
            Ending::Unseen(gap) => return self.hide(gap),
            Ending::Announced if self.is_awaited => return self.hide(Gap::Quiet),
            Ending::Announced => return self.is_awaited = true,
            Ending::Unfinished => {
                let names = self.unfinished.get_or_insert_default();
                let room = MOST_ENTRIES.saturating_sub(names.len());
                return names.extend(run.fetched().take(room).map(str::to_owned));
            }
            Ending::Resolved | Ending::Changed { .. } => {}
            Ending::Whole => *self = Completeness::listed(),
        }
        self.is_awaited = false;
        // Scripts upgrade the installer even when the real install is skipped for a cache.
        let is_only_seeds = !listed.is_empty() && listed.iter().all(|name| seeds.contains(name));
        if run.ending != Ending::Resolved || !is_only_seeds {
            (self.shown, self.unheard_in) = (self.shown.max(Shown::Needs), None);
        }
        // A second attempt that brings in what the first was fetching makes up for it.
        self.unfinished.take_if(|names| {
            names.iter().all(|name| facts.get(name).is_some_and(Fact::is_present))
        });
    }

    /// Why the log, now over, shows only a part.
    pub(super) fn gap(&self, steps: &Steps) -> Option<Gap> {
        if self.unfinished.is_some()
            || self.unheard_in.is_some_and(|step| steps.has_stopped(step))
            || self.idle_in.is_some_and(|step| steps.outcome(step) == Outcome::Cancelled)
        {
            return Some(Gap::Unfinished);
        }
        self.hidden.or(self.is_awaited.then_some(Gap::Quiet))
    }
}
