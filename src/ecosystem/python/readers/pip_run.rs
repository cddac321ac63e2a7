//! What one run of pip has said so far.

use std::collections::{BTreeMap, BTreeSet};

use super::interpreter::python_of_wheel;
use super::pip::PROJECT;
use super::pip_request::{Satisfied, Wanted};
use super::requirement::{archive, is_name, is_version, split_dashed};
use super::{Demand, Ending, Entry, MOST_ENTRIES, Program, PythonEvent, Report, Subject};
use crate::ecosystem::python::python_name;
use crate::model::{Location, PackageSource, Requirer};
use crate::readers::{Events, Line};
use crate::text::after_any;

/// How many folders and URLs of one run are told apart.
const MOST_UNNAMED: usize = 200;

#[derive(Default)]
pub struct PipRun {
    pub indent: usize,
    report: Report,
    stage: Stage,
    last_at: Location,
    /// Where named packages come from, other than the index.
    sources: BTreeMap<String, PackageSource>,
    /// Folders and URLs whose package is not named until it is built.
    unnamed: Vec<PackageSource>,
    built: BTreeSet<String>,
    /// The package last fetched or being built.
    current: Option<String>,
    /// Whether this pip says who required what it collects.
    traces: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Resolving,
    /// Files were saved, so this is `pip download` or `pip wheel`.
    Saving,
    Built,
    Installing {
        packages: usize,
    },
}

impl PipRun {
    pub fn new(line: &Line, subject: Subject) -> Self {
        let report = Report { subject, ..Report::new(Program::Pip, Ending::Unfinished) };
        PipRun { indent: line.indent, report, last_at: line.at, ..PipRun::default() }
    }

    pub fn want(&mut self, Wanted { name, requirement, source }: Wanted) {
        self.last_at = requirement.at.unwrap_or(self.last_at);
        self.traces |= requirement.by != Requirer::Unstated;
        self.current = Some(name.clone().unwrap_or_else(|| PROJECT.to_owned()));
        match name {
            _ if self.report.is_full() => {}
            Some(name) => {
                self.sources.extend(source.map(|source| (name.clone(), source)));
                self.report.demands.push(Demand { name, requirement, fetched: true });
            }
            None if self.unnamed.len() < MOST_UNNAMED => self.unnamed.extend(source),
            None => {}
        }
    }

    pub fn keep(&mut self, Satisfied { entry, mut requirement, prefix, python }: Satisfied) {
        self.note_python(python);
        self.last_at = entry.at;
        self.locate(prefix);
        // Every pip says who required a package that is already there.
        if requirement.by == Requirer::Unstated {
            requirement.by = Requirer::CommandLine;
        }
        if !self.report.is_full() {
            self.report.demands.push(Demand {
                name: entry.name.clone(),
                requirement,
                fetched: false,
            });
            self.report.present.push(entry);
        }
    }

    pub fn note_python(&mut self, version: Option<String>) {
        self.report.runtime = self.report.runtime.take().or(version);
    }

    /// A line may name a wheel that was picked for this run's Python.
    pub fn note_wheel(&mut self, text: &str) {
        if self.report.runtime.is_none() && text.contains("-cp") {
            self.report.runtime = python_of_wheel(text);
        }
    }

    /// A virtualenv may see the system's packages, so the longest prefix is the environment's own.
    pub fn locate(&mut self, prefix: Option<String>) {
        match (&self.report.subject, prefix) {
            (Subject::Unstated, Some(prefix)) => self.report.subject = Subject::Prefix(prefix),
            (Subject::Prefix(known), Some(prefix))
                if !known.contains("env") && prefix.contains("env") =>
            {
                self.report.subject = Subject::Prefix(prefix);
            }
            _ => {}
        }
    }

