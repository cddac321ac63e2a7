//! The sink, and what is known of the line on its way there.

use std::sync::Arc;

use super::signal::{LaneId, Signal, Sink};
use crate::model::Place;
use crate::text::literals::Searched;

/// How many streams are followed at once. Each keeps its last lines, so this bounds memory.
pub const MOST_LANES: usize = 48;

pub struct Out<'a> {
    sink: &'a mut dyn Sink,
    /// The line being read.
    pub number: u64,
    /// Whether it may hold a carriage return.
    pub redrawn: bool,
    /// Whether it may hold `$`, `@` or a tab.
    pub has_signs: bool,
    pub searched: Searched,
    open_lanes: usize,
}

impl<'a> Out<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        Out {
            sink,
            number: 0,
            redrawn: false,
            has_signs: false,
            searched: Searched::default(),
            open_lanes: 0,
        }
    }

    pub fn open(&mut self, place: Place, parent: Option<LaneId>) -> LaneId {
        self.open_lanes += 1;
        self.sink.open_lane(place, parent)
    }

    pub fn close(&mut self, lane: LaneId) {
        self.open_lanes -= 1;
        self.sink.close_lane(lane);
    }

    pub fn is_full(&self) -> bool {
        self.open_lanes >= MOST_LANES
    }

    #[inline]
    pub fn output(&mut self, lane: LaneId, text: &[u8]) {
        self.sink.output(lane, self.number, text, &self.searched);
    }

    /// A line that no framing had to look at.
    #[inline]
    pub fn ordinary(&mut self, lane: LaneId, number: u64, text: &[u8], searched: &Searched) {
        self.number = number;
        self.sink.output(lane, number, text, searched);
    }

    /// The buffer that the next lines come from, or `None` when it is about to be reused.
    pub fn enter(&mut self, buffer: Option<&Arc<Vec<u8>>>) {
        self.searched = Searched::default();
        self.sink.buffer(buffer);
    }

    pub fn signal(&mut self, lane: LaneId, signal: Signal) {
        self.sink.signal(lane, self.number, signal);
    }

    pub fn unended(&mut self, number: u64, text: String) {
        self.sink.unended(number, text);
    }

    pub fn signal_at(&mut self, lane: LaneId, number: u64, signal: Signal) {
        self.sink.signal(lane, number, signal);
    }
}
