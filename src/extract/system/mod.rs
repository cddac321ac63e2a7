//! Replays system package installs.

use super::ledger::Ledger;
use super::replay::Context;
use crate::readers::system::SystemEvent;

#[derive(Default)]
pub struct SystemReplay {}

impl SystemReplay {
    pub fn apply(&mut self, event: SystemEvent, _context: &Context, _ledger: &mut Ledger) {
        match event {}
    }

    pub fn finish(self, _ledger: &mut Ledger) {}
}
