//! Rebuilds conda environments for `bisect`.
//!
//! The old and the new environment are each solved once. Their [`Records`] say which packages can
//! only move together, so every mix is whole, and is linked from the cache with no solver.

mod file;
mod packages;
mod program;
mod records;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::CONDA_PACKAGE;
use crate::bisect::{
    Candidate, Choice, Constraint, Environment, Error, Placement, Rebuilder, Refusal, Release,
    Resolved, Runtime, Setup,
};
use crate::diff;
use crate::model::{Section, Snapshot};
use crate::text::shell;
use file::File;
use program::{Manager, Program};
use records::{Names, Record, Records};

const OLD: usize = 0;
const NEW: usize = 1;

#[derive(Clone, Default, clap::Args)]
#[group(id = "conda-settings")]
pub struct Settings {
    /// What builds conda's environments [default: the first of these on PATH]
    #[arg(long, value_name = "MANAGER")]
    conda: Option<Manager>,
    /// A conda channel to install from, besides the well-known ones that the builds name
    #[arg(long, value_name = "CHANNEL")]
    channel: Vec<String>,
}

impl Settings {
    /// Without conda, if it was conda that refused and nobody asked for it.
    pub fn after(&self, refusal: &Refusal) -> Option<Settings> {
        let is_ours = Manager::ALL.iter().any(|it| it.name() == refusal.installer);
        (is_ours && self.conda.is_none())
            .then(|| Settings { conda: Some(Manager::None), channel: Vec::new() })
    }
}

struct Prefix {
    program: Program,
    project: PathBuf,
    specs: [Vec<String>; 2],
    solved: [Records; 2],
    ties: BTreeMap<String, Names>,
    /// Whose requirements were last resolved.
    resolved: Option<String>,
}

pub fn plan(
    settings: &Settings,
    project: &Path,
    [old, new]: [&Snapshot; 2],
    setup: &mut Setup,
) -> anyhow::Result<()> {
    let (Some(old), Some(new)) = diff::main_pair(CONDA_PACKAGE, old, new) else { return Ok(()) };
    let found = |manager: Manager| Some((manager, manager.find()?));
    let program = match settings.conda {
        Some(Manager::None) => return Ok(()),
        Some(asked) => {
            Some(found(asked).with_context(|| format!("{} is not on PATH", asked.name()))?)
        }
        None => Manager::ALL.into_iter().find_map(found),
    };
    let Some((manager, path)) = program else {
        setup.warnings.push(
            "conda's packages are not rebuilt: install micromamba, mamba or conda".to_owned(),
        );
        return Ok(());
    };
    let (public, others) = packages::channels([old, new]);
    if settings.channel.is_empty() && !others.is_empty() {
        setup.warnings.push(format!(
            "the builds name the conda channel {}, which is used only if {} is set up for it or --channel names it",
            others.join(", "),
            manager.name()
        ));
    }
    let program = Program { manager, path, channels: [settings.channel.clone(), public].concat() };
    let specs = packages::specs([old, new], &mut setup.plan);
    let python = |side: &Section| side.facts.get("python")?.value.stated();
    if let Some((old, new)) = python(old).zip(python(new)) {
        setup.plan.runtime = Runtime { name: "Python", old, new };
    }
    setup.plan.installers.push(manager.name());
    setup.rebuilders.push(Box::new(Prefix {
        program,
        project: project.to_owned(),
        specs,
        solved: Default::default(),
        ties: BTreeMap::new(),
        resolved: None,
    }));
    Ok(())
}

impl Prefix {
    /// Returns whether the environment had to be made for that.
    fn solve(&mut self, side: usize, prefix: &Path) -> Result<bool, Error> {
        if !self.solved[side].is_empty() {
            return Ok(false);
        }
        self.program.solve(prefix, &self.specs[side])?;
        self.solved[side] = records::read(prefix).map_err(anyhow::Error::from)?;
        self.ties = records::ties(&self.solved[OLD], &self.solved[NEW]);
        Ok(true)
    }

