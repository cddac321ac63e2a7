//! One stream of output: its readers, its open step and its last lines.

use super::printed;
use super::recent::Recent;
use super::replay::{Context, Replay};
use crate::framing::{LaneId, Signal};
use crate::readers::{Event, Events, Readers};
use crate::snapshot::{
    Excerpts, Kind, Location, Place, PrintedFile, Root, RootKind, Scope, StepId, Value,
};
use crate::text::shell;

pub struct Lane {
    id: LaneId,
    place: Place,
    machine: Scope,
    /// Whether it belongs to a job that the user did not pick.
    skipped: bool,
    readers: Readers,
    events: Events,
    step: Option<StepId>,
    /// Whether the open step is the service's, so that commands run inside it.
    in_service_step: bool,
    recent: Recent,
    printing: Option<PrintedFile>,
    /// How many more lines belong to the excerpt of the last event.
    excerpt_lines: u64,
}

impl Lane {
    pub fn new(id: LaneId, place: Place, skipped: bool) -> Self {
        Lane {
            id,
            machine: place.machine(),
            place,
            skipped,
            readers: Readers::default(),
            events: Events::default(),
            step: None,
            in_service_step: false,
            recent: Recent::default(),
            printing: None,
            excerpt_lines: 0,
        }
    }

    #[inline]
    pub fn output(&mut self, text: &[u8], at: Location, replay: &mut Replay) {
        if self.skipped {
            return;
        }
        if self.step.is_none() && !text.is_empty() {
            self.step = Some(replay.steps.open("", &self.place, at));
        }
        if self.excerpt_lines > 0 {
            self.excerpt_lines -= 1;
            replay.excerpts.keep(at, text);
        }
        if let Some(file) = &mut self.printing {
            return printed::append(file, text);
        }
        self.recent.push(at, text);
        self.readers.output(text, at, &mut self.events);
        if !self.events.0.is_empty() {
            self.flush(replay);
        }
    }

    pub fn signal(&mut self, signal: Signal, at: Location, replay: &mut Replay) {
        if self.skipped {
            return;
        }
        // Prose and lists hold lines that look like prompts, so a command alone proves nothing.
        replay.recognised |= !matches!(signal, Signal::Command(_) | Signal::Started(_));
        match signal {
            Signal::StepStarted(name) => {
                self.end_step(replay);
                self.step = Some(replay.steps.open(&name, &self.place, at));
                self.in_service_step = true;
            }
            Signal::Command(script) => self.command(script, at, replay),
            Signal::StepEnded { outcome, exit_code, seconds } => {
                self.end_output(replay);
                let step = *self.step.get_or_insert_with(|| replay.steps.open("", &self.place, at));
                replay.steps.ended(step, outcome, exit_code, seconds);
                self.end_step(replay);
            }
            Signal::Verdict(outcome) => replay.steps.service_verdict(&self.place, outcome),
            Signal::Gap(gap) => replay.gap(gap, &self.context(at)),
            Signal::Platform { name, value } => {
                self.events
                    .emit(at, Event::Fact { kind: Kind::Platform, name, value: Value::Is(value) });
            }
            Signal::Commit(commit) => self.events.emit(at, Event::Commit(commit)),
            Signal::Started(time) => replay.started(time),
            Signal::Workspace(path) => {
                self.events.emit(at, Event::Root(Root { kind: RootKind::Source, path }))
            }
        }
        self.flush(replay);
    }

    pub fn close(mut self, replay: &mut Replay) {
        self.end_step(replay);
    }

    fn command(&mut self, script: String, at: Location, replay: &mut Replay) {
        if self.in_service_step {
            self.end_output(replay);
        } else {
            self.end_step(replay);
        }
        let step = *self.step.get_or_insert_with(|| replay.steps.open(&script, &self.place, at));
        let commands = shell::invocations(&script);
        self.readers.script(&commands, at, &mut self.events);
        if !self.events.0.is_empty() {
            (0..)
                .zip(script.lines())
                .for_each(|(offset, line)| replay.excerpts.keep(at.plus(offset), line.as_bytes()));
        }
        self.printing = printed::printed_by(&commands, at);
        replay.steps.command(step, script, at);
    }

    /// The running command's output is over.
    fn end_output(&mut self, replay: &mut Replay) {
        if let Some(file) = self.printing.take() {
            if let Some((at, os)) = printed::operating_system(&file) {
                self.events.emit(
                    at,
                    Event::Fact {
                        kind: Kind::Platform,
                        name: "os".to_owned(),
                        value: Value::is(os),
                    },
                );
            }
            replay.printed(file);
        }
        self.readers.end(&mut self.events);
        self.flush(replay);
    }

    fn end_step(&mut self, replay: &mut Replay) {
        self.end_output(replay);
        self.in_service_step = false;
        if let Some(step) = self.step.take() {
            replay.steps.close(step, self.recent.take());
        }
    }

    fn flush(&mut self, replay: &mut Replay) {
        let mut events = std::mem::take(&mut self.events);
        for (at, event) in events.0.drain(..) {
            if replay.apply(event, &self.context(at)) {
                replay.excerpts.keep_around(at, &self.recent);
                self.excerpt_lines = Excerpts::CONTEXT;
            }
        }
        self.events = events;
    }

    fn context(&self, at: Location) -> Context<'_> {
        Context { lane: self.id, place: &self.place, machine: &self.machine, step: self.step, at }
    }
}
