//! What BuildKit prints without step numbers: its display on a terminal, and a failure's summary.

use super::buildkit::{Instruction, numbered, outcome_of_error, start_instruction};
use super::conclude;
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{
    after_decimal, after_digits, after_space, rsplit_once, starts_with_any,
};
use crate::framing::signal::Signal;
use crate::framing::stream::{Block, Key, Stream};
use crate::model::{Gap, Outcome};

pub const MARKERS: &[Marker] = &[
    (" > [", summary),
    (" => ", terminal_line),
    ("=> ", terminal_line),
    ("ERROR: failed to solve", failed),
    ("ERROR: failed to build: failed to solve", failed),
    ("failed to solve", failed),
    ("ERROR: Canceled", failed),
    ("executor failed running [", failed),
];

/// The number given to a step that only a summary or a terminal shows.
const UNNUMBERED: u32 = u32::MAX;

/// Reads the display that BuildKit draws on a terminal, which shows the steps but not their output.
fn terminal_line(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    if starts_with_any(text, &["=> naming to ", "=> writing image "]) {
        conclude(stream, out, Outcome::Success);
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
        let gap = if text.starts_with(b"CACHED ") { Gap::Cached } else { Gap::Clipped };
        stream.end_child_with_gap(
            out,
            &Key::Vertex(UNNUMBERED),
            gap,
            Signal::ended(Outcome::Unknown),
        );
    }
    true
}

fn failed(stream: &mut Stream, out: &mut Out, why: &[u8]) -> bool {
    stream.surface(out);
    conclude(stream, out, outcome_of_error(why));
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
                stream.end_child_with_gap(out, &key, Gap::Clipped, Signal::failed(None));
                Summary::Source
            }
            Summary::Output { is_new } => {
                let text = numbered(text).map_or(text, |(_, rest)| rest);
                let Some(text) =
                    after_decimal(text).and_then(after_space).or(text.is_empty().then_some(text))
                else {
                    return false;
                };
                if is_new && let Some(child) = stream.child(|other| *other == key) {
                    child.line(out, text);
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
