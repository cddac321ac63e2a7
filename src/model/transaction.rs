//! One run of an installer: it began, did this, and ended or did not.

use std::collections::BTreeSet;

use super::{Gap, Location, PackageSource, Requirement};

/// More entries than any real install or listing has. The rest are dropped, and the result says so.
pub const MOST_ENTRIES: usize = 10_000;

/// What one run of a program said about one environment.
///
/// A run may be told in parts: [`Ending::Unfinished`] as it starts, [`Ending::Mentioned`] for each
/// package, and its real ending last. If that never comes, the install stays unfinished.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Transaction<Program = ()> {
    /// Who ran, in an ecosystem whose programs differ.
    pub program: Program,
    pub subject: Subject,
    pub ending: Ending,
    pub demands: Vec<Demand>,
    /// Already there, and left alone. An earlier line that said the same stays the citation.
    pub present: Vec<Entry>,
    pub removed: Vec<Entry>,
    pub installed: Vec<Entry>,
    /// The version of the interpreter under the packages.
    pub runtime: Option<String>,
    /// What would list the environment, where the installer has a way of its own. An order.
    pub way_to_list: Option<String>,
}

/// Which environment a transaction is about, as far as the output says.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Unstated,
    /// The folder that holds `bin` and `lib`.
    Prefix(String),
    /// The throwaway environment in which this package is built.
    BuildOf(String),
    /// The private environment of this tool.
    Tool(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ending {
    /// Some packages were mentioned, and nothing is known of the rest.
    #[default]
    Mentioned,
    /// The install finished, and every package that it needed is listed.
    Resolved,
    /// The install finished, and only what changed is listed. `needed` counts all that it needed.
    Changed { needed: Option<usize> },
    /// There are packages that the log does not show, for this reason.
    Unseen(Gap),
    /// An install starts, whose output may be hidden.
    Announced,
    /// A script holds an install that has printed nothing. It may lie in a branch that is not taken.
    Expected,
    /// The install failed or is cut off.
    Unfinished,
    /// A dry run, a download or a wheel build.
    Rehearsed,
    /// The whole environment is listed.
    Whole,
    /// A listing of the whole starts. Its rows are what the rest of the step mentions.
    Listing,
}

/// A package as one line shows it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    pub name: String,
    pub version: Option<String>,
    /// `None` where the line does not say.
    pub source: Option<PackageSource>,
    pub build: Option<String>,
    pub channel: Option<String>,
    pub at: Location,
}

/// A requirement that the installer worked on.
#[derive(Debug, Clone, PartialEq)]
pub struct Demand {
    pub name: String,
    pub requirement: Requirement,
    /// Whether the environment did not meet it yet.
    pub fetched: bool,
}

impl Entry {
    pub fn new(name: impl Into<String>, version: Option<&str>, at: Location) -> Self {
        Entry { name: name.into(), version: version.map(str::to_owned), at, ..Entry::default() }
    }

    pub fn sourced(self, source: impl Into<Option<PackageSource>>) -> Self {
        Entry { source: source.into(), ..self }
    }
}

impl<Program: Default> Transaction<Program> {
    pub fn new(program: Program, ending: Ending) -> Self {
        Transaction { program, ending, ..Transaction::default() }
    }

    pub fn mention(program: Program, present: Vec<Entry>) -> Self {
        Transaction { program, present, ..Transaction::default() }
    }
}

impl<Program> Transaction<Program> {
    /// The packages that it says are there.
    pub fn listed(&self) -> BTreeSet<&str> {
        self.present.iter().chain(&self.installed).map(|entry| entry.name.as_str()).collect()
    }

    /// The packages that were there before, whether they stayed or went.
    pub fn found_in_place(&self) -> BTreeSet<&str> {
        self.removed.iter().chain(&self.present).map(|entry| entry.name.as_str()).collect()
    }

    /// The packages that it set out to bring in.
    pub fn fetched(&self) -> impl Iterator<Item = &str> {
        self.demands.iter().filter(|demand| demand.fetched).map(|demand| demand.name.as_str())
    }

    pub fn is_full(&self) -> bool {
        let lists = [self.present.len(), self.removed.len(), self.installed.len()];
        self.demands.len() >= MOST_ENTRIES || lists.iter().any(|length| *length >= MOST_ENTRIES)
    }

    /// The last line that names one of its packages.
    pub fn last_line(&self) -> Option<Location> {
        self.present.iter().chain(&self.removed).chain(&self.installed).map(|it| it.at).max()
    }
}

/// The usual wording of [`Transaction::way_to_list`].
pub fn run_afterwards(command: &str) -> Option<String> {
    Some(format!("run `{command}` after the install"))
}

impl From<Ending> for Transaction {
    fn from(ending: Ending) -> Self {
        Transaction::new((), ending)
    }
}
