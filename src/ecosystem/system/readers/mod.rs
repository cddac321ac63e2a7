//! System package managers.

mod apk;
mod apt;
mod commands;
mod dnf;

use crate::model::{Gap, Location};
use crate::readers::{Event, Events, Registration};

pub const READERS: &[Registration] = &[commands::READER, apt::READER, apk::READER, dnf::READER];

#[derive(Debug, Clone, PartialEq)]
pub enum SystemEvent {
    /// The package is there: just installed, there already, or listed.
    Installed {
        name: String,
        version: String,
    },
    Removed {
        name: String,
    },
    /// Packages are about to change.
    Started,
    /// The install did all that it set out to do.
    Finished,
    Failed,
    /// There are packages that the log does not show, and why.
    Unseen(Gap),
    /// A command lists every installed package.
    Listing,
}

fn emit(events: &mut Events, at: Location, event: SystemEvent) {
    events.emit(at, Event::System(event));
}

fn installed(name: &str, version: &str) -> Option<SystemEvent> {
    (is_name(name) && version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains(' '))
        .then(|| SystemEvent::Installed { name: name.to_owned(), version: version.to_owned() })
}

fn removed(name: &str) -> Option<SystemEvent> {
    is_name(name).then(|| SystemEvent::Removed { name: name.to_owned() })
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
}

/// Splits `name-1.2-r0` before its version, which has the release after it.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let (at, _) = text.rmatch_indices('-').nth(1)?;
    Some((&text[..at], &text[at + 1..]))
}
