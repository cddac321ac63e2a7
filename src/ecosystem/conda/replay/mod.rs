//! Replays conda transactions.

use std::collections::{BTreeMap, BTreeSet};

use crate::ecosystem::conda::CONDA_PACKAGE;
use crate::ecosystem::conda::readers::{CondaEvent, Ending, Record};
use crate::ecosystem::python::readers::{
    self as python, Entry, Program, PythonEvent, Report, Subject,
};
use crate::ecosystem::python::replay::{Address, PythonReplay};
use crate::extract::ledger::{Ledger, Standing};
use crate::extract::replay::Context;
use crate::model::{Coverage, Fact, Gap, Scope, Section, Value};

/// Every environment needs one of these, so a transaction that adds one and replaces nothing made it.
const FOUNDATIONS: [&str; 6] = ["python", "libgcc", "libgcc-ng", "libcxx", "ucrt", "vc"];

#[derive(Default)]
pub struct CondaReplay {
    /// The prefix that each machine last named.
    prefixes: BTreeMap<Scope, String>,
    /// The machines whose last word from conda listed nothing.
    unlisted: BTreeSet<Scope>,
}

impl CondaReplay {
    pub fn apply(
        &mut self,
        mut event: CondaEvent,
        context: &Context,
        ledger: &mut Ledger,
        python: &mut PythonReplay,
    ) {
        if matches!(event.ending, Ending::Cited | Ending::Rehearsed) {
            return;
        }
        if event.ending == Ending::Unlisted {
            return self.hide(event.prefix, context, ledger);
        }
        self.unlisted.remove(context.machine);
        let prefix = self.prefixes.entry(context.machine.clone()).or_insert_with(|| "/".to_owned());
        *prefix = event.prefix.clone().unwrap_or(std::mem::take(prefix));
        let address = Address::new(prefix);
        let scope = scope_at(&address, context);
        let Some(section) = ledger.section(CONDA_PACKAGE, &scope, address.standing()) else {
            return;
        };
        let is_full = event.added.len().max(event.removed.len()) >= python::MOST_ENTRIES;
        for records in [&mut event.removed, &mut event.added] {
            records.retain_mut(|record| complete_name(record, section).is_some());
        }
        note_coverage(&event, section);
        if is_full {
            (section.coverage, section.gap) = (Coverage::Partial, Some(Gap::Clipped));
            ledger.cut(python::MOST_ENTRIES, "packages of one install");
        }
        if event.ending == Ending::Planned {
            return;
        }
        let (pips, added): (Vec<Record>, Vec<Record>) =
            event.added.into_iter().partition(Record::is_pips);
        let interpreter = added
            .iter()
            .find(|record| record.name == "python")
            .map(|record| record.version.as_str());
        python.conda_filled(prefix, interpreter, event.ending == Ending::Executed, context);
        let removed = event
            .removed
            .into_iter()
            .map(|record| (record.name, Fact::new(Value::Absent, Some(record.at))));
        for (name, fact) in removed.chain(added.into_iter().map(fact)) {
            ledger.state(CONDA_PACKAGE, &scope, address.standing(), name, fact);
        }
        if !pips.is_empty() {
            let present = pips
                .iter()
                .map(|record| Entry::new(&record.name, Some(&record.version), record.at))
                .collect();
            let report = Report {
                present,
                subject: Subject::Prefix(prefix.clone()),
                ..Report::new(Program::Other, python::Ending::Mentioned)
            };
            python.apply(PythonEvent::Report(Box::new(report)), context, ledger);
        }
    }

    /// A transaction listed nothing, so what is known of its environment may be out of date.
    fn hide(&mut self, prefix: Option<String>, context: &Context, ledger: &mut Ledger) {
        let prefix = prefix.as_ref().or(self.prefixes.get(context.machine));
        let scope = prefix.map(|prefix| scope_at(&Address::new(prefix), context));
        match scope
            .filter(|scope| ledger.get(CONDA_PACKAGE, scope).is_some())
            .and_then(|scope| ledger.section(CONDA_PACKAGE, &scope, Standing::Auxiliary))
        {
            Some(section) => {
                (section.coverage, section.gap) = (Coverage::Partial, Some(Gap::Quiet))
            }
            None => _ = self.unlisted.insert(context.machine.clone()),
        }
    }

    pub fn finish(self, ledger: &mut Ledger) {
        for machine in &self.unlisted {
            if let Some(section) = ledger.section(CONDA_PACKAGE, machine, Standing::Found) {
                section.gap = Some(Gap::Quiet);
            }
        }
    }
}

fn scope_at(address: &Address, context: &Context) -> Scope {
    context.machine.child(&if address.is_system() { "base".to_owned() } else { address.name() })
}

/// Spells out a name that conda cut short, if one known package fits it.
fn complete_name(record: &mut Record, section: &Section) -> Option<()> {
    if let Some(start) = record.name.strip_suffix('~') {
        let from = section.facts.range(start.to_owned()..).map(|(name, _)| name);
        let mut fitting = from.take_while(|name| name.starts_with(start));
        record.name = fitting.next().filter(|_| fitting.next().is_none())?.clone();
    }
    Some(())
}

fn note_coverage(event: &CondaEvent, section: &mut Section) {
    let is_founded = event.removed.is_empty()
        && event.added.iter().any(|record| FOUNDATIONS.contains(&record.name.as_str()));
    // A package cannot be new to an environment that has it, so this one was made again.
    let is_remade = event.ending == Ending::Executed
        && event.removed.is_empty()
        && event.added.len() > 1
        && event.added.iter().any(|record| record.name == "python")
        && section.facts.get("python").is_some_and(Fact::is_present);
    if is_remade {
        section.facts.clear();
    }
    let is_new = section.facts.is_empty();
    (section.coverage, section.gap) = match event.ending {
        Ending::Listed => {
            let listed: BTreeSet<&String> = event
                .added
                .iter()
                .filter(|record| !record.is_pips())
                .map(|record| &record.name)
                .collect();
            // Rows are sorted, so a listing that is cut short lacks only the last names.
            let all: BTreeSet<&str> =
                event.added.iter().map(|record| record.name.as_str()).collect();
            let first_missing =
                section.present().map(|(name, _)| name).find(|name| !all.contains(name));
            if first_missing > all.last().copied() {
                return;
            }
            section.facts.retain(|name, _| listed.contains(name));
            (Coverage::Complete, None)
        }
        Ending::Planned => (Coverage::Partial, Some(Gap::Unfinished)),
        Ending::Executed if is_new && is_founded => (Coverage::Complete, None),
        Ending::Executed if is_new => (Coverage::Partial, Some(Gap::Preexisting)),
        _ => (section.coverage, section.gap),
    };
}

fn fact(record: Record) -> (String, Fact) {
    let mut fact = Fact::new(Value::Is(record.version), Some(record.at));
    (fact.package.build, fact.package.channel) = (record.build, record.channel);
    (record.name, fact)
}

pub const READING: crate::extract::Reading = crate::extract::Reading {};
