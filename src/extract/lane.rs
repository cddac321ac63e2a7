//! One stream of output: its readers, its open step and its last lines.

use super::recent::Recent;
use super::recorder::Recorder;
use super::replay::Context;
use super::{Setup, printed};
use crate::block::{Mark, OpenBlock, Taken};
use crate::framing::{LaneId, Signal};
use crate::model::{
    Excerpts, FENCE, Kind, Listing, Location, Outcome, Place, PrintedFile, Scope, StepId,
};
use crate::readers::behaviour::BehaviourEvent;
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
    setup: &'static Setup,
    readers: Readers,
    events: Events,
    step: Option<StepId>,
    /// Whether the open step is the service's, so that commands run inside it.
    in_service_step: bool,
    /// Whether the open step does no work of its own, and so leaves the outcome as it was.
    is_idle: bool,
    /// How the last step that did any work ended.
    outcome: Option<Outcome>,
    last_signal: Location,
    pub recent: Recent,
    printing: Option<PrintedFile>,
    capture: Option<Box<OpenBlock>>,
    /// How many more lines belong to the excerpt of the last event.
    excerpt_lines: u64,
    /// Where the readers' last script was, if it told them nothing of any output. Until a line is
    /// printed, a further chore would leave them as they are, and `set -x` echoes millions.
    at_rest_since: Option<Location>,
}

impl Lane {
    pub fn new(id: LaneId, parent: Option<LaneId>, place: Place, setup: &'static Setup) -> Self {
        Lane {
            id,
            parent,
            machine: place.machine(),
            place,
            setup,
            readers: setup.catalogue.readers(),
            events: Events::default(),
            step: None,
            in_service_step: false,
            is_idle: false,
            outcome: None,
            last_signal: Location::default(),
            recent: Recent::default(),
            printing: None,
            capture: None,
            excerpt_lines: 0,
            at_rest_since: None,
        }
    }

    #[inline(always)]
    pub fn output(
        &mut self,
        text: &[u8],
        searched: &Searched,
        at: Location,
        recorder: &mut Recorder,
    ) {
        let mark = Mark::ending(text);
        if (mark.is_some() || self.capture.is_some()) && self.is_captures(mark, text, at, recorder)
        {
            return;
        }
        if self.step.is_none() && !text.is_empty() {
            self.open_step(at, recorder);
        }
        if self.excerpt_lines > 0 {
            self.excerpt_lines -= 1;
            recorder.excerpts.keep(at, text);
        }
        if let Some(file) = &mut self.printing {
            return printed::append(file, text);
        }
        self.recent.push(at, text);
        self.readers.output(text, searched, at, &mut self.events);
        if !self.events.0.is_empty() {
            self.flush(recorder);
            if self.excerpt_lines == Excerpts::CONTEXT {
                recorder.excerpts.keep_cited(at, text);
            }
        }
    }

