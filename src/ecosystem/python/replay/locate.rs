//! Which environment a report is about.
//!
//! A folder in the output settles it. Failing one, the command does, and failing that the environment in use.

use super::address::Address;
use super::environment::Environment;
use super::machine::{EnvironmentId, Machine, SYSTEM};
use crate::ecosystem::python::SEED_PACKAGES;
use crate::ecosystem::python::readers::{Program, Report, Run, Target};
use crate::extract::Standing;
use crate::model::PackageSource;
use crate::model::transaction::{Entry, Subject};

/// The environment that a report is about, or `None` if it is one that the log does not show.
pub fn locate(
    report: &Report,
    run: Option<&Run>,
    session: Option<EnvironmentId>,
    machine: &mut Machine,
) -> Option<EnvironmentId> {
    let usual = match report.program {
        _ if session.is_some() => None,
        Program::Pip => Some(Target::Ambient),
        Program::Uv | Program::ProjectManager => Some(Target::ActiveOrProject),
        Program::Listing | Program::Pytest | Program::Other => None,
    };
    let target = run.map(|run| run.target.clone()).or(usual);
    let guess = target
        .as_ref()
        .map(|target| machine.resolve(target))
        .or(session)
        .unwrap_or(machine.last_used);
    let is_ambient = matches!(target, Some(Target::Ambient | Target::Interpreter(_)));
    match (&report.subject, report.program) {
        _ if matches!(target, Some(Target::Aside(_))) => Some(guess),
        (Subject::Tool(tool), _) => Some(machine.named(tool, Standing::Auxiliary)),
        (Subject::Prefix(prefix), Program::Pytest) => machine
            .find(&Address::new(prefix))
            .or_else(|| host_of_tests(report, guess, session, machine)),
        (Subject::Prefix(prefix), Program::Other) => Some(machine.at(prefix)),
        (Subject::Prefix(prefix), _) => Some(shown_at(prefix, guess, is_ambient, report, machine)),
        (_, Program::Pytest) => host_of_tests(report, guess, session, machine),
        // Poetry and PDM do not name a virtualenv that a cache restored.
        (_, Program::ProjectManager)
            if guess == SYSTEM
                && target == Some(Target::ActiveOrProject)
                && is_elsewhere(report, &machine.environments[SYSTEM]) =>
        {
            Some(machine.resolve(&Target::Project))
        }
        // pip installed what was there already without removing it, so this is another environment.
        (_, Program::Pip)
            if session.is_none()
                && is_ambient
                && is_installed_anew(report, run, &machine.environments[guess]) =>
        {
            let id = machine.add_beside(guess);
            machine.environments[id].packages.trail.is_repeat = true;
            machine.activate(id);
            Some(id)
        }
        _ => Some(guess),
    }
}

/// An echoed command takes firmer proof: `--user` can add another version, but not the same again.
fn is_installed_anew(report: &Report, run: Option<&Run>, environment: &Environment) -> bool {
    let Some(run) = run else { return environment.contradicts(report) };
    let replaced = report.found_in_place();
    let is_there = |entry: &Entry| {
        entry.source == Some(PackageSource::Index)
            && !SEED_PACKAGES.contains(&entry.name.as_str())
            && !replaced.contains(entry.name.as_str())
            && entry.version.is_some()
            && environment.packages.version_of(&entry.name) == entry.version.as_deref()
    };
    !run.ignores_installed
        && !environment.packages.completeness.is_quiet()
        && environment.contradicts(report)
        && report.installed.iter().any(is_there)
        && !environment.is_remade()
}

/// Whether `environment` is in use, and nothing that a manager replaced is known to be in it.
fn is_elsewhere(report: &Report, environment: &Environment) -> bool {
    !environment.is_empty()
        && !report.removed.iter().any(|old| {
            old.version.is_some()
                && environment.packages.version_of(&old.name) == old.version.as_deref()
        })
}

/// The environment at a prefix that an installer printed. What was credited to a wrong guess moves there.
fn shown_at(
    prefix: &str,
    guess: EnvironmentId,
    is_ambient: bool,
    report: &Report,
    machine: &mut Machine,
) -> EnvironmentId {
    let actual = if Address::new(prefix).is_unknown() { guess } else { machine.at(prefix) };
    if actual == SYSTEM && machine.environments[guess].sees_system {
        return guess;
    }
    let guess =
        if actual == guess { guess } else { holder(report, guess, machine).unwrap_or(actual) };
    let (guessed, shown) = (&machine.environments[guess], &machine.environments[actual]);
    let is_unused = || {
        shown.is_empty()
            && shown.created_at.is_none_or(|created| Some(created) < guessed.first_fact_at())
    };
    if actual != guess
        && !guessed.is_located
        && is_unused()
        && !guessed.contradicts(report)
        && (guess == SYSTEM || guessed.created_at.is_none() || actual != SYSTEM)
    {
        machine.merge(guess, actual);
    }
    machine.environments[actual].is_located = true;
    if is_ambient {
        machine.activate(actual);
    }
    actual
}

/// The environment that can hold the versions that an installer found in place: the guess, or else
/// one whose folder is not known and that has some of them.
fn holder(report: &Report, guess: EnvironmentId, machine: &Machine) -> Option<EnvironmentId> {
    let likeness = |id: EnvironmentId| {
        let environment = &machine.environments[id];
        let versions =
            report.present.iter().filter(|entry| !SEED_PACKAGES.contains(&entry.name.as_str()));
        versions.filter_map(move |entry| {
            Some(environment.packages.version_of(&entry.name)? == entry.version.as_deref()?)
        })
    };
    let agrees = |id| likeness(id).all(|same| same);
    if agrees(guess) || machine.environments[guess].packages.completeness.is_quiet() {
        return Some(guess);
    }
    (0..machine.environments.len()).find(|id| {
        machine.environments[*id].address.is_none()
            && machine.environments[*id].standing >= Standing::Found
            && likeness(*id).next().is_some()
            && agrees(*id)
    })
}

/// The environment that pytest ran in: the guess, unless another is known to hold that very version.
fn host_of_tests(
    report: &Report,
    guess: EnvironmentId,
    session: Option<EnvironmentId>,
    machine: &Machine,
) -> Option<EnvironmentId> {
    let pytest = report.present.iter().find(|entry| entry.name == "pytest")?.version.as_deref();
    let holds =
        |id: &EnvironmentId| machine.environments[*id].packages.version_of("pytest") == pytest;
    let guessed = &machine.environments[guess];
    let could_hold =
        guessed.packages.version_of("pytest").is_none() || guessed.packages.completeness.is_quiet();
    let others = (0..if session.is_none() { machine.environments.len() } else { 0 }).rev();
    std::iter::once(guess).chain(others).find(holds).or(could_hold.then_some(guess))
}
