//! apt and dpkg. A package counts once it is set up: apt's plan and downloads may come to nothing.

use super::{emit, installed, removed};
use crate::model::Gap;
use crate::model::transaction::{Ending, Transaction};
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::text::starts_with_any;

pub const READER: Registration = Registration {
    starts: &["Setting up ", "Unpacking ", "Removing ", "ii  ", "hi  ", "E: ", "dpkg: error"],
    contains: &[NEWEST, " newly installed, ", "[installed"],
    new: fresh::<Apt>,
};

const NEWEST: &str = " is already the newest";

#[derive(Default)]
struct Apt {
    /// How many packages of the running install are still to be set up.
    awaited: usize,
    /// Whether apt announced that number. If not, each unpacked package adds one.
    announced: bool,
}

impl Reader for Apt {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let mut say = |event: Transaction| emit(events, line.at, event);
        let text = line.text;
        if let Some(rest) = text.strip_prefix("Setting up ") {
            if let Some(event) =
                dpkg_subject(rest).and_then(|(name, version)| installed(name, version))
            {
                // The start of this install is not in the log, and other packages may have gone with it.
                if self.awaited == 0 {
                    say(Ending::Unseen(Gap::Clipped).into());
                }
                say(event);
                self.awaited = self.awaited.saturating_sub(1);
                if self.awaited == 0 {
                    self.announced = false;
                    say(Ending::Resolved.into());
                }
            }
        } else if let Some(rest) = text.strip_prefix("Unpacking ") {
            let is_old_form = rest.starts_with("replacement ") || rest.ends_with(".deb) ...");
            if !self.announced && (is_old_form || dpkg_subject(rest).is_some()) {
                self.awaited += 1;
                say(Ending::Unfinished.into());
            }
        } else if let Some(rest) = text.strip_prefix("Removing ") {
            // Before 2014 dpkg gave no version here.
            let name = dpkg_subject(rest).map(|(name, _)| name).or(rest.strip_suffix(" ..."));
            // The package of the machine's own architecture may stay.
            if !rest.contains(":i386 ") {
                name.and_then(removed).map(say);
            }
        } else if let Some(count) = planned(text) {
            (self.awaited, self.announced) = (count, count > 0);
            say(if count > 0 { Ending::Unfinished } else { Ending::Resolved }.into());
        } else if is_failure(text) {
            *self = Apt::default();
            say(Ending::Unfinished.into());
        } else {
            already_there(text).or_else(|| listed(text)).map(say);
        }
        Next::Triggered
    }

    fn end(&mut self, _events: &mut Events) {
        *self = Apt::default();
    }
}

/// `libz1:amd64 (1:1.3-1) ...`
fn dpkg_subject(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once(" (")?;
    let (version, rest) = rest.split_once(')')?;
    let is_dpkg =
        (rest.starts_with(" ...") || rest.starts_with(" over (") || rest.starts_with(" …"))
            && version.starts_with(|c: char| c.is_ascii_digit())
            && !name.starts_with(char::is_uppercase);
    is_dpkg.then(|| (without_architecture(name), version))
}

fn without_architecture(name: &str) -> &str {
    name.split(':').next().unwrap_or(name)
}

/// How many packages `2 upgraded, 5 newly installed, 1 reinstalled, 0 to remove and 9 not upgraded.` sets up.
fn planned(text: &str) -> Option<usize> {
    let (changes, _) = text.split_once(" to remove and ")?;
    let mut counts = changes.split(", ").filter_map(|part| part.split_once(' '));
    counts.try_fold(0, |sum: usize, (count, _)| sum.checked_add(count.parse().ok()?))
}

fn is_failure(text: &str) -> bool {
    starts_with_any(
        text,
        &[
            "dpkg: error",
            "E: Unable to locate package",
            "E: Unable to fetch some archives",
            "E: Unable to correct problems",
            "E: Unmet dependencies",
            "E: Sub-process ",
            "E: Package '",
            "E: Version '",
        ],
    )
}

/// `make is already the newest version (4.3-4).`
fn already_there(text: &str) -> Option<Transaction> {
    let (name, rest) = text.split_once(NEWEST)?;
    // Before 2016 apt gave no version here.
    if rest == " version." {
        return Some(Ending::Unseen(Gap::Preexisting).into());
    }
    installed(without_architecture(name), rest.strip_prefix(" version (")?.split_once(')')?.0)
}

/// A row of `dpkg -l`, `apt list --installed` or `apk list --installed`.
fn listed(text: &str) -> Option<Transaction> {
    let mut words = text.split_whitespace();
    match (words.next()?, words.next()?, words.next()?) {
        ("ii" | "hi", name, version) => installed(without_architecture(name), version),
        (package, _, origin) if origin.starts_with('{') => {
            super::split_name(package).and_then(|(name, version)| installed(name, version))
        }
        (package, version, _) if words.next()?.starts_with("[installed") => {
            installed(package.split_once('/')?.0, version)
        }
        _ => None,
    }
}
