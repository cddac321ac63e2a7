//! The commands that make and just echo with no prompt.
//!
//! Advice and documentation look the same, so a bare `pip install` counts only while one of them runs.

use super::PythonEvent;
use super::commands::actions;
use crate::model::Location;
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::text::contains_any;
use crate::text::shell::{self, Invocation};

pub const READER: Registration = Registration {
    starts: &[
        "python",
        "pip3 install ",
        "uv ",
        "virtualenv ",
        "poetry ",
        "make: Entering",
        "make[1]: Entering",
    ],
    contains: &["pip install "],
    new: fresh::<Recipes>,
};

#[derive(Default)]
struct Recipes {
    is_running: bool,
}

impl Reader for Recipes {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        self.is_running |= line.text.starts_with("make") && line.text.contains(": Entering");
        let changes = contains_any(line.text, &[" install", " sync", " venv", "virtualenv "]);
        if line.indent == 0 && changes && self.is_running {
            let actions: Vec<_> = shell::invocations(line.text).iter().flat_map(actions).collect();
            if !actions.is_empty() {
                events.own(line.at, PythonEvent::Echoed(actions));
            }
        }
        Next::Triggered
    }

    fn script(&mut self, commands: &[Invocation], _: Location, _: &mut Events) {
        let echoes = |command: &Invocation| {
            ["make", "gmake", "just"].contains(&command.program().as_ref())
                && !command.has(&["-n", "--dry-run", "help"])
        };
        self.is_running = commands.iter().any(echoes);
    }
}
