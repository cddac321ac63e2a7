//! Replays configures: compilers, options, packages, checks and GPU targets.
//!
//! A *run* is one configure's output, and a *project* is what all the runs in one build folder add
//! up to. A run names its folder only on its last line, so it joins its project when it ends.

mod captured;
mod flags;
mod folders;
mod project;
mod run;
mod targets;

use std::collections::BTreeMap;

use crate::ecosystem::native::GPU_TARGET;
use crate::ecosystem::native::readers::{Configure, NativeEvent, Seen, TargetList};
use crate::extract::{Context, Ledger, OwnEvent, Replay, Standing, Steps};
use crate::framing::LaneId;
use crate::model::{Gap, Listing, Location, Scope, StepId};
use project::Project;
use run::{Run, RunEnd};

const MOST_PROJECTS: usize = 1000;
/// How many lines may come between a command in a program's output and CMake's first finding.
const PRINTED_REACH: u64 = 60;
/// Where scikit-build configures an empty project first.
const GENERATOR_TRIAL: &str = "_cmake_test_compile";

#[derive(Default)]
pub struct NativeReplay {
    lanes: BTreeMap<LaneId, OpenStep>,
    machines: BTreeMap<Scope, Projects>,
    projects: usize,
}

#[derive(Default)]
struct Projects {
    /// The last is the one that was configured last.
    projects: Vec<Project>,
    exported_targets: Option<(TargetList, Location)>,
    compiles: flags::Compiles,
}

/// What is open in one step.
#[derive(Default)]
struct OpenStep {
    step: Option<StepId>,
    machine: Scope,
    subproject: Option<String>,
    /// The commands whose output has not come yet.
    waiting: Vec<Configure>,
    /// Whether any of the script's commands has been heard from.
    heard: bool,
    run: Option<Run>,
}

impl Replay for NativeReplay {
    type Event = NativeEvent;

