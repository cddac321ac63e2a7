//! The packages of one environment, as transactions change them.

use std::collections::{BTreeMap, BTreeSet};

use super::completeness::{Completeness, Facts, Shown};
use super::{Context, Ledger, OwnEvent, Replay, Standing, Steps};
use crate::model::transaction::{Ending, Entry, MOST_ENTRIES, Transaction};
use crate::model::{
    Coverage, Fact, Gap, Kind, Location, PackageSource, Requirement, Scope, Section, StepId, Trail,
    Value,
};

const MOST_REQUIREMENTS: usize = 24;
const LONGEST_SPECIFIER: usize = 1000;

#[derive(Debug, Clone)]
pub struct Inventory {
    kind: Kind,
    pub facts: Facts,
    pub completeness: Completeness,
    /// Whether the log made the environment, and it sees no other's packages.
    pub is_created: bool,
    pub trail: Trail,
}

impl Inventory {
    pub fn new(kind: Kind) -> Self {
        let (facts, completeness, trail) = Default::default();
        Inventory { kind, facts, completeness, is_created: false, trail }
    }

    /// The environment was deleted and made again.
    pub fn empty(&mut self, at: Location) {
        let Inventory { facts, mut trail, .. } = std::mem::replace(self, Inventory::new(self.kind));
        facts.iter().for_each(|(name, fact)| trail.lose(name, fact, at));
        trail.only_mentioned.clear();
        self.trail = trail;
    }

    /// What was known of a package may no longer hold.
    pub fn forget(&mut self, name: &str) -> Option<Fact> {
        self.facts.remove(name).inspect(|fact| self.trail.keep(name, fact))
    }

    pub fn version_of(&self, name: &str) -> Option<&str> {
        self.facts.get(name)?.value.text()
    }

    /// The packages that any listing would show. An editable project can be listed by its folder alone.
    pub fn listable(&self) -> impl Iterator<Item = &str> {
        let listable = self.facts.iter().filter(|(name, fact)| is_listable(self.kind, name, fact));
        listable.map(|(name, _)| name.as_str())
    }

    /// Whether a listing is cut short. Its rows are sorted, so a cut loses only the last names.
    pub fn goes_on_after(&self, listed: &BTreeSet<&str>) -> bool {
        self.listable().any(|name| listed.contains(name))
            && self.listable().find(|name| !listed.contains(name)) > listed.last().copied()
    }

    /// Takes in what was credited to another before the two proved to be one.
    pub fn absorb(&mut self, other: Inventory) {
        self.facts.extend(other.facts);
        self.trail.extend(other.trail);
        self.completeness.absorb(other.completeness);
    }

    pub fn apply<P>(&mut self, run: &Transaction<P>, ledger: &mut Ledger) {
        if self.held_more_before(run) {
            self.completeness.note_earlier_packages();
        }
        self.note_lines(run);
        run.present.iter().for_each(|entry| self.state(entry, ledger));
        if run.ending != Ending::Rehearsed {
            self.carry_out(run, ledger);
        }
        self.completeness.note_ending(run, &self.facts, self.kind.seeds);
        if run.is_full() {
            self.overflow(ledger);
        }
    }

    /// Takes in what a capture found on disk. A line that said the same stays the citation.
    pub fn capture(&mut self, found: Section, at: Location, ledger: &mut Ledger) {
        let is_whole = found.coverage == Coverage::Complete;
        if is_whole {
            let is_gone = |name: &String, fact: &mut Fact| {
                fact.is_present() && !found.facts.contains_key(name)
            };
            for (name, fact) in self.facts.extract_if(.., is_gone) {
                self.trail.lose(&name, &fact, at);
            }
            (self.trail.captured_at, self.trail.open_list_end) = (Some(at), None);
        }
        for (name, fact) in found.facts {
            self.confirm(name, fact, ledger);
        }
        match found.gap {
            _ if is_whole => self.completeness.note_capture(&self.facts),
            gap => self.completeness.hide(gap.unwrap_or(Gap::Clipped)),
        }
    }

