//! Routes each event to the part of the snapshot that it builds.

use std::collections::{BTreeMap, BTreeSet};

use super::behaviour::BehaviourKeeper;
use super::captured::MachineFacts;
use super::excerpts::ExcerptKeeper;
use super::ledger::{Ledger, MOST_SECTIONS, Standing, only_the_first};
use super::project;
use super::replay::{AnyReplay, Context, OwnEvent};
use super::steps::Steps;
use super::{printed, unended};

use crate::model::{
    Fact, Kind, Listing, Location, LogLine, Origin, Outcome, PrintedFile, Remark, RemarkKind,
    Scope, Snapshot, Value,
};
use crate::readers::Event;

const MOST_REMARKS: usize = 2000;
const MOST_PRINTED_FILES: usize = 500;
const MOST_DERIVED_STAGES: usize = 200;
const MOST_ROOTS: usize = 200;
/// In a longer text, an exception with no place may be documentation.
const MOST_LINES_OF_BARE_ERROR: usize = 20;

#[derive(Default)]
pub struct Recorder {
    /// Whether anything of a build has been seen.
    pub recognised: bool,
    /// Whether a capture has been seen, whole or not.
    pub has_capture: bool,
    /// Whether a reader made anything of a line outside a capture.
    has_events: bool,
    captured: MachineFacts,
    pub steps: Steps,
    pub excerpts: ExcerptKeeper,
    pub ledger: Ledger,
    machines: BTreeSet<Scope>,
    replays: Vec<Box<dyn AnyReplay>>,
    behaviour: BehaviourKeeper,
    remarks: BTreeMap<RemarkKind, Location>,
    printed_files: Vec<PrintedFile>,
    /// Each stage that is built from another, and that other, in the order of the log.
    lineage: Vec<(Scope, Scope)>,
    commit: Option<LogLine>,
    started: Option<jiff::Timestamp>,
    unended: unended::Lines,
}

impl Recorder {
    pub fn new(replays: Vec<Box<dyn AnyReplay>>) -> Self {
        Recorder { replays, ..Recorder::default() }
    }

    /// Returns whether the snapshot may cite the event's line.
    pub fn apply(&mut self, event: Event, context: &Context) -> bool {
        let at = context.at;
        self.has_events |= !matches!(event, Event::Pasted(_));
        match event {
            Event::Fact { kind, name, value }
                if kind == Kind::TOOL && self.abbreviates(&name, &value, context) => {}
            Event::Fact { kind, name, value } => {
                let fact = Fact::new(value, Some(at));
                self.ledger.state(kind, context.machine, Standing::Found, name, fact);
            }
            Event::Found { kind, name, value, origin } => {
                let fact = Fact::new(value, Some(at)).found_at(Some(origin));
                self.ledger.state(kind, context.machine, Standing::Found, name, fact);
            }
            Event::Remark(remark) if self.remarks.len() < MOST_REMARKS => {
                if matches!(remark, RemarkKind::Feature { .. }) {
                    self.remarks.retain(|earlier, _| !remark.reverses(earlier));
                }
                self.remarks.entry(remark).or_insert(at);
            }
            Event::Remark(_) => self
                .ledger
                .trim(only_the_first(MOST_REMARKS, "notes from installers and build systems")),
            Event::Root(root) => {
                if self.ledger.roots.0.len() < MOST_ROOTS && !self.ledger.roots.0.contains(&root) {
                    self.ledger.roots.0.push(root);
                }
                return false;
            }
            // Later checkouts are of submodules and dependencies.
            Event::Commit(text) => _ = self.commit.get_or_insert(LogLine { at, text }),
            Event::Verdict(outcome) => {
                self.steps.own_verdict(context.step, outcome);
                if outcome == Outcome::Success {
                    self.steps.note_pass(context.step, at);
                }
            }
            Event::Behaviour(event) => return self.behaviour.apply(event, context),
            Event::Cited => {}
            Event::Pasted(_) if self.recognised => return false,
            Event::Pasted(event) => return self.apply(Event::Own(event), context),
            Event::Own(event) if self.follows(context.machine) => self.replay(event, context),
            Event::Own(_) => self.ledger.cut(MOST_SECTIONS, "scopes"),
        }
        true
    }