    pub fn signal(&mut self, signal: Signal, at: Location, recorder: &mut Recorder) {
        self.last_signal = at;
        // Prose and lists hold lines that look like prompts, so a command alone proves nothing.
        recorder.recognised |= !matches!(
            signal,
            Signal::Command(_)
                | Signal::Started(_)
                | Signal::Cut(_)
                | Signal::Gap(_)
                | Signal::Fence
        );
        match signal {
            Signal::StepStarted(name) => {
                self.start_step(&name, at, recorder);
                self.in_service_step = true;
            }
            Signal::Heading(name) => {
                self.start_step(&name, at, recorder);
                self.is_idle = true;
            }
            Signal::Variables(script) => {
                self.end_output(recorder);
                self.read_script(&script, at, recorder);
            }
            Signal::Command(script) => self.command(script, at, recorder),
            Signal::StepEnded { outcome, exit_code, seconds } => {
                self.end_output(recorder);
                let step = self.open_step(at, recorder);
                recorder.steps.ended(step, outcome, exit_code, seconds);
                self.end_step(recorder);
            }
            Signal::Result(outcome) => {
                self.end_output(recorder);
                let step = self.open_step(at, recorder);
                recorder.steps.own_verdict(Some(step), outcome);
            }
            Signal::Cleanup => recorder.steps.cleanup(&self.place),
            Signal::JobExited(exit_code) => {
                self.end_step(recorder);
                recorder.steps.job_exited(&self.place, exit_code);
            }
            Signal::BuiltFrom(parent) => recorder.inherit(&self.machine, parent.machine()),
            Signal::Cut(sentence) => recorder.ledger.note_cut(sentence),
            Signal::Complaint(text, prominence) => {
                self.open_step(at, recorder);
                self.events.emit(at, Event::Behaviour(BehaviourEvent::Complaint(text, prominence)));
            }
            // To a reader it is an empty line, which ends a message.
            Signal::Fence if !recorder.recognised => {
                self.recent.push(at, FENCE.as_bytes());
                self.readers.output(b"", &Searched::default(), at, &mut self.events);
            }
            Signal::Recognised | Signal::Fence => {}
            Signal::Verdict(outcome) => recorder.steps.service_verdict(&self.place, outcome),
            Signal::Gap(gap) => recorder.ledger.missing_output(&self.machine, gap, at),
            Signal::Platform { name, value } => self.events.fact(at, Kind::PLATFORM, &name, &value),
            Signal::Commit(commit) => self.events.emit(at, Event::Commit(commit)),
            Signal::Started(time) => recorder.started(time),
            Signal::Workspace(path) => self.events.source_folder(at, &path),
        }
        self.flush(recorder);
    }

    /// Returns where it was last heard from, if it ended in failure.
    pub fn close(mut self, recorder: &mut Recorder) -> Option<Location> {
        self.end_step(recorder);
        let outcome = self.outcome?;
        if self.parent.is_none() {
            recorder.steps.log_ended(&self.place, outcome);
        }
        (outcome == Outcome::Failure).then_some(self.last_signal)
    }

    /// The open step. Output outside any is a step with no name.
    fn open_step(&mut self, at: Location, recorder: &mut Recorder) -> StepId {
        *self.step.get_or_insert_with(|| {
            self.is_idle = self.outcome.is_some();
            recorder.steps.open("", &self.place, at)
        })
    }

    fn start_step(&mut self, name: &str, at: Location, recorder: &mut Recorder) {
        self.end_step(recorder);
        self.step = Some(recorder.steps.open(name, &self.place, at));
        self.is_idle = false;
    }

    fn command(&mut self, script: String, at: Location, recorder: &mut Recorder) {
        let chore = shell::chore(&script);
        let last_output = self.recent.lines().next_back().map(|(line, _)| line);
        if let Some(program) = chore.filter(|_| self.at_rest_since > last_output) {
            let is_idle = IDLE_PROGRAMS.contains(&program);
            if !self.in_service_step {
                self.close_step(recorder);
                self.step = Some(recorder.steps.open(&script, &self.place, at));
            }
            return self.note_command(script, is_idle, at, recorder);
        }
        if self.in_service_step {
            self.end_output(recorder);
        } else {
            self.start_step(&script, at, recorder);
        }
        let commands = self.read_script(&script, at, recorder);
        let is_idle = commands.iter().all(|command| {
            IDLE_PROGRAMS.contains(&command.program().as_ref()) || shell::is_capture(&command.words)
        });
        // GitLab shows only the first line of a longer script.
        if !script.ends_with("# collapsed multi-line command") {
            self.printing = printed::printed_by(&commands, at, self.setup);
        }
        let only_assigns = commands.iter().all(|command| command.words.is_empty());
        self.at_rest_since = (chore.is_some() || only_assigns).then_some(at);
        self.note_command(script, is_idle, at, recorder);
    }