    fn confirm(&mut self, name: String, mut found: Fact, ledger: &mut Ledger) {
        let known = self.facts.get(&name);
        if !ledger.admit_in_place_of(known, found.size(&name)) {
            return;
        }
        let package = &mut found.package;
        let declared = std::mem::take(&mut package.required_by);
        package.lacks_requests = true;
        if let Some(known) = known.filter(|known| known.value == found.value) {
            found.at = known.at;
            let told = &known.package;
            package.lacks_requests = told.lacks_requests || told.required_by.is_empty();
            package.required_by.clone_from(&told.required_by);
            package.is_index_shown |= told.is_index_shown && package.source == told.source;
        }
        // Only the log shows that a wheel was built from the project.
        if known.is_some_and(|known| known.package.source == PackageSource::Project)
            && package.source == PackageSource::Local
        {
            package.source = PackageSource::Project;
        }
        let is_new = |it: &Requirement| package.required_by.iter().all(|known| known.by != it.by);
        let declared: Vec<Requirement> = declared.into_iter().filter(is_new).collect();
        if let Some(known) = known.filter(|known| known.value != found.value) {
            self.trail.keep(&name, known);
        }
        self.trail.only_mentioned.remove(&name);
        self.facts.insert(name.clone(), found);
        declared.into_iter().for_each(|requirement| self.require(&name, requirement));
    }

    /// A transaction had more entries than were kept.
    pub fn overflow(&mut self, ledger: &mut Ledger) {
        self.completeness.hide(Gap::Clipped);
        ledger.cut(MOST_ENTRIES, "packages of one install");
    }

