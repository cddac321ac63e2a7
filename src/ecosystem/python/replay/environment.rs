//! One Python environment, as installs change it.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use super::address::Address;
use super::extent::{Extent, Facts, is_seed};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::readers::{Ending, Entry, Report, Wish};
use crate::extract::ledger::{FACT_BYTES, Ledger, Standing};
use crate::model::{
    Basis, Coverage, Downgrade, Fact, Location, PackageSource, Requirement, Requirer, Scope,
    StepId, Value, version,
};

const MOST_REQUIREMENTS: usize = 24;
const MOST_DOWNGRADES: usize = 10_000;
const LONGEST_SPECIFIER: usize = 1000;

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
    pub python: Option<String>,
    facts: Facts,
    downgrades: Vec<Downgrade>,
    pub extent: Extent,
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
            python: None,
            facts: BTreeMap::new(),
            downgrades: Vec::new(),
            extent: Extent::default(),
        }
    }

    pub fn version_of(&self, name: &str) -> Option<&str> {
        self.facts.get(name)?.value.text()
    }

    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }

    pub fn first_fact_at(&self) -> Option<Location> {
        self.facts.values().filter_map(|fact| fact.at).min()
    }

    /// It was deleted and made again.
    pub fn empty(&mut self) {
        self.facts.clear();
        self.extent = Extent::default();
    }

    /// Whether the log made it, apart from the machine's packages.
    fn is_own(&self) -> bool {
        self.created_at.is_some() && !self.sees_system
    }

    /// Whether it was made again since it was filled, which may or may not have emptied it.
    pub fn is_remade(&self) -> bool {
        self.created_at > self.first_fact_at()
    }

    /// A command that printed nothing has worked on this package.
    pub fn unsettle(&mut self, name: &str, wish: &Wish) {
        let Some(fact) = self.facts.get_mut(name) else { return };
        match (wish, fact.value.text()) {
            (Wish::Within(specifier), Some(version)) if !excludes(specifier, version) => {}
            (Wish::Within(_) | Wish::Newest | Wish::Located, _) if fact.is_present() => {
                fact.value = Value::Present
            }
            _ => _ = self.facts.remove(name),
        }
    }

    /// The packages that any listing of it would show. An editable project can be listed by its folder alone.
    pub fn listable(&self) -> impl Iterator<Item = &str> {
        self.facts
            .iter()
            .filter(|(name, fact)| is_listable(name, fact))
            .map(|(name, _)| name.as_str())
    }

    /// Whether pip, reporting on this environment, would have had to say something else.
    pub fn contradicts(&self, report: &Report) -> bool {
        let replaced = report.found_in_place();
        let mut fetched = report
            .demands
            .iter()
            .filter(|demand| demand.fetched)
            .map(|demand| demand.name.as_str());
        !report.installed.is_empty()
            && fetched.any(|name| self.version_of(name).is_some() && !replaced.contains(name))
    }

    /// Takes in what was credited to another environment before the two proved to be one.
    pub fn absorb(&mut self, other: Environment) {
        self.facts.extend(other.facts);
        self.downgrades.extend(other.downgrades);
        self.extent.absorb(other.extent);
        self.python = self.python.take().or(other.python);
        self.created_at = self.created_at.or(other.created_at);
    }

    pub fn apply(&mut self, report: Report, ledger: &mut Ledger) {
        self.python = report.python.clone().or(self.python.take());
        self.extent.note_start(&report, &self.facts, self.is_own());
        for entry in &report.present {
            self.state(entry, ledger);
        }
        if report.ending == Ending::Rehearsed {
            return;
        }
        self.note_downgrades(&report, ledger);
        let installed: BTreeSet<&str> =
            report.installed.iter().map(|entry| entry.name.as_str()).collect();
        for entry in report.removed.iter().filter(|entry| !installed.contains(entry.name.as_str()))
        {
            // An install that stopped halfway may have put another version in its place.
            if report.ending == Ending::Unfinished {
                self.facts.remove(&entry.name);
            } else if self.facts.contains_key(&entry.name) || ledger.admit_fact(entry.name.len()) {
                self.facts.insert(entry.name.clone(), Fact::new(Value::Absent, Some(entry.at)));
            }
        }
        for entry in &report.installed {
            self.state(entry, ledger);
            // A conflict notice names the new version first, but the install is the better citation.
            if let Some(fact) = self
                .facts
                .get_mut(&entry.name)
                .filter(|fact| fact.value.text() == entry.version.as_deref())
            {
                fact.at = Some(entry.at);
            }
        }
        if report.ending == Ending::Whole {
            let listed = report.present_names();
            self.facts
                .retain(|name, fact| listed.contains(name.as_str()) || !is_listable(name, fact));
        }
        self.extent.note_ending(&report, &self.facts);
        if report.ending != Ending::Unfinished {
            report
                .demands
                .into_iter()
                .for_each(|demand| self.require(&demand.name, demand.requirement));
        }
    }

    fn state(&mut self, entry: &Entry, ledger: &mut Ledger) {
        let value = entry.version.clone().map_or(Value::Present, Value::Is);
        let Some(fact) = self.facts.get_mut(&entry.name) else {
            if ledger.admit_fact(entry.name.len() + entry.version.as_ref().map_or(0, String::len)) {
                let mut fact = Fact::new(value, Some(entry.at));
                fact.package.source = entry.source.clone().unwrap_or_default();
                self.facts.insert(entry.name.clone(), fact);
            }
            return;
        };
        let is_news = fact.value != value && (value != Value::Present || !fact.is_present());
        let size = entry.version.as_ref().map_or(0, String::len);
        if is_news && fact.at <= Some(entry.at) && (size < FACT_BYTES || ledger.admit_fact(size)) {
            fact.package.required_by.retain(|requirement| !requirement.is_pin());
            (fact.value, fact.at) = (value, Some(entry.at));
        }
        if let Some(source) = &entry.source {
            fact.package.source = source.clone();
        }
    }

    fn require(&mut self, name: &str, requirement: Requirement) {
        let Some(fact) = self.facts.get_mut(name).filter(|fact| fact.is_present()) else { return };
        let requirements = &mut fact.package.required_by;
        match requirements.iter_mut().find(|known| known.by == requirement.by) {
            _ if requirement.specifier.len() > LONGEST_SPECIFIER => {}
            // Asking again for any version leaves a pinned one in place.
            Some(known) if known.is_pin() && !requirement.is_pin() => {}
            Some(known) => *known = requirement,
            None => {
                // Without its pin, a package would be reported as unpinned.
                let is_first_pin =
                    requirement.is_pin() && !requirements.iter().any(Requirement::is_pin);
                if requirements.len() < MOST_REQUIREMENTS || is_first_pin {
                    requirements.push(requirement);
                }
            }
        }
    }

    fn note_downgrades(&mut self, report: &Report, ledger: &mut Ledger) {
        let replaced: BTreeMap<&str, &str> = report
            .removed
            .iter()
            .filter_map(|entry| Some((entry.name.as_str(), entry.version.as_deref()?)))
            .collect();
        for entry in &report.installed {
            let from = replaced.get(entry.name.as_str()).copied().or(self.version_of(&entry.name));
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

    /// Writes the environment's section, unless the log says nothing of it. Returns its downgrades.
    pub fn finish(
        self,
        scope: &Scope,
        has_failed: impl Fn(StepId) -> bool,
        ledger: &mut Ledger,
    ) -> Vec<Downgrade> {
        let is_own = self.is_own();
        let (coverage, gap) = self.extent.finish(has_failed);
        if self.facts.is_empty() && gap.is_none() {
            return Vec::new();
        }
        if let Some(section) = ledger.section(PYTHON_PACKAGE, scope, self.standing) {
            section.coverage = coverage;
            if !is_own && coverage == Coverage::Complete {
                section.basis = if self.extent.is_listed { Basis::Listing } else { Basis::Needs };
            }
            (section.gap, section.runtime, section.facts) = (gap, self.python, self.facts);
        }
        self.downgrades
            .into_iter()
            .map(|downgrade| Downgrade { scope: scope.clone(), ..downgrade })
            .collect()
    }
}

fn is_listable(name: &str, fact: &Fact) -> bool {
    fact.is_present() && !is_seed(name) && fact.package.source != PackageSource::Project
}

fn excludes(specifier: &str, version: &str) -> bool {
    let specifiers = pep440_rs::VersionSpecifiers::from_str(specifier).ok();
    specifiers
        .zip(pep440_rs::Version::from_str(version).ok())
        .is_some_and(|(specifiers, version)| !specifiers.contains(&version))
}
