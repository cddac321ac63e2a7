//! What the commands of system package managers say about how much their output shows.

use super::{SystemEvent, emit};
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::snapshot::Location;
use crate::text::shell::Invocation;

pub const READER: Registration =
    Registration { starts: &[], contains: &[], new: fresh::<Commands> };

#[derive(Default)]
struct Commands;

impl Reader for Commands {
    fn output(&mut self, _line: &Line, _events: &mut Events) -> Next {
        Next::Triggered
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        for event in commands.iter().filter_map(visibility) {
            emit(events, at, event);
        }
    }
}

fn visibility(command: &Invocation) -> Option<SystemEvent> {
    let words: Vec<&str> = command.arguments().iter().map(String::as_str).collect();
    let changes =
        command.has(&["install", "add", "upgrade", "dist-upgrade", "build-dep", "builddep"]);
    let is_quiet = command.has(&["-q", "--quiet", "-qy", "-yq"]);
    match (command.program().as_str(), words.as_slice()) {
        ("dpkg" | "dpkg-query", ["-l" | "--list"])
        | ("apt" | "apk" | "dnf" | "dnf5" | "yum", ["list", "--installed" | "installed" | "-I"]) => {
            (!command.redirected).then_some(SystemEvent::Listing)
        }
        // apt's `-qq` leaves dpkg's lines, and dnf 4's `-q` its closing list.
        ("apt" | "apt-get" | "dnf" | "dnf5" | "microdnf", _) => {
            (changes && command.redirected).then_some(SystemEvent::Silenced)
        }
        ("apk" | "yum", _) => {
            (changes && (command.redirected || is_quiet)).then_some(SystemEvent::Silenced)
        }
        _ => None,
    }
}
