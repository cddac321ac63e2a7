//! Bytes → clean lines and steps: timestamps, colour, CI markers, BuildKit, TheRock.
//!
//! Framing knows nothing of the tools whose output it carries.

mod lines;
mod signal;

use std::io::{self, Read};

pub use signal::{LaneId, Signal, Sink};

use crate::snapshot::Place;
use crate::text::tidy;

/// Reads a whole log into `sink`. `place` is where the caller knows it to have been printed.
pub fn read(log: impl Read, place: &Place, sink: &mut impl Sink) -> io::Result<()> {
    let lane = sink.open_lane(place.clone());
    lines::for_each(log, |number, line| {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        match line.strip_prefix(b"$ ").or_else(|| line.strip_prefix(b"+ ")) {
            Some(script) => sink.signal(lane, number, Signal::Command(tidy(script).into_owned())),
            None => sink.output(lane, number, line),
        }
    })?;
    sink.close_lane(lane);
    Ok(())
}
