//! A build that stopped early lacks what its later steps would have installed. That is no removal.

use std::collections::BTreeSet;

use super::{Change, ChangeKind, Side};
use crate::snapshot::{Gap, Location, Outcome, Snapshot};

/// Makes a package unknown where only a step that the other build never reached shows it.
pub fn forget_unreached(changes: &mut [Change], old: &Snapshot, new: &Snapshot) {
    let (unreached_by_new, unreached_by_old) =
        (first_unreached(new, old), first_unreached(old, new));
    for change in changes.iter_mut().filter(|change| change.kind.is_package()) {
        let (shown, missing, unreached) = match change.how {
            ChangeKind::Removed => (&change.old, &mut change.new, unreached_by_new),
            ChangeKind::Added => (&change.new, &mut change.old, unreached_by_old),
            _ => continue,
        };
        // An uninstall has a line of its own, and stands.
        if missing.at().is_none() && unreached.is_some() && shown.at() >= unreached {
            *missing = Side::Unknown(Some(Gap::Unfinished));
            change.how = ChangeKind::Unknown;
        }
    }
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