    /// Takes in one list of a capture.
    pub fn listing(&mut self, listing: Listing, context: &Context) {
        if !self.follows(context.machine) {
            return self.ledger.cut(MOST_SECTIONS, "scopes");
        }
        let unclaimed = self.replays.iter_mut().try_fold(listing, |listing, replay| {
            replay.offer_listing(listing, context, &mut self.ledger)
        });
        if let Some(listing) = unclaimed {
            self.captured.add(listing, context.machine, &mut self.ledger);
        }
    }

    fn replay(&mut self, mut event: OwnEvent, context: &Context) {
        for replay in &mut self.replays {
            match replay.offer(event, context, &mut self.ledger) {
                Ok(None) => return,
                Ok(Some(consequence)) => return self.replay(consequence, context),
                Err(refused) => event = refused,
            }
        }
        debug_assert!(false, "no replay takes this event");
    }

    /// Each job and stage has its own installs to replay, so only so many are followed.
    fn follows(&mut self, machine: &Scope) -> bool {
        self.machines.contains(machine)
            || (self.machines.len() < MOST_SECTIONS && self.machines.insert(machine.clone()))
    }

    /// Whether `version` only says less of what is known, as `12.4` does of `12.4.131`.
    fn abbreviates(&self, tool: &str, version: &Value, context: &Context) -> bool {
        let rest = || {
            let known = self.ledger.get(Kind::TOOL, context.machine)?.facts.get(tool)?;
            known.value.text()?.strip_prefix(version.text()?)
        };
        rest().is_some_and(|rest| rest.starts_with('.'))
    }

    /// `stage` starts from the image that `parent` ended with.
    pub fn inherit(&mut self, stage: &Scope, parent: Scope) {
        if self.lineage.len() < MOST_DERIVED_STAGES {
            self.lineage.push((stage.clone(), parent));
        } else {
            self.ledger.cut(MOST_DERIVED_STAGES, "links between container stages");
        }
    }

    /// A log is over, and its last line has no end.
    pub fn unended(&mut self, at: Location, text: String) {
        self.steps.cut_at(at);
        self.unended.insert(at, text);
    }

    pub fn started(&mut self, time: jiff::Timestamp) {
        self.started = Some(self.started.map_or(time, |earlier| earlier.min(time)));
    }

    pub fn printed(&mut self, file: PrintedFile) {
        let kept: usize = self.printed_files.iter().map(|file| file.text.len()).sum();
        if self.printed_files.len() == MOST_PRINTED_FILES {
            self.ledger.trim(only_the_first(MOST_PRINTED_FILES, "printed files"));
        } else if kept + file.text.len() > printed::MOST_BYTES {
            self.ledger.trim(only_the_first(printed::MOST_BYTES, "bytes of printed files"));
        } else {
            self.printed_files.push(file);
        }
    }

    pub fn finish(mut self) -> Option<Snapshot> {
        self.replays.into_iter().for_each(|replay| replay.close(&self.steps, &mut self.ledger));
        self.captured.finish(&mut self.ledger);
        for (stage, parent) in &self.lineage {
            self.ledger.inherit(stage, parent);
        }
        let (steps, outcome) = self.steps.finish(&mut self.ledger);
        let mut facts = self.ledger.finish();
        project::tell_by_checkouts(&mut facts.sections, self.commit.as_ref(), &steps);
        let mut remarks: Vec<Remark> =
            self.remarks.into_iter().map(|(kind, at)| Remark { kind, at }).collect();
        remarks.sort_by_key(|remark| remark.at);
        let has_verdict = steps.iter().any(|step| step.outcome != Default::default());
        let behaviour = self.behaviour.finish();
        let is_brief =
            steps.iter().map(|step| step.tail.len()).sum::<usize>() <= MOST_LINES_OF_BARE_ERROR;
        let mut errors = behaviour.symptoms.iter().filter(|it| it.is_error());
        let has_error =
            errors.any(|it| it.place().is_some() || (is_brief && it.speaker.is_runtime()));
        let shows_build = self.recognised || has_verdict || has_error;
        let recognised = shows_build || self.has_capture || !facts.sections.is_empty();
        if self.has_capture && !shows_build && !self.has_events {
            facts.origin = Origin::Capture;
        }
        let mut snapshot = Snapshot {
            outcome,
            started: self.started,
            commit: self.commit,
            remarks,
            steps,
            printed_files: self.printed_files,
            behaviour,
            excerpts: self.excerpts.finish(),
            ..facts
        };
        unended::doubt(&mut snapshot, &self.unended);
        recognised.then_some(snapshot)
    }
}
