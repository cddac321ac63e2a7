//! A command that goes on over several lines.

use super::out::Out;
use super::scan::{self, contains, starts_with_any};
use super::script::Script;
use super::signal::Signal;
use super::stream::{Block, Stream};
use crate::model::Outcome;

const LONGEST_PATH: usize = 260;
/// A quote that is still open after this many lines was never one.
const MOST_QUOTED_LINES: usize = 60;

/// Announces a command, once any lines that continue it have been read.
pub fn begin(stream: &mut Stream, out: &mut Out, command: &[u8]) {
    let mut continued = Continued { script: Script::of(out, command), quote: None, lines: 0 };
    // GitLab shows only the first line of a longer script.
    if command.ends_with(b"# collapsed multi-line command") {
        return continued.finish(stream, out);
    }
    continued.quote = open_quote(None, command);
    continued.go_on(stream, out);
}

/// A command that may have more lines.
pub struct Continued {
    script: Script,
    quote: Option<u8>,
    /// How many lines the open quote has lasted.
    lines: usize,
}

impl Continued {
    pub fn line(mut self, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
        let secondary = [">> ", "> ", "More? ", "quote> ", "dquote> ", "heredoc> "];
        let prompted = secondary.iter().find_map(|prompt| {
            text.strip_prefix(prompt.as_bytes())
                .or((text == prompt.trim_end().as_bytes()).then_some(&[]))
        });
        let is_next_command = starts_with_any(
            text,
            &["+ ", "++ ", "$ ", "##[", "[rtd-command-info]", super::RUN_MARK],
        );
        if prompted.is_none() && (is_next_command || !self.must_go_on()) {
            self.finish(stream, out);
            return false;
        }
        let text = prompted.unwrap_or(text);
        self.script.push(out, text);
        self.quote = open_quote(self.quote, text);
        self.lines += usize::from(self.quote.is_some());
        if prompted.is_some() {
            stream.block = Some(Block::Continued(self));
        } else {
            self.go_on(stream, out);
        }
        true
    }

    fn must_go_on(&self) -> bool {
        let text = self.script.text();
        let is_escaped = match text {
            [.., b' ', b'^' | b'`' | b'\\'] => true,
            // A Windows folder ends in a backslash too.
            [word @ .., b'\\'] => !word
                .iter()
                .rev()
                .take(LONGEST_PATH)
                .take_while(|byte| !byte.is_ascii_whitespace())
                .any(|byte| *byte == b'\\'),
            _ => false,
        };
        (is_escaped && !self.script.is_cut)
            || (self.quote.is_some() && self.lines < MOST_QUOTED_LINES)
    }

    fn go_on(self, stream: &mut Stream, out: &mut Out) {
        let text = self.script.text();
        // The lines of a here-document or a loop are known only by their secondary prompt.
        let may_go_on = || contains(text, "<<") || text.ends_with(b" do") || text.ends_with(b"&&");
        if self.must_go_on() || may_go_on() {
            stream.block = Some(Block::Continued(self));
        } else {
            self.finish(stream, out);
        }
    }

    pub fn finish(self, stream: &mut Stream, out: &mut Out) {
        if let Some(code) = self.script.text().strip_prefix(b"exit ").and_then(scan::number) {
            // The status that a script leaves with is that of the work before it.
            return stream.signal(out, Signal::Result(Outcome::of_exit_code(code)));
        }
        self.script.send(stream, out);
    }
}

/// The quote that is open after `line`. One in the middle of a word is an apostrophe.
fn open_quote(mut quote: Option<u8>, line: &[u8]) -> Option<u8> {
    if memchr::memchr2(b'"', b'\'', line).is_none() {
        return quote;
    }
    let mut previous = b' ';
    for &byte in line {
        match quote {
            Some(b'"') if previous == b'\\' && line.last() != Some(&b'"') => {}
            Some(open) if byte == open => quote = None,
            None if byte == b'#' && previous == b' ' => break,
            None if matches!(byte, b'"' | b'\'') && b" ='\"".contains(&previous) => {
                quote = Some(byte)
            }
            _ => {}
        }
        previous = byte;
    }
    quote
}
