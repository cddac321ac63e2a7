//! One build folder: what its cache holds after every configure so far.

use std::collections::BTreeMap;

use super::captured::Captured;
use super::folders;
use super::run::{Findings, Run, RunEnd};
use super::targets::Targets;
use crate::ecosystem::native::readers::{CacheEntry, Configure, TargetList};
use crate::ecosystem::native::{CMAKE_OPTION, FEATURE};
use crate::extract::{Ledger, Standing};
use crate::model::{Coverage, Fact, Gap, Location, Scope, Trail, Value};

#[derive(Default)]
pub struct Project {
    /// The label that the log's framing gives it.
    pub subproject: Option<String>,
    pub first: Location,
    /// `-S` and `-B` as a command spelt them.
    pub source_folder: Option<String>,
    pub asked_folder: Option<String>,
    /// The build folder as CMake names it.
    pub written_folder: Option<String>,
    pub options: BTreeMap<String, Fact>,
    pub option_trail: Trail,
    /// Whether the log shows all that was on the command line. `None` until it shows a command.
    pub shows_all_options: Option<bool>,
    pub findings: Findings,
    pub features: BTreeMap<String, Fact>,
    pub targets: Targets,
    pub conclusion: RunEnd,
    /// What a capture found there since the last configure.
    pub captured: Vec<Captured>,
}

/// The project that `run` configures again or builds, if it is not a new one.
pub fn continued_by(projects: &[Project], run: &Run, subproject: Option<&str>) -> Option<usize> {
    let mut peers = projects
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, project)| project.subproject.as_deref() == subproject);
    let (last_index, last) = peers.clone().next()?;
    let asked = run.command.as_ref().and_then(folders::build_folder);
    let written = run.written_folder();
    let same_folder = peers.find(|(_, project)| match (&project.written_folder, written) {
        (Some(known), Some(written)) => known == written,
        (Some(known), None) => asked.as_ref().is_some_and(|asked| folders::ends_with(known, asked)),
        (None, _) => project.asked_folder.as_ref().is_some_and(|known| {
            asked.as_ref() == Some(known)
                || written.is_some_and(|written| folders::ends_with(written, known))
        }),
    });
    let starts_afresh = run.findings.languages().next().is_some();
    let goes_on = match (last.written_folder.as_deref(), written) {
        // A configure that runs another inside it prints that one's ending first.
        (Some(inner), Some(outer)) => {
            let repeats =
                run.findings.languages().any(|language| last.findings.identifies(language));
            run.command.is_none() && !repeats && folders::inside(inner, outer).is_some()
        }
        _ if asked.is_some() && last.asked_folder.is_some() => false,
        (Some(_), None) => !starts_afresh && asked.is_none(),
        (None, _) => true,
    };
    same_folder.map(|(index, _)| index).or((goes_on || subproject.is_some()).then_some(last_index))
}

impl Project {
    pub fn absorb(&mut self, mut run: Run, ledger: &mut Ledger) {
        let is_configure =
            run.conclusion != RunEnd::Open || run.is_configuring() || run.command.is_some();
        if self.lost_cache_before(&run) || run.command.as_ref().is_some_and(|command| command.fresh)
        {
            let at = run.command.as_ref().map_or(run.start, |command| command.at);
            let Findings(found, mut trails) = std::mem::take(&mut self.findings);
            for ((kind, name), fact) in &found {
                trails.entry(*kind).or_default().keep(name, fact);
            }
            self.options.iter().for_each(|(name, fact)| self.option_trail.lose(name, fact, at));
            *self = Project {
                findings: Findings(BTreeMap::new(), trails),
                option_trail: std::mem::take(&mut self.option_trail),
                subproject: self.subproject.take(),
                first: self.first,
                written_folder: self.written_folder.take(),
                ..Project::default()
            };
        }

        let is_cut_short = run.conclusion == RunEnd::Open && run.findings.0.is_empty();
        let lists_preset = !run.preset_variables.is_empty() && !is_cut_short;
        run.preset_variables.drain(..).for_each(|variable| self.define(variable));
        if let Some(command) = run.command.take() {
            let last_line = command.definitions.last().map_or(command.at, |it| it.at);
            self.option_trail.open_list_end =
                (run.conclusion == RunEnd::Unheard).then_some(last_line);
            self.command(command, lists_preset, ledger);
        }

        if let Some(folder) = run.written_folder() {
            self.written_folder = Some(folder.to_owned());
        }
        self.targets.absorb(run.targets, &run.conclusion);
        self.findings.extend(run.findings);
        self.features.extend(run.features);
        // TheRock's command and its output come in two lanes, in either order.
        if is_configure && (run.conclusion != RunEnd::Unheard || self.conclusion == RunEnd::Open) {
            self.conclusion = run.conclusion;
        }
    }

