//! Services and wrappers that add little to a job's output: an echoed command, or a verdict.

use super::{FAILED, PASSED, conclude};
use crate::framing::markers::{self, Marker};
use crate::framing::out::Out;
use crate::framing::scan::{self, contains, split_once};
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;
use crate::framing::{command, prompt};
use crate::model::Outcome;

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
    ("Copr build error: ", FAILED),
    ("RPMResults finished", PASSED),
    // VS Code's CMake extension
    ("Executing command: ", |stream, out, script| {
        let is_tool = contains(script, "cmake") || contains(script, "ctest");
        is_tool && prompt::typed(stream, out, script)
    }),
    ("Build finished with exit code ", |stream, out, code| {
        let outcome = scan::number(code).map_or(Outcome::Unknown, Outcome::of_exit_code);
        stream.outer_signal(out, Signal::Result(outcome));
        true
    }),
    // A Markdown fence around a pasted log
    ("```", fence),
    ("~~~", fence),
    ("[Container] ", code_build),
    ("╭─ Running build for recipe", rattler_build),
    (" ╭─ Running build for recipe", rattler_build),
    (" │ ", boxed),
];

fn fence(stream: &mut Stream, out: &mut Out, language: &[u8]) -> bool {
    let is_fence = language
        .trim_ascii_end()
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || b"`-".contains(byte));
    if is_fence {
        stream.signal(out, Signal::Fence);
    }
    is_fence
}

fn exited(stream: &mut Stream, out: &mut Out, code: &[u8]) -> bool {
    let Some(code) = scan::number(code) else { return false };
    stream.outer_signal(out, Signal::exited(Some(code), None));
    code == 0 || conclude(stream, out, Outcome::Failure)
}

fn rattler_build(stream: &mut Stream, out: &mut Out, _: &[u8]) -> bool {
    stream.job.draws_boxes = true;
    stream.signal(out, Signal::Recognised);
    true
}

/// rattler-build draws a bar before each line for every phase that it is in.
fn boxed(stream: &mut Stream, out: &mut Out, mut text: &[u8]) -> bool {
    if !stream.job.draws_boxes {
        return false;
    }
    while let Some(rest) = text.strip_prefix("│".as_bytes()).and_then(scan::after_space) {
        text = rest;
    }
    if !(text.starts_with(b"+ ") && markers::read(stream, out, text)) {
        stream.output(out, text);
    }
    true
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
