//! A build that stopped early lacks what its later steps would have installed, and an excerpt what
//! its earlier steps did. That is no removal.

use std::collections::BTreeSet;

use crate::model::{Change, ChangeKind, Gap, Location, Outcome, Side, Snapshot};

/// Makes a package, option or GPU target unknown where only a step that the other build never reached shows it.
pub fn forget_unreached(changes: &mut [Change], old: &Snapshot, new: &Snapshot) {
    let reach = |one, other| (late_start(one, other), first_unreached(one, other));
    let (reach_of_new, reach_of_old) = (reach(new, old), reach(old, new));

    for change in changes.iter_mut().filter(|change| change.kind.is_chosen()) {
        let (shown, missing, (start, unreached)) = match change.how {
            ChangeKind::Removed => (&change.old, &mut change.new, reach_of_new),
            ChangeKind::Added => (&change.new, &mut change.old, reach_of_old),
            _ => continue,
        };
        let gap = match shown.at() {
            // An uninstall has a line of its own, and stands.
            _ if missing.at().is_some() => continue,
            Some(at) if start.is_some_and(|start| at < start) => Gap::Clipped,
            Some(at) if unreached.is_some_and(|unreached| at >= unreached) => Gap::Unfinished,
            _ => continue,
        };
        (*missing, change.how) = (Side::Unknown(Some(gap)), ChangeKind::Unknown);
    }
}

/// Where in `other` the first step of `excerpt` is.
fn late_start(excerpt: &Snapshot, other: &Snapshot) -> Option<Location> {
    let first = excerpt.steps.iter().find(|step| !step.name.is_empty())?;
    let mut named = other.steps.iter().filter(|step| !step.name.is_empty()).enumerate();
    let (before, same) = named.find(|(_, step)| step.name == first.name)?;
    (before > 0).then_some(same.at)
}

/// Where `other` goes on after the last of its steps that `stopped` ran too.
fn first_unreached(stopped: &Snapshot, other: &Snapshot) -> Option<Location> {
    if stopped.outcome == Outcome::Success {
        return None;
    }
    // A CI service runs its own clean-up after a failure, so the build's reach ends at the failure.
    let failure = stopped
        .steps
        .iter()
        .rposition(|step| matches!(step.outcome, Outcome::Failure | Outcome::Cancelled));
    let ran = stopped.steps.get(..failure.map_or(stopped.steps.len(), |at| at + 1))?;
    let last = ran.last().filter(|step| !step.name.is_empty())?;
    let places: BTreeSet<_> = other.steps.iter().map(|step| &step.place.job).collect();
    if places.len() > 1 {
        return None;
    }
    let earlier_runs = ran.iter().filter(|step| step.name == last.name).count() - 1;
    let (same, _) = other
        .steps
        .iter()
        .enumerate()
        .filter(|(_, step)| step.name == last.name)
        .nth(earlier_runs)?;
    Some(other.steps.get(same + 1)?.at)
}
