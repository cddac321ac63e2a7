//! The commit that was built, and the folder that it was checked out in.

use super::is_commit;
use crate::model::Location;
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::shell::Invocation;

pub const READER: Registration = Registration::starting::<Checkout>(&[
    "Checking out ",
    "HEAD is now at ",
    "Working directory is '",
    "Initialized empty Git repository in /builds/",
    "Reinitialized existing Git repository in /builds/",
]);

#[derive(Default)]
struct Checkout {
    /// Whether the running command is `git checkout`. `git reset` and dependencies name commits too.
    checks_out: bool,
    /// Whether the running command prints the hash of `HEAD`.
    prints_head: bool,
}

impl Reader for Checkout {
    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        *self = Checkout::default();
        let [git] = commands else { return };
        if git.program() != "git" || git.has(&["-C", "submodule"]) {
            return;
        }
        self.checks_out = git.has(&["checkout"]);
        self.prints_head = (git.has(&["log"]) && git.has(&["--format=%H"]) && git.has(&["-1"]))
            || git.arguments() == ["rev-parse", "HEAD"];
        let target = git.arguments().last().and_then(|target| target.rsplit('/').next());
        // Services force their checkout, which tells it from a script's checkout of a dependency.
        self.checks_out &= git.has(&["--force", "-f", "-qf"]);
        if let Some(commit) = target.filter(|target| self.checks_out && is_commit(target)) {
            events.emit(at, Event::Commit(commit.to_owned()));
        }
    }

    fn after_script(&self) -> Next {
        Next::line_if(self.prints_head)
    }

    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let text = line.text;
        let commit = if std::mem::take(&mut self.prints_head) {
            Some(text.trim_matches('\''))
        } else if let Some(rest) = text.strip_prefix("Checking out Revision ") {
            rest.split(' ').next()
        } else if let Some(rest) = text.strip_prefix("Checking out ") {
            rest.split_once(" as ").map(|(commit, _)| commit)
        } else if self.checks_out
            && let Some(rest) = text.strip_prefix("HEAD is now at ")
        {
            rest.split([' ', '.']).next()
        } else {
            None
        };
        if let Some(commit) = commit.filter(|commit| is_commit(commit)) {
            events.emit(line.at, Event::Commit(commit.to_owned()));
        } else if let Some(path) = folder(text) {
            events.source_folder(line.at, path);
        }
        Next::Triggered
    }
}

fn folder(text: &str) -> Option<&str> {
    match text.strip_prefix("Working directory is '") {
        Some(quoted) => quoted.strip_suffix('\''),
        None => text.split_once(" Git repository in ")?.1.strip_suffix("/.git/"),
    }
}
