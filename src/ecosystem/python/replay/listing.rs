//! Whether a listing really is the whole of the environment that it is taken for.
//!
//! A whole listing replaces what was known, so a wrong guess would remove packages.

use super::machine::{EnvironmentId, Machine};
use crate::ecosystem::python::readers::Report;
use crate::extract::Standing;
use crate::model::transaction::{Ending, Subject};

/// Returns the environment that the listing is of, and marks a listing that is only a part.
pub fn check(listing: &mut Report, guess: EnvironmentId, machine: &mut Machine) -> EnvironmentId {
    let listed = listing.listed();
    let guessed = &machine.environments[guess];
    let known = guessed.packages.listable().count();
    let missing = guessed.packages.listable().filter(|name| !listed.contains(name)).count();
    let is_stale = guessed.packages.completeness.is_quiet() || guessed.is_remade();
    let is_foreign = 2 * missing > known && !is_stale;
    let agrees = listing
        .present
        .iter()
        .all(|row| guessed.packages.version_of(&row.name) == row.version.as_deref());
    if guessed.packages.goes_on_after(&listed) || (is_foreign && agrees) {
        listing.ending = Ending::Mentioned;
        return guess;
    }
    if !is_foreign || listing.subject != Subject::Unstated {
        return guess;
    }

    let fitting = machine.environments.iter().enumerate().filter(|(_, environment)| {
        environment.standing >= Standing::Found
            && environment.packages.listable().all(|name| listed.contains(name))
    });
    let best = fitting.max_by_key(|(_, environment)| environment.packages.listable().count());
    best.map(|(id, _)| id).unwrap_or_else(|| machine.add_beside(guess))
}
