//! The failures that pytest reports, in its long and short styles.

use super::traceback;
use crate::model::{Chain, Frame, Location, Severity, Speaker, Symptom};
use crate::readers::behaviour::{Block, diagnostic, draft};
use crate::readers::{Events, Line};

/// A report is given up after this many lines that are neither frames nor errors.
const MOST_OTHER_LINES: usize = 1000;

/// As many, where no title showed that a report began.
const MOST_OTHER_LINES_IN_PART: usize = 3;

/// The report on one test. The long style prints `> source`, the `E` lines and then the place;
/// the short style prints the place, the source and then the `E` lines.
#[derive(Default)]
pub struct Failure {
    frames: Vec<Frame>,
    /// The line marked `>`, whose place is still to come.
    marked: Option<String>,
    error: Option<Symptom>,
    chain: Option<Chain>,
    other_lines: usize,
    is_part: bool,
    /// A traceback that the error's message holds, as of a program that the test ran.
    quoted: Option<Quoted>,
}

#[derive(Default)]
struct Quoted {
    /// The indentation of its heading.
    indent: usize,
    frames: Vec<Frame>,
    is_raised: bool,
}

pub fn opens(text: &str) -> bool {
    // tox rules off its summary in the same way.
    (is_title(text) && !text.contains("_ summary _"))
        || text.starts_with("ImportError while loading conftest")
}

impl Block for Failure {
    fn take(&mut self, line: &Line, events: &mut Events) -> bool {
        let text = line.text;
        if let Some(rest) = text.strip_prefix("E ").or((text == "E").then_some("")) {
            if !self.quoted_line(rest, line.at) {
                self.error_line(rest.trim_start(), line.at);
            }
            return true;
        }
        let is_rule = text.starts_with("===")
            || text.starts_with("!!!")
            || is_title(text)
            || (text.starts_with("---") && text.contains("- Captured "));
        let patience = if self.is_part { MOST_OTHER_LINES_IN_PART } else { MOST_OTHER_LINES };
        if is_rule || text.starts_with("File \"") || self.other_lines > patience {
            return false;
        }
        if let Some(frame) = frame(line) {
            self.frame_line(frame, events);
        } else if let Some(chain) = traceback::chain(text) {
            self.close(events);
            self.chain = Some(chain);
        } else if let (Some(source), None) = (text.strip_prefix("> "), &self.error) {
            self.marked = Some(draft::kept(source));
        } else {
            self.other_lines += 1;
            let follows = |frame: &&mut Frame| frame.at.plus(1) == line.at && line.indent > 0;
            if let Some(frame) = self.frames.last_mut().filter(follows) {
                frame.source = draft::kept(text);
            }
        }
        true
    }

    fn close(&mut self, events: &mut Events) {
        let next = Failure { is_part: self.is_part, ..Failure::default() };
        let Failure { mut frames, error, chain, quoted, .. } = std::mem::replace(self, next);
        for frame in quoted.into_iter().flat_map(|quoted| quoted.frames) {
            draft::push_frame(&mut frames, frame);
        }
        if let Some(error) = error {
            draft::emit(Symptom { frames, chain, ..error }, events);
        }
    }
}

impl Failure {
    /// A report without its title, as people paste it, from its first frame or error.
    pub fn of_part(line: &Line) -> Option<Failure> {
        let text = line.text;
        let is_frame = || text.contains(".py:") && text.contains(": in ") && frame(line).is_some();
        let mut part = Failure { is_part: true, ..Failure::default() };
        let is_marked = text.starts_with("E   ") || text.starts_with(">   ");
        ((is_marked || is_frame()) && part.take(line, &mut Events::default())).then_some(part)
    }

    /// Whether an `E` line belongs to a quoted traceback, whose exception is the real error.
    fn quoted_line(&mut self, rest: &str, at: Location) -> bool {
        let text = rest.trim_start();
        let indent = rest.len() - text.len();
        if text.ends_with(traceback::HEADING) {
            self.quoted = Some(Quoted { indent, ..Quoted::default() });
            return true;
        }
        let Some(quoted) = self.quoted.as_mut().filter(|it| !it.is_raised) else { return false };
        if let Some(frame) = traceback::frame(text, at) {
            draft::push_frame(&mut quoted.frames, frame);
        } else if indent <= quoted.indent + 2 && diagnostic::exception(text).is_some() {
            (quoted.is_raised, self.error) = (true, exception(text, at));
        } else if let Some(frame) = quoted.frames.last_mut().filter(|it| it.at.plus(1) == at) {
            frame.source = draft::kept(text);
        } else {
            return !text.contains(char::is_alphanumeric);
        }
        true
    }

    fn frame_line(&mut self, mut frame: Frame, events: &mut Events) {
        self.other_lines = 0;
        let marked = self.marked.take();
        if marked.is_none() && self.error.is_some() {
            self.close(events);
        }
        frame.source = marked.unwrap_or_default();
        draft::push_frame(&mut self.frames, frame);
        if self.error.is_some() {
            self.close(events);
        }
    }

    fn error_line(&mut self, text: &str, at: Location) {
        self.other_lines = 0;
        if let Some(error) = &mut self.error {
            draft::push_detail(error, text);
        } else if let Some(frame) = traceback::frame(text, at) {
            draft::push_frame(&mut self.frames, frame);
        } else if self.frames.last().is_some_and(|frame| is_quoted_source(frame, text, at)) {
            // A syntax error quotes its line between its place and its class.
        } else {
            self.error = exception(text, at);
        }
    }
}

/// `____ test_name ____`, whose rules shrink to one stroke beside a long name.
fn is_title(text: &str) -> bool {
    let name = text.trim_matches('_');
    let is_ruled = text.starts_with('_') && name.starts_with(' ') && name.ends_with(' ');
    is_ruled && name.contains(char::is_alphanumeric)
}

fn is_quoted_source(frame: &Frame, text: &str, at: Location) -> bool {
    let is_class = diagnostic::exception(text).is_some_and(|(class, _)| class.ends_with("Error"));
    frame.source.is_empty() && at <= frame.at.plus(2) && !is_class && !text.starts_with("assert ")
}

/// An error as pytest words it, which leaves out the class of a plain assertion.
pub fn exception(text: &str, at: Location) -> Option<Symptom> {
    let (class, message) = match diagnostic::exception(text) {
        Some(exception) => exception,
        None if text.starts_with("assert ") => ("AssertionError", text),
        None if text.is_empty() => return None,
        None => ("", text),
    };
    Some(draft::symptom(Severity::Error, Speaker::Exception, class, message, at))
}

/// `a.py:3: in f`, `a.py:3: TypeError` or `a.py:3:`.
fn frame(line: &Line) -> Option<Frame> {
    let (place, rest) = line.text.rsplit_once(':')?;
    let rest = rest.trim_start();
    let (path, number) = draft::place(place);
    let is_path = !path.contains(' ') || path.starts_with("<frozen");
    let is_frame = is_path && (rest.starts_with("in ") || !rest.contains(' '));
    is_frame.then_some(draft::frame(path, Some(number?), line.at))
}
