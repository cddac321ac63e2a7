//! CMake's errors and warnings: a heading, then indented and wrapped paragraphs.

use crate::model::{Severity, Speaker, Symptom};
use crate::readers::behaviour::{Block, Dialect, Opening, diagnostic, draft};
use crate::readers::{Events, Line};
use crate::text::pattern;

/// A message as short as this may run on into the next paragraph.
const SHORT: usize = 100;

pub const DIALECT: Dialect = Dialect {
    starts: &["CMake Error", "CMake Warning", "CMake Deprecation"],
    open: |line| Some(Opening::Block(Box::new(Message::open(line)?))),
    contains: &[],
    routine: &[],
};

struct Message {
    symptom: Symptom,
    /// The indentation of its heading.
    indent: usize,
    paragraph: String,
}

impl Message {
    fn open(line: &Line) -> Option<Message> {
        let heading = pattern!(r"^CMake (Deprecation )?(Error|Warning)(?: \(([a-z_-]+)\))?")
            .captures(line.text)?;
        // Releases differ in how they write a category, so one label stands for all its forms.
        let is_deprecation = heading.get(1).is_some()
            || heading.get(3).is_some_and(|it| it.as_str() == "deprecated");
        let label =
            &format!("CMake {}{}", if is_deprecation { "Deprecation " } else { "" }, &heading[2]);
        let severity = if &heading[2] == "Error" { Severity::Error } else { Severity::Warning };
        let rest = &line.text[heading[0].len()..];
        let mut symptom = draft::symptom(severity, Speaker::BuildSystem, label, "", line.at);
        if let Some(place) = rest.strip_prefix(" at ").or_else(|| rest.strip_prefix(" in ")) {
            let (place, command) = place.rsplit_once(" (").unwrap_or((place, ""));
            let (path, number) = draft::place(place);
            let mut frame = draft::frame(path, number, line.at);
            frame.source = draft::kept(command.trim_end_matches([')', ':']));
            symptom.frames.push(frame);
        }
        let paragraph = draft::kept(rest.strip_prefix(':').unwrap_or_default());
        Some(Message { symptom, indent: line.indent, paragraph })
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        // A sentence may run on through a quoted name that is set off as its own paragraph.
        let message = &self.symptom.message;
        if self.symptom.detail.is_empty()
            && !message.ends_with(['.', '!', ')', '…'])
            && message.len() < SHORT
        {
            self.symptom.message = draft::kept(&format!("{message} {paragraph}"));
        } else {
            draft::push_detail(&mut self.symptom, &paragraph);
        }
    }
}

impl Block for Message {
    fn take(&mut self, line: &Line, events: &mut Events) -> bool {
        if line.text.is_empty() {
            self.end_paragraph();
            return true;
        }
        if line.indent <= self.indent {
            // The rest of a heading that an installer wrapped.
            let is_unbegun = self.symptom.message.is_empty() && self.paragraph.is_empty();
            return is_unbegun && line.text.ends_with("):");
        }
        // A failed compiler test quotes the compiler, whose error is the real one.
        match diagnostic::read(line).filter(|quoted| quoted.speaker != Speaker::Other) {
            Some(quoted) => draft::emit(quoted, events),
            None => self.paragraph = draft::kept(&format!("{} {}", self.paragraph, line.text)),
        }
        true
    }

    fn close(&mut self, events: &mut Events) {
        self.end_paragraph();
        draft::emit(self.symptom.clone(), events);
    }
}
