//! Adds up the compile lines of one machine: for each language and aspect, every way in which it was set.

use std::collections::{BTreeMap, BTreeSet};

use crate::ecosystem::native::COMPILE_FLAG;
use crate::ecosystem::native::flags::Ways;
use crate::ecosystem::native::readers::compile::Compilation;
use crate::extract::{Context, Ledger, Standing, Steps};
use crate::model::{Fact, Gap, Outcome, Scope, StepId};

#[derive(Default)]
pub struct Compiles {
    ways: BTreeMap<String, Ways>,
    steps: BTreeSet<StepId>,
}

impl Compiles {
    pub fn record(&mut self, compilation: Compilation, context: &Context, ledger: &mut Ledger) {
        self.steps.extend(context.step);
        for (aspect, flags) in compilation.settings.aspects() {
            let name = format!("{} {aspect}", compilation.language);
            let ways = self.ways.entry(name.clone()).or_default();
            if ways.add(flags) {
                let fact = Fact::new(ways.value(), Some(context.at));
                ledger.state(COMPILE_FLAG, context.machine, Standing::Found, name, fact);
            }
        }
    }

    /// A build that stopped, or whose folder has the `earlier` gap, compiled only some of its files.
    pub fn finish(self, earlier: Option<Gap>, machine: &Scope, steps: &Steps, ledger: &mut Ledger) {
        let has_failed =
            |step: &StepId| matches!(steps.outcome(*step), Outcome::Failure | Outcome::Cancelled);
        if !self.ways.is_empty()
            && let Some(section) = ledger.section(COMPILE_FLAG, machine, Standing::Found)
        {
            section.gap =
                if self.steps.iter().any(has_failed) { Some(Gap::Unfinished) } else { earlier };
        }
    }
}
