//! What the commands of system package managers say about how much their output shows, and the
//! listings that only their command makes known.

use super::{dnf, emit, installed, split_name};
use crate::model::transaction::{Ending, Transaction};
use crate::model::{Gap, Location};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::shell::Invocation;

pub const READER: Registration = Registration::starting::<Commands>(&[]);

/// How many other lines each command of a script may print before a listing is no longer expected.
const PATIENCE: usize = 12;
const HIDDEN: Ending = Ending::Unseen(Gap::Quiet);

#[derive(Default)]
struct Commands {
    lines_left: usize,
}

impl Reader for Commands {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        match bare_row(line.text) {
            Some(event) => emit(events, line.at, event),
            None => self.lines_left = self.lines_left.saturating_sub(1),
        }
        self.after_script()
    }

    fn after_script(&self) -> Next {
        Next::line_if(self.lines_left > 0)
    }

    fn end(&mut self, _events: &mut Events) {
        self.lines_left = 0;
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        for event in commands.iter().filter_map(visibility) {
            emit(events, at, event);
        }
        self.lines_left =
            if commands.iter().any(lists_bare) { PATIENCE * commands.len() } else { 0 };
    }
}

/// `rpm -qa` or `apk info -v`
fn lists_bare(command: &Invocation) -> bool {
    match command.arguments() {
        [flag] => flag == "-qa" && command.program() == "rpm",
        [verb, flag] => verb == "info" && flag == "-v" && command.program() == "apk",
        _ => false,
    }
}

/// `make-4.3-8.el9.x86_64` or `make-4.4.1-r2`
fn bare_row(text: &str) -> Option<Transaction> {
    dnf::full_name(text).or_else(|| {
        text.rsplit_once("-r")?.1.parse::<u32>().ok()?;
        split_name(text).and_then(|(name, version)| installed(name, version))
    })
}

fn visibility(command: &Invocation) -> Option<Ending> {
    let words: Vec<&str> = command.arguments().iter().map(String::as_str).collect();
    let changes =
        command.has(&["install", "add", "upgrade", "dist-upgrade", "build-dep", "builddep"]);
    let is_quiet = command.has(&["-q", "--quiet", "-qy", "-yq"]);
    match (command.program().as_ref(), words.as_slice()) {
        ("dpkg" | "dpkg-query", ["-l" | "--list"])
        | ("apt" | "apk" | "dnf" | "dnf5" | "yum", ["list", "--installed" | "installed" | "-I"]) => {
            (!command.redirected).then_some(Ending::Listing)
        }
        _ if lists_bare(command) => (!command.redirected).then_some(Ending::Listing),
        // apt's `-qq` leaves dpkg's lines, and dnf 4's `-q` its closing list.
        ("apt" | "apt-get" | "dnf" | "dnf5" | "microdnf", _) => {
            changes.then_some(if command.redirected { HIDDEN } else { Ending::Expected })
        }
        ("apk" | "yum", _) => changes.then_some(if command.redirected || is_quiet {
            HIDDEN
        } else {
            Ending::Expected
        }),
        _ => None,
    }
}
