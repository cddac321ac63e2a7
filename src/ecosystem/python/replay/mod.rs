//! Replays Python installs, each in the environment that it reached.

mod address;
mod captured;
mod environment;
mod listing;
mod locate;
mod machine;
mod script;

use std::collections::{BTreeMap, BTreeSet};

pub use super::readers::PythonEvent;
pub use address::Address;

use crate::ecosystem::python::readers::{
    Age, Effect, Manager, Program, Report, Run, Target, Wish, python_in_path,
};
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::extract::{Context, Ledger, OwnEvent, Replay, Standing, Steps};
use crate::framing::LaneId;
use crate::model::transaction::{Ending, Entry, Subject};
use crate::model::{Fact, Gap, Kind, Listing, PackageSource, Requirer, Scope, Value};
use locate::locate;
use machine::{Census, Machine, SYSTEM};
use script::{Script, Stop};

#[derive(Default)]
pub struct PythonReplay {
    machines: BTreeMap<Scope, Machine>,
    census: Census,
    /// Each lane's script, with the machine that runs it.
    scripts: BTreeMap<LaneId, (Scope, Script)>,
    /// The packages that the build made archives of, with the version where it is shown.
    built: BTreeMap<String, Option<String>>,
}

impl Replay for PythonReplay {
    type Event = PythonEvent;

    fn apply(
        &mut self,
        event: PythonEvent,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<OwnEvent> {
        match event {
            PythonEvent::Script(actions) => {
                // A shell that traces a script echoes it a second time.
                self.scripts.retain(|lane, (_, script)| {
                    *lane != context.lane || !script.is_repeated_by(&actions, context.step)
                });
                // Lanes are used again, so another lane's script on this machine may be over too.
                self.finish_scripts(Stop::NextScript, |lane, machine| {
                    lane == context.lane || machine == context.machine
                });
                let (machine, script) = self.running(context);
                *script = Script::new(actions, context.at, context.step);
                script.advance_silently(machine);
            }
            PythonEvent::Echoed(actions) => {
                let (machine, script) = self.running(context);
                script.interpose(actions, context.at, machine);
            }
            PythonEvent::Environment { prefix, manager, age, python } => {
                let (machine, script) = self.running(context);
                let id = machine.manage(&prefix, manager, (age == Age::New).then_some(context.at));
                let environment = &mut machine.environments[id];
                environment.set_python(python, context.at);
                environment.hint_python(python_in_path(&prefix), context.at);
                environment.is_located = true;
                if manager == Manager::Session {
                    script.session = Some(id);
                }
            }
            PythonEvent::Hosted { prefix, python } => {
                let (machine, address) = (self.running(context).0, Address::new(&prefix));
                if let Some(id) = machine.find(&address).or(address.is_system().then_some(SYSTEM)) {
                    machine.environments[id].hint_python(Some(python), context.at);
                }
            }
            PythonEvent::Built { name, version } => self.note_built(name, version, ledger),
            PythonEvent::NoVirtualenv => self.running(context).0.project = Some(SYSTEM),
            PythonEvent::Report(report) => self.report(report, context, ledger),
            PythonEvent::Filled { prefix, python, is_install, mut pips } => {
                let (machine, _) = self.running(context);
                let id = machine.at(&prefix);
                machine.last_used = id;
                // The `pip:` section of an environment file comes next, with no command of its own.
                if is_install && python.is_some() && id != SYSTEM {
                    machine.manage(&prefix, Manager::User, None);
                }
                let environment = &mut machine.environments[id];
                environment.set_python(python, context.at);
                if !pips.is_empty() {
                    pips.iter_mut().for_each(|entry| entry.name = python_name(&entry.name));
                    let mut report = Report::mention(Program::Other, pips);
                    report.subject = Subject::Prefix(prefix);
                    self.report(report, context, ledger);
                }
            }
        }
        None
    }

    fn capture(
        &mut self,
        mut listing: Listing,
        context: &Context,
        ledger: &mut Ledger,
    ) -> Option<Listing> {
        if listing.section.kind != PYTHON_PACKAGE {
            return Some(listing);
        }
        for (name, fact) in &mut listing.section.facts {
            if fact.package.source == PackageSource::Local && self.built.contains_key(name) {
                fact.package.source = PackageSource::Project;
            }
        }
        let (machine, script) = self.running(context);
        script.advance_to_capture(machine);
        captured::apply(listing, machine, context.at, ledger);
        None
    }

    fn finish(mut self, steps: &Steps, ledger: &mut Ledger) {
        self.finish_scripts(Stop::EndOfLog, |_, _| true);
        self.machines.into_iter().for_each(|(scope, it)| it.finish(&scope, steps, ledger));
    }
}

impl PythonReplay {
    fn finish_scripts(&mut self, stop: Stop, is_over: impl Fn(LaneId, &Scope) -> bool) {
        for (_, (scope, script)) in
            self.scripts.extract_if(.., |lane, (scope, _)| is_over(*lane, scope))
        {
            let machine = self.machines.entry(scope).or_insert_with(|| Machine::new(&self.census));
            script.finish(stop, machine);
        }
    }

    fn running(&mut self, context: &Context) -> (&mut Machine, &mut Script) {
        self.finish_scripts(Stop::NextScript, |lane, machine| {
            lane == context.lane && machine != context.machine
        });
        let (_, script) = self
            .scripts
            .entry(context.lane)
            .or_insert_with(|| (context.machine.clone(), Script::default()));
        let machine = self.machines.entry(context.machine.clone());
        (machine.or_insert_with(|| Machine::new(&self.census)), script)
    }

