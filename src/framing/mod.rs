//! Bytes → clean lines and steps: timestamps, colour, CI markers, BuildKit, TheRock.
//!
//! Framing knows nothing of the tools whose output it carries. Each line passes through
//! `envelope` (how the file was saved), then a `stream`, which takes off stamps, hands labelled
//! lines to the streams nested in it, and looks the rest up in `markers`.
//!
//! [`read`] gives what is left to a [`Sink`]: each line of output in its lane ([`LaneId`]), and a
//! [`Signal`] for whatever the framing itself says.

mod chunk;
mod command;
mod containers;
mod envelope;
mod labels;
mod lines;
mod margin;
mod markers;
mod out;
mod powershell;
mod prompt;
mod saved;
mod scan;
mod script;
mod services;
mod signal;
mod stamps;
mod stream;
mod terminal;

use std::io::{self, Read};

pub use signal::{LaneId, Signal, Sink};

use crate::model::Place;
use envelope::Envelope;

/// How much of a log's start is looked at to tell how it was saved.
const HEAD: u64 = 64 << 10;

/// Reads a whole log into `sink`. `place` is where the caller knows it to have been printed.
pub fn read(mut log: impl Read, place: &Place, sink: &mut dyn Sink) -> io::Result<()> {
    let mut head = Vec::new();
    log.by_ref().take(HEAD).read_to_end(&mut head)?;
    let literals = sink.literals();
    let mut envelope = Envelope::new(&head, place, sink);
    let mut log = head.chain(log);
    let log: &mut dyn Read = if saved::ends_lines_with_returns(&head) {
        &mut saved::ReturnsAsLineEnds(log)
    } else {
        &mut log
    };
    lines::for_each(log, literals, |chunk| envelope.chunk(chunk))?;
    envelope.finish();
    Ok(())
}
