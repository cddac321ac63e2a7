//! Read the Docs' raw log: a header, then each command with its exit code and duration.

use super::clipped;
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, number_after, split_once};
use crate::framing::signal::Signal;
use crate::framing::stream::{self, Stream};
use crate::framing::{command, stamps};
use crate::model::Outcome;

pub const MARKERS: &[Marker] = &[
    ("Read the Docs build information", |stream, out, _| {
        stream.signal(out, Signal::Recognised);
        open(stream, Block::Header { cancelled: false })
    }),
    ("[rtd-command-info] ", |stream, out, info| {
        end_command(stream, out);
        let end =
            Signal::exited(number_after(info, "exit-code: "), number_after(info, "duration: "));
        stream.job.ending = Some(end);
        open(stream, Block::Command)
    }),
    (".. (truncated) ...", clipped),
];

pub enum Block {
    Header {
        cancelled: bool,
    },
    /// The next line is a command.
    Command,
}

fn open(stream: &mut Stream, block: Block) -> bool {
    stream.block = Some(stream::Block::ReadTheDocs(block));
    true
}

impl Block {
    pub fn line(self, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
        match self {
            _ if text.trim_ascii().is_empty() => open(stream, self),
            Block::Header { cancelled } => header_line(cancelled, stream, out, text),
            Block::Command => {
                stream.signal(out, Signal::StepStarted(scan::name(text)));
                stream.job.prints_file = text.starts_with(b"cat ");
                command::begin(stream, out, text);
                true
            }
        }
    }
}

fn header_line(mut cancelled: bool, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    let Some((key, value)) = split_once(text.trim_ascii(), ": ") else { return false };
    let signal = match (key, value) {
        (b"Commit", _) if scan::is_hex(value) => Some(Signal::Commit(scan::name(value))),
        (b"Date", _) => stamps::time_of(value).map(Signal::Started),
        (b"State", b"cancelled") => {
            cancelled = true;
            Some(Signal::Verdict(Outcome::Cancelled))
        }
        (b"Success", b"True") => Some(Signal::Verdict(Outcome::Success)),
        (b"Success", b"False") if !cancelled => Some(Signal::Verdict(Outcome::Failure)),
        // The build is still running, whatever its last command says.
        (b"Success", b"Unknown") => Some(Signal::Verdict(Outcome::Unknown)),
        (b"Build id" | b"Project" | b"Version" | b"Commit" | b"State" | b"Success", _) => None,
        _ => return false,
    };
    signal.into_iter().for_each(|signal| stream.signal(out, signal));
    open(stream, Block::Header { cancelled })
}

pub fn end_command(stream: &mut Stream, out: &mut Out) {
    stream.job.prints_file = false;
    if let Some(end) = stream.job.ending.take() {
        stream.outer_signal(out, end);
    }
}
