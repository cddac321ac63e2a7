//! The lines that a framing writes for itself, found by how they start.

use super::containers::{classic, summary};
use super::out::Out;
use super::services::{
    azure, buildkite, github, gitlab, hosts, jenkins, others, own, readthedocs, therock, travis,
};
use super::stream::Stream;
use super::{prompt, terminal};

/// Gets what follows the marker's start, and says whether the line was the framing's.
pub type Handler = fn(&mut Stream, &mut Out, &[u8]) -> bool;

/// How a line starts, and what reads the rest.
pub type Marker = (&'static str, Handler);

/// Every framing's markers. The first that takes a line has it.
const MARKERS: &[&[Marker]] = &[
    azure::MARKERS,
    github::MARKERS,
    gitlab::MARKERS,
    jenkins::MARKERS,
    travis::MARKERS,
    buildkite::MARKERS,
    readthedocs::MARKERS,
    therock::MARKERS,
    others::MARKERS,
    hosts::MARKERS,
    own::MARKERS,
    summary::MARKERS,
    classic::MARKERS,
    prompt::MARKERS,
    // Alone, as a start of one byte would let through any second byte for a whole family.
    &[("(", prompt::in_environment)],
];

/// For each byte, as a line's first and as its second, third and fourth: the families with a
/// marker that allows it there. Four look-ups rule out nearly every ordinary line.
static FAMILIES_BY_BYTE: [[u16; 256]; 4] = {
    let mut table = [[0; 256]; 4];
    let mut family = 0;
    while family < MARKERS.len() {
        let mut marker = 0;
        while marker < MARKERS[family].len() {
            let start = MARKERS[family][marker].0.as_bytes();
            let mut cell = 0;
            while cell < 4 * 256 {
                let (position, byte) = (cell / 256, cell % 256);
                if position >= start.len() || start[position] as usize == byte {
                    table[position][byte] |= 1 << family;
                }
                cell += 1;
            }
            marker += 1;
        }
        family += 1;
    }
    table
};

/// Whether the line is a marker, which has then been acted on.
#[inline]
pub fn read(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    let families = families_of(text);
    families != 0 && read_in(families, stream, out, text)
}

/// A bit for each family with a marker that the line may start with.
#[inline(always)]
pub fn families_of(text: &[u8]) -> u16 {
    let padded = || std::array::from_fn(|position| text.get(position).copied().unwrap_or(0));
    let start: [u8; 4] = text.first_chunk().copied().unwrap_or_else(padded);
    let allowed = |position: usize| FAMILIES_BY_BYTE[position][usize::from(start[position])];
    allowed(0) & allowed(1) & allowed(2) & allowed(3)
}

/// Whether a marker starts so, whatever it would make of the rest. Of the lone signs, only a
/// shell's count.
pub fn starts_with_one(text: &[u8]) -> bool {
    let is_start = |(start, _): &Marker| {
        (start.len() > 2 || matches!(*start, "$ " | "+ ")) && text.starts_with(start.as_bytes())
    };
    families_of(text) != 0 && MARKERS.iter().copied().flatten().any(is_start)
}

fn read_in(families: u16, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    let candidates = MARKERS.iter().enumerate().filter(|(family, _)| families & (1 << family) != 0);
    candidates.flat_map(|(_, markers)| markers.iter()).any(|(start, handler)| {
        text.first() == start.as_bytes().first()
            && text.strip_prefix(start.as_bytes()).is_some_and(|rest| handler(stream, out, rest))
    })
}

/// GitLab and Travis hide their markers from a terminal by drawing over them.
pub fn read_hidden(stream: &mut Stream, out: &mut Out, drawn_over: &[u8]) {
    for part in drawn_over.split(|byte| *byte == b'\r') {
        if terminal::is_hidden_marker(part) {
            read(stream, out, part);
        }
    }
}
