//! Whether a listing really is the whole of the environment that it is taken for.
//!
//! A whole listing replaces what was known, so a wrong guess would remove packages.

use super::environment::Environment;
use super::machine::{EnvironmentId, Machine};
use crate::ecosystem::python::readers::{Ending, Report, Subject};
use crate::extract::ledger::Standing;

/// Returns the environment that the listing is of, and marks a listing that is only a part.
pub fn check(listing: &mut Report, guess: EnvironmentId, machine: &mut Machine) -> EnvironmentId {
    let listed = listing.present_names();
    let guessed = &machine.environments[guess];
    let known = guessed.listable().count();
    let missing: Vec<&str> = guessed.listable().filter(|name| !listed.contains(name)).collect();
    // Rows are sorted, so a cut loses only the last names.
    let is_cut = missing.len() < known && missing.first() > listed.last();
    let is_stale = guessed.extent.is_quiet() || guessed.is_remade();
    let is_foreign = 2 * missing.len() > known && !is_stale;
    let agrees =
        listing.present.iter().all(|row| guessed.version_of(&row.name) == row.version.as_deref());
    if is_cut || (is_foreign && agrees) {
        listing.ending = Ending::Mentioned;
        return guess;
    }
    if !is_foreign || listing.subject != Subject::Unstated {
        return guess;
    }
    let other = Environment::new(Some("environment".to_owned()), guessed.standing);
    let fitting = machine.environments.iter().enumerate().filter(|(_, environment)| {
        environment.standing >= Standing::Found
            && environment.listable().all(|name| listed.contains(name))
    });
    let best = fitting.max_by_key(|(_, environment)| environment.listable().count());
    best.map(|(id, _)| id).unwrap_or_else(|| machine.add(other))
}
