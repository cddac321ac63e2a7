//! Python's own tracebacks.

use super::draft;
use crate::model::{Chain, Frame, Location, Severity, Speaker, Symptom};
use crate::readers::Line;

/// Installers wrap the tracebacks that they quote, so a few lines may be out of place.
const MOST_STRAY_LINES: usize = 3;

/// The frames so far, before the exception's line.
pub struct Traceback {
    frames: Vec<Frame>,
    /// The indentation of its `File` lines.
    indent: usize,
    stray: usize,
    /// Whether the last line was a lone `File`, whose path an installer wrapped on to the next.
    wrapped: bool,
}

impl Traceback {
    /// It opens at a frame, since Sphinx and syntax errors print no `Traceback` line.
    pub fn open(line: &Line) -> Option<Traceback> {
        let wrapped = line.text == "File";
        let frames = if wrapped { Vec::new() } else { vec![frame(line.text, line.at)?] };
        Some(Traceback { frames, indent: line.indent, stray: 0, wrapped })
    }

    /// Whether the line is a frame or its source.
    pub fn take(&mut self, line: &Line) -> bool {
        let was_wrapped = std::mem::replace(&mut self.wrapped, line.text == "File");
        if self.wrapped {
            self.indent = line.indent;
            return true;
        }
        if was_wrapped && let Some(frame) = frame(&format!("File {}", line.text), line.at) {
            draft::push_frame(&mut self.frames, frame);
            self.stray = 0;
            return true;
        }
        if let Some(frame) = frame(line.text, line.at) {
            draft::push_frame(&mut self.frames, frame);
            (self.indent, self.stray) = (line.indent, 0);
            return true;
        }
        if line.indent > self.indent {
            let is_marker = line.text.bytes().all(|byte| b"^~ ".contains(&byte));
            if let Some(frame) = self.frames.last_mut().filter(|_| !is_marker) {
                frame.source = draft::kept(&format!("{} {}", frame.source, line.text));
            }
            return true;
        }
        self.stray += 1;
        !self.frames.is_empty() && self.stray <= MOST_STRAY_LINES && exception(line.text).is_none()
    }

    /// The exception that ends it, if this is its line.
    pub fn raised(&mut self, line: &Line, chain: Option<Chain>) -> Option<Symptom> {
        let (class, message) = exception(line.text).filter(|_| !self.frames.is_empty())?;
        let symptom = draft::symptom(Severity::Error, Speaker::Exception, class, message, line.at);
        Some(Symptom { frames: std::mem::take(&mut self.frames), chain, ..symptom })
    }
}

/// `File "a.py", line 3, in f`.
pub fn frame(text: &str, at: Location) -> Option<Frame> {
    let (path, rest) = text.strip_prefix("File \"")?.split_once('"')?;
    let line = rest.strip_prefix(", line ").and_then(|rest| rest.split(',').next()?.parse().ok());
    Some(draft::frame(path, line, at))
}

/// The class and message of `a.b.SomeError: message`.
pub fn exception(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.');
    let (class, rest) = text.split_at(end.unwrap_or(text.len()));
    let message = if rest.is_empty() { rest } else { rest.strip_prefix(':')? };
    let name = class.rsplit('.').next()?;
    let is_class = name.trim_start_matches('_').starts_with(|c: char| c.is_ascii_uppercase())
        || (name.len() < class.len() && (name.ends_with("error") || name == "timeout"));
    (is_class && !message.starts_with(|c| c != ' ')).then_some((class, message))
}

/// How the next exception follows from the last, if this line says so.
pub fn chain(text: &str) -> Option<Chain> {
    let caused = text.starts_with("The above exception was").then_some(Chain::Caused);
    caused.or(text.starts_with("During handling of the above").then_some(Chain::During))
}
