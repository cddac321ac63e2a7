//! An echoed script, gathered line by line.

use super::out::Out;
use super::signal::Signal;
use super::stream::Stream;
use crate::text::tidy;

/// How many bytes of one script are read.
const LONGEST_SCRIPT: usize = 256 << 10;

#[derive(Default)]
pub struct Script {
    text: Vec<u8>,
    first_line: Option<u64>,
    pub is_cut: bool,
}

impl Script {
    pub fn of(out: &Out, line: &[u8]) -> Self {
        let mut script = Script::default();
        script.push(out, line);
        script
    }

    pub fn push(&mut self, out: &Out, line: &[u8]) {
        let room = LONGEST_SCRIPT.saturating_sub(self.text.len());
        self.is_cut |= line.len() >= room;
        if self.first_line.is_some() && room > 0 {
            self.text.push(b'\n');
        }
        self.first_line.get_or_insert(out.number);
        let line = line.trim_ascii_end();
        self.text.extend_from_slice(&line[..line.len().min(room)]);
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Announces it as the command that now runs.
    pub fn send(self, stream: &Stream, out: &mut Out) {
        self.send_as(Signal::Command, stream, out);
    }

    pub fn send_as(self, signal: fn(String) -> Signal, stream: &Stream, out: &mut Out) {
        if self.is_cut {
            let cut = format!("only the first {LONGEST_SCRIPT} bytes of a script were read");
            stream.signal(out, Signal::Cut(cut));
        }
        if let Some(line) = self.first_line {
            out.signal_at(stream.current_lane(), line, signal(tidy(&self.text).into_owned()));
        }
    }
}
