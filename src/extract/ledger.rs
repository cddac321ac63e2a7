//! The facts so far, by kind and scope. At the end it chooses each kind's main scope.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{
    Coverage, Downgrade, Fact, Gap, Kind, Location, Role, Roots, Scope, Section, Snapshot,
};

const MOST_FACTS: usize = 100_000;
pub const MOST_SECTIONS: usize = 5_000;
/// No real name or value comes near this, and it bounds the size of the facts kept.
const LONGEST_FACT: usize = 16 << 10;
/// A longer fact counts as several, so that the limit on facts bounds memory too.
const FACT_BYTES: usize = 256;

/// A scope's claim to be the main one, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Made to build one package. Never the main scope.
    Throwaway,
    /// A subproject, or the private environment of a tool.
    Auxiliary,
    /// Already there: the system, conda's base.
    Found,
    /// Made by the build: a virtualenv, a named conda environment.
    Created,
}

struct Claimant {
    section: Section,
    standing: Standing,
}

#[derive(Default)]
pub struct Ledger {
    pub roots: Roots,
    pub downgrades: Vec<Downgrade>,
    entries: BTreeMap<Kind, BTreeMap<Scope, Claimant>>,
    /// The last such place of each machine.
    missing_output: BTreeMap<Scope, (Gap, Location)>,
    facts: usize,
    sections: usize,
    cuts: BTreeSet<String>,
    harmless_cuts: BTreeSet<String>,
}

impl Ledger {
    /// The section for a kind and scope, which starts out partial. `None` past the limit on scopes.
    pub fn section(
        &mut self,
        kind: Kind,
        scope: &Scope,
        standing: Standing,
    ) -> Option<&mut Section> {
        if self.get(kind, scope).is_none() {
            if self.sections >= MOST_SECTIONS {
                self.cut(MOST_SECTIONS, "scopes");
                return None;
            }
            self.sections += 1;
            let section = Section::new(kind, scope.clone(), Role::Other, Coverage::Partial);
            self.entries
                .entry(kind)
                .or_default()
                .insert(scope.clone(), Claimant { section, standing });
        }
        let entry = self.entries.get_mut(&kind)?.get_mut(scope)?;
        entry.standing = entry.standing.max(standing);
        Some(&mut entry.section)
    }

    pub fn get(&self, kind: Kind, scope: &Scope) -> Option<&Section> {
        Some(&self.entries.get(&kind)?.get(scope)?.section)
    }

    /// Records a fact. The last statement wins.
    pub fn state(
        &mut self,
        kind: Kind,
        scope: &Scope,
        standing: Standing,
        name: String,
        fact: Fact,
    ) {
        let known = self.get(kind, scope).and_then(|section| section.facts.get(&name));
        let size = fact.size(&name);
        if (takes_no_room(known, size) || self.admit_fact(size))
            && let Some(section) = self.section(kind, scope, standing)
        {
            if let Some(known) = section.facts.get(&name) {
                section.trail.keep(&name, known);
            }
            section.facts.insert(name, fact);
        }
    }

    /// Counts a fact of `size` bytes against the limits, and says whether it may be kept.
    pub fn admit_fact(&mut self, size: usize) -> bool {
        if size > LONGEST_FACT {
            self.cuts.insert(format!("a fact longer than {LONGEST_FACT} bytes was left out"));
            return false;
        }
        self.facts += 1 + size / FACT_BYTES;
        if self.facts > MOST_FACTS {
            self.cut(MOST_FACTS, "facts");
        }
        self.facts <= MOST_FACTS
    }

    /// The same, but a short fact that replaces another takes no more room.
    pub fn admit_in_place_of(&mut self, known: Option<&Fact>, size: usize) -> bool {
        takes_no_room(known, size) || self.admit_fact(size)
    }

    /// Output of this machine is cached or clipped, so nothing in it is known to be absent.
    pub fn missing_output(&mut self, machine: &Scope, gap: Gap, at: Location) {
        if self.missing_output.len() < MOST_SECTIONS {
            self.missing_output.insert(machine.clone(), (gap, at));
        }
    }

