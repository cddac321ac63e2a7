//! Compares two builds at the point that both reached.
//!
//! A build that stopped early lacks what its later steps would have installed, upgraded or removed,
//! and an excerpt what its earlier steps did. That is no change.

use super::stop::{Cause, Stop, stops};
use crate::model::{
    Change, ChangeKind, Fact, Gap, Location, Outcome, PackageSource, Section, Side, Snapshot, Value,
};

/// How far one build got within another.
#[derive(Default)]
pub struct Reach {
    /// Where its first step is, if the other build has steps before that.
    start: Option<Location>,
    stops: Vec<Stop>,
    /// Whether a log that simply ends is taken to be whole, as a baseline's is.
    is_baseline: bool,
}

/// One build's section, and what it says of a name.
pub struct View<'a> {
    section: &'a Section,
    side: &'a mut Side,
}

impl<'a> View<'a> {
    pub fn of(section: &'a Section, side: &'a mut Side) -> Self {
        View { section, side }
    }
}

/// What a [`Reach`] comes to for one pair of sections.
pub struct Limit<'a> {
    reach: &'a Reach,
    stop: Option<&'a Stop>,
    /// Whether all of the other build's section comes after the stop.
    is_all_unreached: bool,
}

impl Reach {
    pub fn of_new(new: &Snapshot, old: &Snapshot) -> Reach {
        Reach { start: late_start(new, old), stops: stops(new, old), is_baseline: false }
    }

    pub fn of_old(old: &Snapshot, new: &Snapshot) -> Reach {
        let mut reach = Reach { is_baseline: true, ..Reach::of_new(old, new) };
        reach.stops.retain(|stop| stop.cause != Cause::Silence || old.outcome != Outcome::Success);
        reach
    }

    pub fn limit(&self, own: &Section, other: &Section) -> Limit<'_> {
        let is_its = |stop: &&Stop| stop.job.as_ref().is_none_or(|job| other.scope.is_within(job));
        let stop = self.stops.iter().find(is_its);
        // A listing that comes late still shows what the same environment held before.
        let may_be_late = own.scope != other.scope || !other.kind.is_package();
        let first = other.statements().filter_map(|(_, fact)| fact.at).min();
        let is_late = stop.zip(first).is_some_and(|(stop, first)| first >= stop.unreached);
        Limit {
            reach: self,
            stop,
            is_all_unreached: is_late && may_be_late && own.kind.is_chosen(),
        }
    }
}

impl Limit<'_> {
    /// Takes `other` back to where `own` stopped, or makes `own` unknown where only what came after
    /// that sets them apart.
    pub fn apply(&self, name: &str, own: View, other: View) {
        let kind = own.section.kind;
        let Some(ours) = own.side.fact().cloned() else { return };
        let agree = |a: &Fact, b: &Fact| {
            let [a, b] = [a, b].map(|fact| Side::Known(fact.clone()));
            Change::new(own.section, name, a, b).is_none_or(|it| it.how == ChangeKind::Unknown)
        };
        let Some(last) = other.side.fact().cloned() else { return };
        let course = other.section.course(name);
        let is_unlisted = ours.value == Value::Absent && ours.at.is_none() && kind.is_chosen();
        let first = course.clone().next().and_then(|fact| fact.at);
        let mut give_up = |gap| {
            if !agree(&ours, &last) {
                *own.side = Side::Unknown(Some(gap));
            }
        };
        if is_unlisted && last.at.zip(self.reach.start).is_some_and(|(at, start)| at < start) {
            return give_up(Gap::Clipped);
        }
        // The install that was not seen through may be the one that moved it in the other build.
        if own.section.trail.is_unsettled && course.clone().any(|held| agree(held, &ours)) {
            return give_up(own.section.gap.unwrap_or(Gap::Unfinished));
        }
        let Some(stop) = self.stop else { return };
        if self.reach.is_baseline && stop.cause == Cause::Silence {
            if is_unlisted && first.is_some_and(|first| first >= stop.unreached_step) {
                give_up(Gap::Unfinished);
            }
            return;
        }
        let is_late = |fact: &Fact| fact.at >= Some(stop.unreached);
        // A configure may yet drop what it was asked for.
        let is_provisional = stop.is_within_configure
            && !kind.is_package()
            && (&last.value, last.at) == (&Value::Absent, None);
        let is_project_to_come = stop.cause == Cause::Cut
            && is_unlisted
            && last.package.source == PackageSource::Project;
        if self.is_all_unreached || is_provisional || is_project_to_come {
            return give_up(Gap::Unfinished);
        } else if !course.clone().any(is_late) {
            return;
        }
        let Some(then) = course.clone().rfind(|fact| !is_late(fact)) else {
            let is_late_removal = course.clone().next().is_some_and(|fact| !fact.is_present());
            if is_unlisted || is_late_removal || course.clone().any(|held| agree(held, &ours)) {
                give_up(Gap::Unfinished);
            }
            return;
        };
        let ours_then = own.section.course(name).rfind(|fact| fact.at < Some(stop.own));
        let ours_then = if ours.at < Some(stop.own) { Some(&ours) } else { ours_then };
        // Only a failure marks the point well enough to set apart what is equal in the end.
        let may_have_got_there = stop.cause != Cause::Failure
            && course.filter(|it| is_late(it)).any(|it| agree(it, &ours));
        match ours_then {
            Some(ours_then) if !agree(then, ours_then) && !may_have_got_there => {
                if !agree(then, &last) {
                    *other.side = Side::Known(then.clone());
                }
                *own.side = Side::Known(ours_then.clone());
            }
            None if !agree(then, &ours) => {}
            _ => give_up(Gap::Unfinished),
        }
    }
}

/// Where in `other` the first step of `excerpt` is.
fn late_start(excerpt: &Snapshot, other: &Snapshot) -> Option<Location> {
    let first = excerpt.steps.iter().find(|step| !step.name.is_empty())?;
    let mut named = other.steps.iter().filter(|step| !step.name.is_empty()).enumerate();
    let (before, same) = named.find(|(_, step)| step.name == first.name)?;
    (before > 0).then_some(same.at)
}
