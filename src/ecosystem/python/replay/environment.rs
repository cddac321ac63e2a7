//! One Python environment, as installs change it.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::address::Address;
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::readers::{Program, Report, Wish};
use crate::extract::{Inventory, Ledger, Shown, Standing, Steps};
use crate::model::transaction::Ending;
use crate::model::{
    Basis, Coverage, Downgrade, Location, PackageSource, Requirer, Scope, Value, version,
};

const MOST_DOWNGRADES: usize = 10_000;

#[derive(Debug, Clone)]
pub struct Environment {
    /// `None` for the machine's own.
    pub name: Option<String>,
    pub address: Option<Address>,
    pub standing: Standing,
    /// Where the log created it.
    pub created_at: Option<Location>,
    pub sees_system: bool,
    /// Whether output has shown its folder, rather than a command or a guess.
    pub is_located: bool,
    /// Its folder, if a capture has listed it.
    pub captured_in: Option<String>,
    /// The version of its Python, and the line that shows it.
    python: Option<(String, Location)>,
    pub packages: Inventory,
    downgrades: Vec<Downgrade>,
}

impl Environment {
    pub fn new(name: Option<String>, standing: Standing) -> Self {
        Environment {
            name,
            address: None,
            standing,
            created_at: None,
            sees_system: false,
            is_located: false,
            captured_in: None,
            python: None,
            packages: Inventory::new(PYTHON_PACKAGE),
            downgrades: Vec::new(),
        }
    }

    pub fn set_python(&mut self, version: Option<String>, at: Location) {
        let Some(version) = version else { return };
        if self.python.as_ref().is_none_or(|(known, _)| !version::abbreviates(&version, known)) {
            self.python = Some((version, at));
        }
    }

    /// Takes a version that a name only suggests, unless one is known.
    pub fn hint_python(&mut self, version: Option<String>, at: Location) {
        self.python = self.python.take().or(version.map(|version| (version, at)));
    }

    pub fn is_empty(&self) -> bool {
        self.packages.facts.is_empty()
    }

    /// Whether output has shown it, and not only a command implied it.
    pub fn is_real(&self) -> bool {
        self.is_located || !self.is_empty()
    }

    pub fn first_fact_at(&self) -> Option<Location> {
        self.packages.facts.values().filter_map(|fact| fact.at).min()
    }

    /// It was deleted and made again.
    pub fn empty(&mut self) {
        self.packages.empty(self.created_at.unwrap_or_default());
    }

    /// Whether the log made it, apart from the machine's packages.
    fn is_own(&self) -> bool {
        self.created_at.is_some() && !self.sees_system
    }

    /// Whether it was made again since it was filled, which may or may not have emptied it.
    pub fn is_remade(&self) -> bool {
        self.created_at.is_some() && self.created_at > self.first_fact_at()
    }

    /// A command that printed nothing has worked on this package.
    pub fn unsettle(&mut self, name: &str, wish: &Wish) {
        let Some(fact) = self.packages.facts.get_mut(name) else { return };
        match (wish, fact.value.text()) {
            (Wish::Within(specifier), Some(version)) if !excludes(specifier, version) => {}
            (Wish::Within(_) | Wish::Newest | Wish::Located, _) if fact.is_present() => {
                self.packages.trail.keep(name, fact);
                fact.value = Value::Present;
            }
            _ => _ = self.packages.forget(name),
        }
    }

    /// Whether pip, reporting on this environment, would have had to say something else.
    pub fn contradicts(&self, report: &Report) -> bool {
        let replaced = report.found_in_place();
        let mut fetched = report.fetched();
        !report.installed.is_empty()
            && fetched
                .any(|name| self.packages.version_of(name).is_some() && !replaced.contains(name))
    }

    /// Takes in what was credited to another environment before the two proved to be one.
    pub fn absorb(&mut self, other: Environment) {
        self.packages.absorb(other.packages);
        self.downgrades.extend(other.downgrades);
        self.python = self.python.take().or(other.python);
        self.created_at = self.created_at.or(other.created_at);
    }

