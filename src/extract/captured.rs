//! What captures say of a machine as a whole: its tools, variables and platform.

use std::collections::BTreeMap;

use super::{Ledger, Standing};
use crate::model::{Fact, Kind, Listing, Root, RootKind, Scope};

/// Held until the log is over, since a banner shows what ran and a capture only what was on `PATH`.
#[derive(Default)]
pub struct MachineFacts {
    facts: BTreeMap<(Scope, Kind, String), Fact>,
    source: Option<String>,
}

impl MachineFacts {
    pub fn add(&mut self, listing: Listing, machine: &Scope, ledger: &mut Ledger) {
        self.source = listing.source.or(self.source.take());
        for (name, fact) in listing.section.facts {
            let (size, key) = (fact.size(&name), (machine.clone(), listing.section.kind, name));
            if ledger.admit_in_place_of(self.facts.get(&key), size) {
                self.facts.insert(key, fact);
            }
        }
    }

    /// States what the rest of the log did not.
    pub fn finish(self, ledger: &mut Ledger) {
        for ((machine, kind, name), fact) in self.facts {
            if let Some(section) = ledger.section(kind, &machine, Standing::Found) {
                section.facts.entry(name).or_insert(fact);
            }
        }
        let source = self.source.map(|path| Root { kind: RootKind::Source, path });
        let source = source.filter(|root| !ledger.roots.0.contains(root));
        ledger.roots.0.extend(source);
    }
}