    /// Writes its section, unless the log says nothing of it.
    pub fn record<'a>(
        self,
        scope: &Scope,
        standing: Standing,
        steps: &Steps,
        ledger: &'a mut Ledger,
    ) -> Option<&'a mut Section> {
        let gap = self.completeness.gap(steps);
        let is_unsettled = gap == Some(Gap::Unfinished)
            || self.completeness.is_stale(&self.facts, self.kind.seeds);
        if self.facts.is_empty() && gap.is_none() {
            return None;
        }
        let section = ledger.section(self.kind, scope, standing)?;
        let is_whole = self.completeness.shown != Shown::Mentions && gap.is_none();
        section.coverage = if is_whole { Coverage::Complete } else { Coverage::Partial };
        (section.gap, section.facts) = (gap, self.facts);
        section.trail = self.trail;
        section.trail.is_unsettled = is_unsettled;
        Some(section)
    }

    /// Keeps where `run` ended and whether it said so, and which packages it does no more than name.
    fn note_lines<P>(&mut self, run: &Transaction<P>) {
        let (trail, last_line) = (&mut self.trail, run.last_line());
        if run.way_to_list.is_some() {
            trail.way_to_list.clone_from(&run.way_to_list);
        }
        let listed = run.listed();
        if run.ending == Ending::Mentioned && run.installed.is_empty() {
            let new = listed.iter().filter(|name| !self.facts.contains_key(**name));
            let room = MOST_ENTRIES.saturating_sub(trail.only_mentioned.len());
            trail.only_mentioned.extend(new.take(room).map(|name| (*name).to_owned()));
        } else {
            listed.iter().for_each(|name| _ = trail.only_mentioned.remove(*name));
        }
        match run.ending {
            Ending::Whole => trail.open_list_end = last_line,
            Ending::Resolved | Ending::Changed { .. } => {
                // An installer with nothing to do ends without a word.
                let is_counted = run.ending != Ending::Resolved
                    || (run.fetched().next().is_some()
                        && run.fetched().all(|name| listed.contains(name)));
                trail.open_list_end = if is_counted { None } else { last_line };
                if is_counted || !run.installed.is_empty() {
                    last_line.into_iter().for_each(|at| trail.end_install(at));
                }
            }
            _ => {}
        }
    }

    /// Whether an install shows signs of packages from before the log. Making the environment does
    /// not rule them out, since that may keep what a cache restored.
    fn held_more_before<P>(&self, run: &Transaction<P>) -> bool {
        let Ending::Changed { needed } = run.ending else { return false };
        let (facts, seeds) = (&self.facts, self.kind.seeds);
        let is_new = |entry: &&Entry| !facts.contains_key(&entry.name);
        let known = facts.values().filter(|fact| fact.is_present());
        let count = || known.count() + run.installed.iter().filter(is_new).count();
        let is_unexplained = match needed {
            None if self.is_created && !run.installed.is_empty() => false,
            None => self.completeness.shown == Shown::Mentions,
            // A lock counts other platforms' packages too, but an audit does not.
            Some(needed) if self.is_created => {
                run.installed.is_empty() && needed > count() + seeds.len()
            }
            Some(needed) => needed > count(),
        };
        is_unexplained
            || run.removed.iter().filter(is_new).any(|entry| !seeds.contains(&entry.name.as_str()))
    }

    fn carry_out<P>(&mut self, run: &Transaction<P>, ledger: &mut Ledger) {
        let installed: BTreeSet<&String> = run.installed.iter().map(|entry| &entry.name).collect();
        let (replaced, removed): (Vec<_>, Vec<_>) =
            run.removed.iter().partition(|entry| installed.contains(&entry.name));
        for entry in replaced {
            if let Some(version) = entry.version.clone()
                && self.facts.get(&entry.name).is_none_or(|fact| fact.at > Some(entry.at))
            {
                self.trail.keep(&entry.name, &Fact::new(Value::Is(version), Some(entry.at)));
            }
        }
        for entry in removed {
            // An install that stopped halfway may have put another version in its place.
            if run.ending == Ending::Unfinished {
                self.forget(&entry.name);
            } else if self.facts.contains_key(&entry.name) || ledger.admit_fact(entry.name.len()) {
                self.forget(&entry.name);
                self.facts.insert(entry.name.clone(), Fact::new(Value::Absent, Some(entry.at)));
            }
        }
        for entry in &run.installed {
            self.state(entry, ledger);
            // A conflict notice names the new version first, but the install is the better citation.
            if let Some(fact) = self.facts.get_mut(&entry.name)
                && fact.value.text() == entry.version.as_deref()
            {
                if fact.at != Some(entry.at) {
                    self.trail.keep(&entry.name, fact);
                }
                fact.at = Some(entry.at);
                fact.package.build.clone_from(&entry.build);
                fact.package.channel.clone_from(&entry.channel);
            }
        }
        if run.ending == Ending::Whole {
            let (kind, listed) = (self.kind, run.listed());
            let is_gone = |name: &String, fact: &mut Fact| {
                !listed.contains(&**name) && is_listable(kind, name, fact)
            };
            let at = run.last_line().unwrap_or_default();
            for (name, fact) in self.facts.extract_if(.., is_gone) {
                self.trail.lose(&name, &fact, at);
            }
        }
        if run.ending != Ending::Unfinished {
            run.demands.iter().for_each(|it| self.require(&it.name, it.requirement.clone()));
        }
    }

    fn state(&mut self, entry: &Entry, ledger: &mut Ledger) {
        let value = entry.version.clone().map_or(Value::Present, Value::Is);
        let Some(fact) = self.facts.get_mut(&entry.name) else {
            if ledger.admit_fact(entry.name.len() + entry.version.as_ref().map_or(0, String::len)) {
                let mut fact = Fact::new(value, Some(entry.at));
                entry.source.iter().for_each(|source| fact.package.set_source(source.clone()));
                self.facts.insert(entry.name.clone(), fact);
            }
            return;
        };
        let is_news = fact.value != value && (value != Value::Present || !fact.is_present());
        let size = entry.version.as_ref().map_or(0, String::len);
        if is_news && fact.at <= Some(entry.at) && ledger.admit_in_place_of(Some(fact), size) {
            self.trail.keep(&entry.name, fact);
            fact.package.required_by.retain(|requirement| !requirement.is_pin());
            (fact.value, fact.at) = (value, Some(entry.at));
        } else if is_news && fact.at > Some(entry.at) {
            // A message within the install has told its result already.
            self.trail.keep(&entry.name, &Fact::new(value, Some(entry.at)));
        }
        if let Some(source) = &entry.source {
            fact.package.set_source(source.clone());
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
}

fn is_listable(kind: Kind, name: &str, fact: &Fact) -> bool {
    fact.is_present()
        && !kind.seeds.contains(&name)
        && fact.package.source != PackageSource::Project
}

/// Replays [`Events::install`](crate::readers::Events::install): one inventory for each kind and
/// machine, with the step that is about to list it.
#[derive(Default)]
pub struct MachineInstalls(BTreeMap<(Kind, Scope), (Inventory, Option<StepId>)>);

impl Replay for MachineInstalls {
    type Event = (Kind, Transaction);

    fn apply(
        &mut self,
        (kind, run): Self::Event,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<OwnEvent> {
        let machine = self.0.entry((kind, context.machine.clone()));
        let (inventory, listing) = machine.or_insert_with(|| (Inventory::new(kind), None));
        if !run.installed.is_empty() {
            inventory.completeness.unheard_in = None;
        }
        match run.ending {
            Ending::Expected if !inventory.facts.is_empty() => {
                inventory.completeness.unheard_in = context.step;
            }
            Ending::Resolved => inventory.trail.end_install(context.at),
            Ending::Listing => *listing = context.step,
            Ending::Unseen(_) => *listing = None,
            _ if listing.is_some() && *listing == context.step && !run.installed.is_empty() => {
                inventory.completeness = Completeness::listed();
                inventory.trail.open_list_end = Some(context.at);
            }
            _ => {}
        }
        inventory.apply(&run, ledger);
        None
    }

    fn finish(self, steps: &Steps, ledger: &mut Ledger) {
        for ((_, machine), (inventory, _)) in self.0 {
            inventory.record(&machine, Standing::Found, steps, ledger);
        }
    }
}
