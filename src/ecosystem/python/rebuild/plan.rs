//! Two snapshots → what each environment holds, and the changes that a trial can revert.

use std::collections::{BTreeMap, BTreeSet};

use super::pin::{Pin, is_plain_name};
use crate::bisect::search::Mix;
use crate::bisect::trial::Purpose;
use crate::diff::{self};
use crate::ecosystem::conda::CONDA_PACKAGE;
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::explain::Suspect;
use crate::model::{
    Change, ChangeKind, Coverage, Fact, Kind, PackageSource, Section, Side, Snapshot, Value,
};

/// A trial whose changes' names take more room than this is labelled with their count.
const WIDEST_NAMES: usize = 32;

/// What an environment should have under one name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Want {
    Pinned(Pin),
    Absent,
    /// Whatever `venv` gives: the input does not show its pip, setuptools or wheel.
    Seed,
}

/// One environment to build.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe {
    pub old_python: bool,
    pub packages: BTreeMap<String, Want>,
}

/// A change that a trial can revert.
pub struct Candidate {
    pub change: Change,
    /// What reverting it installs. `None` for Python itself.
    pub old: Option<Want>,
}

/// Where the rebuilt environments depart from the inputs, for one package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Departure {
    pub name: String,
    pub how: String,
}

#[derive(Default)]
pub struct Plan {
    new: BTreeMap<String, Want>,
    pub candidates: Vec<Candidate>,
    pub departures: Vec<Departure>,
    /// Packages that only a lock for many platforms names, which this machine may not need.
    optional: BTreeSet<String>,
    /// The project's name by its own files, since a listing shows it like any other package.
    project: Option<String>,
}

impl Plan {
    /// `python` is the change of interpreter, where both are installed.
    pub fn new(
        old: &Snapshot,
        new: &Snapshot,
        python: Option<Change>,
        project: Option<String>,
    ) -> Plan {
        let mut plan = Plan { project, ..Plan::default() };
        plan.candidates.extend(python.map(|change| Candidate { change, old: None }));
        if let (Some(old), Some(new)) = diff::main_pair(PYTHON_PACKAGE, old, new) {
            let names: BTreeSet<&String> = old.facts.keys().chain(new.facts.keys()).collect();
            names.into_iter().for_each(|name| plan.add(name, old, new));
        }
        // Halving reverts from the front. In this order a mix lacks no package that it may
        // import, and old packages, which have no wheels for a newer Python, get their own.
        plan.candidates.sort_by_key(|Candidate { change, old }| {
            (old.is_some(), change.how != ChangeKind::Removed, change.how == ChangeKind::Added)
        });
        plan
    }

    pub fn recipe(&self, reverted: &Mix) -> Recipe {
        let mut recipe = Recipe { old_python: false, packages: self.new.clone() };
        for Candidate { change, old } in self.members(reverted) {
            match old {
                Some(old) => _ = recipe.packages.insert(change.name.clone(), old.clone()),
                None => recipe.old_python = true,
            }
        }
        recipe
    }

