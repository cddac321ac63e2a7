//! Python's own tracebacks, and which lines open them or pytest's reports.

use super::failures::{self, Failure};
use super::notebook::Notebook;
use super::prefixed::Prefixed;
use crate::model::{Chain, Frame, Location, Severity, Speaker, Symptom};
use crate::readers::behaviour::{Block, Dialect, Opening, diagnostic::exception, draft, results};
use crate::readers::{Events, Line};

pub const DIALECT: Dialect = Dialect {
    starts: &[
        "File",
        "The above exception",
        "During handling",
        "___",
        "_ ",
        "ImportError while loading",
        "E   ",
        ">   ",
    ],
    contains: &["(most recent", ": in "],
    open,
    routine: &[
        "You are using pip version",
        "Running pip as the",
        "pip's dependency resolver",
        "There was an error checking the latest version",
    ],
};

pub const HEADING: &str = "Traceback (most recent call last):";

/// Installers wrap the tracebacks that they quote, so a few lines may be out of place.
const MOST_STRAY_LINES: usize = 3;

/// The frames so far, before the exception's line.
struct Traceback {
    frames: Vec<Frame>,
    /// The indentation of its `File` lines.
    indent: usize,
    stray: usize,
    /// Whether the last line was a lone `File`, whose path an installer wrapped on to the next.
    wrapped: bool,
}

fn open(line: &Line) -> Option<Opening> {
    match Prefixed::open(line) {
        Some(prefixed) => Some(Opening::Block(Box::new(prefixed))),
        None => open_plain(line),
    }
}

pub fn open_plain(line: &Line) -> Option<Opening> {
    // A traceback opens at a frame, since Sphinx and syntax errors print no `Traceback` line.
    let (wrapped, frames) = (line.text == "File", Vec::from_iter(frame(line.text, line.at)));
    if wrapped || !frames.is_empty() {
        Some(Opening::Block(Box::new(Traceback { frames, indent: line.indent, stray: 0, wrapped })))
    } else if let Some(notebook) = Notebook::open(line) {
        Some(Opening::Block(Box::new(notebook)))
    } else if failures::opens(line.text) {
        Some(Opening::Report(Box::<Failure>::default()))
    } else if let Some(part) = Failure::of_part(line) {
        Some(Opening::Report(Box::new(part)))
    } else if let Some((_, reason)) = results::summary_line(line.text) {
        Some(Opening::Summary(reason.and_then(|reason| failures::exception(reason, line.at))))
    } else if let Some(quoted) = quoted_exception(line.text) {
        Some(Opening::Summary(failures::exception(quoted, line.at)))
    } else {
        chain(line.text).map(Opening::Link)
    }
}

/// An exception's line as a bug report quotes it, after `> ` or between backticks.
fn quoted_exception(text: &str) -> Option<&str> {
    let quoted = text.strip_prefix("> ").or_else(|| text.strip_prefix('`')?.strip_suffix('`'))?;
    exception(quoted).is_some_and(|(class, _)| class.ends_with("Error")).then_some(quoted)
}

impl Block for Traceback {
    /// Whether the line is a frame or its source.
    fn take(&mut self, line: &Line, _: &mut Events) -> bool {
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
            if !is_marker && let Some(frame) = self.frames.last_mut() {
                frame.source = draft::kept(&format!("{} {}", frame.source, line.text));
            }
            return true;
        }
        self.stray += 1;
        !self.frames.is_empty() && self.stray <= MOST_STRAY_LINES && exception(line.text).is_none()
    }

    fn raised(&mut self, line: &Line) -> Option<Symptom> {
        let (class, message) = exception(line.text)?;
        let symptom = draft::symptom(Severity::Error, Speaker::Exception, class, message, line.at);
        let frames = std::mem::take(&mut self.frames);
        (!frames.is_empty()).then_some(Symptom { frames, ..symptom })
    }
}

/// `File "a.py", line 3, in f`.
pub fn frame(text: &str, at: Location) -> Option<Frame> {
    let (path, rest) = text.strip_prefix("File \"")?.split_once('"')?;
    let line = rest.strip_prefix(", line ").and_then(|rest| rest.split(',').next()?.parse().ok());
    Some(draft::frame(path, line, at))
}

/// How the next exception follows from the last, if this line says so.
pub fn chain(text: &str) -> Option<Chain> {
    let caused = text.starts_with("The above exception was").then_some(Chain::Caused);
    caused.or(text.starts_with("During handling of the above").then_some(Chain::During))
}
