//! Gathers the crates of each machine. Cargo names a crate that it has built before only when it is
//! verbose, so they are all known only if every run was verbose and finished.

use std::collections::BTreeMap;

use super::CARGO_PACKAGE;
use super::kind::{MOST_VERSIONS, joined, versions};
use crate::extract::{Context, Inventory, Ledger, OwnEvent, Replay, Standing, Steps};
use crate::model::transaction::{Ending, Entry, Transaction};
use crate::model::{Gap, PackageSource, Scope, Value};

pub struct Status {
    /// The tool that `cargo install` is building, if the line is not about the project.
    pub tool: Option<String>,
    pub action: Action,
}

/// An entry is a single version, which joins or leaves those that its crate has.
pub enum Action {
    Built(Entry),
    Unlocked(Entry),
    ShowedAll,
    ShowedPart,
    ShowedNone,
    /// The output ends within a run.
    BrokeOff,
    /// The lock was changed without a word.
    MovedQuietly,
}

#[derive(Default)]
pub struct Builds(BTreeMap<(Scope, Standing), Crates>);

struct Crates {
    inventory: Inventory,
    /// Whether every run showed all of its crates. `None` until one has ended.
    is_whole: Option<bool>,
    /// Whether a run had nothing to build.
    has_idled: bool,
    is_broken_off: bool,
}

impl Replay for Builds {
    type Event = Status;

    fn apply(
        &mut self,
        status: Status,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<OwnEvent> {
        let machine = &context.machine;
        let place = match status.tool {
            Some(tool) => (machine.child(&format!("cargo install {tool}")), Standing::Throwaway),
            None => ((*machine).clone(), Standing::Found),
        };
        if !self.0.contains_key(&place) && !ledger.admit_fact(place.0.name().len()) {
            return None;
        }
        let new = || Crates {
            inventory: Inventory::new(CARGO_PACKAGE),
            is_whole: None,
            has_idled: false,
            is_broken_off: false,
        };
        let Crates { inventory, is_whole, has_idled, is_broken_off } =
            self.0.entry(place).or_insert_with(new);
        *is_broken_off = matches!(status.action, Action::BrokeOff);
        match status.action {
            Action::Built(mut entry) => {
                if widen(&mut entry, inventory, ledger) {
                    let run: Transaction =
                        Transaction { installed: vec![entry], ..Transaction::default() };
                    inventory.apply(&run, ledger);
                }
            }
            Action::Unlocked(entry) => {
                forget(inventory, &entry);
                *is_whole = is_whole.and(Some(false));
            }
            Action::MovedQuietly if inventory.facts.is_empty() => {}
            Action::MovedQuietly => inventory.completeness.hide(Gap::Quiet),
            Action::ShowedAll => *is_whole = is_whole.or(Some(true)),
            Action::ShowedPart | Action::BrokeOff => *is_whole = Some(false),
            Action::ShowedNone => (*is_whole, *has_idled) = (Some(false), true),
        }
        None
    }

    fn finish(self, steps: &Steps, ledger: &mut Ledger) {
        for ((scope, standing), Crates { mut inventory, is_whole, has_idled, is_broken_off }) in
            self.0
        {
            if is_broken_off {
                inventory.completeness.leave_unfinished();
            } else if is_whole == Some(true) {
                inventory.apply(&Ending::Resolved.into(), ledger);
            } else if inventory.facts.is_empty() && has_idled {
                inventory.completeness.hide(Gap::Cached);
            }
            inventory.record(&scope, standing, steps, ledger);
        }
    }
}

/// A crate with no version left is unknown until its new one is built.
fn forget(crates: &mut Inventory, entry: &Entry) {
    let Some(mut fact) = crates.forget(&entry.name) else { return };
    let known = fact.value.text().into_iter().flat_map(versions);
    let left = joined(known.filter(|version| Some(*version) != entry.version.as_deref()));
    if !left.is_empty() {
        fact.value = Value::Is(left);
        crates.facts.insert(entry.name.clone(), fact);
    }
}

/// Adds the versions that the crate has already, and says whether the entry is news.
fn widen(entry: &mut Entry, crates: &Inventory, ledger: &mut Ledger) -> bool {
    let Some(fact) = crates.facts.get(&entry.name) else { return true };
    // A dependency that shares its name with one of the project's crates is the one that can drift.
    if fact.package.source == PackageSource::Project {
        return true;
    }
    let known: Vec<&str> = fact.value.text().into_iter().flat_map(versions).collect();
    let Some(version) = entry.version.as_deref() else { return false };
    if entry.source == Some(PackageSource::Project) {
        return false;
    }
    // Of a crate's several sources, the same one stands whichever is compiled first.
    if entry.source.as_ref().and_then(PackageSource::spelling) <= fact.package.source.spelling() {
        if known.contains(&version) {
            return false;
        }
        entry.source = None;
    }
    if known.len() == MOST_VERSIONS {
        ledger.cut(MOST_VERSIONS, "versions of one crate");
        return false;
    }
    entry.version = Some(joined(known.into_iter().chain([version])));
    true
}
