//! The output of one configure, and of the build that follows it.

use std::collections::BTreeMap;

use super::targets::Targets;
use crate::ecosystem::native::kind::switch;
use crate::ecosystem::native::readers::{CacheEntry, Configure, NativeEvent};
use crate::ecosystem::native::{CMAKE_CHECK, CMAKE_PACKAGE, COMPILER};
use crate::extract::Ledger;
use crate::model::{Fact, Kind, Location, Trail, Value};

#[derive(Default)]
pub struct Run {
    pub start: Location,
    pub command: Option<Configure>,
    pub preset_variables: Vec<CacheEntry>,
    pub findings: Findings,
    pub features: BTreeMap<String, Fact>,
    pub targets: Targets,
    pub conclusion: RunEnd,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum RunEnd {
    /// The log does not show one.
    #[default]
    Open,
    /// The log shows the command, and none of its output.
    Unheard,
    Failed,
    /// The build folder.
    Wrote(String),
}

/// Compilers, packages and checks, by kind and name, and what each kind was before.
#[derive(Default)]
pub struct Findings(pub BTreeMap<(Kind, String), Fact>, pub BTreeMap<Kind, Trail>);

impl Run {
    pub fn unheard(command: Configure) -> Self {
        Run {
            start: command.at,
            command: Some(command),
            conclusion: RunEnd::Unheard,
            ..Run::default()
        }
    }

    pub fn written_folder(&self) -> Option<&str> {
        match &self.conclusion {
            RunEnd::Wrote(folder) => Some(folder),
            _ => None,
        }
    }

    /// Whether this is surely a configure. A build prints compile lines, and its scripts find packages too.
    pub fn is_configuring(&self) -> bool {
        // Compilers sort before packages, and checks after.
        let ends = [self.findings.0.keys().next(), self.findings.0.keys().next_back()];
        !self.preset_variables.is_empty()
            || ends.iter().flatten().any(|(kind, _)| *kind != CMAKE_PACKAGE)
    }

    pub fn has_configure_output(&self) -> bool {
        self.conclusion != RunEnd::Open
            || self.is_configuring()
            || self.findings.0.values().any(Fact::is_present)
            || self.targets.stated.is_some()
    }

    /// Whether `event` belongs to the next configure: one run identifies each compiler once.
    pub fn is_over_at(&self, event: &NativeEvent) -> bool {
        match event {
            NativeEvent::CompiledFor(..)
            | NativeEvent::ProcessorNamed(_)
            | NativeEvent::Feature { .. } => false,
            NativeEvent::Compiler { language, .. } if self.findings.identifies(language) => true,
            _ => self.targets.has_compiled() && !self.has_configure_output(),
        }
    }

    pub fn record(&mut self, event: NativeEvent, at: Location, ledger: &mut Ledger) {
        let stated = |value| Fact::new(value, Some(at));
        let (kind, name, fact) = match event {
            NativeEvent::CompilerAt { language, path } => {
                if let Some(known) = self.findings.0.get_mut(&(COMPILER, language))
                    && ledger.admit_fact(path.len())
                {
                    known.package.origin = Some(path);
                }
                return;
            }
            NativeEvent::Feature { name, enabled } => {
                let fact = stated(switch(enabled));
                if ledger.admit_in_place_of(self.features.get(&name), fact.size(&name)) {
                    self.features.insert(name, fact);
                }
                return;
            }
            NativeEvent::Compiler { language, identity } => {
                (COMPILER, language, stated(Value::Is(identity)))
            }
            NativeEvent::Package { name, value, origin } => {
                (CMAKE_PACKAGE, name, stated(value).found_at(origin))
            }
            NativeEvent::Check { name, passed } => {
                (CMAKE_CHECK, name, stated(Value::is(passed.to_string())))
            }
            NativeEvent::PresetVariable(variable) => {
                if ledger.admit_fact(variable.size()) {
                    self.preset_variables.push(variable);
                }
                return;
            }
            event => return self.targets.record(event, at, ledger),
        };
        let key = (kind, name);
        if ledger.admit_in_place_of(self.findings.0.get(&key), fact.size(&key.1)) {
            self.findings.state(key, fact);
        }
    }
}

impl Findings {
    /// The last statement wins, but finding a package again does not unsay its version or origin.
    pub fn state(&mut self, key: (Kind, String), mut fact: Fact) {
        if let Some(known) = self.0.get_mut(&key)
            && (known.value == fact.value || fact.value == Value::Present && known.is_present())
        {
            fact.package.origin = fact.package.origin.take().or(known.package.origin.take());
            known.package.origin.clone_from(&fact.package.origin);
        }
        let has_version = self.0.get(&key).is_some_and(|known| known.value.text().is_some());
        if !(has_version && fact.value == Value::Present) {
            if let Some(known) = self.0.get(&key) {
                self.1.entry(key.0).or_default().keep(&key.1, known);
            }
            self.0.insert(key, fact);
        }
    }

    pub fn extend(&mut self, later: Findings) {
        for (kind, trail) in later.1 {
            for (name, fact) in trail.statements() {
                self.state((kind, name.clone()), fact.clone());
            }
        }
        later.0.into_iter().for_each(|(key, fact)| self.state(key, fact));
    }

    pub fn identifies(&self, language: &str) -> bool {
        self.0.contains_key(&(COMPILER, language.to_owned()))
    }

    pub fn languages(&self) -> impl Iterator<Item = &str> {
        // Compilers sort first.
        self.0
            .keys()
            .take_while(|(kind, _)| *kind == COMPILER)
            .map(|(_, language)| language.as_str())
    }
}
