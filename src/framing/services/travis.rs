//! Travis CI.

use super::{CANCELLED, FAILED, clipped, conclude};
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, number_after, rsplit_once, starts_with_any};
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;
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
    ("No output has been received in the last ", FAILED),
    ("The job exceeded the maximum time limit", FAILED),
    ("The job exceeded the maximum log length", |stream, out, rest| {
        clipped(stream, out, rest) && FAILED(stream, out, rest)
    }),
];

fn fold(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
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
    let said = rsplit_once(rest, "\" exited with ")
        .or_else(|| rsplit_once(rest, "\" failed and exited with "));
    let Some((_, code)) = said else { return false };
    stream.outer_signal(out, Signal::exited(scan::number(code), None));
    true
}
