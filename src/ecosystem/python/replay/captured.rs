//! Which environment of a log a capture has found on disk.

use super::address::Address;
use super::environment::Environment;
use super::machine::{EnvironmentId, Machine, SYSTEM};
use crate::ecosystem::python::readers::Target;
use crate::extract::{Ledger, Standing};
use crate::model::{Listing, Location, Section};

pub fn apply(listing: Listing, machine: &mut Machine, at: Location, ledger: &mut Ledger) {
    let known = machine.environments.len();
    let folder = listing.folder.clone().unwrap_or_default();
    let id = locate(&folder, &listing.section, machine);
    let ambient = machine.resolve(&Target::Ambient);
    for guess in (0..known).filter(|guess| *guess != id && id != SYSTEM) {
        let guessed = &machine.environments[guess];
        let is_in_use = listing.is_active && guess == ambient;
        let has_packages = guessed.packages.listable().next().is_some();
        if is_unplaced(guessed) && (is_in_use || has_packages) && fits(guessed, &listing.section) {
            machine.merge(guess, id);
            if guess == ambient {
                machine.activate(id);
            }
        }
    }
    let environment = &mut machine.environments[id];
    if listing.is_aside && id >= known {
        environment.standing = Standing::Auxiliary;
    }
    (environment.is_located, environment.captured_in) = (true, Some(folder));
    environment.set_python(listing.section.runtime.clone(), at);
    environment.packages.capture(listing.section, at, ledger);
}

fn locate(folder: &str, found: &Section, machine: &mut Machine) -> EnvironmentId {
    let id = machine.at(folder);
    let environment = &machine.environments[id];
    let is_another = match &environment.captured_in {
        Some(earlier) => earlier != folder,
        // What a log installs without naming a folder is credited to the machine's own Python.
        None => id == SYSTEM && !environment.is_located && is_foreign(environment, found),
    };
    if is_another { machine.named(&Address::new(folder).name(), Standing::Found) } else { id }
}

fn is_foreign(environment: &Environment, found: &Section) -> bool {
    let names = || environment.packages.listable();
    2 * names().filter(|name| !found.facts.contains_key(*name)).count() > names().count()
}

/// Whether the log only guesses where it is.
fn is_unplaced(environment: &Environment) -> bool {
    !environment.is_located
        && environment.standing >= Standing::Found
        && environment.address.as_ref().is_none_or(Address::is_unknown)
}

/// Whether all that the log shows of it is on disk. A quiet install may have moved the versions.
fn fits(environment: &Environment, found: &Section) -> bool {
    let packages = &environment.packages;
    packages.listable().all(|name| {
        found.facts.get(name).is_some_and(|fact| {
            packages.completeness.is_quiet()
                || packages.version_of(name).is_none_or(|it| Some(it) == fact.value.text())
        })
    })
}
