//! Replays conda transactions.

use super::ledger::Ledger;
use super::replay::Context;
use crate::readers::conda::CondaEvent;

#[derive(Default)]
pub struct CondaReplay {}

impl CondaReplay {
    pub fn apply(
        &mut self,
        event: CondaEvent,
        _context: &Context,
        _ledger: &mut Ledger,
        _python: &mut super::python::PythonReplay,
    ) {
        match event {}
    }

    pub fn finish(self, _ledger: &mut Ledger) {}
}
