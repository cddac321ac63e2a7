//! One stream of a log: the whole file, a job, a BuildKit step or a labelled subproject.
//!
//! Every stream understands every framing, so they nest in any order with no code of their own.

use super::containers::{Containers, buildkit, summary};
use super::out::{MOST_LANES, Out};
use super::scan::after_shape;
use super::script::Script;
use super::services::{Job, azure, github_groups, readthedocs, therock, travis};
use super::signal::{LaneId, Signal};
use super::stamps::{self, Stamps};
use super::{command, labels, markers, prompt, terminal};
use crate::model::{Gap, Outcome, Place};

/// How deep streams nest. A label inside the deepest stays part of its line.
const DEEPEST: usize = 6;

/// Lines that belong to the framing for as long as they last.
pub enum Block {
    Continued(command::Continued),
    GitHub(github_groups::Block),
    AzureScript(Script),
    ReadTheDocs(readthedocs::Block),
    BuildKit(summary::Summary),
    /// For how many more lines Travis may be quoting a command.
    TravisCommand(usize),
}

/// What a nested stream's lines start with.
#[derive(PartialEq, Eq)]
pub enum Key {
    /// The number of a BuildKit step.
    Vertex(u32),
    Label(Vec<u8>),
    /// The name in a prefix.
    Speaker(Vec<u8>),
}

#[derive(Default)]
pub struct Stream {
    pub place: Place,
    pub lane: LaneId,
    /// The lane that output goes to for now, where nothing on each line says so.
    pub diverted: Option<LaneId>,
    pub block: Option<Block>,
    pub job: Job,
    pub containers: Containers,
    /// The names of the parallel branches that label their lines.
    pub branches: Vec<Vec<u8>>,
    pub children: Vec<(Key, Stream)>,
    stamps: Stamps,
    has_start: bool,
    depth: usize,
}

impl Stream {
    pub fn open(out: &mut Out, place: Place) -> Self {
        Stream { lane: out.open(place.clone(), None), place, ..Stream::default() }
    }

