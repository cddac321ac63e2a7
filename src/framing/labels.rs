//! Lines that start with `[label] `: TheRock's subprojects, parallel branches, VS Code's panel.

use super::out::Out;
use super::scan::{self, after_digits, after_space, rsplit_once, starts_with_any};
use super::services::Service;
use super::signal::Signal;
use super::stream::{Key, Stream};
use crate::model::{Outcome, Place};

const LONGEST_LABEL: usize = 100;
/// VS Code's CMake extension names the part of itself that prints each line.
const PANELS: &[&[u8]] = &[b"build", b"cmake", b"ctest", b"cpack", b"main", b"proc", b"driver"];
const LEVELS: &[&[u8]] = &[b"DEBUG", b"INFO", b"WARN", b"WARNING", b"ERROR", b"info", b"error"];
/// What TheRock adds to a subproject's name. Its build has the bare name.
const PHASES: &[&str] = &[" configure", " install", " build"];

/// The label that `text` starts with, and what follows it.
fn split(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = memchr::memchr(b']', &text[..text.len().min(LONGEST_LABEL)])?;
    Some((text.get(1..end)?, after_space(&text[end + 1..])?))
}

/// What follows a label that says nothing of where its line belongs: VS Code's, or `act`'s.
pub fn after_idle_label(text: &[u8]) -> Option<&[u8]> {
    let (label, rest) = split(text)?;
    if PANELS.contains(&label) { Some(rest) } else { after_space(rest.strip_prefix(b"  |")?) }
}

/// Hands a line that starts with `[` to the stream that it names, if it names one.
pub fn route(stream: &mut Stream, out: &mut Out, text: &[u8]) -> Option<()> {
    let (label, rest) = split(text)?;
    if let Some(child) = stream.child(|key| matches!(key, Key::Label(name) if name == label)) {
        child.line(out, rest);
    } else if !rest.is_empty() || close(stream, out, label).is_none() {
        let place = place_of(stream, label, rest)?;
        let child = stream.open_child(out, Key::Label(label.to_vec()), place)?;
        child.signal(out, Signal::StepStarted(scan::name(label)));
        child.line(out, rest);
    }
    Some(())
}

/// Where the lines with a new label were printed. Programs write `[INFO]` and the like for
/// themselves, so a bare name counts only before what CMake or Ninja print.
fn place_of(stream: &Stream, label: &[u8], text: &[u8]) -> Option<Place> {
    if stream.job.service == Service::Jenkins && stream.branches.iter().any(|name| name == label) {
        return Some(Place { job: Some(scan::name(label)), ..stream.place.clone() });
    }
    let name = subproject(label, text)?;
    Some(Place { subproject: Some(scan::name(name)), ..stream.place.clone() })
}

/// Whether a line that starts with `[` is a subproject's, or a build's count of its progress.
pub fn is_build_line(text: &[u8]) -> bool {
    let is_labelled =
        |(label, rest): (&[u8], &[u8])| label.ends_with(b"%") || subproject(label, rest).is_some();
    is_progress(text) || split(text).is_some_and(is_labelled)
}

fn subproject<'a>(label: &'a [u8], text: &[u8]) -> Option<&'a [u8]> {
    let phased = PHASES.iter().find_map(|phase| label.strip_suffix(phase.as_bytes()));
    let is_build = || is_progress(text) || starts_with_any(text, &["ninja: ", "FAILED: ", "-- "]);
    let name = phased.or_else(|| (!LEVELS.contains(&label) && is_build()).then_some(label))?;
    let is_name = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_+.".contains(byte));
    is_name.then_some(name)
}

/// `[3/40] `
fn is_progress(text: &[u8]) -> bool {
    let total = text.strip_prefix(b"[").and_then(after_digits).and_then(|it| it.strip_prefix(b"/"));
    total.and_then(after_digits).is_some()
}

/// Reads `name SUCCEEDED in 3 seconds` and its like.
fn close(stream: &mut Stream, out: &mut Out, line: &[u8]) -> Option<()> {
    let (said, seconds) = rsplit_once(line.strip_suffix(b" seconds")?, " in ")?;
    let (label, exit_code) = match rsplit_once(said, " FAILED WITH CODE ") {
        Some((label, code)) => (label, scan::number(code)),
        None => match said.strip_suffix(b" SUCCEEDED") {
            Some(label) => (label, Some(0)),
            None => (said.strip_suffix(b" completed")?, None),
        },
    };
    stream.end_child(
        out,
        &Key::Label(label.to_vec()),
        Signal::exited(exit_code, scan::number(seconds)),
    );
    let failed = exit_code.is_some_and(|code| code != 0);
    stream.signal(out, if failed { Signal::Result(Outcome::Failure) } else { Signal::Recognised });
    Some(())
}
