//! What the ecosystems add to the reading of logs.

use super::inventory::MachineInstalls;
use super::replay::AnyReplay;
use crate::model::Kind;
use crate::readers::{Catalogue, Registration, behaviour::Dialect, platform::Verdict};

/// One ecosystem's part. Start from [`Reading::NONE`].
pub struct Reading {
    pub readers: &'static [Registration],
    pub verdicts: &'static [Verdict],
    pub dialect: Option<Dialect>,
    /// How the names of its source files end. What `cat` prints of one is no output of the build.
    pub source_files: &'static [&'static str],
    /// Makes its [`Replay`](super::Replay), if its readers have events of their own.
    pub replay: Option<fn() -> Box<dyn AnyReplay>>,
}

impl Reading {
    pub const NONE: Reading =
        Reading { readers: &[], verdicts: &[], dialect: None, source_files: &[], replay: None };
}

/// Every ecosystem's [`Reading`], ready for use.
pub struct Setup {
    readings: Vec<&'static Reading>,
    pub(super) kinds: Vec<Kind>,
    pub(super) catalogue: Catalogue,
    pub(super) source_files: Vec<&'static str>,
}

impl Setup {
    pub fn new(kinds: Vec<Kind>, readings: Vec<&'static Reading>) -> Setup {
        let catalogue = Catalogue::new(
            readings.iter().flat_map(|it| it.readers).collect(),
            readings.iter().flat_map(|it| it.verdicts).copied().collect(),
            readings.iter().flat_map(|it| &it.dialect).collect(),
        );
        let source_files = readings.iter().flat_map(|it| it.source_files).copied().collect();
        Setup { readings, kinds, catalogue, source_files }
    }

    pub(super) fn replays(&self) -> Vec<Box<dyn AnyReplay>> {
        let own = self.readings.iter().filter_map(|it| it.replay).map(|new| new());
        own.chain([Box::<MachineInstalls>::default() as _]).collect()
    }
}
