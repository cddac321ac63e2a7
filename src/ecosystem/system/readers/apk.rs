//! Alpine's apk.

use super::{emit, installed, removed};
use crate::model::Gap;
use crate::model::transaction::{Ending, Transaction};
use crate::readers::{Events, Line, Next, Reader, Registration};

pub const READER: Registration = Registration::starting::<Apk>(&[
    "(1", "(2", "(3", "(4", "(5", "(6", "(7", "(8", "(9", "( ", "OK: ", UNRESOLVED,
]);

const UNRESOLVED: &str = "ERROR: unable to select packages";

#[derive(Default)]
struct Apk {
    /// Whether the log has shown the first step of an install.
    has_started: bool,
}

impl Reader for Apk {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        self.has_started |= line.text.trim_start_matches(['(', ' ']).starts_with("1/");
        if let Some(summary) = line.text.strip_prefix("OK: ") {
            if summary.contains("iB in ") && summary.ends_with(" packages") {
                emit(events, line.at, Ending::Resolved);
            }
        } else if line.text.starts_with(UNRESOLVED) {
            emit(events, line.at, Ending::Unfinished);
        } else if let Some(event) = change(line.text) {
            if !self.has_started {
                emit(events, line.at, Ending::Unseen(Gap::Clipped));
            }
            emit(events, line.at, Ending::Unfinished);
            emit(events, line.at, event);
        }
        Next::Triggered
    }
}

/// `(3/20) Upgrading musl (1.2.4-r1 -> 1.2.4-r2)`
///
/// A virtual package such as `.build-deps` is left out by its name: its version is the time of day.
fn change(text: &str) -> Option<Transaction> {
    let (counter, rest) = text.split_once(") ")?;
    counter.split_once('/')?.1.parse::<u32>().ok()?;
    let (verb, rest) = rest.split_once(' ')?;
    let (name, versions) = rest.split_once(" (")?;
    let name = name.split('@').next()?;
    let version =
        versions.split_once(')')?.0.rsplit(' ').next().filter(|version| version.contains("-r"))?;
    match verb {
        "Installing" | "Upgrading" | "Downgrading" | "Replacing" | "Reinstalling" => {
            installed(name, version)
        }
        "Purging" => removed(name),
        _ => None,
    }
}
