//! The commands of a running script, matched with the output as it comes.

use std::collections::VecDeque;

use super::machine::{EnvironmentId, Machine, SYSTEM};
use crate::readers::python::{Action, Effect, Ending, Manager, Program, Report, Run};
use crate::snapshot::{Gap, Location, Requirer};

/// How many commands ahead a report's own is looked for.
const LOOKAHEAD: usize = 200;

#[derive(Default)]
pub struct Script {
    /// What has not happened yet, as far as the output shows.
    pending: VecDeque<Action>,
    at: Location,
    /// Whether any installer has been heard since the script started.
    is_heard: bool,
    /// The tox or nox environment whose output this is.
    pub session: Option<EnvironmentId>,
}

impl Script {
    pub fn new(actions: Vec<Action>, at: Location) -> Self {
        Script { pending: actions.into(), at, ..Script::default() }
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
        let mut requests =
            report.demands.iter().rev().filter_map(|demand| match &demand.requirement.by {
                Requirer::File(file) => Some(file),
                Requirer::Package(_) | Requirer::Lockfile => None,
                Requirer::CommandLine | Requirer::Unstated => Some(&demand.name),
            });
        let asked =
            requests.find_map(|request| runs.iter().find(|(_, run)| run.asked.contains(request)));
        let (at, run) = asked.or(runs.first()).map(|(at, run)| (*at, (*run).clone()))?;
        self.advance(at, machine);
        // pip's report of what is already there may come in pieces.
        if report.program != Program::Pip
            || !report.installed.is_empty()
            || report.ending != Ending::Resolved
        {
            self.pending.pop_front();
        }
        Some(run)
    }

    /// Carries out everything up to the next command that is expected to print.
    pub fn advance_silently(&mut self, machine: &mut Machine) {
        let prints = |action: &Action| matches!(action, Action::Run(run) if run.effect != Effect::InstallsQuietly);
        self.advance(self.pending.iter().position(prints).unwrap_or(self.pending.len()), machine);
    }

    /// Carries out the rest. When the log ends on an install that printed nothing, that install is cut off.
    pub fn finish(mut self, is_last: bool, machine: &mut Machine) {
        if is_last && !self.is_heard {
            self.advance_silently(machine);
            if let Some(Action::Run(Run { effect: Effect::Installs, target, .. })) =
                self.pending.front()
            {
                let id = machine.resolve(target);
                machine.environments[id].leave_unfinished();
            }
        }
        self.advance(self.pending.len(), machine);
    }

    fn advance(&mut self, actions: usize, machine: &mut Machine) {
        for action in self.pending.drain(..actions) {
            match action {
                Action::Create { prefix, sees_system } => {
                    let id = machine.manage(&prefix, Manager::User, Some(self.at));
                    machine.environments[id].sees_system = sees_system;
                }
                Action::Activate(target) => {
                    let id = machine.resolve(&target);
                    machine.activate(id);
                }
                Action::Deactivate => machine.activate(SYSTEM),
                Action::Run(Run { effect: Effect::InstallsQuietly, target, .. }) => {
                    machine.last_used = machine.resolve(&target);
                    machine.environments[machine.last_used].hide(Gap::Quiet);
                }
                Action::Run(_) => {}
            }
        }
    }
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