    pub fn members<'a>(&'a self, mix: &Mix) -> impl Iterator<Item = &'a Candidate> {
        mix.iter().map(|&at| &self.candidates[at])
    }

    /// What a trial tries, in a few words.
    pub fn label(&self, purpose: &Purpose, reverted: &Mix) -> String {
        let names: Vec<&str> = self.members(reverted).map(|c| c.change.name.as_str()).collect();
        match purpose {
            Purpose::New => "the new environment".to_owned(),
            Purpose::Old => "the old environment".to_owned(),
            Purpose::Recheck => "the new environment again".to_owned(),
            Purpose::Release(pin) => format!("{} {}", pin.name(), pin.version()),
            Purpose::Mix if names.len() == 1 || names.join(", ").len() <= WIDEST_NAMES => {
                format!("revert {}", names.join(", "))
            }
            Purpose::Mix => format!("revert {} changes", names.len()),
        }
    }

    /// The candidates that `diff` suspects, best first.
    pub fn ranked(&self, suspects: &[Suspect]) -> Vec<usize> {
        let position = |suspect: &Suspect| {
            self.candidates.iter().position(|candidate| candidate.stands_for(&suspect.change))
        };
        suspects.iter().filter_map(position).collect()
    }

    /// Gives up a package that cannot be installed here, if the inputs allow that.
    pub fn drop_if_optional(&mut self, name: &str) -> bool {
        let is_optional = self.optional.remove(name);
        if is_optional {
            self.new.remove(name);
            self.candidates.retain(|candidate| candidate.change.name != name);
            self.depart(name, "left out: it cannot be installed here (see --allow-build)");
        }
        is_optional
    }

    fn add(&mut self, name: &str, old_section: &Section, new_section: &Section) {
        let (old, new) = (diff::side(Some(old_section), name), diff::side(Some(new_section), name));
        if old.present().or(new.present()).is_none() {
            return;
        }
        let is_project = |fact: &Fact| fact.package.source == PackageSource::Project;
        if self.project.as_deref() == Some(name)
            || [&old, &new].into_iter().filter_map(Side::present).any(is_project)
        {
            return self.depart(name, "left out: it is the project itself (--project installs it)");
        }
        let (old_want, new_want) = match (want(name, &old, &new), want(name, &new, &old)) {
            (Ok(old), Ok(new)) => (old, new),
            (Ok(Want::Pinned(pin)), Err(why)) => self.hold(pin, "new", why),
            (Err(why), Ok(Want::Pinned(pin))) => self.hold(pin, "old", why),
            (Err(why), _) | (_, Err(why)) => return self.depart(name, format!("left out: {why}")),
        };
        let may_lack = |section: &Section, side: &Side| {
            section.coverage == Coverage::Superset || side.present().is_none()
        };
        if may_lack(old_section, &old) && may_lack(new_section, &new) {
            self.optional.insert(name.to_owned());
        }
        if old_want != new_want {
            let change = Change::new(new_section, name, old, new);
            self.candidates.extend(change.map(|change| Candidate { change, old: Some(old_want) }));
        }
        self.new.insert(name.to_owned(), new_want);
    }

    /// Unknown is not absent, so both environments get the one version that is known.
    fn hold(&mut self, pin: Pin, input: &str, why: &str) -> (Want, Want) {
        self.depart(
            pin.name(),
            format!("{} in both, as in the {input} build {why}", pin.version()),
        );
        (Want::Pinned(pin.clone()), Want::Pinned(pin))
    }

    fn depart(&mut self, name: &str, how: impl Into<String>) {
        self.departures.push(Departure { name: name.to_owned(), how: how.into() });
    }
}

impl Candidate {
    /// A package also stands for its banner, and Python for conda's package of it.
    pub fn stands_for(&self, change: &Change) -> bool {
        let same_thing = match change.kind {
            kind if kind == Kind::TOOL => true,
            kind if kind == PYTHON_PACKAGE => {
                change.is_main() || change.scopes == self.change.scopes
            }
            kind if kind == CONDA_PACKAGE => self.old.is_none(),
            _ => false,
        };
        same_thing && change.name == self.change.name
    }
}

/// What one side asks for, or why that cannot be installed.
fn want(name: &str, side: &Side, other: &Side) -> Result<Want, &'static str> {
    if !is_plain_name(name) {
        return Err("its name is not valid");
    }
    let Some(fact) = side.fact() else {
        let is_seed = PYTHON_PACKAGE.seeds.contains(&name);
        return if is_seed { Ok(Want::Seed) } else { Err("it is not shown") };
    };
    match &fact.value {
        Value::Absent => return Ok(Want::Absent),
        _ if fact.package.source != PackageSource::Index => return Err("it is not from an index"),
        Value::Present => return Err("its version is not shown"),
        Value::Is(_) | Value::OneOf(_) => {}
    }
    // Of a lock's several versions, take one that the other side has too, or else the highest.
    let pins = |value: &Value| -> Vec<Pin> {
        value.alternatives().iter().filter_map(|version| Pin::new(name, version)).collect()
    };
    let shared = other.value().map(pins).unwrap_or_default();
    let rank = |pin: &Pin| (shared.contains(pin), pin.version().clone());
    let best = pins(&fact.value).into_iter().max_by_key(rank);
    best.map(Want::Pinned).ok_or("its version is not valid")
}
