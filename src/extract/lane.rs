//! One stream of output: its readers, its open step and its last lines.

use super::printed;
use super::recent::Recent;
use super::replay::{Context, Replay};
use crate::framing::{LaneId, Signal};
use crate::model::{
    Excerpts, Kind, Location, Outcome, Place, PrintedFile, Root, RootKind, Scope, StepId, Value,
};
use crate::readers::{Event, Events, Readers};
use crate::text::literals::Searched;
use crate::text::shell::{self, Invocation};

/// Commands that tidy up or look around, and say nothing of how a build ended.
const IDLE_PROGRAMS: &[&str] = &[
    "",
    ":",
    "[",
    "[[",
    "cd",
    "date",
    "deactivate",
    "dir",
    "echo",
    "exit",
    "export",
    "ls",
    "popd",
    "printf",
    "pwd",
    "rm",
    "set",
    "test",
    "true",
    "unset",
];
/// Output after the last step has ended is a closing remark, up to this many lines.
const MOST_IDLE_LINES: usize = 30;

pub struct Lane {
    id: LaneId,
    /// The lane whose running command prints this one.
    pub parent: Option<LaneId>,
    place: Place,
    machine: Scope,
    /// Whether it belongs to a job that the user did not pick.
    skipped: bool,
    readers: Readers,
    events: Events,
    step: Option<StepId>,
    /// Whether the open step is the service's, so that commands run inside it.
    in_service_step: bool,
    /// Whether the open step does no work of its own, and so leaves the outcome as it was.
    is_idle: bool,
    /// How the last step that did any work ended.
    ending: Option<Outcome>,
    last_signal: Location,
    pub recent: Recent,
    printing: Option<PrintedFile>,
    /// How many more lines belong to the excerpt of the last event.
    excerpt_lines: u64,
}

impl Lane {
    pub fn new(id: LaneId, parent: Option<LaneId>, place: Place, skipped: bool) -> Self {
        Lane {
            id,
            parent,
            machine: place.machine(),
            place,
            skipped,
            readers: Readers::default(),
            events: Events::default(),
            step: None,
            in_service_step: false,
            is_idle: false,
            ending: None,
            last_signal: Location::default(),
            recent: Recent::default(),
            printing: None,
            excerpt_lines: 0,
        }
    }

    #[inline(always)]
    pub fn output(&mut self, text: &[u8], searched: &Searched, at: Location, replay: &mut Replay) {
        if self.skipped {
            return;
        }
        if self.step.is_none() && !text.is_empty() {
            self.open_step(at, replay);
        }
        if self.excerpt_lines > 0 {
            self.excerpt_lines -= 1;
            replay.excerpts.keep(at, text);
        }
        if let Some(file) = &mut self.printing {
            return printed::append(file, text);
        }
        self.recent.push(at, text);
        self.readers.output(text, searched, at, &mut self.events);
        if !self.events.0.is_empty() {
            self.flush(replay);
            if self.excerpt_lines == Excerpts::CONTEXT {
                replay.excerpts.keep_cited(at, text);
            }
        }
    }

