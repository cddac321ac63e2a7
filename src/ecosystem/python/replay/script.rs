//! The commands of a running script, matched with the output as it comes.

use std::collections::{BTreeSet, VecDeque};

use super::machine::{EnvironmentId, Machine, SYSTEM};
use crate::ecosystem::python::readers::{Action, Effect, Manager, Program, Report, Run, Wish};
use crate::model::transaction::Ending;
use crate::model::{Gap, Location, Requirer, StepId};

/// How many commands ahead a report's own is looked for.
const LOOKAHEAD: usize = 200;

#[derive(Default)]
pub struct Script {
    /// What has not happened yet, as far as the output shows.
    pending: VecDeque<Action>,
    at: Location,
    step: Option<StepId>,
    /// Whether it is a single install, which cannot have been passed over.
    is_sole_install: bool,
    /// Whether the first pending command has printed already, and may print more.
    is_first_heard: bool,
    /// Whether any installer has been heard since the script started.
    is_heard: bool,
    /// How many installs are printing at once, into different environments.
    mixed: usize,
    /// Whether the first pending command is one that a running program has echoed.
    is_first_echoed: bool,
    /// The tox or nox environment whose output this is.
    pub session: Option<EnvironmentId>,
}

/// Why a script is over.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    NextScript,
    EndOfLog,
}

impl Script {
    pub fn new(actions: Vec<Action>, at: Location, step: Option<StepId>) -> Self {
        let is_sole_install =
            matches!(&actions[..], [Action::Run(run)] if adds(run) && !run.is_conditional);
        Script { pending: actions.into(), at, step, is_sole_install, ..Script::default() }
    }

    pub fn is_repeated_by(&self, actions: &[Action], step: Option<StepId>) -> bool {
        !self.is_heard && self.step == step && self.pending == actions
    }

    /// A running program, such as make, starts these commands of its own.
    pub fn interpose(&mut self, actions: Vec<Action>, at: Location, machine: &mut Machine) {
        self.advance(usize::from(self.is_first_heard), machine);
        (self.at, self.is_sole_install) = (at, false);
        for action in actions {
            let running = match self.pending.front() {
                Some(Action::Run(run)) if self.is_first_echoed && adds(run) => Some(run.clone()),
                _ => None,
            };
            match &action {
                Action::Run(run)
                    if adds(run)
                        && (self.mixed > 0
                            || running.as_ref().is_some_and(|it| it.target != run.target)) =>
                {
                    self.advance(usize::from(running.is_some()), machine);
                    for run in running.iter().chain([run]) {
                        hide(run, Gap::Mixed, machine);
                        self.mixed += 1;
                    }
                }
                Action::Run(run) if run.effect != Effect::InstallsQuietly => {
                    self.pending.insert(usize::from(running.is_some()), action);
                    self.is_first_echoed = true;
                }
                _ => carry_out(action, at, machine),
            }
        }
    }

    /// Whether `report` is of one of several installs that ran at once, so that it may be any's.
    pub fn is_mixed(&mut self, report: &Report) -> bool {
        let is_mixed = self.mixed > 0 && matches!(report.program, Program::Pip | Program::Uv);
        self.mixed -= usize::from(is_mixed && report.ending != Ending::Unfinished);
        is_mixed
    }

    /// Carries out what came before the command that printed `report`, and returns that command.
    pub fn advance_to(&mut self, report: &Report, machine: &mut Machine) -> Option<Run> {
        self.is_heard = true;
        let runs =
            self.pending.iter().take(LOOKAHEAD).enumerate().filter_map(
                |(at, action)| match action {
                    Action::Run(run) if could_print(run, report) => Some((at, run)),
                    _ => None,
                },
            );
        let runs: Vec<(usize, &Run)> = runs.collect();
        // pip ends without a word when it has nothing to do, so its last request is the best sign.
        let telling = report
            .demands
            .iter()
            .rev()
            .filter(|demand| demand.fetched || report.installed.is_empty());
        let mut requests = telling.filter_map(|demand| match &demand.requirement.by {
            Requirer::File(file) => Some(file),
            Requirer::Package(_) | Requirer::Lockfile => None,
            Requirer::CommandLine | Requirer::Unstated => Some(&demand.name),
        });
        let asked =
            requests.find_map(|request| runs.iter().find(|(_, run)| run.asked.contains(request)));
        let kept: BTreeSet<&String> = report.present.iter().map(|entry| &entry.name).collect();
        let had_work = |(at, run): &&(usize, &Run)| {
            let is_met = !run.asked.is_empty() && run.asked.iter().all(|name| kept.contains(name));
            !report.installed.is_empty() && !is_met && (*at > 0 || !self.is_first_heard)
        };
        let (at, run) = asked
            .or(runs.iter().find(had_work))
            .or(runs.first())
            .map(|(at, run)| (*at, (*run).clone()))?;
        self.advance(at, machine);
        // pip's report of what is already there may come in pieces.
        self.is_first_heard = report.program == Program::Pip
            && report.installed.is_empty()
            && report.ending == Ending::Resolved;
        if !self.is_first_heard {
            self.pending.pop_front();
            self.is_first_echoed = false;
        }
        Some(run)
    }