    fn note_built(&mut self, name: String, version: Option<String>, ledger: &mut Ledger) {
        if ledger.admit_fact(name.len() + version.as_ref().map_or(0, String::len)) {
            self.built.insert(name, version);
        }
    }

    /// What the build made is the project, whichever way it is then installed.
    fn mark_built(&self, report: &mut Report) {
        for entry in report.installed.iter_mut().chain(&mut report.present) {
            let is_built = match self.built.get(&entry.name) {
                Some(None) => true,
                Some(version) => *version == entry.version,
                None => false,
            };
            if is_built && !matches!(entry.source, Some(PackageSource::Url(_))) {
                entry.source = Some(PackageSource::Project);
            }
        }
    }

    fn report(&mut self, mut report: Report, context: &Context, ledger: &mut Ledger) {
        self.mark_built(&mut report);
        let (machine, script) = self.running(context);
        if let Subject::BuildOf(package) = &report.subject {
            let id = machine.named(&format!("build of {package}"), Standing::Throwaway);
            return machine.environments[id].apply(report, context.at, ledger);
        }
        if script.is_mixed(&report) {
            return;
        }
        let run = script.advance_to(&report, machine);
        if !amend(&mut report, run.as_ref(), script.session.is_some()) {
            return;
        }
        let is_headless = run.is_none() && starts_midway(&report, machine);
        let Some(mut id) = locate(&report, run.as_ref(), script.session, machine) else { return };
        if report.ending == Ending::Whole {
            id = listing::check(&mut report, id, machine);
        }
        if machine.environments[id].standing != Standing::Auxiliary {
            machine.last_used = id;
        }
        // What pip found in place was not in the folder that it installed into.
        if let (Some(Run { target: Target::Aside(_), .. }), Subject::Prefix(prefix), Program::Pip) =
            (&run, &report.subject, report.program)
        {
            let (host, present) = (machine.at(prefix), std::mem::take(&mut report.present));
            machine.environments[host].apply(
                Report::mention(Program::Pip, present),
                context.at,
                ledger,
            );
        }
        let environment = &mut machine.environments[id];
        if report.program == Program::Pip
            && environment.contradicts(&report)
            && environment.is_remade()
        {
            environment.empty();
        }
        let own = report.installed.iter().filter(|it| it.source == Some(PackageSource::Project));
        let own: Vec<_> =
            own.filter_map(|it| Some((it.name.clone(), it.version.clone()?))).collect();
        follow_pips_upgrade(&report, context, ledger);
        forget_untraced_sources(&mut report);
        environment.apply(report, context.at, ledger);
        if is_headless {
            environment.packages.completeness.hide(Gap::Clipped);
        }
        script.advance_silently(machine);
        if run.is_some_and(|run| run.takes_own_archives) {
            own.into_iter()
                .for_each(|(name, version)| self.note_built(name, Some(version), ledger));
        }
    }
}

/// Whether this is the first that is heard of Python, and pip refers to lines that the log lacks.
fn starts_midway(report: &Report, machine: &Machine) -> bool {
    let is_first = machine
        .environments
        .iter()
        .all(|environment| environment.is_empty() && environment.created_at.is_none());
    if !is_first || report.program != Program::Pip || report.demands.is_empty() {
        return false;
    }
    let mut named: BTreeSet<&String> = report.demands.iter().map(|demand| &demand.name).collect();
    let is_unasked =
        |entry: &Entry| entry.source == Some(PackageSource::Index) && !named.contains(&entry.name);
    if report.installed.iter().any(is_unasked) {
        return true;
    }
    named.extend(report.installed.iter().map(|entry| &entry.name));
    report.ending == Ending::Resolved
        && report.demands.iter().any(|demand| matches!(&demand.requirement.by, Requirer::Package(parent) if !named.contains(parent)))
}

/// pip says where a package is from as it collects it, which a log may not show.
fn forget_untraced_sources(report: &mut Report) {
    if report.program == Program::Pip {
        let collected: BTreeSet<String> = report.fetched().map(str::to_owned).collect();
        for entry in report.installed.iter_mut().filter(|entry| !collected.contains(&entry.name)) {
            entry.source.take_if(|source| *source == PackageSource::Index);
        }
    }
}

/// A banner of the pip that has just replaced itself no longer holds.
fn follow_pips_upgrade(report: &Report, context: &Context, ledger: &mut Ledger) -> Option<()> {
    let [old, new] = [&report.removed, &report.installed]
        .map(|entries| entries.iter().find(|entry| entry.name == "pip"));
    let banner = ledger.get(Kind::TOOL, context.machine)?.facts.get("pip")?;
    if banner.value.text() == old?.version.as_deref() {
        let fact = Fact::new(Value::Is(new?.version.clone()?), Some(new?.at));
        ledger.state(Kind::TOOL, context.machine, Standing::Found, "pip".to_owned(), fact);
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
        (Program::Uv, Ending::Unseen(_), None) => return in_session,
        // Only `uv run` replaces a package and does not name it.
        (Program::Uv, Ending::Mentioned, Some(Effect::Installs))
            if report.last_line().is_none() =>
        {
            report.ending = Ending::Unfinished
        }
        _ => {}
    }
    let Some(run) = run else { return true };
    report.runtime = report.runtime.take().or_else(|| run.python.clone());
    report.way_to_list = run.way_to_list.clone().or(report.way_to_list.take());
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
        let is_by_name =
            run.wishes.iter().any(|(name, wish)| *name == entry.name && *wish != Wish::Located);
        if run.program == Program::Pip && is_by_name {
            entry.source = None;
        } else if run.takes_own_archives {
            entry.source = Some(PackageSource::Project);
        }
    }
    true
}
