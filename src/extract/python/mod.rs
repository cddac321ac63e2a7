//! Replays Python installs, each in the environment that it reached.
//!
//! A folder in the output settles which that is. Failing one, the command does, and failing that
//! the environment in use.

mod address;
mod environment;
mod machine;
mod script;

use std::collections::BTreeMap;

pub use address::Address;

use super::ledger::{Ledger, Standing};
use super::replay::Context;
use crate::framing::LaneId;
use crate::readers::python::{
    Effect, Ending, MOST_ENTRIES, Manager, Program, PythonEvent, Report, Run, Subject, Target,
};
use crate::snapshot::{Downgrade, Fact, Gap, Kind, PackageSource, Requirer, Scope, Value};
use environment::Environment;
use machine::{EnvironmentId, Machine, SYSTEM};
use script::Script;

#[derive(Default)]
pub struct PythonReplay {
    machines: BTreeMap<Scope, Machine>,
    /// Each lane's script, with the machine that runs it.
    scripts: BTreeMap<LaneId, (Scope, Script)>,
}

impl PythonReplay {
    pub fn apply(&mut self, event: PythonEvent, context: &Context, ledger: &mut Ledger) {
        match event {
            PythonEvent::Cited => {}
            PythonEvent::Script(actions) => {
                // Lanes are used again, so another lane's script on this machine may be over too.
                self.finish_scripts(
                    |lane, machine| lane == context.lane || machine == context.machine,
                    false,
                );
                let (machine, script) = self.running(context);
                *script = Script::new(actions, context.at);
                script.advance_silently(machine);
            }
            PythonEvent::Environment { prefix, manager, is_new, python } => {
                let (machine, script) = self.running(context);
                let id = machine.manage(&prefix, manager, is_new.then_some(context.at));
                let environment = &mut machine.environments[id];
                environment.python = python.or(environment.python.take());
                environment.is_located = true;
                if manager == Manager::Session {
                    script.session = Some(id);
                }
            }
            PythonEvent::Report(report) => self.report(*report, context, ledger),
        }
    }

    /// conda has put packages in the environment at a prefix, perhaps Python among them.
    pub fn conda_filled(
        &mut self,
        prefix: &str,
        python: Option<&str>,
        is_install: bool,
        context: &Context,
    ) {
        let (machine, _) = self.running(context);
        let id = machine.at(prefix);
        let environment = &mut machine.environments[id];
        environment.python = python.map(str::to_owned).or(environment.python.take());
        machine.last_used = id;
        // The `pip:` section of an environment file comes next, with no command of its own.
        if is_install && python.is_some() && id != SYSTEM {
            machine.manage(prefix, Manager::User, None);
        }
    }

    pub fn finish(mut self, ledger: &mut Ledger) -> Vec<Downgrade> {
        self.finish_scripts(|_, _| true, true);
        let mut downgrades: Vec<Downgrade> = self
            .machines
            .into_iter()
            .flat_map(|(scope, machine)| machine.finish(&scope, ledger))
            .collect();
        downgrades.sort_by_key(|downgrade| downgrade.at);
        downgrades
    }

    fn finish_scripts(&mut self, is_over: impl Fn(LaneId, &Scope) -> bool, is_last: bool) {
        for (_, (scope, script)) in
            self.scripts.extract_if(.., |lane, (scope, _)| is_over(*lane, scope))
        {
            script.finish(is_last, self.machines.entry(scope).or_default());
        }
    }

    fn running(&mut self, context: &Context) -> (&mut Machine, &mut Script) {
        self.finish_scripts(
            |lane, machine| lane == context.lane && machine != context.machine,
            false,
        );
        let (_, script) = self
            .scripts
            .entry(context.lane)
            .or_insert_with(|| (context.machine.clone(), Script::default()));
        (self.machines.entry(context.machine.clone()).or_default(), script)
    }

    fn report(&mut self, mut report: Report, context: &Context, ledger: &mut Ledger) {
        let (machine, script) = self.running(context);
        if let Subject::BuildOf(package) = &report.subject {
            let id = machine.named(&format!("build of {package}"), Standing::Throwaway);
            return machine.environments[id].apply(report, ledger);
        }
        let run = script.advance_to(&report, machine);
        if !amend(&mut report, run.as_ref(), script.session.is_some()) {
            return;
        }
        let Some(id) = locate(&report, run.as_ref(), script.session, machine) else { return };
        if machine.environments[id].standing != Standing::Auxiliary {
            machine.last_used = id;
        }
        // What pip found in place was not in the folder that it installed into.
        if let (Some(Run { target: Target::Aside(_), .. }), Subject::Prefix(prefix), Program::Pip) =
            (&run, &report.subject, report.program)
        {
            let (host, present) = (machine.at(prefix), std::mem::take(&mut report.present));
            machine.environments[host]
                .apply(Report { present, ..Report::new(Program::Pip, Ending::Mentioned) }, ledger);
        }
        follow_pips_upgrade(&report, context, ledger);
        let is_full = report.is_full();
        machine.environments[id].apply(report, ledger);
        if is_full {
            machine.environments[id].hide(Gap::Clipped);
            ledger.cut(MOST_ENTRIES, "packages of one install");
        }
        script.advance_silently(machine);
    }
}