    /// The text of a line with no controls or signs, if [`Self::line`] would only pass it on.
    #[inline(always)]
    pub fn ordinary<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        let unstamped = after_shape(line, b"0000-00-00T00:00:00.0000000Z ");
        let text = if self.has_start { unstamped.unwrap_or(line) } else { line };
        let is_framed = self.block.is_some()
            || matches!(text, [b'#', ..] | [b'[', b'A'..=b'Z' | b'a'..=b'z', ..])
            || markers::families_of(text) != 0
            || Stamps::default().strip(text).is_some();
        (!is_framed).then_some(text)
    }

    pub fn line(&mut self, out: &mut Out, mut text: &[u8]) {
        loop {
            while let Some(rest) = self.stamps.strip(text) {
                self.note_start(out, text);
                text = rest;
            }
            if self.block.is_some() && self.block_line(out, text) {
                return;
            }
            match text {
                [b'#', b'0'..=b'9', ..] if buildkit::line(self, out, text) => return,
                [b'[', b'A'..=b'Z' | b'a'..=b'z', ..]
                    if labels::route(self, out, text).is_some() =>
                {
                    return;
                }
                _ => {}
            }
            if !std::mem::take(&mut out.redrawn) {
                break;
            }
            let Some((drawn_over, last)) = terminal::last_drawn(text) else { break };
            markers::read_hidden(self, out, drawn_over);
            text = last;
        }
        let taken = markers::read(self, out, text)
            || (out.has_signs
                && (therock::late_end(self, out, text) || prompt::named(self, out, text)));
        if !taken {
            self.output(out, text);
        }
    }

    /// Whether the open block took the line. It stays open only if it is put back.
    fn block_line(&mut self, out: &mut Out, text: &[u8]) -> bool {
        let text = terminal::last_drawn(text).map_or(text, |(_, last)| last);
        match self.block.take() {
            Some(Block::Continued(command)) => command.line(self, out, text),
            Some(Block::GitHub(block)) => block.line(self, out, text),
            Some(Block::AzureScript(script)) => azure::script_line(script, self, out, text),
            Some(Block::ReadTheDocs(block)) => block.line(self, out, text),
            Some(Block::TravisCommand(more)) => travis::command_line(more, self, out, text),
            Some(Block::BuildKit(summary)) => summary.line(self, out, text),
            None => false,
        }
    }

    #[inline]
    pub fn note_start(&mut self, out: &mut Out, stamped: &[u8]) {
        if !std::mem::replace(&mut self.has_start, true)
            && let Some(time) =
                stamps::time_of(stamps::after_byte_order_mark(stamped).unwrap_or(stamped))
        {
            self.signal(out, Signal::Started(time));
        }
    }

    #[inline]
    pub fn output(&self, out: &mut Out, text: &[u8]) {
        out.output(self.current_lane(), text);
    }

    #[inline]
    pub fn current_lane(&self) -> LaneId {
        self.diverted.unwrap_or(self.lane)
    }

    pub fn signal(&self, out: &mut Out, signal: Signal) {
        out.signal(self.current_lane(), signal);
    }

    /// A signal from the service or the shell itself, so whatever ran inside the stream is over.
    pub fn outer_signal(&mut self, out: &mut Out, signal: Signal) {
        self.surface(out);
        self.signal(out, signal);
    }

    pub fn verdict(&mut self, out: &mut Out, outcome: Outcome) {
        self.job.has_verdict = true;
        self.outer_signal(out, Signal::Verdict(outcome));
    }

    /// Closes everything that is nested in this stream.
    pub fn surface(&mut self, out: &mut Out) {
        self.end_diversion(out);
        self.children.drain(..).for_each(|(_, child)| child.close(out));
    }

    pub fn divert(&mut self, out: &mut Out, place: Place) {
        self.end_diversion(out);
        self.diverted = Some(out.open(place, Some(self.lane)));
    }

    pub fn end_diversion(&mut self, out: &mut Out) {
        if let Some(lane) = self.diverted.take() {
            self.containers.interrupt();
            out.close(lane);
        }
    }

    pub fn child(&mut self, is_key: impl Fn(&Key) -> bool) -> Option<&mut Stream> {
        self.children.iter_mut().rev().find(|(key, _)| is_key(key)).map(|(_, child)| child)
    }

    /// Opens a nested stream, in place of the oldest one if there are too many.
    pub fn open_child(&mut self, out: &mut Out, key: Key, place: Place) -> Option<&mut Stream> {
        if out.is_full() || self.depth == DEEPEST {
            let cut = format!(
                "only {MOST_LANES} interleaved streams, {DEEPEST} deep, were kept apart at once"
            );
            self.signal(out, Signal::Cut(cut));
            if self.children.is_empty() {
                return None;
            }
            self.children.remove(0).1.close(out);
        }
        let lane = out.open(place.clone(), Some(self.lane));
        // Only the outermost stamps are the build's own clock.
        let child =
            Stream { lane, place, depth: self.depth + 1, has_start: true, ..Stream::default() };
        self.children.push((key, child));
        self.children.last_mut().map(|(_, child)| child)
    }

    /// Closes a nested stream, of whose output the log shows only a part, or none.
    pub fn end_child_with_gap(&mut self, out: &mut Out, key: &Key, gap: Gap, end: Signal) {
        if let Some(child) = self.child(|other| other == key) {
            child.signal(out, Signal::Gap(gap));
        }
        self.end_child(out, key, end);
    }

    /// Closes a nested stream, whose step ended as `end` says.
    pub fn end_child(&mut self, out: &mut Out, key: &Key, end: Signal) {
        if let Some(at) = self.children.iter().position(|(other, _)| other == key) {
            let (_, mut child) = self.children.remove(at);
            child.end_block(out);
            child.outer_signal(out, end);
            child.close(out);
        }
    }

    fn end_block(&mut self, out: &mut Out) {
        match self.block.take() {
            Some(Block::Continued(command)) => command.finish(self, out),
            Some(Block::GitHub(block)) => block.finish(self, out),
            Some(Block::AzureScript(script)) => script.send(self, out),
            Some(Block::ReadTheDocs(_) | Block::BuildKit(_) | Block::TravisCommand(_)) | None => {}
        }
    }

    pub fn close(mut self, out: &mut Out) {
        self.end_block(out);
        self.surface(out);
        readthedocs::end_command(&mut self, out);
        out.close(self.lane);
    }
}