    /// The lines between resolving and installing. Returns whether this is one.
    pub fn progress(&mut self, text: &str) -> bool {
        let builds = [
            "Created wheel for ",
            "Building wheel for ",
            "Building editable for ",
            "Running setup.py develop for ",
            "Running setup.py install for ",
        ];
        if let Some(rest) = after_any(text, &builds) {
            let name = python_name(rest.split([' ', ':']).next().unwrap_or(rest));
            self.note_wheel(rest);
            if self.built.len() < MOST_ENTRIES {
                self.built.insert(name);
            }
        } else if let Some(name) = text.strip_prefix("Rolling back uninstall of ") {
            let name = python_name(name);
            if let Some(at) = self.report.removed.iter().rposition(|entry| entry.name == name) {
                self.report.present.push(self.report.removed.remove(at));
            }
        } else if let Some((_, commit)) =
            text.strip_prefix("Resolved ").and_then(|rest| rest.split_once(" to commit "))
        {
            let named = self.current.as_ref().and_then(|name| self.sources.get_mut(name));
            match named.or(self.unnamed.last_mut()) {
                Some(PackageSource::Url(url)) => *url = at_commit(url, commit),
                Some(source @ (PackageSource::Local | PackageSource::Commit(_))) => {
                    *source = PackageSource::Commit(commit.to_owned())
                }
                _ => {}
            }
        } else if text.starts_with("Saved ") && archive(text).is_some() {
            self.stage = Stage::Saving;
        } else {
            return text.starts_with("Installing build dep")
                || text.starts_with("Installing backend dep");
        }
        true
    }

    pub fn stop_resolving(&mut self) {
        if self.stage == Stage::Resolving {
            self.stage = Stage::Built;
        }
    }

    pub fn start_installing(&mut self, text: &str) {
        self.stage = Stage::Installing { packages: text.split(", ").count() };
    }

    pub fn found(&mut self, text: &str, at: Location) {
        if let Some((name, version)) =
            text.split_once(' ').filter(|(_, version)| is_version(version))
            && !self.report.is_full()
        {
            self.report.present.push(Entry::python(name, Some(version), at));
        }
    }

    pub fn uninstalled(&mut self, text: &str, at: Location) {
        self.last_at = at;
        if let Some((name, version)) = split_dashed(text)
            && !self.report.is_full()
        {
            let entry = Entry::python(name, Some(version), at);
            self.report.present.pop_if(|found| found.name == entry.name);
            self.report.removed.push(entry);
        }
    }

    /// Returns whether the list is one that pip would print.
    pub fn installed(&mut self, list: &str, at: Location) -> bool {
        let words = || list.split_whitespace().take(MOST_ENTRIES);
        // With nothing of pip before it, a line of mostly bare words is prose.
        let may_lack_versions = matches!(self.stage, Stage::Installing { .. })
            || words().filter_map(split_dashed).count() * 2 > words().count();
        let entries = words().map(|word| match split_dashed(word) {
            Some((name, version)) => Some(Entry::python(name, Some(version), at)),
            // Old pips leave out the version of what they installed from a folder.
            None => (is_name(word) && may_lack_versions).then(|| Entry::python(word, None, at)),
        });
        self.report.installed = entries.collect::<Option<_>>().unwrap_or_default();
        if !self.report.installed.is_empty() {
            self.last_at = at;
        }
        !self.report.installed.is_empty()
    }

    pub fn is_resolving(&self) -> bool {
        self.stage == Stage::Resolving
    }

    /// Whether nothing is left to install, in which case pip ends without a word.
    pub fn is_settled(&self) -> bool {
        self.current.is_none() && self.is_resolving() && !self.report.demands.is_empty()
    }

    /// The package for which a nested pip would be installing.
    pub fn building(&self) -> Option<&str> {
        self.current.as_deref()
    }

    /// How the run ended, when the output stops or moves on.
    pub fn silent_ending(&self) -> Ending {
        match self.stage {
            _ if self.is_settled() => Ending::Resolved,
            Stage::Saving => Ending::Rehearsed,
            // A package that was found in order to be uninstalled is still being removed.
            Stage::Resolving if self.current.is_none() && self.report.present.is_empty() => {
                Ending::Mentioned
            }
            _ => Ending::Unfinished,
        }
    }

