//! The lines that continue a message: quoted source, a compiler's notes, or more sentences.

use super::draft::{self, MOST_DETAIL};
use crate::model::{Speaker, Symptom};
use crate::readers::{Events, Line};
use crate::text::split_at_first;

/// How many lines after a message are looked at.
const MOST_LINES: usize = 40;

pub struct Message {
    symptom: Symptom,
    /// The indentation of its first line.
    indent: usize,
    lines: usize,
    /// Lines that belong to a Python warning only if its source line follows them.
    pending: Vec<String>,
    /// Whether nothing more belongs to it.
    complete: bool,
}

impl Message {
    pub fn new(symptom: Symptom, line: &Line) -> Message {
        Message { symptom, indent: line.indent, lines: 0, pending: Vec::new(), complete: false }
    }

    /// Whether the line belongs to the message.
    pub fn take(&mut self, line: &Line) -> bool {
        self.lines += 1;
        if self.complete || self.lines > MOST_LINES {
            return false;
        }
        match self.symptom.speaker {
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
