//! What the ecosystems add to the reading of logs.

use super::inventory::MachineInstalls;
use super::replay::AnyReplay;
use crate::readers::{Catalogue, Registration, behaviour::Dialect, platform::Verdict};

/// One ecosystem's part. Start from [`Reading::NONE`].
pub struct Reading {
    pub readers: &'static [Registration],
    pub verdicts: &'static [Verdict],
    pub dialect: Option<Dialect>,
    /// Makes its [`Replay`](super::Replay), if its readers have events of their own.
    pub replay: Option<fn() -> Box<dyn AnyReplay>>,
}

impl Reading {
    pub const NONE: Reading = Reading { readers: &[], verdicts: &[], dialect: None, replay: None };
}

/// Every ecosystem's [`Reading`], ready for use.
pub struct Setup {
    readings: Vec<&'static Reading>,
    pub(super) catalogue: Catalogue,
}

impl Setup {
    pub fn new(readings: Vec<&'static Reading>) -> Setup {
        let catalogue = Catalogue::new(
            readings.iter().flat_map(|it| it.readers).collect(),
            readings.iter().flat_map(|it| it.verdicts).copied().collect(),
            readings.iter().flat_map(|it| &it.dialect).collect(),
        );
        Setup { readings, catalogue }
    }

    pub(super) fn replays(&self) -> Vec<Box<dyn AnyReplay>> {
        let own = self.readings.iter().filter_map(|it| it.replay).map(|new| new());
        own.chain([Box::<MachineInstalls>::default() as _]).collect()
    }
}