    pub fn close(mut self, ending: Ending, events: &mut Events) {
        self.report.ending = ending;
        if let (Ending::Resolved, Stage::Installing { packages }) = (ending, self.stage)
            && self.is_list_cut(packages)
        {
            // The line is cut short, perhaps within its last name or version.
            self.report.installed.pop();
            self.report.ending = Ending::Unfinished;
        }
        let is_only_prose = self.report.demands.is_empty()
            && self.stage == Stage::Resolving
            && self.built.is_empty();
        if ending == Ending::Unfinished && self.current.is_some() && is_only_prose {
            return;
        }
        if self.traces {
            let unstated = self
                .report
                .demands
                .iter_mut()
                .filter(|demand| demand.requirement.by == Requirer::Unstated);
            unstated.for_each(|demand| demand.requirement.by = Requirer::CommandLine);
        }
        self.assign_sources();
        // `pip wheel .` builds the project, for a later run to install.
        if self.report.installed.is_empty() && self.unnamed == [PackageSource::Project] {
            let collected: BTreeSet<&str> = self.report.fetched().collect();
            for name in self.built.iter().filter(|name| !collected.contains(name.as_str())) {
                events.own(self.last_at, PythonEvent::Built { name: name.clone(), version: None });
            }
        }
        events.report(self.last_at, self.report);
    }

    /// Whether the list of what was installed is shorter than announced, or ends within a name.
    fn is_list_cut(&self, announced: usize) -> bool {
        let Report { installed, removed, .. } = &self.report;
        let Some(last) = installed.last() else { return false };
        let is_unlisted = |name: &str| installed.iter().all(|entry| entry.name != name);
        let is_short = installed.len() < announced
            && (installed.len() > 1 || removed.iter().any(|entry| is_unlisted(&entry.name)));
        let is_longer = |name: &str| name.starts_with(&last.name) && is_unlisted(name);
        is_short || (last.version.is_none() && self.report.fetched().any(is_longer))
    }

    /// What was installed without being collected by name came from the folders and URLs.
    fn assign_sources(&mut self) {
        let collected: BTreeSet<String> = self.report.fetched().map(str::to_owned).collect();
        let unexplained =
            self.report.installed.iter().filter(|entry| !collected.contains(&entry.name)).count();
        for entry in &mut self.report.installed {
            let is_unnamed = !collected.contains(&entry.name)
                && (unexplained <= self.unnamed.len() || self.built.contains(&entry.name));
            let named = self.sources.get(&entry.name).cloned();
            let guessed = is_unnamed.then(|| source_among(&self.unnamed, &entry.name)).flatten();
            entry.source = Some(named.or(guessed).unwrap_or_default());
        }
    }
}

/// Which of the folders and URLs a package came from. `Local` when that cannot be told.
fn source_among(sources: &[PackageSource], name: &str) -> Option<PackageSource> {
    let is_its_url = |source: &&PackageSource| match source {
        PackageSource::Url(url) => url
            .split(['/', '@', '#'])
            .any(|part| python_name(part.trim_end_matches(".git")) == name),
        _ => false,
    };
    let found = match sources {
        [] => return None,
        [only] => Some(only),
        _ => sources
            .iter()
            .find(is_its_url)
            .or(sources.iter().find(|source| **source == PackageSource::Project)),
    };
    Some(found.cloned().unwrap_or(PackageSource::Local))
}

/// `git+https://host/repo.git@main#egg=x` with its revision replaced by a commit.
fn at_commit(url: &str, commit: &str) -> String {
    let (address, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let path = address
        .find("://")
        .and_then(|scheme| Some(scheme + 3 + address[scheme + 3..].find('/')?))
        .unwrap_or(0);
    let end = address[path..].find('@').map_or(address.len(), |at| path + at);
    format!("{}@{commit}{fragment}", &address[..end])
}