    fn note_command(
        &mut self,
        script: String,
        is_idle: bool,
        at: Location,
        recorder: &mut Recorder,
    ) {
        let step = self.open_step(at, recorder);
        if !self.in_service_step {
            self.is_idle = is_idle;
        } else if !is_idle {
            recorder.steps.own_verdict(Some(step), Outcome::Unknown);
        }
        recorder.steps.command(step, script, at);
    }

    fn read_script(
        &mut self,
        script: &str,
        at: Location,
        recorder: &mut Recorder,
    ) -> Vec<Invocation> {
        let commands = shell::invocations(script);
        self.readers.script(&commands, at, &mut self.events);
        if !self.events.0.is_empty() {
            (0..).zip(script.lines()).for_each(|(offset, line)| {
                recorder.excerpts.keep(at.plus(offset), line.as_bytes())
            });
        }
        commands
    }

    /// The running command's output is over.
    fn end_output(&mut self, recorder: &mut Recorder) {
        self.at_rest_since = None;
        self.end_capture(None, recorder);
        if let Some(file) = self.printing.take() {
            if let Some((at, os)) = printed::operating_system(&file) {
                self.events.fact(at, Kind::PLATFORM, "os", os);
            }
            recorder.printed(file);
        }
        self.readers.end(&mut self.events);
        self.flush(recorder);
    }

    fn end_step(&mut self, recorder: &mut Recorder) {
        self.end_output(recorder);
        self.in_service_step = false;
        self.close_step(recorder);
    }

    fn close_step(&mut self, recorder: &mut Recorder) {
        if let Some(step) = self.step.take() {
            let outcome = recorder.steps.outcome(step);
            let is_brief = self.recent.lines().nth(MOST_IDLE_LINES).is_none();
            if outcome != Outcome::Unknown || !(self.is_idle && is_brief) {
                self.outcome = Some(outcome);
            }
            recorder.steps.close(step, self.recent.take());
        }
    }

    /// Takes a line of a capture, which no reader sees and which is no part of a step's output.
    #[cold]
    fn is_captures(
        &mut self,
        mark: Option<Mark>,
        text: &[u8],
        at: Location,
        recorder: &mut Recorder,
    ) -> bool {
        match (mark, &mut self.capture) {
            (Some(Mark::Begin { format }), _) => {
                self.end_output(recorder);
                self.capture = Some(Box::new(OpenBlock::new(format, &self.setup.kinds)));
            }
            (Some(Mark::End { lists }), Some(_)) => self.end_capture(Some(lists), recorder),
            (Some(Mark::End { .. }), None) => {
                recorder.ledger.note_cut("a capture has lost its start".to_owned())
            }
            (None, Some(block)) => match block.line(text, at) {
                Taken::No => return false,
                Taken::Yes => {}
                Taken::After(start, listing) => self.listing(start, *listing, recorder),
            },
            (None, None) => return false,
        }
        (recorder.has_capture, self.at_rest_since) = (true, None);
        recorder.excerpts.keep(at, text);
        true
    }

    /// `lists` is the count on its last line, if it has one.
    fn end_capture(&mut self, lists: Option<usize>, recorder: &mut Recorder) {
        let Some(mut block) = self.capture.take() else { return };
        if let Some((start, listing)) = block.end_list() {
            self.listing(start, listing, recorder);
        }
        if let Some(fault) = block.fault(lists) {
            recorder.ledger.note_cut(fault);
        }
    }

    fn listing(&self, at: Location, listing: Listing, recorder: &mut Recorder) {
        let (lane, step) = (self.id, self.step);
        let context = Context { lane, place: &self.place, machine: &self.machine, step, at };
        recorder.listing(listing, &context);
    }

    #[inline(never)]
    fn flush(&mut self, recorder: &mut Recorder) {
        for (at, event) in self.events.0.drain(..) {
            let (lane, step) = (self.id, self.step);
            let context = Context { lane, place: &self.place, machine: &self.machine, step, at };
            if recorder.apply(event, &context) {
                recorder.excerpts.keep_around(at, &self.recent);
                self.excerpt_lines = Excerpts::CONTEXT;
            }
        }
    }
}