    fn tied_to<'a>(&self, names: impl IntoIterator<Item = &'a Candidate>) -> Names {
        let own = names.into_iter().filter(|it| it.change.kind == CONDA_PACKAGE);
        own.flat_map(|it| self.ties.get(&it.change.name)).flatten().cloned().collect()
    }

    fn mix(&self, choice: &Choice) -> Vec<&Record> {
        let reverted = self.tied_to(choice.reverted.iter().copied());
        let old = self.solved[OLD].values().filter(|it| reverted.contains(&it.name));
        old.chain(self.solved[NEW].values().filter(|it| !reverted.contains(&it.name))).collect()
    }

    /// Of the packages that may move, those that the solver would not bring by itself.
    fn loose_roots(&self, loose: &Names) -> impl Iterator<Item = String> {
        let roots = records::roots(&self.solved[NEW]).map(|it| it.name.clone());
        roots.filter(|name| loose.contains(name) && self.solved[OLD].contains_key(name))
    }

    /// The solver moves what is tied to the release, and nothing else.
    fn specs_of(&self, choice: &Choice) -> Vec<String> {
        let release = choice.release.filter(|(it, _)| it.change.kind == CONDA_PACKAGE);
        let loose = self.tied_to(release.map(|(it, _)| it));
        let fixed = self.mix(choice).into_iter().filter(|it| !loose.contains(&it.name));
        let moved = release.map(|(it, version)| format!("{}=={version}", it.change.name));
        let others = self
            .loose_roots(&loose)
            .filter(|name| release.is_none_or(|(it, _)| it.change.name != *name));
        fixed.map(Record::spec).chain(others).chain(moved).collect()
    }

    fn resolve(&mut self, choice: &Choice, prefix: &Path) -> Result<(), Error> {
        let constraints = choice.constraints_of(CONDA_PACKAGE);
        let mut program = self.program.clone();
        let mut specs: Vec<String>;
        if let Some(file) = File::open(&self.project, &Placement::default()) {
            self.resolved = Some(file.path().display().to_string());
            specs = file.specs(&constraints);
            program.channels.splice(..0, file.channels());
        } else {
            self.resolved = Some("the build's top-level conda packages".to_owned());
            let loose = self.tied_to(choice.reverted.iter().copied());
            let fixed = records::roots(&self.solved[NEW]).filter(|it| !loose.contains(&it.name));
            specs = fixed.map(Record::spec).chain(self.loose_roots(&loose)).collect();
        }
        specs.retain(|spec| constraints.iter().all(|it| it.name != *spec));
        specs.extend(constraints.iter().map(ToString::to_string));
        program.solve(prefix, &specs)
    }
}

impl Rebuilder for Prefix {
    fn build(&mut self, choice: &Choice, environment: &mut Environment) -> Result<(), Error> {
        let prefix = environment.scratch.join("conda");
        let reverts_any = choice.reverted.iter().any(|it| it.change.kind == CONDA_PACKAGE);
        let mut made = self.solve(NEW, &prefix)?.then_some(NEW);
        if reverts_any && self.solve(OLD, &prefix)? {
            made = Some(OLD);
        }
        if !choice.constraints_of(CONDA_PACKAGE).is_empty() {
            self.resolve(choice, &prefix)?;
        } else if choice.release.is_some_and(|(it, _)| it.change.kind == CONDA_PACKAGE) {
            self.program.solve(&prefix, &self.specs_of(choice))?;
        } else {
            let urls = |records: Vec<&'_ Record>| {
                Names::from_iter(records.iter().map(|it| it.url.clone()))
            };
            let mix = self.mix(choice);
            if made
                .is_none_or(|side| urls(self.solved[side].values().collect()) != urls(mix.clone()))
            {
                let ordered = records::in_order(mix).into_iter().map(|it| it.url.as_str());
                self.program.link(&prefix, &ordered.collect::<Vec<_>>())?;
            }
        }
        self.program.activate(&prefix, environment)?;
        environment.folder = Some(prefix);
        Ok(())
    }

    fn recipe(&self, choice: &Choice) -> Vec<String> {
        let name = self.program.manager.name();
        let start = [name, "create", "--yes", "--prefix", "./env"].map(str::to_owned).to_vec();
        let hook = if self.program.manager == Manager::Conda {
            "shell.posix hook"
        } else {
            "shell hook --shell posix"
        };
        let mut lines = shell::wrapped(
            &[start, self.program.channel_options(), self.specs_of(choice)].concat(),
        );
        lines.extend([format!("eval \"$({name} {hook})\""), format!("{name} activate ./env")]);
        lines
    }

    fn ties(&self, one: &Candidate, other: &Candidate) -> bool {
        [one, other].iter().all(|it| it.change.kind == CONDA_PACKAGE)
            && self.ties.get(&one.change.name).is_some_and(|tied| tied.contains(&other.change.name))
    }

    fn releases(&self, package: &Candidate, _: &Choice) -> Result<Vec<Release>, Error> {
        let is_step = package.change.kind == CONDA_PACKAGE && package.change.bump().is_some();
        if is_step { self.program.releases(&package.change.name) } else { Ok(Vec::new()) }
    }

    fn resolved(&self) -> Option<Resolved> {
        Some(Resolved { of: self.resolved.clone()?, packages: None })
    }

    fn place(&self, constraints: &[Constraint], placement: &mut Placement) {
        for constraint in constraints.iter().filter(|it| it.kind == CONDA_PACKAGE) {
            let file = File::open(&self.project, placement);
            let place = file
                .as_ref()
                .map_or("where the build creates its conda environment".to_owned(), |file| {
                    format!("to the dependencies in {}", file.path().display())
                });
            match file.and_then(|file| file.with(constraint)) {
                Some(edit) => placement.keep(edit),
                None => placement.declined.push((constraint.clone(), place)),
            }
        }
    }
}