    /// Gives a container stage whatever it did not change of the stage that it is built from.
    pub fn inherit(&mut self, stage: &Scope, parent: &Scope) {
        if let Some((gap, at)) = self.missing_output.get(parent).copied() {
            let own = self.missing_output.get(stage).map(|(_, at)| *at);
            self.missing_output(stage, gap, own.unwrap_or(at).max(at));
        }
        let entries = self.entries.values().flat_map(BTreeMap::values);
        let inherited: Vec<(Section, Standing)> = entries
            .filter(|entry| {
                entry.standing != Standing::Throwaway && entry.section.scope.is_within(parent)
            })
            .map(|entry| (entry.section.clone(), entry.standing))
            .collect();
        for (from, standing) in inherited {
            let scope = Scope::named(from.scope.name().replacen(parent.name(), stage.name(), 1));
            let own = self.get(from.kind, &scope);
            if own.is_some_and(|section| section.trail.captured_at.is_some()) {
                continue;
            }
            let is_new = own.is_none();
            let mut facts = from.facts;
            facts.retain(|name, fact| self.admit_fact(fact.size(name)));
            let Some(section) = self.section(from.kind, &scope, standing) else { continue };
            if is_new || from.coverage == Coverage::Partial {
                (section.coverage, section.gap) = (from.coverage, from.gap);
            }
            section.runtime = section.runtime.take().or(from.runtime);
            let own = std::mem::replace(&mut section.trail, from.trail);
            for (name, fact) in facts {
                if section.facts.contains_key(&name) {
                    section.trail.keep(&name, &fact);
                }
                section.facts.entry(name).or_insert(fact);
            }
            section.trail.extend(own);
        }
    }

    /// Notes that a limit was passed, which marks the snapshot incomplete.
    pub fn cut(&mut self, limit: usize, what: &str) {
        self.note_cut(only_the_first(limit, what));
    }

    /// The same for a limit that costs no fact, and so does not keep a build from passing the gate.
    pub fn trim(&mut self, sentence: String) {
        self.harmless_cuts.insert(sentence.clone());
        self.note_cut(sentence);
    }

    pub fn note_cut(&mut self, sentence: String) {
        self.cuts.insert(sentence);
    }

    pub fn finish(mut self) -> Snapshot {
        let lost_facts = self.facts > MOST_FACTS;
        let mut sections = Vec::new();
        for mut entries in self.entries.into_values() {
            let lasting =
                entries.values_mut().filter(|entry| entry.standing != Standing::Throwaway);
            if let Some(main) = lasting.max_by_key(|entry| claim(entry)) {
                main.section.role = Role::Main;
            }
            for Claimant { mut section, standing } in entries.into_values() {
                if standing == Standing::Throwaway {
                    section.role = Role::Throwaway;
                }
                let missing = self.missing_output.iter().find(|(machine, (_, at))| {
                    section.scope.is_within(machine) && section.trail.captured_at < Some(*at)
                });
                if let Some(gap) =
                    missing.map(|(_, (gap, _))| *gap).or(lost_facts.then_some(Gap::Clipped))
                {
                    section.coverage = Coverage::Partial;
                    // What the log does show of an install says more than that another step is missing.
                    if !section.trail.is_unsettled {
                        section.gap = Some(gap);
                    }
                }
                sections.push(section);
            }
        }
        self.downgrades.sort_by_key(|downgrade| downgrade.at);
        let (roots, downgrades, cuts) = (self.roots, self.downgrades, Vec::from_iter(self.cuts));
        let harmless_cuts = Vec::from_iter(self.harmless_cuts);
        Snapshot { sections, roots, downgrades, cuts, harmless_cuts, ..Snapshot::default() }
    }
}

pub(super) fn only_the_first(limit: usize, what: &str) -> String {
    format!("only the first {limit} {what} were kept")
}

/// A scope with facts beats one without; then standing, the number of facts, and the latest line decide.
fn claim(entry: &Claimant) -> impl Ord + use<> {
    let facts = entry.section.present().count();
    (facts > 0, entry.standing, facts, entry.section.facts.values().map(|fact| fact.at).max())
}

fn takes_no_room(replaced: Option<&Fact>, size: usize) -> bool {
    replaced.is_some() && size < FACT_BYTES
}
