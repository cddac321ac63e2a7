//! Services that add little to a job's output: how they echo a command, and their verdict.

use super::conclude;
use crate::framing::command;
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, contains, split_once};
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;
use crate::snapshot::Outcome;

pub const MARKERS: &[Marker] = &[
    // CircleCI
    ("Exited with code exit status ", exited),
    ("CircleCI received exit code ", |stream, out, code| {
        stream.outer_signal(out, Signal::exited(scan::number(code), None));
        true
    }),
    // AppVeyor
    ("Command exited with code ", exited),
    ("Build success", |stream, out, rest| {
        rest.is_empty() && conclude(stream, out, Outcome::Success)
    }),
    // Copr
    ("Copr build error: ", |stream, out, _| conclude(stream, out, Outcome::Failure)),
    ("RPMResults finished", |stream, out, _| conclude(stream, out, Outcome::Success)),
    ("[Container] ", code_build),
];

fn exited(stream: &mut Stream, out: &mut Out, code: &[u8]) -> bool {
    let Some(code) = scan::number(code) else { return false };
    stream.outer_signal(out, Signal::exited(Some(code), None));
    code == 0 || conclude(stream, out, Outcome::Failure)
}

/// AWS CodeBuild.
fn code_build(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    if scan::after_shape(text, b"0000/00/00 ").is_none() {
        return false;
    }
    stream.outer_signal(out, Signal::Recognised);
    if let Some((_, script)) = split_once(text, " Running command ") {
        command::begin(stream, out, script);
    } else if contains(text, " State: FAILED") {
        stream.verdict(out, Outcome::Failure);
    } else if contains(text, "Phase complete: POST_BUILD State: SUCCEEDED") {
        stream.verdict(out, Outcome::Success);
    }
    true
}