    fn apply(
        &mut self,
        event: NativeEvent,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<OwnEvent> {
        let mut lane = match self.lanes.remove(&context.lane) {
            Some(lane) if lane.step == context.step => lane,
            earlier => {
                earlier.into_iter().for_each(|lane| self.close(lane, ledger));
                OpenStep::new(context)
            }
        };
        match event {
            NativeEvent::Commands(commands) => self.expect(commands, &mut lane, ledger),
            NativeEvent::TargetsExported(list) => {
                self.machines.entry(lane.machine.clone()).or_default().exported_targets =
                    Some((list, context.at));
            }
            NativeEvent::Compiled(compilation) => {
                let machine = self.machines.entry(lane.machine.clone()).or_default();
                machine.compiles.record(compilation, context, ledger);
            }
            // A trial of the generator is no project, and the real configure goes on from it.
            NativeEvent::Configured { build_folder } if build_folder.contains(GENERATOR_TRIAL) => {
                lane.run.take().into_iter().for_each(|run| self.merge(run, &lane, ledger));
            }
            NativeEvent::Configured { build_folder } if lane.is_inner(&build_folder) => {}
            NativeEvent::Configured { build_folder } => {
                lane.run(context.at).conclusion = RunEnd::Wrote(folders::normalised(&build_folder));
                self.end_run(&mut lane, ledger);
            }
            NativeEvent::ConfigureFailed => {
                lane.run(context.at).conclusion = RunEnd::Failed;
                self.end_run(&mut lane, ledger);
            }
            finding => {
                if lane.run.as_ref().is_some_and(|run| run.is_over_at(&finding)) {
                    self.end_run(&mut lane, ledger);
                }
                lane.run(context.at).record(finding, context.at, ledger);
            }
        }
        self.lanes.insert(context.lane, lane);
        None
    }

    fn capture(
        &mut self,
        listing: Listing,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<Listing> {
        let Listing { mut section, folder, source, .. } = match listing {
            listing if captured::KINDS.contains(&listing.section.kind) => listing,
            other => return Some(other),
        };
        if let Some(mut lane) = self.lanes.remove(&context.lane) {
            if lane.step == context.step {
                self.end_run(&mut lane, ledger);
                self.lanes.insert(context.lane, lane);
            } else {
                self.close(lane, ledger);
            }
        }
        let folder = folders::normalised(&folder.unwrap_or_default());
        let projects = &mut self.machines.entry(context.machine.clone()).or_default().projects;
        let project = match captured::project_in(projects, &folder) {
            Some(index) => &mut projects[index],
            None if self.projects >= MOST_PROJECTS => {
                ledger.cut(MOST_PROJECTS, "CMake projects");
                return None;
            }
            None => {
                self.projects += 1;
                projects.insert(0, Project { first: context.at, ..Project::default() });
                &mut projects[0]
            }
        };
        project.written_folder = Some(folder);
        project.source_folder = source.or(project.source_folder.take());
        section.facts.retain(|name, fact| ledger.admit_fact(fact.size(name)));
        project.captured.retain(|(_, earlier)| earlier.kind != section.kind);
        project.captured.push((context.at, section));
        None
    }

    fn finish(mut self, steps: &Steps, ledger: &mut Ledger) {
        for lane in std::mem::take(&mut self.lanes).into_values() {
            self.close(lane, ledger);
        }
        let mut roots = Vec::new();
        for (scope, machine) in self.machines {
            targets::record(&machine.projects, machine.exported_targets, &scope, ledger);
            let mut gaps = machine.projects.iter().filter_map(Project::gap);
            machine.compiles.finish(
                gaps.find(|gap| *gap == Gap::Preexisting),
                &scope,
                steps,
                ledger,
            );
            let places = folders::scopes(&machine.projects, &scope);
            // A cache holds the targets that were asked for, and a log may know better.
            let shows_targets = ledger.get(GPU_TARGET, &scope).is_some();
            let machines_scope = &scope;
            for (mut project, (scope, standing)) in machine.projects.into_iter().zip(places) {
                for root in folders::roots(&project, standing) {
                    if !roots.contains(&root) {
                        roots.push(root);
                    }
                }
                let found = std::mem::take(&mut project.captured);
                project.record(&scope, standing, ledger);
                for list in found {
                    if list.1.kind != GPU_TARGET {
                        captured::record(list, &scope, standing, ledger);
                    } else if !shows_targets {
                        captured::record(list, machines_scope, Standing::Found, ledger);
                    }
                }
            }
        }
        ledger.roots.0.extend(roots);
    }
}

impl NativeReplay {
    fn expect(&mut self, commands: Vec<Configure>, lane: &mut OpenStep, ledger: &mut Ledger) {
        if commands.iter().all(|command| command.evidence == Seen::Printed) {
            // In the middle of a configure, a command is advice.
            if !lane.is_configuring() {
                self.end_run(lane, ledger);
                lane.waiting.retain(|command| command.evidence != Seen::Printed);
                lane.waiting.splice(..0, commands);
            }
            return;
        }
        self.end_run(lane, ledger);
        let (silenced, waiting): (Vec<_>, Vec<_>) =
            commands.into_iter().partition(|command| command.evidence == Seen::Silenced);
        // A shell's trace repeats the step's script with its variables expanded, and so replaces it.
        if !waiting.is_empty() {
            (lane.waiting, lane.heard) = (waiting, false);
        }
        for command in silenced {
            self.merge(Run::unheard(command), lane, ledger);
        }
    }

    fn end_run(&mut self, lane: &mut OpenStep, ledger: &mut Ledger) {
        let Some(mut run) = lane.run.take() else { return };
        if run.has_configure_output() {
            run.command = lane.take_command(&run);
            lane.heard = true;
        }
        self.merge(run, lane, ledger);
    }

    fn close(&mut self, mut lane: OpenStep, ledger: &mut Ledger) {
        self.end_run(&mut lane, ledger);
        // Once CMake has spoken, a command that stays silent did not run.
        for command in std::mem::take(&mut lane.waiting) {
            if !lane.heard && command.evidence == Seen::Echoed {
                self.merge(Run::unheard(command), &lane, ledger);
            }
        }
    }

    fn merge(&mut self, run: Run, lane: &OpenStep, ledger: &mut Ledger) {
        let labelled = run.command.as_ref().and_then(|command| command.subproject.clone());
        let subproject = labelled.or_else(|| lane.subproject.clone());
        let projects = &mut self.machines.entry(lane.machine.clone()).or_default().projects;
        let mut project = match project::continued_by(projects, &run, subproject.as_deref()) {
            Some(index) => projects.remove(index),
            None if self.projects >= MOST_PROJECTS => {
                return ledger.cut(MOST_PROJECTS, "CMake projects");
            }
            None => {
                self.projects += 1;
                Project { subproject, first: run.start, ..Project::default() }
            }
        };
        let mut captured = std::mem::take(&mut project.captured);
        if run.command.is_some() || run.has_configure_output() {
            captured.retain(|(at, _)| run.start < *at);
        }
        project.absorb(run, ledger);
        project.captured = captured;
        projects.push(project);
    }
}

impl OpenStep {
    fn new(context: &Context) -> Self {
        let (machine, subproject) = (context.machine.clone(), context.place.subproject.clone());
        OpenStep { step: context.step, machine, subproject, ..OpenStep::default() }
    }

    fn run(&mut self, start: Location) -> &mut Run {
        self.run.get_or_insert_with(|| Run { start, ..Run::default() })
    }

    /// Whether a configure is under way, or one whose command is fully known is about to be.
    fn is_configuring(&self) -> bool {
        let is_spelt_out =
            |command: &Configure| command.evidence == Seen::Echoed && !command.hides_options;
        self.run.as_ref().is_some_and(Run::is_configuring)
            || !self.heard && self.waiting.iter().any(is_spelt_out)
    }

    /// Whether `written` is the folder of a small project that the running configure ran itself, to fetch a dependency.
    fn is_inner(&self, written: &str) -> bool {
        let written = folders::normalised(written);
        let asked: Vec<String> = self.waiting.iter().filter_map(folders::build_folder).collect();
        let is_below = asked.first().is_some_and(|asked| folders::leads_to(asked, &written));
        written.ends_with("-subbuild")
            || is_below
                && !self.heard
                && !asked.iter().any(|asked| folders::ends_with(&written, asked))
    }

    /// The command that printed `run`: the first that names its folder, or else no other.
    fn take_command(&mut self, run: &Run) -> Option<Configure> {
        self.waiting.retain(|command| {
            command.evidence != Seen::Printed || run.start <= command.at.plus(PRINTED_REACH)
        });
        let fits =
            |command: &Configure| match (folders::build_folder(command), run.written_folder()) {
                (Some(asked), Some(written)) => folders::leads_to(&asked, written),
                _ => true,
            };
        // A symbolic link can give the one folder two names.
        let only = (!self.heard && self.waiting.len() == 1).then_some(0);
        Some(self.waiting.remove(self.waiting.iter().position(fits).or(only)?))
    }
}
