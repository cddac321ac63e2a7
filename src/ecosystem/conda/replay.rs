//! Replays conda transactions.

use std::collections::{BTreeMap, BTreeSet};

use super::readers::Conda;
use super::{CONDA_PACKAGE, channel};
use crate::ecosystem::python::replay::{Address, PythonEvent};
use crate::extract::{Context, Inventory, Ledger, OwnEvent, Replay, Standing, Steps};
use crate::model::transaction::{Demand, Ending, Entry, Subject, Transaction};
use crate::model::{Fact, Gap, Listing, Requirement, Requirer, Scope};

/// Every environment needs one of these, so a transaction that adds one and replaces nothing made it.
const FOUNDATIONS: [&str; 6] = ["python", "libgcc", "libgcc-ng", "libcxx", "ucrt", "vc"];

#[derive(Default)]
pub struct CondaReplay {
    environments: BTreeMap<Scope, Inventory>,
    /// The prefix that each machine last named.
    prefixes: BTreeMap<Scope, String>,
    /// The machines whose last word from conda listed nothing, of an environment that is not known.
    unlisted: BTreeSet<Scope>,
    /// The folder of each environment that a capture has listed.
    captured: BTreeMap<Scope, String>,
}

impl Replay for CondaReplay {
    type Event = Transaction<Conda>;

    fn apply(
        &mut self,
        mut run: Self::Event,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<OwnEvent> {
        let prefix = match &run.subject {
            Subject::Prefix(prefix) => prefix,
            _ => self.prefixes.get(context.machine).map_or("/", String::as_str),
        }
        .to_owned();
        let address = Address::new(&prefix);
        let scope = context.machine.child(&name_of(&address));
        match (run.ending, self.environments.get_mut(&scope)) {
            (Ending::Expected, Some(inventory)) => inventory.completeness.unheard_in = context.step,
            (Ending::Unseen(_) | Ending::Announced, Some(inventory)) => {
                inventory.apply(&run, ledger)
            }
            (Ending::Unseen(_), None) => _ = self.unlisted.insert(context.machine.clone()),
            _ => {}
        }
        if matches!(
            run.ending,
            Ending::Unseen(_) | Ending::Rehearsed | Ending::Expected | Ending::Announced
        ) {
            return None;
        }
        self.unlisted.remove(context.machine);
        self.prefixes.insert(context.machine.clone(), prefix.clone());
        ledger.section(CONDA_PACKAGE, &scope, address.standing())?;
        let inventory = self.environments.entry(scope).or_insert(Inventory::new(CONDA_PACKAGE));
        let was_full = run.is_full();
        run.removed.retain_mut(|entry| complete_name(entry, inventory).is_some());
        run.installed.retain_mut(|entry| complete_name(entry, inventory).is_some());
        run.installed.iter_mut().for_each(|entry| complete_channel(entry, inventory));
        let is_install = matches!(run.ending, Ending::Changed { .. });
        match run.ending {
            Ending::Whole if inventory.goes_on_after(&run.listed()) => {
                run.ending = Ending::Mentioned
            }
            Ending::Unfinished => {
                inventory.apply(&only_planned(run), ledger);
                return None;
            }
            _ if is_install && creates(&run, inventory) => {
                inventory.empty(run.installed.first().map_or(context.at, |entry| entry.at));
                inventory.is_created = true;
            }
            _ => {}
        }
        let pips = run.installed.extract_if(.., |entry| is_pips(entry)).collect();
        inventory.apply(&run, ledger);
        if was_full {
            inventory.overflow(ledger);
        }
        let python = run.installed.into_iter().find(|entry| entry.name == "python");
        let python = python.and_then(|entry| entry.version);
        Some(Box::new(PythonEvent::Filled { prefix, python, is_install, pips }))
    }

    fn capture(
        &mut self,
        listing: Listing,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<Listing> {
        if listing.section.kind != CONDA_PACKAGE {
            return Some(listing);
        }
        let folder = listing.folder.unwrap_or_default();
        let address = Address::new(&folder);
        let name = name_of(&address);
        let names =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let is_free = |scope: &Scope| self.captured.get(scope).is_none_or(|it| *it == folder);
        let scope = names.map(|name| context.machine.child(&name)).find(is_free)?;
        let standing = if listing.is_aside { Standing::Auxiliary } else { address.standing() };
        ledger.section(CONDA_PACKAGE, &scope, standing)?;
        // The base is active by default, whichever environment an install filled.
        if !address.is_system() {
            self.unlisted.remove(context.machine);
        }
        self.captured.insert(scope.clone(), folder);
        let inventory = self.environments.entry(scope).or_insert(Inventory::new(CONDA_PACKAGE));
        inventory.capture(listing.section, context.at, ledger);
        None
    }

    fn finish(self, steps: &Steps, ledger: &mut Ledger) {
        for (scope, inventory) in self.environments {
            // The ledger knows its real standing already.
            inventory.record(&scope, Standing::Throwaway, steps, ledger);
        }
        for machine in &self.unlisted {
            if let Some(section) = ledger.section(CONDA_PACKAGE, machine, Standing::Found) {
                section.gap = Some(Gap::Quiet);
            }
        }
    }
}

fn name_of(address: &Address) -> String {
    if address.is_system() { "base".to_owned() } else { address.name() }
}

/// Spells out a name that conda cut short, if one known package fits it.
fn complete_name(entry: &mut Entry, inventory: &Inventory) -> Option<()> {
    if let Some(start) = entry.name.strip_suffix('~') {
        let from = inventory.facts.range(start.to_owned()..).map(|(name, _)| name);
        let mut fitting = from.take_while(|name| name.starts_with(start));
        let (Some(only), None) = (fitting.next(), fitting.next()) else { return None };
        entry.name = only.clone();
    }
    Some(())
}

/// A listing may drop the server of a channel that the install spelt out.
fn complete_channel(entry: &mut Entry, inventory: &Inventory) {
    let known = inventory.facts.get(&entry.name).and_then(|fact| fact.package.channel.as_ref());
    if let Some((known, short)) = known.zip(entry.channel.as_mut())
        && channel::spells_out(known, short)
    {
        short.clone_from(known);
    }
}

fn creates(run: &Transaction<Conda>, inventory: &Inventory) -> bool {
    let added = run.listed();
    let is_founded = inventory.facts.is_empty() && FOUNDATIONS.iter().any(|it| added.contains(it));
    // A package cannot be new to an environment that has it, so this one was made again.
    let had_python = inventory.facts.get("python").is_some_and(Fact::is_present);
    run.removed.is_empty()
        && (is_founded || (had_python && added.contains("python") && added.len() > 1))
}

/// conda does all of a plan or none of it.
fn only_planned(run: Transaction<Conda>) -> Transaction {
    let requirement = Requirement { by: Requirer::Unstated, specifier: String::new(), at: None };
    let demand =
        |it: Entry| Demand { name: it.name, requirement: requirement.clone(), fetched: true };
    Transaction { demands: run.installed.into_iter().map(demand).collect(), ..run.ending.into() }
}

/// Whether pip installed it, so that conda only lists it.
fn is_pips(entry: &Entry) -> bool {
    entry.channel.as_deref() == Some("pypi")
        || matches!(entry.build.as_deref(), Some("<pip>" | "pypi_0" | "<develop>" | "dev_0"))
}