    pub fn signal(&mut self, signal: Signal, at: Location, replay: &mut Replay) {
        if self.skipped {
            return;
        }
        self.last_signal = at;
        // Prose and lists hold lines that look like prompts, so a command alone proves nothing.
        replay.recognised |= !matches!(
            signal,
            Signal::Command(_) | Signal::Started(_) | Signal::Cut(_) | Signal::Gap(_)
        );
        match signal {
            Signal::StepStarted(name) => {
                self.start_step(&name, at, replay);
                self.in_service_step = true;
            }
            Signal::Heading(name) => {
                self.start_step(&name, at, replay);
                self.is_idle = true;
            }
            Signal::Variables(script) => {
                self.end_output(replay);
                self.read_script(&script, at, replay);
            }
            Signal::Command(script) => self.command(script, at, replay),
            Signal::StepEnded { outcome, exit_code, seconds } => {
                self.end_output(replay);
                let step = self.open_step(at, replay);
                replay.steps.ended(step, outcome, exit_code, seconds);
                self.end_step(replay);
            }
            Signal::Result(outcome) => {
                self.end_output(replay);
                let step = self.open_step(at, replay);
                replay.steps.own_verdict(Some(step), outcome);
            }
            Signal::Cleanup => replay.steps.cleanup(&self.place),
            Signal::JobExited(exit_code) => {
                self.end_step(replay);
                replay.steps.job_exited(&self.place, exit_code);
            }
            Signal::BuiltFrom(parent) => replay.inherit(&self.machine, parent.machine()),
            Signal::Cut(sentence) => replay.cut(sentence),
            Signal::Recognised => {}
            Signal::Verdict(outcome) => replay.steps.service_verdict(&self.place, outcome),
            Signal::Gap(gap) => replay.gap(gap, &self.context(at)),
            Signal::Platform { name, value } => {
                self.events
                    .emit(at, Event::Fact { kind: Kind::PLATFORM, name, value: Value::Is(value) });
            }
            Signal::Commit(commit) => self.events.emit(at, Event::Commit(commit)),
            Signal::Started(time) => replay.started(time),
            Signal::Workspace(path) => {
                self.events.emit(at, Event::Root(Root { kind: RootKind::Source, path }))
            }
        }
        self.flush(replay);
    }

    /// Returns where it was last heard from, if it ended in failure.
    pub fn close(mut self, replay: &mut Replay) -> Option<Location> {
        self.end_step(replay);
        let outcome = self.ending?;
        if self.parent.is_none() {
            replay.steps.log_ended(&self.place, outcome);
        }
        (outcome == Outcome::Failure).then_some(self.last_signal)
    }

    /// The open step. Output outside any is a step with no name.
    fn open_step(&mut self, at: Location, replay: &mut Replay) -> StepId {
        *self.step.get_or_insert_with(|| {
            self.is_idle = self.ending.is_some();
            replay.steps.open("", &self.place, at)
        })
    }

    fn start_step(&mut self, name: &str, at: Location, replay: &mut Replay) {
        self.end_step(replay);
        self.step = Some(replay.steps.open(name, &self.place, at));
        self.is_idle = false;
    }

    fn command(&mut self, script: String, at: Location, replay: &mut Replay) {
        if self.in_service_step {
            self.end_output(replay);
        } else {
            self.start_step(&script, at, replay);
        }
        let commands = self.read_script(&script, at, replay);
        let step = self.open_step(at, replay);
        let is_idle =
            commands.iter().all(|command| IDLE_PROGRAMS.contains(&command.program().as_str()));
        if !self.in_service_step {
            self.is_idle = is_idle;
        } else if !is_idle {
            replay.steps.own_verdict(Some(step), Outcome::Unknown);
        }
        // GitLab shows only the first line of a longer script.
        if !script.ends_with("# collapsed multi-line command") {
            self.printing = printed::printed_by(&commands, at);
        }
        replay.steps.command(step, script, at);
    }

    fn read_script(&mut self, script: &str, at: Location, replay: &mut Replay) -> Vec<Invocation> {
        let commands = shell::invocations(script);
        self.readers.script(&commands, at, &mut self.events);
        if !self.events.0.is_empty() {
            (0..)
                .zip(script.lines())
                .for_each(|(offset, line)| replay.excerpts.keep(at.plus(offset), line.as_bytes()));
        }
        commands
    }

    /// The running command's output is over.
    fn end_output(&mut self, replay: &mut Replay) {
        if let Some(file) = self.printing.take() {
            if let Some((at, os)) = printed::operating_system(&file) {
                self.events.emit(
                    at,
                    Event::Fact {
                        kind: Kind::PLATFORM,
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
            let outcome = replay.steps.outcome(step);
            let is_brief = self.recent.lines().nth(MOST_IDLE_LINES).is_none();
            if outcome != Outcome::Unknown || !(self.is_idle && is_brief) {
                self.ending = Some(outcome);
            }
            replay.steps.close(step, self.recent.take());
        }
    }

    #[inline(never)]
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
