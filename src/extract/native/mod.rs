//! Replays configures: compilers, options, packages, checks and GPU targets.

use super::ledger::Ledger;
use super::replay::Context;
use crate::readers::native::NativeEvent;

#[derive(Default)]
pub struct NativeReplay {}

impl NativeReplay {
    pub fn apply(&mut self, event: NativeEvent, _context: &Context, _ledger: &mut Ledger) {
        match event {}
    }

    pub fn finish(self, _ledger: &mut Ledger) {}
}
