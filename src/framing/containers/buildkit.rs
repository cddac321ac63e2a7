//! BuildKit's progress output, in which numbered steps interleave.

use super::{base_image, conclude, run_script, stage, unnamed, without_options};
use crate::framing::out::Out;
use crate::framing::scan::{self, after_decimal, after_digits, after_space, contains, first_word};
use crate::framing::scan::{number_after, rsplit_once, split_once};
use crate::framing::signal::Signal;
use crate::framing::stream::{Key, Stream};
use crate::model::{Gap, Outcome, Place};

#[derive(Default)]
pub struct Build {
    /// Whether a step has been announced, so that other `#n` lines are BuildKit's too.
    has_steps: bool,
    /// Whether a stage's instruction has been, so that loading a Dockerfile starts another build.
    has_instructions: bool,
    pub has_output: bool,
    /// The `RUN` step that was announced last.
    latest: u32,
    /// The step that exports the image.
    exporter: Option<u32>,
    /// The stages whose last instruction has started.
    finished: Vec<Place>,
}

/// Reads a line that starts with `#` and a number, and says whether it is BuildKit's.
pub fn line(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    let Some((vertex, rest)) = numbered(text) else { return false };
    match after_decimal(rest).and_then(after_space) {
        Some(output) => step_output(stream, out, vertex, output),
        None => status(stream, out, vertex, rest),
    }
}

#[inline]
pub fn numbered(text: &[u8]) -> Option<(u32, &[u8])> {
    let text = text.strip_prefix(b"#")?;
    let (digits, rest) = text.split_at(text.len() - after_digits(text)?.len());
    let add =
        |number: u32, digit: &u8| number.checked_mul(10)?.checked_add(u32::from(digit - b'0'));
    Some((digits.iter().try_fold(0, add)?, rest.strip_prefix(b" ")?))
}

fn step_output(stream: &mut Stream, out: &mut Out, vertex: u32, text: &[u8]) -> bool {
    stream.containers.buildkit.has_output = true;
    // Some versions print a step's first lines before they have numbered it.
    let key = Key::Vertex(if vertex == 0 { stream.containers.buildkit.latest } else { vertex });
    let child = match stream.child(|other| *other == key) {
        Some(child) => child,
        None => {
            let place = stage(stream, out, &unnamed(0));
            let Some(child) = stream.open_child(out, key, place) else { return false };
            child
        }
    };
    if text.starts_with(b"[output clipped") {
        child.signal(out, Signal::Gap(Gap::Clipped));
    } else {
        child.line(out, text);
    }
    true
}

fn status(stream: &mut Stream, out: &mut Out, vertex: u32, text: &[u8]) -> bool {
    let key = Key::Vertex(vertex);
    if text.starts_with(b"[output clipped") {
        return step_output(stream, out, vertex, text);
    } else if text.starts_with(b"[") && announce(stream, out, vertex, text) {
        return true;
    } else if let Some(seconds) = text.strip_prefix(b"DONE ").and_then(scan::number) {
        let (outcome, seconds) = (Outcome::Success, Some(seconds));
        let end = Signal::StepEnded { outcome, exit_code: None, seconds };
        stream.end_child(out, &key, end);
        if stream.containers.buildkit.exporter == Some(vertex) {
            conclude(stream, out, Outcome::Success);
        }
    } else if text.trim_ascii_end() == b"CACHED" {
        stream.end_child_with_gap(out, &key, Gap::Cached, Signal::ended(Outcome::Success));
    } else if text.trim_ascii_end() == b"CANCELED"
        || (text.starts_with(b"ERROR") && outcome_of_error(text) == Outcome::Cancelled)
    {
        stream.end_child(out, &key, Signal::ended(Outcome::Cancelled));
    } else if text.starts_with(b"ERROR") {
        stream.end_child(out, &key, Signal::failed(number_after(text, "exit code: ")));
        // A cache that cannot be imported is an error after which the build goes on.
        if !contains(text, "cache") || contains(text, "exit code") {
            conclude(stream, out, Outcome::Failure);
        }
    } else if text.starts_with(b"naming to ") && stream.containers.buildkit.exporter.is_some() {
        conclude(stream, out, Outcome::Success);
    } else if is_export(text) {
        stream.containers.buildkit.exporter = Some(vertex);
    } else if text.starts_with(b"building with \"") {
        start_build(stream, out);
    } else {
        return stream.containers.buildkit.has_steps;
    }
    true
}

