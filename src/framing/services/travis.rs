//! Travis CI.

use super::{CANCELLED, FAILED, Service, clipped, conclude, give_reason};
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, contains, number_after, rsplit_once, starts_with_any};
use crate::framing::signal::Signal;
use crate::framing::stream::{Block, Stream};
use crate::model::Outcome;

pub const MARKERS: &[Marker] = &[
    ("travis_fold:", fold),
    ("travis_time:", time),
    ("The command \"", command_ended),
    ("Done. Your build exited with ", |stream, out, code| {
        scan::number(code).is_some_and(|code| conclude(stream, out, Outcome::of_exit_code(code)))
    }),
    ("Done: Job Cancelled", CANCELLED),
    ("Your build has been stopped.", FAILED),
    (SILENT, |stream, out, rest| stopped(stream, out, SILENT, rest)),
    (TOO_SLOW, |stream, out, rest| stopped(stream, out, TOO_SLOW, rest)),
    (TOO_LONG, |stream, out, rest| {
        clipped(stream, out, rest) && stopped(stream, out, TOO_LONG, rest)
    }),
];

/// How many lines of a quoted command may come before its exit code.
const MOST_COMMAND_LINES: usize = 100;
const SILENT: &str = "No output has been received in the last ";
const TOO_SLOW: &str = "The job exceeded the maximum time limit";
const TOO_LONG: &str = "The job exceeded the maximum log length";

fn stopped(stream: &mut Stream, out: &mut Out, start: &str, rest: &[u8]) -> bool {
    give_reason(stream, out, start, rest);
    conclude(stream, out, Outcome::Failure)
}

fn fold(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    if stream.job.service == Service::Unknown {
        stream.job.service = Service::Travis;
    }
    let is_over = starts_with_any(rest, &["start:after_", "start:before_cache"]);
    stream.signal(out, if is_over { Signal::Cleanup } else { Signal::Recognised });
    true
}

fn time(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    let start = number_after(rest, "start=")
        .and_then(|time: i64| jiff::Timestamp::from_nanosecond(time.into()).ok());
    stream.signal(out, start.map_or(Signal::Recognised, Signal::Started));
    true
}

fn command_ended(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    if contains(rest, "\" failed. Retrying") {
        return false;
    }
    let is_ours = stream.job.service == Service::Travis;
    command_line(if is_ours { MOST_COMMAND_LINES } else { 0 }, stream, out, rest)
}

/// A line of the sentence that quotes a command. It may run on for `more` lines.
pub fn command_line(more: usize, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    let said = rsplit_once(text, "\" exited with ")
        .or_else(|| rsplit_once(text, "\" failed and exited with "));
    if let Some((_, code)) = said {
        stream.outer_signal(out, Signal::exited(scan::number(code), None));
    } else if text.trim_ascii_end().ends_with(b"\" failed 3 times.") {
        stream.outer_signal(out, Signal::Result(Outcome::Failure));
    } else {
        // A program's own sentence may start so too, and is then still output.
        if more > 0 && !text.starts_with(b"travis_") {
            stream.block = Some(Block::TravisCommand(more - 1));
        }
        return false;
    }
    true
}
