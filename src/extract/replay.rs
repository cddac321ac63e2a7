//! Routes each event to the part of the snapshot that it builds.

use std::collections::{BTreeMap, BTreeSet};

use super::behaviour::BehaviourReplay;
use super::excerpts::ExcerptKeeper;
use super::ledger::{Ledger, MOST_SECTIONS, Standing};
use super::printed;
use super::steps::Steps;
use crate::ecosystem::conda::replay::CondaReplay;
use crate::ecosystem::native::replay::NativeReplay;
use crate::ecosystem::python::replay::PythonReplay;
use crate::ecosystem::system::replay::SystemReplay;
use crate::framing::LaneId;
use crate::model::{
    Fact, Gap, Kind, Location, LogLine, Place, PrintedFile, Remark, RemarkKind, Roots, Scope,
    Snapshot, StepId, Value,
};
use crate::readers::Event;

const MOST_REMARKS: usize = 2000;
const MOST_PRINTED_FILES: usize = 500;
const MOST_DERIVED_STAGES: usize = 200;
const MOST_ROOTS: usize = 200;

/// Where an event happened.
pub struct Context<'a> {
    pub lane: LaneId,
    pub place: &'a Place,
    /// The scope of the job and stage.
    pub machine: &'a Scope,
    pub step: Option<StepId>,
    pub at: Location,
}

#[derive(Default)]
pub struct Replay {
    /// Whether anything of a build has been seen.
    pub recognised: bool,
    pub steps: Steps,
    pub excerpts: ExcerptKeeper,
    ledger: Ledger,
    machines: BTreeSet<Scope>,
    python: PythonReplay,
    conda: CondaReplay,
    system: SystemReplay,
    native: NativeReplay,
    behaviour: BehaviourReplay,
    remarks: BTreeMap<RemarkKind, Location>,
    printed_files: Vec<PrintedFile>,
    /// Each stage that is built from another, and that other, in the order of the log.
    lineage: Vec<(Scope, Scope)>,
    roots: Roots,
    commit: Option<LogLine>,
    started: Option<jiff::Timestamp>,
}

impl Replay {
    /// Returns whether the snapshot may cite the event's line.
    pub fn apply(&mut self, event: Event, context: &Context) -> bool {
        let at = context.at;
        match event {
            Event::Fact { kind, name, value }
                if kind == Kind::TOOL && self.abbreviates(&name, &value, context) => {}
            Event::Fact { kind, name, value } => {
                self.ledger.state(
                    kind,
                    context.machine,
                    Standing::Found,
                    name,
                    Fact::new(value, Some(at)),
                );
            }
            Event::Remark(remark) if self.remarks.len() < MOST_REMARKS => {
                if matches!(remark, RemarkKind::Feature { .. }) {
                    self.remarks.retain(|earlier, _| !remark.reverses(earlier));
                }
                self.remarks.entry(remark).or_insert(at);
            }
            Event::Remark(_) => {
                self.ledger.cut(MOST_REMARKS, "notes from installers and build systems")
            }
            Event::Root(root) => {
                if self.roots.0.len() < MOST_ROOTS && !self.roots.0.contains(&root) {
                    self.roots.0.push(root);
                }
                return false;
            }
            // Later checkouts are of submodules and dependencies.
            Event::Commit(text) => _ = self.commit.get_or_insert(LogLine { at, text }),
            Event::Verdict(outcome) => self.steps.own_verdict(context.step, outcome),
            Event::Python(_) | Event::Conda(_) | Event::System(_) | Event::Native(_)
                if !self.follows(context.machine) =>
            {
                self.ledger.cut(MOST_SECTIONS, "scopes")
            }
            Event::Python(event) => self.python.apply(event, context, &mut self.ledger),
            Event::Conda(event) => {
                self.conda.apply(event, context, &mut self.ledger, &mut self.python)
            }
            Event::System(event) => self.system.apply(event, context, &mut self.ledger),
            Event::Native(event) => self.native.apply(event, context, &mut self.ledger),
            Event::Behaviour(event) => {
                return self.behaviour.apply(event, context, &mut self.ledger);
            }
        }
        true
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

    pub fn gap(&mut self, gap: Gap, context: &Context) {
        self.ledger.missing_output(context.machine, gap);
    }

    pub fn cut(&mut self, sentence: String) {
        self.ledger.note_cut(sentence);
    }

    /// `stage` starts from the image that `parent` ended with.
    pub fn inherit(&mut self, stage: &Scope, parent: Scope) {
        if self.lineage.len() < MOST_DERIVED_STAGES {
            self.lineage.push((stage.clone(), parent));
        } else {
            self.ledger.cut(MOST_DERIVED_STAGES, "links between container stages");
        }
    }

    pub fn started(&mut self, time: jiff::Timestamp) {
        self.started = Some(self.started.map_or(time, |earlier| earlier.min(time)));
    }

    pub fn printed(&mut self, file: PrintedFile) {
        let kept: usize = self.printed_files.iter().map(|file| file.text.len()).sum();
        if self.printed_files.len() == MOST_PRINTED_FILES {
            self.ledger.cut(MOST_PRINTED_FILES, "printed files");
        } else if kept + file.text.len() > printed::MOST_BYTES {
            self.ledger.cut(printed::MOST_BYTES, "bytes of printed files");
        } else {
            self.printed_files.push(file);
        }
    }

    pub fn finish(mut self) -> Option<Snapshot> {
        self.conda.finish(&mut self.ledger);
        self.system.finish(&mut self.ledger);
        self.roots.0.extend(self.native.finish(&mut self.ledger));
        let downgrades = self.python.finish(&self.steps, &mut self.ledger);
        let behaviour = self.behaviour.finish();
        for (stage, parent) in &self.lineage {
            self.ledger.inherit(stage, parent);
        }
        let (steps, outcome) = self.steps.finish(&mut self.ledger);
        let (sections, cuts) = self.ledger.finish();
        let mut remarks: Vec<Remark> =
            self.remarks.into_iter().map(|(kind, at)| Remark { kind, at }).collect();
        remarks.sort_by_key(|remark| remark.at);
        let has_verdict = steps.iter().any(|step| step.outcome != Default::default());
        let recognised = self.recognised || has_verdict || !sections.is_empty();
        recognised.then(|| Snapshot {
            outcome,
            started: self.started,
            commit: self.commit,
            sections,
            roots: self.roots,
            downgrades,
            remarks,
            steps,
            printed_files: self.printed_files,
            behaviour,
            excerpts: self.excerpts.finish(),
            cuts,
            ..Snapshot::default()
        })
    }
}
