//! conda, mamba, micromamba and conda-build.

mod commands;
mod list;
mod plan;

use crate::model::Location;
use crate::model::transaction::{Ending, Entry, Transaction};
use crate::readers::platform::{FAILS, Verdict};
use crate::readers::{Event, Events, Registration};

pub const READERS: &[Registration] = &[plan::READER, list::READER, list::PICKED_ROWS];
pub const VERDICTS: &[Verdict] = &[
    ("CondaError: ", FAILS),
    ("PackagesNotFoundError: ", FAILS),
    ("ResolvePackageNotFound:", FAILS),
    ("UnsatisfiableError: ", FAILS),
    ("LibMambaUnsatisfiableError: ", FAILS),
    ("critical libmamba ", FAILS),
];

/// The program of conda's transactions. A plan or a listing names its packages as `installed`.
#[derive(Default)]
pub struct Conda;

/// A package as one line shows it. Its name ends in `~` where conda cut it short.
fn package(
    name: &str,
    version: &str,
    build: Option<&str>,
    channel: Option<&str>,
    at: Location,
) -> Option<Entry> {
    let is_word = |text: &str| {
        !text.is_empty()
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+!".contains(&byte))
    };

    let is_package = is_word(name.trim_end_matches('~'))
        && is_word(version)
        && version.contains(|c: char| c.is_ascii_digit());
    is_package.then(|| Entry {
        build: build.map(str::to_owned),
        channel: channel.and_then(super::channel::name),
        ..Entry::new(name.to_ascii_lowercase(), Some(version), at)
    })
}

/// `python-3.12.1-h2755cc3_0`.
fn from_file_name(text: &str, channel: Option<&str>, at: Location) -> Option<Entry> {
    let mut parts = text.rsplitn(3, '-');
    let (build, version, name) = (parts.next()?, parts.next()?, parts.next()?);
    package(name, version, Some(build), channel, at)
}

impl Transaction<Conda> {
    fn add(&mut self, entry: Option<Entry>, events: &mut Events) {
        if let Some(entry) = entry
            && !self.is_full()
        {
            events.emit(entry.at, Event::Cited);
            self.installed.push(entry);
        }
    }

    /// Emits this with an ending, unless it names no package.
    fn close(self, ending: Ending, events: &mut Events) {
        if let Some(at) = self.installed.iter().chain(&self.removed).map(|entry| entry.at).max() {
            events.own(at, Transaction { ending, ..self });
        }
    }
}
