//! A log's first lines, from which the habits of the whole file are told.

use super::margin::Margin;
use super::saved::{Repair, ends_lines_with_returns};
use super::scan::{after_decimal, after_digits};
use super::signal::Sink;
use super::stamps::unstamped;
use super::{envelope, labels, markers, terminal};

/// The lines of `head` as they stood on the screen.
pub fn lines(head: &[u8]) -> Vec<Vec<u8>> {
    let (margin, mut repair, mut clean) = (Margin::of(head), Repair::of(head), Vec::new());
    let end = if ends_lines_with_returns(head) { b'\r' } else { b'\n' };
    let lines = (1..).zip(head.trim_ascii_end().split(|byte| *byte == end));
    let lines = lines.map(|(number, line)| {
        let line = margin.as_ref().map_or(line, |margin| margin.strip(number, line));
        terminal::strip_escapes(repair.as_mut().map_or(line, |it| it.line(line)), &mut clean);
        clean.clone()
    });
    lines.collect()
}

/// Who knows a line by how it starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    ToFraming,
    ToReader,
}

pub fn known(line: &[u8], sink: &dyn Sink) -> Option<Known> {
    let text = unstamped(line);
    let is_framed = match text {
        [b'#', rest @ ..] if after_digits(rest).is_some() => true,
        // BuildKit repeats a failed step's lines behind their seconds.
        [b'0'..=b'9', ..] if after_decimal(text).is_some_and(|it| it.starts_with(b" ")) => true,
        [b'[', ..] if labels::is_build_line(text) => true,
        _ => markers::starts_with_one(text) || envelope::job_record(line).is_some(),
    };
    if is_framed {
        return Some(Known::ToFraming);
    }
    sink.knows(text.trim_ascii_start()).then_some(Known::ToReader)
}
