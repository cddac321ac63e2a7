//! Replays system package installs.

use std::collections::BTreeMap;

use crate::ecosystem::system::SYSTEM_PACKAGE;
use crate::ecosystem::system::readers::SystemEvent;
use crate::extract::ledger::{Ledger, Standing};
use crate::extract::replay::Context;
use crate::model::{Coverage, Fact, Gap, Scope, StepId, Value};

#[derive(Default)]
pub struct SystemReplay {
    machines: BTreeMap<Scope, Machine>,
}

/// How much the log shows of one machine's installs.
#[derive(Default)]
struct Machine {
    /// Whether the last install finished. `None` before the first.
    finished: Option<bool>,
    /// Why the log misses some of the packages.
    unseen: Option<Gap>,
    /// The step that is about to list every package.
    listing: Option<StepId>,
}

impl SystemReplay {
    pub fn apply(&mut self, event: SystemEvent, context: &Context, ledger: &mut Ledger) {
        let machine = self.machines.entry(context.machine.clone()).or_default();
        let mut state = |name, value| {
            let fact = Fact::new(value, Some(context.at));
            ledger.state(SYSTEM_PACKAGE, context.machine, Standing::Found, name, fact);
        };
        match event {
            SystemEvent::Installed { name, version } => {
                state(name, Value::Is(version));
                if machine.listing.is_some() && machine.listing == context.step {
                    (machine.finished, machine.unseen) = (Some(true), None);
                }
            }
            SystemEvent::Removed { name } => state(name, Value::Absent),
            SystemEvent::Started | SystemEvent::Failed => machine.finished = Some(false),
            SystemEvent::Finished => machine.finished = Some(true),
            SystemEvent::Unseen(gap) => (machine.unseen, machine.listing) = (Some(gap), None),
            SystemEvent::Listing => machine.listing = context.step,
        }
    }

    pub fn finish(self, ledger: &mut Ledger) {
        for (scope, machine) in self.machines {
            let has_facts = ledger.get(SYSTEM_PACKAGE, &scope).is_some();
            let (coverage, gap) = match machine.finished {
                _ if machine.unseen.is_some() => (Coverage::Partial, machine.unseen),
                Some(false) => (Coverage::Partial, Some(Gap::Unfinished)),
                Some(true) if has_facts => (Coverage::Complete, None),
                _ => continue,
            };
            if let Some(section) = ledger.section(SYSTEM_PACKAGE, &scope, Standing::Found) {
                (section.coverage, section.gap) = (coverage, gap);
            }
        }
    }
}

pub const READING: crate::extract::Reading = crate::extract::Reading {};