    /// Carries out everything up to the next command that is expected to print.
    pub fn advance_silently(&mut self, machine: &mut Machine) {
        let prints = |action: &Action| match action {
            Action::Run(run) => run.effect != Effect::InstallsQuietly,
            other => *other == Action::Capture,
        };
        self.advance(self.pending.iter().position(prints).unwrap_or(self.pending.len()), machine);
    }

    /// Carries out what came before a capture: all of a script that does not show one.
    pub fn advance_to_capture(&mut self, machine: &mut Machine) {
        let capture = self.pending.iter().position(|action| *action == Action::Capture);
        self.is_heard = true;
        self.advance(capture.unwrap_or(self.pending.len()), machine);
    }

    /// Carries out the rest. When the log ends on an install that printed nothing, that install is cut off.
    pub fn finish(mut self, stop: Stop, machine: &mut Machine) {
        let is_unheard = !self.is_heard || (self.is_first_echoed && !self.is_first_heard);
        let mut is_cut_off = stop == Stop::EndOfLog && is_unheard;
        if let Some(Action::Run(run)) = self.pending.front()
            && self.is_first_heard
            && self.is_sole_install
        {
            let id = machine.resolve(&run.target);
            machine.environments[id].packages.completeness.idle_in = self.step;
        }
        self.advance(usize::from(self.is_first_heard), machine);
        self.advance_silently(machine);
        while let Some(action) = self.pending.pop_front() {
            if let Action::Run(run) = &action
                && adds(run)
            {
                let id = machine.resolve(&run.target);
                let completeness = &mut machine.environments[id].packages.completeness;
                completeness.unheard_in = self.step;
                if is_cut_off && !run.is_conditional {
                    completeness.leave_unfinished();
                } else if self.is_sole_install && !self.is_heard {
                    // `set -x` does not show where output was sent.
                    hide(run, Gap::Quiet, machine);
                }
            }
            carry_out(action, self.at, machine);
            is_cut_off = false;
            self.advance_silently(machine);
        }
    }

    fn advance(&mut self, actions: usize, machine: &mut Machine) {
        self.is_first_heard &= actions == 0;
        self.is_first_echoed &= actions == 0;
        self.pending.drain(..actions).for_each(|action| carry_out(action, self.at, machine));
    }
}

/// Whether a command would say what it installs.
fn adds(run: &Run) -> bool {
    run.effect == Effect::Installs && !run.wishes.iter().any(|(_, wish)| *wish == Wish::Gone)
}

/// Does what a command does without a word.
fn carry_out(action: Action, at: Location, machine: &mut Machine) {
    match action {
        Action::Create { prefix, sees_system, python } => {
            let id = machine.manage(&prefix, Manager::User, Some(at));
            machine.environments[id].sees_system = sees_system;
            machine.environments[id].set_python(python, at);
        }
        Action::Activate(target) => {
            let id = machine.resolve(&target);
            machine.activate(id);
        }
        Action::Deactivate => machine.activate(SYSTEM),
        Action::Run(run) if run.effect == Effect::InstallsQuietly => {
            hide(&run, Gap::Quiet, machine)
        }
        Action::Choose(target, python)
        | Action::Run(Run { target, python: python @ Some(_), .. }) => {
            let id = machine.resolve(&target);
            machine.environments[id].hint_python(python, at);
        }
        Action::Run(_) | Action::Capture => {}
    }
}

fn hide(run: &Run, gap: Gap, machine: &mut Machine) {
    machine.last_used = machine.resolve(&run.target);
    let environment = &mut machine.environments[machine.last_used];
    if !run.spares_dependencies {
        environment.packages.completeness.hide(gap);
        environment.packages.trail.way_to_list.clone_from(&run.way_to_list);
    }
    run.wishes.iter().for_each(|(name, wish)| environment.unsettle(name, wish));
}

fn could_print(run: &Run, report: &Report) -> bool {
    let is_rehearsal = run.effect == Effect::Rehearses;
    // Only Poetry and PDM print a dry run as they print the real thing.
    let fits = match report.ending {
        _ if report.program == Program::ProjectManager => true,
        Ending::Rehearsed => is_rehearsal,
        _ => !is_rehearsal || report.installed.is_empty(),
    };
    run.program == report.program && run.effect != Effect::InstallsQuietly && fits
}
