//! Two snapshots → the packages of each environment, and the changes that a trial can revert.

use std::collections::{BTreeMap, BTreeSet};

use super::pin::{Pin, is_plain_name};
use crate::bisect::{Candidate, Choice, Departure, Plan};
use crate::diff;
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::model::{
    Change, ChangeKind, Coverage, Fact, PackageSource, Remedy, Section, Side, Value,
};

pub const PROJECT: &str = "it is the project itself, which only --project installs";

/// What an environment should have under one name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Want {
    Pinned(Pin),
    Absent,
    /// Whatever `venv` gives: the input does not show its pip, setuptools or wheel.
    Seed,
}

impl Want {
    pub fn pin(&self) -> Option<&Pin> {
        if let Want::Pinned(pin) = self { Some(pin) } else { None }
    }
}

#[derive(Default)]
pub struct Packages {
    /// What the old environment and the new have under each name.
    pub wants: BTreeMap<String, [Want; 2]>,
    /// Those that only a lock for many platforms names, which this machine may not need.
    pub optional: BTreeSet<String>,
}

impl Packages {
    /// `project` is the project's name by its own files: a listing shows it like any other package.
    /// `is_supplied` says whether the environment comes with a package, at these two versions.
    pub fn plan(
        [old, new]: [&Section; 2],
        project: Option<&str>,
        is_supplied: impl Fn(&str, [Option<&Fact>; 2]) -> bool,
    ) -> (Packages, Plan) {
        let (mut packages, mut plan) = (Packages::default(), Plan::default());
        for name in BTreeSet::from_iter(old.facts.keys().chain(new.facts.keys())) {
            if !is_supplied(name, [old.facts.get(name), new.facts.get(name)]) {
                let departure = packages.add(name, [old, new], project, &mut plan.candidates);
                plan.departures.extend(departure.map(|how| Departure { name: name.clone(), how }));
            }
        }
        // In this order a mix lacks no package that it may import.
        plan.candidates.sort_by_key(|candidate| match candidate.change.how {
            ChangeKind::Removed => 0,
            ChangeKind::Added => 2,
            _ => 1,
        });
        (packages, plan)
    }

    pub fn of(&self, choice: &Choice) -> BTreeMap<&str, Want> {
        let side = |name: &str| usize::from(!choice.reverts(PYTHON_PACKAGE, name));
        self.wants.iter().map(|(name, both)| (name.as_str(), both[side(name)].clone())).collect()
    }

    /// Returns how the package departs from the inputs, if it does.
    fn add(
        &mut self,
        name: &str,
        sections: [&Section; 2],
        project: Option<&str>,
        candidates: &mut Vec<Candidate>,
    ) -> Option<String> {
        let [old, new] = sections.map(|section| diff::side(Some(section), name));
        old.present().or(new.present())?;
        let is_project = |fact: &Fact| fact.package.source == PackageSource::Project;
        if project == Some(name)
            || [&old, &new].into_iter().filter_map(Side::present).any(is_project)
        {
            return Some(PROJECT.to_owned());
        }
        // Unknown is not absent, so both environments get the one version that is known.
        let hold = |pin: Pin, input, why| {
            let how = format!("{} in both, as in the {input} build {why}", pin.version());
            ([Want::Pinned(pin.clone()), Want::Pinned(pin)], Some(how))
        };
        let (wants, departure) = match (want(name, &old, &new), want(name, &new, &old)) {
            (Ok(old), Ok(new)) => ([old, new], None),
            (Ok(Want::Pinned(pin)), Err(why)) => hold(pin, "new", why),
            (Err(why), Ok(Want::Pinned(pin))) => hold(pin, "old", why),
            (Err(why), _) | (_, Err(why)) => return Some(format!("left out: {why}")),
        };
        let may_lack = |section: &Section, side: &Side| {
            section.coverage == Coverage::Superset || side.present().is_none()
        };
        if may_lack(sections[0], &old) && may_lack(sections[1], &new) {
            self.optional.insert(name.to_owned());
        }
        if wants[0] != wants[1]
            && let Some(change) = Change::new(sections[1], name, old, new)
        {
            let remedy = match &wants[0] {
                Want::Pinned(pin) => Remedy::Pin { installer: None, requirement: pin.to_string() },
                Want::Absent => Remedy::Drop(format!("keep {name} out of the environment")),
                Want::Seed => Remedy::Restore(format!("leave {name} as a new virtualenv has it")),
            };
            candidates.push(Candidate { change, remedy });
        }
        self.wants.insert(name.to_owned(), wants);
        departure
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
