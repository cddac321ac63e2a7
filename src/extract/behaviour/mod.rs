//! Collects symptoms in bounded memory.

use super::ledger::Ledger;
use super::replay::Context;
use crate::readers::behaviour::BehaviourEvent;

#[derive(Default)]
pub struct BehaviourReplay {}

impl BehaviourReplay {
    pub fn apply(
        &mut self,
        event: BehaviourEvent,
        _context: &Context,
        _ledger: &mut Ledger,
    ) -> bool {
        match event {}
    }

    pub fn finish(self) -> crate::snapshot::Behaviour {
        Default::default()
    }
}
