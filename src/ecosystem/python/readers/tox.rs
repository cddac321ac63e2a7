//! The environments of tox and nox.

use super::commands::{Action, Effect, Run, Target, action};
use super::requirement::{archive, frozen, is_name};
use super::{Age, Ending, Entry, Manager, Program, Report, Subject};
use crate::ecosystem::python::python_name;
use crate::model::{Gap, PackageSource};
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::text::shell;

pub const READER: Registration = Registration {
    starts: &["nox > "],
    contains: &[
        ": install_",
        ": freeze>",
        ": commands",
        " installed: ",
        "create: ",
        "inst: ",
        "inst-nodeps: ",
    ],
    new: fresh::<Tox>,
};

/// How many lines of other environments may come between `freeze>` and its answer.
const PATIENCE: usize = 100;

#[derive(Default)]
struct Tox {
    /// How many more lines may be the answer to a `freeze>`.
    patience: usize,
    project: Option<String>,
}

/// The command in a line with which tox or nox announces it.
pub(super) fn echoed_command(text: &str) -> Option<&str> {
    if let Some(command) = text.strip_prefix("nox > ") {
        return Some(command);
    }
    let (_, rest) = text.split_once(": commands")?;
    Some(rest.split_once("]> ").or_else(|| rest.split_once("] | "))?.1)
}

impl Reader for Tox {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        self.patience = self.patience.saturating_sub(1);
        if let Some(message) = line.text.strip_prefix("nox > ") {
            nox(message, line, events);
        } else if let Some((head, rest)) = line.text.split_once(": ") {
            let (name, activity) = head.split_once(' ').unwrap_or((head, ""));
            if is_name(name.trim_start_matches('.')) {
                self.tox(name, activity, rest, line, events);
            }
        }
        Next::line_if(self.patience > 0)
    }

    fn end(&mut self, _: &mut Events) {
        *self = Tox::default();
    }
}

impl Tox {
    /// tox 4 prints `name: activity> command`, and earlier versions `name activity: detail`.
    fn tox(&mut self, name: &str, activity: &str, rest: &str, line: &Line, events: &mut Events) {
        let is_packaging = name.starts_with(".pkg") || name == ".package";
        // tox can install another version of itself.
        let is_own = name == ".tox" || name == "ROOT";
        let prefix = format!(".tox/{name}");
        let subject = || {
            if is_packaging {
                Subject::BuildOf(super::pip::PROJECT.to_owned())
            } else if is_own {
                Subject::Tool("tox".to_owned())
            } else {
                Subject::Prefix(prefix.clone())
            }
        };
        let report = |ending| Report {
            subject: subject(),
            way_to_list: Some("run it as `tox --list-dependencies`".to_owned()),
            ..Report::new(Program::Other, ending)
        };
        let enter = |age, events: &mut Events| {
            if !is_packaging && !is_own {
                events.environment(line.at, &prefix, Manager::Session, age);
            }
        };
        let announced = rest.split_once("> ").map_or("", |(activity, _)| activity);
        match (activity, announced) {
            ("create" | "recreate", _) if rest.ends_with(name) => enter(Age::New, events),
            ("inst" | "inst-nodeps", _) => {
                self.project = archive(rest).map(|(name, _)| python_name(name))
            }
            ("", "freeze") => self.patience = PATIENCE,
            ("", step) if step.starts_with("commands") => {
                enter(Age::Existing, events);
                if let Some(Run { way_to_list, .. }) = quiet_install(line.text) {
                    events.report(
                        line.at,
                        Report { way_to_list, ..report(Ending::Unseen(Gap::Quiet)) },
                    );
                }
            }
            ("", step) if step.starts_with("install_") && !is_packaging => {
                enter(Age::Existing, events);
                events.report(line.at, report(Ending::Announced));
            }
            ("installed", _) if name.starts_with(char::is_uppercase) => {}
            ("installed", _) | ("", "") if activity == "installed" || self.patience > 0 => {
                let present: Vec<Entry> = rest
                    .split(',')
                    .filter_map(|pin| self.entry(pin, line))
                    .take(super::MOST_ENTRIES)
                    .collect();
                if !present.is_empty() {
                    enter(Age::Existing, events);
                    events.report(line.at, Report { present, ..report(Ending::Whole) });
                }
            }
            _ => {}
        }
    }

    fn entry(&self, pin: &str, line: &Line) -> Option<Entry> {
        let mut entry = frozen(pin, line.at)?;
        if self.project.as_ref() == Some(&entry.name) {
            entry.source = Some(PackageSource::Project);
        }
        Some(entry)
    }
}

/// A quiet install into its own environment that tox announces.
fn quiet_install(text: &str) -> Option<Run> {
    let command = echoed_command(text).filter(|command| command.contains("pip "))?;
    let Action::Run(run) = action(shell::invocations(command).first()?)? else { return None };
    let is_own = matches!(run.target, Target::Ambient | Target::ActiveOrProject);
    (is_own && run.effect == Effect::InstallsQuietly && !run.spares_dependencies).then_some(run)
}

fn nox(message: &str, line: &Line, events: &mut Events) {
    let created = message
        .strip_prefix("Creating ")
        .and_then(|rest| rest.rsplit_once(" in "))
        .map(|(_, rest)| rest.split(" with python").next().unwrap_or(rest));
    let reused = ["Re-using existing ", "Reusing existing "]
        .iter()
        .find_map(|start| message.strip_prefix(start)?.rsplit_once(" at "));
    if let Some(prefix) = created.or(reused.map(|(_, prefix)| prefix.trim_end_matches('.'))) {
        let age = if created.is_some() { Age::New } else { Age::Existing };
        events.environment(line.at, prefix, Manager::Session, age);
    } else if message.contains("pip install ") {
        let listing = if message.starts_with("uv ") {
            r#""uv", "pip", "freeze""#
        } else {
            r#""python", "-m", "pip", "freeze", "--all""#
        };
        let way_to_list = Some(format!("add `session.run({listing})` after the install"));
        events.report(
            line.at,
            Report { way_to_list, ..Report::new(Program::Other, Ending::Announced) },
        );
    }
}
