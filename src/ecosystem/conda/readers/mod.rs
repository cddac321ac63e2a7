//! conda, mamba, micromamba and conda-build.

mod list;
mod plan;

use crate::model::Location;
use crate::readers::{Event, Events, Registration};

pub const READERS: &[Registration] = &[plan::READER, list::READER];

/// What conda said about one environment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CondaEvent {
    /// The environment's folder, where the output gives it.
    pub prefix: Option<String>,
    pub ending: Ending,
    pub removed: Vec<Record>,
    pub added: Vec<Record>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ending {
    /// A plan that is not known to have been carried out.
    #[default]
    Planned,
    /// A plan that was never meant to be.
    Rehearsed,
    Executed,
    /// A transaction with no plan, as `conda env create` runs it.
    Unlisted,
    /// `added` is the whole environment.
    Listed,
    /// `added` is some of the environment.
    Searched,
    /// A line that the open plan or listing will cite.
    Cited,
}

/// A package as one line shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    /// Ends in `~` where conda cut it short.
    pub name: String,
    pub version: String,
    pub build: Option<String>,
    pub channel: Option<String>,
    pub at: Location,
}

impl Record {
    fn new(
        name: &str,
        version: &str,
        build: Option<&str>,
        channel: Option<&str>,
        at: Location,
    ) -> Option<Self> {
        let is_word = |text: &str| {
            !text.is_empty()
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+!".contains(&byte))
        };
        // A channel is given as a name or a URL, with or without its platform.
        let channel = channel.and_then(|channel| {
            let is_platform = |part: &&str| {
                *part == "noarch"
                    || ["linux-", "osx-", "win-"].iter().any(|os| part.starts_with(os))
            };
            channel.rsplit('/').find(|part| !part.is_empty() && !is_platform(part))
        });
        (is_word(name.trim_end_matches('~'))
            && is_word(version)
            && version.contains(|c: char| c.is_ascii_digit()))
        .then(|| Record {
            name: name.to_ascii_lowercase(),
            version: version.to_owned(),
            build: build.map(str::to_owned),
            channel: channel.map(str::to_owned),
            at,
        })
    }

    /// `python-3.12.1-h2755cc3_0`.
    fn from_file_name(text: &str, channel: Option<&str>, at: Location) -> Option<Self> {
        let mut parts = text.rsplitn(3, '-');
        let (build, version, name) = (parts.next()?, parts.next()?, parts.next()?);
        Record::new(name, version, Some(build), channel, at)
    }

    /// Whether pip installed it, so that conda only lists it.
    pub fn is_pips(&self) -> bool {
        self.channel.as_deref() == Some("pypi")
            || matches!(self.build.as_deref(), Some("<pip>" | "pypi_0" | "<develop>" | "dev_0"))
    }
}

impl CondaEvent {
    fn add(&mut self, record: Record, events: &mut Events) {
        if self.added.len() < crate::ecosystem::python::readers::MOST_ENTRIES {
            events.emit(
                record.at,
                Event::Conda(CondaEvent { ending: Ending::Cited, ..CondaEvent::default() }),
            );
            self.added.push(record);
        }
    }

    fn remove(&mut self, record: Record) {
        if self.removed.len() < crate::ecosystem::python::readers::MOST_ENTRIES {
            self.removed.push(record);
        }
    }

    /// Emits this with an ending, unless it names no package.
    fn close(self, ending: Ending, events: &mut Events) {
        if let Some(at) = self.added.iter().chain(&self.removed).map(|record| record.at).max() {
            events.emit(at, Event::Conda(CondaEvent { ending, ..self }));
        }
    }
}
