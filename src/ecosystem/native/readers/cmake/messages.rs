//! CMake's errors and warnings: a heading, then indented and wrapped paragraphs.

use crate::model::{Severity, Speaker, Symptom};
use crate::readers::behaviour::{Block, Dialect, Opening, diagnostic, draft};
use crate::readers::{Events, Line};

/// A message as short as this may run on into the next paragraph.
const SHORT: usize = 100;

pub const DIALECT: Dialect = Dialect {
    starts: &["CMake Error", "CMake Warning", "CMake Deprecation"],
    open: |line| Some(Opening::Block(Box::new(Message::open(line)?))),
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
        let labels = ["CMake Error", "CMake Warning", "CMake Deprecation Warning"];
        let label = labels.into_iter().find(|label| line.text.starts_with(label))?;
        let severity = if label == labels[0] { Severity::Error } else { Severity::Warning };
        let rest = line.text[label.len()..].trim_start_matches(" (dev)");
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
            return self.symptom.message.is_empty() && line.text.ends_with("):");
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
