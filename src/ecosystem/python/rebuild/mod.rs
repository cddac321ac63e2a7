//! Rebuilds Python environments for `bisect`.
//!
//! [`plan`] turns two snapshots into the [`Packages`] of each side. `trials` moves a virtualenv, or
//! the environment that conda made, from one mix of them to the next. Where a build fails before
//! that, [`Backends`] adds what wheels are built with. [`Requirements`] are the project's own, which
//! verify and take the fix.

mod backends;
mod command;
mod environment;
mod installer;
mod litter;
mod packages;
mod pin;
mod python;
mod rebuilder;
mod requirements;
mod settings;
mod trials;

use anyhow::{anyhow, ensure};

pub use command::{trial_command, unfit_for_trials};
pub use settings::Settings;

use super::{PYTHON_PACKAGE, version_in};
use crate::bisect::{Departure, Setup};
use crate::diff;
use crate::model::{Coverage, Fact, Role, Scope, Section, Snapshot};
use backends::Backends;
use installer::Installer;
use packages::Packages;
use python::Pythons;
use requirements::Requirements;
use trials::Trials;

pub fn plan(
    settings: &Settings,
    builds @ [old, new]: [&Snapshot; 2],
    setup: &mut Setup,
) -> anyhow::Result<()> {
    if let Some(folder) = &settings.project {
        ensure!(folder.is_dir(), "--project {} is not a folder", folder.display());
    }
    let (has_base, is_hosted) = (!setup.rebuilders.is_empty(), !setup.plan.runtime.new.is_empty());
    let backends = Backends::of(builds);
    let empty = Section::new(PYTHON_PACKAGE, Scope::default(), Role::Main, Coverage::Partial);
    let sections = match diff::main_pair(PYTHON_PACKAGE, old, new) {
        (Some(old), Some(new)) if !backends.is_suspected || new.present().next().is_some() => {
            [old, new]
        }
        // An install that failed shows nothing, and would have gone on as before.
        (old, _) if backends.is_suspected || is_hosted => [old.unwrap_or(&empty); 2],
        (None, None)
            if !has_base && version_in(old).zip(version_in(new)).is_some_and(|(a, b)| a != b) =>
        {
            [&empty; 2]
        }
        (_, shown) => {
            let name = if shown.is_none() { &new.name } else { &old.name };
            let why = anyhow!(
                "{name} shows no Python packages, and no conda package, CMake option or compile flag can be rebuilt either"
            );
            setup.plan.obstacle = (!has_base).then(|| why.into());
            return Ok(());
        }
    };
    let is_supplied = |name: &str, facts: [Option<&Fact>; 2]| {
        is_hosted
            && builds
                .iter()
                .zip(facts)
                .all(|(build, fact)| fact.is_none_or(|it| is_from_base(build, name, it)))
    };
    let project = settings.project_name();
    let (packages, plan) = Packages::plan(sections, project.as_deref(), is_supplied);
    if is_hosted && packages.wants.is_empty() && settings.project.is_none() {
        return Ok(());
    }
    let installer = settings.installer.unwrap_or_else(Installer::on_path);
    let pythons =
        (!is_hosted).then(|| Pythons::choose(old, new, settings.python.as_deref())).transpose()?;
    if let Some(pythons) = &pythons {
        // First, so that old packages, which have no wheels for a newer Python, get their own.
        setup.plan.candidates.extend(pythons.candidate(old, new));
        setup.plan.runtime = pythons.runtime();
        setup.warnings.extend(pythons.stand_ins(old, new));
        let unused = pythons.unused.as_ref();
        setup.note = unused
            .map(|asked| format!("--python {asked} is not used: the logged Python is installed"));
    }
    setup.plan.candidates.extend(plan.candidates);
    let is_installed = |it: &Departure| settings.project.is_some() && it.how == packages::PROJECT;
    setup.plan.departures.extend(plan.departures.into_iter().filter(|it| !is_installed(it)));
    setup.plan.installers.push(installer.name());
    setup.warnings.extend(installer.index_warning().map(str::to_owned));
    let requirements = Requirements::of(new, &setup.plan.runtime.new, settings.folder(), project);
    let trials =
        Trials::new(settings.clone(), installer, pythons, packages, backends, requirements);
    setup.rebuilders.push(Box::new(trials));
    Ok(())
}

/// A listing shows conda's Python packages too, some under a part of conda's name: `torch`.
fn is_from_base(build: &Snapshot, name: &str, fact: &Fact) -> bool {
    let others = build.mains().filter(|it| it.kind.fills_environment && it.kind != PYTHON_PACKAGE);
    let is_twin = |(other, twin): (&str, &Fact)| {
        twin.value == fact.value && super::python_name(other).contains(name)
    };
    !fact.is_present()
        || fact.package.channel.is_some()
        || others.flat_map(Section::present).any(is_twin)
}
