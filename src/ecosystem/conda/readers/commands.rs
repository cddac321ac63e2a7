//! The commands of a script that change an environment, for when their output never comes.

use super::Conda;
use super::plan::is_conda;
use crate::model::transaction::{Ending, Subject, Transaction, run_afterwards};
use crate::model::{Gap, Location};
use crate::readers::Events;
use crate::text::shell::{Invocation, quoted};

#[derive(Default)]
pub struct Awaited {
    /// Those that should print a plan, and have not yet.
    loud: Vec<Transaction<Conda>>,
    /// Those that print none, and that no listing follows.
    quiet: Vec<Transaction<Conda>>,
    is_sole_command: bool,
    at: Location,
}

impl Awaited {
    pub fn of(commands: &[Invocation], at: Location) -> Self {
        let mut awaited = Awaited {
            at,
            is_sole_command: matches!(commands, [only] if !only.is_conditional),
            ..Awaited::default()
        };
        for command in commands.iter().filter(|command| is_conda(command)) {
            let verb = command.arguments().iter().find(|it| !it.starts_with('-') && *it != "env");
            let subject = subject(command);
            match verb.map(String::as_str) {
                Some("list") if !command.redirected => awaited.quiet.clear(),
                _ if is_dry_run(command) || command.has(&["-h", "--help"]) => {}
                Some("install" | "update" | "upgrade" | "remove" | "uninstall") => {
                    // conda's own `--quiet` only hides its progress bars.
                    let is_quiet = command.redirected
                        || command.has(&["--json"])
                        || (command.program() != "conda"
                            && command.has(&["-q", "--quiet", "-qy", "-yq"]));
                    let run = Transaction {
                        subject,
                        way_to_list: way_to_list(command),
                        ..Transaction::default()
                    };
                    if is_quiet { &mut awaited.quiet } else { &mut awaited.loud }.push(run);
                }
                _ => {}
            }
        }
        awaited
    }

    /// An installer has said what it did.
    pub fn hear(&mut self) {
        if self.loud.is_empty() {
            self.quiet.pop();
        } else {
            self.loud.remove(0);
        }
    }

    pub fn close(self, events: &mut Events) {
        let mut say = |run: &Transaction<Conda>, ending| {
            let (subject, way_to_list) = (run.subject.clone(), run.way_to_list.clone());
            events.own(
                self.at,
                Transaction { subject, way_to_list, ..Transaction::new(Conda, ending) },
            );
        };
        for run in &self.loud {
            say(run, Ending::Expected);
            // `set -x` does not show where output was sent.
            if self.is_sole_command {
                say(run, Ending::Announced);
            }
        }
        self.quiet.iter().for_each(|run| say(run, Ending::Unseen(Gap::Quiet)));
    }
}

pub fn is_dry_run(command: &Invocation) -> bool {
    command.has(&["--dry-run", "-d", "--download-only"])
}

/// The environment that a command names.
pub fn subject(command: &Invocation) -> Subject {
    let by_name = command.option(&["-n", "--name"]).filter(|name| *name != "base");
    let by_path = command.option(&["-p", "--prefix"]).map(str::to_owned);
    by_name
        .map(|name| format!("envs/{name}"))
        .or(by_path)
        .map_or(Subject::Unstated, Subject::Prefix)
}

pub fn way_to_list(command: &Invocation) -> Option<String> {
    let given = |flags: [&str; 2]| {
        let value = command.option(&flags)?;
        let word = if value.contains('$') { "NAME".into() } else { quoted(value) };
        Some(format!(" {} {word}", flags[0]))
    };
    let place = given(["-n", "--name"]).or_else(|| given(["-p", "--prefix"])).unwrap_or_default();
    run_afterwards(&format!("{} list{place}", command.program()))
}