/// BuildKit reports an interruption as an error too.
pub fn outcome_of_error(message: &[u8]) -> Outcome {
    let is_interrupted = message.trim_ascii_end().ends_with(b"context canceled")
        || contains(message, ": Canceled: ");
    if is_interrupted { Outcome::Cancelled } else { Outcome::Failure }
}

fn is_export(text: &[u8]) -> bool {
    let text = split_once(text, "] ").map_or(text, |(_, text)| text);
    text.starts_with(b"exporting to ") && !contains(text, "ache")
}

fn start_build(stream: &mut Stream, out: &mut Out) {
    stream.outer_signal(out, Signal::Result(Outcome::Unknown));
    stream.containers.start_build();
    stream.containers.buildkit.has_steps = true;
}

/// `[builder 3/7] RUN make`
pub struct Instruction<'a> {
    stage: String,
    index: u32,
    total: u32,
    pub text: &'a [u8],
}

impl<'a> Instruction<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let (label, text) = split_once(line.strip_prefix(b"[")?, "] ")?;
        let (stage, count) = rsplit_once(label, " ").unwrap_or((b"", label));
        let (index, total) = split_once(count, "/")?;
        let stage = Some(scan::name(stage)).filter(|name| !name.is_empty());
        Some(Instruction {
            stage: stage.unwrap_or_else(|| unnamed(0)),
            index: scan::number(index)?,
            total: scan::number(total)?,
            text,
        })
    }
}

/// Reads a step's title, which is printed again each time that its output resumes.
fn announce(stream: &mut Stream, out: &mut Out, vertex: u32, title: &[u8]) -> bool {
    let Some(instruction) = Instruction::parse(title) else {
        let is_internal = contains(title, "internal] ");
        if title.starts_with(b"[internal] load build definition")
            && stream.containers.buildkit.has_instructions
        {
            start_build(stream, out);
        }
        if is_internal {
            stream.containers.buildkit.has_steps = true;
            stream.signal(out, Signal::Recognised);
        }
        return is_internal;
    };
    let build = &mut stream.containers.buildkit;
    (build.has_steps, build.has_instructions) = (true, true);
    stream.containers.is_done |= instruction.index == instruction.total;
    if stream.child(|key| *key == Key::Vertex(vertex)).is_none() {
        start_instruction(stream, out, vertex, &instruction);
    }
    stream.containers.buildkit.latest = vertex;
    true
}

pub fn start_instruction(
    stream: &mut Stream,
    out: &mut Out,
    vertex: u32,
    instruction: &Instruction,
) {
    let is_new = !stream.containers.stages.contains_key(&instruction.stage);
    let place = stage(stream, out, &instruction.stage);
    let (word, arguments) = instruction.text.split_at(first_word(instruction.text).len());
    let finished = &mut stream.containers.buildkit.finished;
    // A stage that starts from another has no FROM step, and the log does not name that other.
    let inherits = is_new && instruction.index == 1 && word != b"FROM";
    let origin = inherits.then(|| match finished.as_slice() {
        [only] if word == b"RUN" || word == b"WORKDIR" || !contains(arguments, "--from") => {
            Signal::BuiltFrom(only.clone())
        }
        _ => Signal::Recognised,
    });
    if instruction.index == instruction.total && finished.len() < 2 && !finished.contains(&place) {
        finished.push(place.clone());
    }
    if word == b"FROM" || origin.is_some() {
        let lane = out.open(place.clone(), Some(stream.lane));
        match origin {
            Some(origin) => out.signal(lane, origin),
            None => base_image(out, lane, first_word(without_options(arguments))),
        }
        out.close(lane);
    }
    if word == b"RUN"
        && let Some(child) = stream.open_child(out, Key::Vertex(vertex), place)
    {
        child.signal(out, Signal::StepStarted(scan::name(instruction.text)));
        run_script(out, arguments).send(child, out);
    }
}
