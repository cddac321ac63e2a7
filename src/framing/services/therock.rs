//! TheRock's log files: tab-separated `BEGIN`, `EXEC` and `END` records around stamped output.

use super::{Service, announce};
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, after_decimal, rsplit_once, split_once};
use crate::framing::script::Script;
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;

pub const MARKERS: &[Marker] = &[("BEGIN\t", begin), ("EXEC\t", exec), ("END\t", end)];

fn begin(stream: &mut Stream, out: &mut Out, time: &[u8]) -> bool {
    let seconds = scan::number(time).map(|seconds: f64| seconds as i64);
    let Some(Ok(time)) = seconds.map(jiff::Timestamp::from_second) else { return false };
    stream.signal(out, Signal::Started(time));
    announce(stream, out, Service::TheRock)
}

fn exec(stream: &mut Stream, out: &mut Out, record: &[u8]) -> bool {
    let Some((_folder, command)) = split_once(record, "\t") else { return false };
    stream.surface(out);
    Script::of(out, command).send(stream, out);
    announce(stream, out, Service::TheRock)
}

fn end(stream: &mut Stream, out: &mut Out, record: &[u8]) -> bool {
    let Some(signal) = ending(record) else { return false };
    stream.outer_signal(out, signal);
    true
}

/// The time, the duration and, in newer logs, the exit code.
fn ending(record: &[u8]) -> Option<Signal> {
    let duration = after_decimal(record)?.strip_prefix(b"\t")?;
    let exit_code = split_once(duration, "\t").and_then(|(_, code)| scan::number(code));
    Some(Signal::exited(exit_code, Some(scan::number(duration)?)))
}

/// Reads an `END` that follows output with no line end.
#[inline]
pub fn late_end(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    if stream.job.service != Service::TheRock || !text.last().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let Some((output, record)) =
        rsplit_once(text, "END\t").filter(|(_, record)| ending(record).is_some())
    else {
        return false;
    };
    stream.output(out, output);
    end(stream, out, record)
}