    pub fn apply(&mut self, mut report: Report, at: Location, ledger: &mut Ledger) {
        // pip only hints at its Python, and may download for another.
        let is_hint = matches!(report.program, Program::Pip | Program::Listing);
        if report.ending != Ending::Rehearsed && (!is_hint || self.python.is_none()) {
            self.set_python(report.runtime.take(), at);
        }
        if report.program == Program::Listing {
            self.keep_sources(&mut report);
        }
        self.packages.is_created = self.is_own();
        let Inventory { facts, completeness, is_created, .. } = &mut self.packages;
        // The tests ran with a pytest that no install has shown.
        if report.program == Program::Pytest
            && *is_created
            && completeness.shown != Shown::Mentions
            && !facts.contains_key("pytest")
        {
            completeness.note_earlier_packages();
        }
        if report.ending != Ending::Rehearsed {
            self.note_downgrades(&report, ledger);
        }
        self.packages.apply(&report, ledger);
    }

    /// A listing cannot tell the project's wheel from another, nor its checkout from a dependency's.
    fn keep_sources(&self, listing: &mut Report) {
        for entry in &mut listing.present {
            let known = self.packages.facts.get(&entry.name).map(|fact| &fact.package.source);
            let is_path = |source: &mut PackageSource| {
                matches!(source, PackageSource::Project | PackageSource::Local)
            };
            if known.is_some_and(|known| *known != PackageSource::Index) {
                entry.source.take_if(is_path);
            }
        }
    }

    fn note_downgrades(&mut self, report: &Report, ledger: &mut Ledger) {
        let replaced: BTreeMap<&str, &str> = report
            .present
            .iter()
            .chain(&report.removed)
            .filter_map(|entry| Some((entry.name.as_str(), entry.version.as_deref()?)))
            .collect();
        for entry in &report.installed {
            let from = replaced
                .get(entry.name.as_str())
                .copied()
                .or(self.packages.version_of(&entry.name));
            let Some((from, to)) = from.zip(entry.version.as_deref()) else { continue };
            if from == to
                || !version::compare(PYTHON_PACKAGE, from, to).is_some_and(|order| order.is_gt())
            {
                continue;
            }
            if self.downgrades.len() >= MOST_DOWNGRADES {
                return ledger.cut(MOST_DOWNGRADES, "downgrades");
            }
            if !ledger.admit_fact(entry.name.len() + from.len() + to.len()) {
                continue;
            }
            let mut demands = report
                .demands
                .iter()
                .filter(|demand| demand.name == entry.name)
                .map(|demand| &demand.requirement);
            let mut earlier = self
                .packages
                .facts
                .get(&entry.name)
                .filter(|fact| fact.package.source == PackageSource::Index)
                .into_iter()
                .flat_map(|fact| &fact.package.required_by);
            self.downgrades.push(Downgrade {
                name: entry.name.clone(),
                from: from.to_owned(),
                to: to.to_owned(),
                scope: Scope::default(),
                at: entry.at,
                forced_by: demands
                    .find(|requirement| {
                        requirement.by == Requirer::Lockfile
                            || excludes(&requirement.specifier, from)
                    })
                    .cloned(),
                asked_newest_at: earlier
                    .find(|asked| asked.by == Requirer::CommandLine && asked.specifier.is_empty())
                    .and_then(|asked| asked.at),
            });
        }
    }

    pub fn finish(self, scope: &Scope, steps: &Steps, ledger: &mut Ledger) {
        let basis = match self.packages.completeness.shown {
            _ if self.is_own() => Basis::Own,
            Shown::All => Basis::Listing,
            Shown::Needs | Shown::Mentions => Basis::Needs,
        };
        if let Some(section) = self.packages.record(scope, self.standing, steps, ledger) {
            (section.runtime, section.runtime_at) = self.python.unzip();
            if section.coverage == Coverage::Complete {
                section.basis = basis;
            }
            let scoped = |downgrade| Downgrade { scope: scope.clone(), ..downgrade };
            ledger.downgrades.extend(self.downgrades.into_iter().map(scoped));
        }
    }
}

fn excludes(specifier: &str, version: &str) -> bool {
    let specifiers = pep440_rs::VersionSpecifiers::from_str(specifier).ok();
    specifiers
        .zip(pep440_rs::Version::from_str(version).ok())
        .is_some_and(|(specifiers, version)| !specifiers.contains(&version))
}