/// A banner of the pip that has just replaced itself no longer holds.
fn follow_pips_upgrade(report: &Report, context: &Context, ledger: &mut Ledger) -> Option<()> {
    let [old, new] = [&report.removed, &report.installed]
        .map(|entries| entries.iter().find(|entry| entry.name == "pip"));
    let banner = ledger.get(Kind::Tool, context.machine)?.facts.get("pip")?;
    if banner.value.text() == old?.version.as_deref() {
        let fact = Fact::new(Value::Is(new?.version.clone()?), Some(new?.at));
        ledger.state(Kind::Tool, context.machine, Standing::Found, "pip".to_owned(), fact);
    }
    Some(())
}

/// Adds what only the command can tell. Returns whether the report is of any interest.
fn amend(report: &mut Report, run: Option<&Run>, in_session: bool) -> bool {
    let effect = run.map(|run| run.effect);
    match (report.program, report.ending, effect) {
        (_, _, Some(Effect::Rehearses)) => report.ending = Ending::Rehearsed,
        (_, Ending::Whole, Some(Effect::Lists { whole: false, .. })) => {
            report.ending = Ending::Mentioned
        }
        // `uv lock` only resolves, and `uvx` installs for itself.
        (Program::Uv, Ending::Unfinished, None | Some(Effect::Uses)) => {
            return !report.installed.is_empty();
        }
        (Program::Uv, Ending::Unlisted, None) => return in_session,
        _ => {}
    }
    let Some(run) = run else { return true };
    for demand in
        report.demands.iter_mut().filter(|demand| demand.requirement.by == Requirer::Unstated)
    {
        if run.asked.contains(&demand.name) {
            demand.requirement.by = Requirer::CommandLine;
        }
    }
    // A file that was asked for by the package's name came from `--find-links`, which stands in for an
    // index. It says nothing new of the source: a package that came from a path before is still local.
    for entry in
        report.installed.iter_mut().filter(|entry| entry.source == Some(PackageSource::Local))
    {
        let is_by_name = run.asked.contains(&entry.name) && !run.located.contains(&entry.name);
        if run.program == Program::Pip && is_by_name {
            entry.source = None;
        }
    }
    true
}

/// The environment that a report is about, or `None` if it is one that the log does not show.
fn locate(
    report: &Report,
    run: Option<&Run>,
    session: Option<EnvironmentId>,
    machine: &mut Machine,
) -> Option<EnvironmentId> {
    let usual = match report.program {
        Program::Pip => Some(Target::Ambient),
        Program::Uv | Program::ProjectManager => Some(Target::ActiveOrProject),
        Program::Listing | Program::Pytest | Program::Other => None,
    };
    let target = run.map(|run| run.target.clone()).or(usual.filter(|_| session.is_none()));
    let guess = target
        .as_ref()
        .map(|target| machine.resolve(target))
        .or(session)
        .unwrap_or(machine.last_used);
    let is_ambient = target == Some(Target::Ambient);
    match (&report.subject, report.program) {
        _ if matches!(target, Some(Target::Aside(_))) => Some(guess),
        (Subject::Tool(tool), _) => Some(machine.named(tool, Standing::Auxiliary)),
        (Subject::Prefix(prefix), Program::Pytest) => Some(machine.find(&Address::new(prefix)))
            .flatten()
            .or_else(|| host_of_tests(report, guess, session, machine)),
        (Subject::Prefix(prefix), Program::Other) => Some(machine.at(prefix)),
        (Subject::Prefix(prefix), _) => Some(shown_at(prefix, guess, is_ambient, report, machine)),
        (_, Program::Pytest) => host_of_tests(report, guess, session, machine),
        // pip installed what was there already without removing it, so this is another environment.
        (_, Program::Pip)
            if run.is_none()
                && session.is_none()
                && machine.environments[guess].contradicts(report) =>
        {
            let id = machine.add(Environment::new(
                Some("environment".to_owned()),
                machine.environments[guess].standing,
            ));
            machine.activate(id);
            Some(id)
        }
        _ => Some(guess),
    }
}

/// The environment at a prefix that an installer printed. What was credited to a wrong guess moves there.
fn shown_at(
    prefix: &str,
    guess: EnvironmentId,
    is_ambient: bool,
    report: &Report,
    machine: &mut Machine,
) -> EnvironmentId {
    let actual = if Address::new(prefix).is_unknown() { guess } else { machine.at(prefix) };
    let (guessed, shown) = (&machine.environments[guess], &machine.environments[actual]);
    if actual == SYSTEM && guessed.sees_system {
        return guess;
    }
    let is_unused = shown.first_fact_at().is_none()
        && shown.created_at.is_none_or(|created| Some(created) < guessed.first_fact_at());
    if actual != guess
        && !guessed.is_located
        && is_unused
        && !guessed.contradicts(report)
        && (guess == SYSTEM || guessed.created_at.is_none() || actual != SYSTEM)
    {
        machine.merge(guess, actual);
    }
    machine.environments[actual].is_located = true;
    if is_ambient {
        machine.activate(actual);
    }
    actual
}

/// The environment that pytest ran in: the guess, unless another is known to hold that very version.
fn host_of_tests(
    report: &Report,
    guess: EnvironmentId,
    session: Option<EnvironmentId>,
    machine: &Machine,
) -> Option<EnvironmentId> {
    let pytest = report.present.iter().find(|entry| entry.name == "pytest")?.version.as_deref();
    let holds = |id: &EnvironmentId| machine.environments[*id].version_of("pytest") == pytest;
    let guessed = &machine.environments[guess];
    let could_hold = guessed.version_of("pytest").is_none() || guessed.is_quiet();
    let others = (0..machine.environments.len()).rev().filter(|_| session.is_none());
    std::iter::once(guess).chain(others).find(holds).or(could_hold.then_some(guess))
}