    /// CMake identifies a working compiler again only when the cache is gone.
    fn lost_cache_before(&self, run: &Run) -> bool {
        let worked = |language: &str| match self.conclusion {
            RunEnd::Wrote(_) => true,
            // Other languages are often enabled late, and may be what failed.
            RunEnd::Failed => {
                matches!(language, "C" | "CXX")
                    && self.findings.languages().count() < self.findings.0.len()
            }
            RunEnd::Open | RunEnd::Unheard => false,
        };
        run.findings.languages().any(|known| self.findings.identifies(known) && worked(known))
    }

    fn command(&mut self, command: Configure, lists_preset: bool, ledger: &mut Ledger) {
        let shows_all = !command.hides_options && (lists_preset || !command.uses_preset);
        self.shows_all_options = Some(shows_all && self.shows_all_options != Some(false));
        self.asked_folder = folders::build_folder(&command).or(self.asked_folder.take());
        self.source_folder = self.source_folder.take().or(command.source_folder);
        for definition in command.definitions {
            if ledger.admit_fact(definition.size()) {
                self.define(definition);
            }
        }
    }

    fn define(&mut self, CacheEntry { name, value, at }: CacheEntry) {
        let asks = |name: &str, fact: &Fact| TargetList::of_variable(name, fact.value.text()?);
        if let Some(known) = self.options.get(&name) {
            match value {
                Some(_) => self.option_trail.keep(&name, known),
                None => self.option_trail.lose(&name, known, at),
            }
        }
        let changes_targets = if let Some(value) = value {
            let fact = Fact::new(Value::Is(value), Some(at));
            let asked = asks(&name, &fact);
            let earlier = self.options.insert(name.clone(), fact);
            asked != earlier.and_then(|fact| asks(&name, &fact))
        } else if !name.contains(['*', '?', '[']) {
            self.options.remove(&name).is_some_and(|fact| asks(&name, &fact).is_some())
        } else {
            // Unlike one glob's matcher, a set does not panic on a pattern too large to compile.
            let glob = globset::Glob::new(&name).and_then(|glob| globset::GlobSet::new([glob]));
            let Ok(glob) = glob else { return };
            let unset = self.options.extract_if(.., |name, _| glob.is_match(name));
            unset.filter(|(name, fact)| asks(name, fact).is_some()).count() > 0
        };
        if changes_targets {
            self.targets = Targets::default();
        }
    }

    pub fn gap(&self) -> Option<Gap> {
        match self.conclusion {
            RunEnd::Wrote(_) if self.findings.languages().next().is_none() => {
                Some(Gap::Preexisting)
            }
            RunEnd::Wrote(_) => None,
            RunEnd::Unheard => Some(Gap::Quiet),
            RunEnd::Open | RunEnd::Failed => Some(Gap::Unfinished),
        }
    }

    /// Puts its facts in the ledger, which has counted them already.
    pub fn record(self, scope: &Scope, standing: Standing, ledger: &mut Ledger) {
        let gap = self.gap();
        if !self.features.is_empty()
            && let Some(section) = ledger.section(FEATURE, scope, standing)
        {
            section.gap = gap;
            section.facts.extend(self.features);
        }
        // These stay partial: CMake finds many packages without a word, and prints a cached result only once.
        for ((kind, name), fact) in self.findings.0 {
            if let Some(section) = ledger.section(kind, scope, standing) {
                section.gap = gap;
                section.facts.insert(name, fact);
            }
        }
        for (kind, trail) in self.findings.1 {
            if ledger.get(kind, scope).is_some()
                && let Some(section) = ledger.section(kind, scope, standing)
            {
                section.trail = trail;
            }
        }
        if (self.shows_all_options == Some(true) || !self.options.is_empty())
            && let Some(section) = ledger.section(CMAKE_OPTION, scope, standing)
        {
            // A cache from before the log keeps the options of commands that it does not show.
            if gap == Some(Gap::Preexisting) {
                section.gap = gap;
            } else if self.shows_all_options == Some(true) {
                section.coverage = Coverage::Complete;
            }
            section.facts.extend(self.options);
            section.trail = self.option_trail;
        }
    }
}
