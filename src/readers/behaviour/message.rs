//! The lines that continue a message: quoted source, a compiler's notes, or more sentences.

use super::draft::{self, MOST_DETAIL};
use crate::model::{Frame, Speaker, Symptom};
use crate::readers::{Events, Line};
use crate::text::split_at_first;

/// How many lines after a message are looked at.
const MOST_LINES: usize = 40;
/// The sources whose compilers name a place on the line after the message.
const POINTED_AT: &[&str] = &["rs"];

pub struct Message {
    symptom: Symptom,
    /// The indentation of its first line.
    indent: usize,
    lines: usize,
    /// Lines that belong to a Python warning only if its source line follows them.
    pending: Vec<String>,
    /// Whether nothing more belongs to it.
    complete: bool,
    /// Whether its place came on the next line, after an arrow.
    has_arrow: bool,
}

impl Message {
    pub fn new(symptom: Symptom, line: &Line) -> Message {
        let (indent, pending) = (line.indent, Vec::new());
        Message { symptom, indent, lines: 0, pending, complete: false, has_arrow: false }
    }

    /// Whether the line belongs to the message.
    pub fn take(&mut self, line: &Line) -> bool {
        self.lines += 1;
        if self.complete || self.lines > MOST_LINES {
            return false;
        }
        self.has_arrow |= self.lines == 1 && arrow(line).is_some();
        match self.symptom.speaker {
            _ if self.has_arrow => self.after_arrow(line),
            Speaker::Compiler => self.after_diagnostic(line),
            Speaker::RuntimeWarning => self.after_warning(line),
            _ => self.after_sentence(line),
        }
    }

    pub fn close(mut self, events: &mut Events) {
        if self.symptom.message.is_empty() {
            self.keep_pending();
        }
        if !self.symptom.message.is_empty() || self.symptom.speaker == Speaker::Exception {
            draft::emit(self.symptom, events);
        }
    }

    fn after_diagnostic(&mut self, line: &Line) -> bool {
        let (symptom, text) = (&mut self.symptom, line.text);
        if line.indent > self.indent || text.starts_with(|c: char| c.is_ascii_digit()) {
            if text.contains(" when compiling for ") || text.starts_with("argument types") {
                draft::push_detail(symptom, text);
            } else if let Some(place) = symptom.frames.last_mut().filter(|_| self.lines == 1) {
                place.source =
                    draft::kept(split_at_first(text, " | ").map_or(text, |(_, code)| code));
            }
            return true;
        }
        if let Some((place, note)) = split_at_first(text, ": note: ") {
            if symptom.detail.len() < MOST_DETAIL {
                let (path, number) = draft::place(place);
                symptom.frames.insert(0, draft::frame(path, number, line.at));
            }
            draft::push_detail(symptom, note);
            return true;
        }
        text.starts_with("In file included from")
    }

    /// Numbered source, with labels under it, and then notes that may have places of their own.
    fn after_arrow(&mut self, line: &Line) -> bool {
        let (symptom, text) = (&mut self.symptom, line.text);
        let is_numbered = text.starts_with(|c: char| c.is_ascii_digit());
        if let Some(frame) = arrow(line) {
            symptom.frames.insert(0, frame);
        } else if let Some(label) = text.strip_prefix(['|', '=']) {
            draft::push_detail(
                symptom,
                label.trim_start_matches([' ', '|', '^', '-', '_', '+', '~']),
            );
        } else if text.starts_with("note: ") || text.starts_with("help: ") {
            draft::push_detail(symptom, text);
        } else if let (true, Some((number, code))) = (is_numbered, text.split_once(" | ")) {
            let place = symptom.frames.first_mut();
            if let Some(place) = place.filter(|place| place.line == number.trim().parse().ok()) {
                place.source = draft::kept(code);
            }
        } else {
            return is_numbered || line.indent > self.indent || text.starts_with("...");
        }
        true
    }

    fn after_warning(&mut self, line: &Line) -> bool {
        let is_source = line.indent == self.indent + 2 && !matches!(line.text, "" | "!!");
        if is_source {
            self.keep_pending();
            if let Some(place) = self.symptom.frames.last_mut() {
                place.source = draft::kept(line.text);
            }
            self.complete = true;
        } else if line.text.contains(char::is_alphabetic) {
            self.pending.push(draft::kept(line.text));
        }
        line.text.is_empty() || line.indent >= self.indent
    }

    fn after_sentence(&mut self, line: &Line) -> bool {
        let symptom = &mut self.symptom;
        if line.text.is_empty() {
            return symptom.message.is_empty();
        }
        let last = symptom.lines().last().unwrap_or_default();
        let announced = last.is_empty() || last.ends_with(':');
        let is_prose = symptom.speaker == Speaker::Exception || symptom.message.ends_with(':');
        let runs_on = is_prose && line.indent == self.indent;
        let continues = (line.indent > self.indent || announced || runs_on)
            && !line.text.starts_with("Traceback (");
        if continues {
            draft::push_detail(symptom, line.text);
        }
        continues
    }

    fn keep_pending(&mut self) {
        for text in std::mem::take(&mut self.pending) {
            draft::push_detail(&mut self.symptom, &text);
        }
    }
}

/// `--> src/main.rs:1:11`
fn arrow(line: &Line) -> Option<Frame> {
    let (path, number) = draft::place(line.text.strip_prefix("--> ")?);
    let frame = draft::frame(path, Some(number?), line.at);
    POINTED_AT.contains(&frame.extension()).then_some(frame)
}
