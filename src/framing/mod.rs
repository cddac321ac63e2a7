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
mod damage;
mod envelope;
mod head;
mod labels;
mod lines;
mod margin;
mod markers;
mod notebook;
mod out;
mod powershell;
mod prefix;
mod prompt;
mod records;
mod saved;
mod scan;
mod script;
mod services;
mod signal;
mod stamps;
mod stream;
mod terminal;

use std::io::{self, Read};

pub use damage::damage;
pub use services::own::MARK as RUN_MARK;
pub use signal::{LaneId, Signal, Sink};
pub use terminal::strip_escapes;

use crate::model::Place;
use envelope::Envelope;

/// How much of a log's start is looked at to tell how it was saved.
const HEAD: u64 = 64 << 10;

/// Reads a whole log into `sink`. `place` is where the caller knows it to have been printed.
pub fn read(mut log: impl Read, place: &Place, sink: &mut dyn Sink) -> io::Result<()> {
    let mut head = Vec::new();
    log.by_ref().take(HEAD).read_to_end(&mut head)?;
    let (literals, first_record) = (sink.literals(), records::first_text(&head));
    let is_json = first_record.is_some() || notebook::is_notebook(&head);
    let mut envelope = Envelope::new(if is_json { &[] } else { &head }, place, sink);
    let log: &mut dyn Read = &mut head.chain(log);
    if let Some(first) = first_record {
        records::read(log, &first, literals, &mut envelope)?;
    } else if is_json {
        notebook::read(log, &mut envelope)?;
    } else {
        let has_returns = saved::ends_lines_with_returns(&head);
        let log: &mut dyn Read = if has_returns { &mut saved::ReturnsAsLineEnds(log) } else { log };
        lines::for_each(log, literals, |chunk| envelope.chunk(chunk))?;
    }
    envelope.finish();
    Ok(())
}
