//! Replays Python installs.

use super::ledger::Ledger;
use super::replay::Context;
use crate::readers::python::PythonEvent;

#[derive(Default)]
pub struct PythonReplay {}

impl PythonReplay {
    pub fn apply(&mut self, event: PythonEvent, _context: &Context, _ledger: &mut Ledger) {
        match event {}
    }

    pub fn finish(self, _ledger: &mut Ledger) -> Vec<crate::snapshot::Downgrade> {
        Vec::new()
    }
}
