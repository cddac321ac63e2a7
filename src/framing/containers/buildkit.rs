//! BuildKit's progress output, in which numbered steps interleave.

use super::{base_image, run_script, stage, unnamed, without_options};
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, after_decimal, after_digits, after_space, contains, first_word};
use crate::framing::scan::{number_after, rsplit_once, split_once, starts_with_any};
use crate::framing::signal::Signal;
use crate::framing::stream::{Block, Key, Stream};
use crate::snapshot::{Gap, Outcome, Place};

pub const MARKERS: &[Marker] = &[
    (" > [", summary),
    (" => ", terminal_line),
    ("=> ", terminal_line),
    ("ERROR: failed to solve", failed),
    ("ERROR: failed to build: failed to solve", failed),
    ("failed to solve", failed),
    ("executor failed running [", failed),
];

/// The number given to a step that only a summary or a terminal shows.
const UNNUMBERED: u32 = u32::MAX;

#[derive(Default)]
pub struct Build {
    /// Whether a step has been announced, so that other `#n` lines are BuildKit's too.
    has_steps: bool,
    /// Whether a stage's instruction has been, so that loading a Dockerfile starts another build.
    has_instructions: bool,
    has_output: bool,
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
fn numbered(text: &[u8]) -> Option<(u32, &[u8])> {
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
        let end = Signal::StepEnded {
            outcome: Outcome::Success,
            exit_code: None,
            seconds: Some(seconds),
        };
        stream.end_child(out, &key, end);
        if stream.containers.buildkit.exporter == Some(vertex) {
            stream.signal(out, Signal::Result(Outcome::Success));
        }
    } else if text.trim_ascii_end() == b"CACHED" {
        cached(stream, out, &key);
    } else if text.trim_ascii_end() == b"CANCELED" {
        stream.end_child(out, &key, Signal::ended(Outcome::Cancelled));
    } else if text.starts_with(b"ERROR") {
        stream.end_child(out, &key, Signal::failed(number_after(text, "exit code: ")));
        // A cache that cannot be imported is an error after which the build goes on.
        if !contains(text, "cache") || contains(text, "exit code") {
            stream.signal(out, Signal::Result(Outcome::Failure));
        }
    } else if is_export(text) {
        stream.containers.buildkit.exporter = Some(vertex);
    } else if text.starts_with(b"building with \"") {
        start_build(stream, out);
    } else {
        return stream.containers.buildkit.has_steps;
    }
    true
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

fn cached(stream: &mut Stream, out: &mut Out, key: &Key) {
    if let Some(child) = stream.child(|other| other == key) {
        child.signal(out, Signal::Gap(Gap::Cached));
    }
    stream.end_child(out, key, Signal::ended(Outcome::Success));
}

/// `[builder 3/7] RUN make`
struct Instruction<'a> {
    stage: String,
    index: u32,
    total: u32,
    text: &'a [u8],
}

impl<'a> Instruction<'a> {
    fn parse(line: &'a [u8]) -> Option<Self> {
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
    if stream.child(|key| *key == Key::Vertex(vertex)).is_none() {
        start_instruction(stream, out, vertex, &instruction);
    }
    stream.containers.buildkit.latest = vertex;
    true
}

fn start_instruction(stream: &mut Stream, out: &mut Out, vertex: u32, instruction: &Instruction) {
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

/// Reads the display that BuildKit draws on a terminal, which shows the steps but not their output.
fn terminal_line(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    if starts_with_any(text, &["=> naming to ", "=> writing image "]) {
        stream.signal(out, Signal::Result(Outcome::Success));
        return true;
    }
    let title = ["CACHED ", "ERROR ", "CANCELED "]
        .iter()
        .find_map(|state| text.strip_prefix(state.as_bytes()));
    let Some(mut instruction) = Instruction::parse(title.unwrap_or(text)) else {
        return starts_with_any(text, &["=> ", "[internal] "]);
    };
    instruction.text =
        rsplit_once(instruction.text, "  ").map_or(instruction.text, |(text, _)| text);
    // The failed step is announced again, with its output, in the summary.
    if !text.starts_with(b"ERROR ") {
        start_instruction(stream, out, UNNUMBERED, &instruction);
        let key = Key::Vertex(UNNUMBERED);
        if let Some(child) = stream.child(|other| *other == key) {
            child.signal(
                out,
                Signal::Gap(if text.starts_with(b"CACHED ") { Gap::Cached } else { Gap::Clipped }),
            );
        }
        stream.end_child(out, &key, Signal::ended(Outcome::Unknown));
    }
    true
}

fn failed(stream: &mut Stream, out: &mut Out, _: &[u8]) -> bool {
    stream.outer_signal(out, Signal::Result(Outcome::Failure));
    false
}

/// What follows a failure: the step's last lines once more, then its place in the Dockerfile.
pub enum Summary {
    /// `is_new` where the log has not shown these lines already.
    Output {
        is_new: bool,
    },
    Source,
}

fn summary(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    let Some(title) = rest.trim_ascii_end().strip_suffix(b":") else { return false };
    let title = [b"[", title].concat();
    let Some(instruction) = Instruction::parse(&title) else { return false };
    let is_new = !stream.containers.buildkit.has_output;
    if is_new {
        start_instruction(stream, out, UNNUMBERED, &instruction);
    }
    stream.block = Some(Block::BuildKit(Summary::Output { is_new }));
    true
}

impl Summary {
    pub fn line(self, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
        let key = Key::Vertex(UNNUMBERED);
        let next = match self {
            Summary::Output { .. } if text.trim_ascii_end() == b"------" => {
                if let Some(child) = stream.child(|other| *other == key) {
                    child.signal(out, Signal::Gap(Gap::Clipped));
                }
                stream.end_child(out, &key, Signal::failed(None));
                Summary::Source
            }
            Summary::Output { .. } if starts_with_any(text, &["##[", "ERROR: failed to "]) => {
                return false;
            }
            Summary::Output { is_new } => {
                let text = numbered(text).map_or(text, |(_, rest)| rest);
                if let Some(child) = stream.child(|other| *other == key).filter(|_| is_new) {
                    child.line(out, after_decimal(text).and_then(after_space).unwrap_or(text));
                }
                self
            }
            Summary::Source if is_source(text) => self,
            Summary::Source => return false,
        };
        stream.block = Some(Block::BuildKit(next));
        true
    }
}

/// `Dockerfile:11`, a rule, or `  11 | >>> RUN make`.
fn is_source(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let is_position = rsplit_once(text, ":").is_some_and(|(file, line)| {
        !file.contains(&b' ') && after_digits(line).is_some_and(<[u8]>::is_empty)
    });
    text.is_empty()
        || is_position
        || text.starts_with(b"--------")
        || after_digits(text).is_some_and(|rest| rest.starts_with(b" |"))
}
