//! An artefact's contents → facts, and the kinds of fact that only an artefact has.

use std::collections::BTreeMap;

use super::contents::{Code, Contents};
use crate::ecosystem::native::GPU_TARGET;
use crate::lockfile::{inventory, sole_section};
use crate::model::{
    Coverage, Definition, Fact, Kind, Role, Rules, Scope, Section, Snapshot, TargetCode, Value,
    version,
};
use crate::text::{base_name, pattern};

/// A binary does not say for which language, so these are named by their program: `gcc` is `12.2.0`.
pub const NAMED_COMPILER: Kind = Kind(&Definition {
    name: "named-compiler",
    title: "Compilers named",
    noun: "named compiler",
    order: 15,
    rules: &Several,
    ..Definition::PLAIN
});

/// What a machine must have to load it: `glibc` is `2.34`.
pub const RUNTIME_NEED: Kind = Kind(&Definition {
    name: "runtime-need",
    title: "Needs at run time",
    noun: "run-time need",
    order: 25,
    ..Definition::PLAIN
});

const SEPARATOR: &str = ", ";
const MOST_LIBRARIES: usize = 500;
const MOST_DAMAGED: usize = 10;

/// The objects of one binary may come from several versions of a compiler.
struct Several;

impl Rules for Several {
    fn versions<'a>(&self, old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
        (!old.contains(SEPARATOR) && !new.contains(SEPARATOR)).then_some((old, new))
    }
}

#[derive(Default)]
pub struct Artefact {
    pub whole: Contents,
    /// A wheel's libraries and programs that hold GPU code.
    pub libraries: BTreeMap<Scope, Contents>,
    /// A sentence for each of a wheel's files that could not be read to its end.
    pub damaged: Vec<String>,
}

impl Artefact {
    pub fn add(&mut self, path: &str, contents: Contents) {
        self.whole.absorb(&contents);
        if contents.has_host_code
            && !contents.targets.is_empty()
            && self.libraries.len() < MOST_LIBRARIES
        {
            self.libraries.entry(scope_of(path)).or_default().absorb(&contents);
        }
    }

    pub fn snapshot(mut self) -> Snapshot {
        let mut sections = vec![self.compilers(), self.targets(&self.whole), self.needs()];
        if self.libraries.len() > 1 {
            sections.extend(self.libraries.iter().map(|(scope, library)| Section {
                scope: scope.clone(),
                role: Role::Other,
                ..self.targets(library)
            }));
        }
        sections.sort_by(|a, b| (a.kind, &a.scope).cmp(&(b.kind, &b.scope)));
        let unread = self.whole.unread.iter();
        let harmless_cuts: Vec<String> =
            unread.map(|what| format!("it holds {what}, which is not read")).collect();
        self.damaged.truncate(MOST_DAMAGED);
        Snapshot {
            cuts: [self.damaged, harmless_cuts.clone()].concat(),
            harmless_cuts,
            ..inventory(&[NAMED_COMPILER, GPU_TARGET, RUNTIME_NEED], sections)
        }
    }

    fn targets(&self, contents: &Contents) -> Section {
        let mut section = self.section(GPU_TARGET);
        if !contents.unread.is_empty() {
            section.coverage = Coverage::Partial;
        }
        for (name, code) in &contents.targets {
            let mut fact = Fact::new(Value::Present, None);
            fact.package.code = match code {
                Code::Ptx => Some(TargetCode::Ptx),
                Code::Machine => Some(TargetCode::Machine),
                Code::Unstated => None,
            };
            section.facts.insert(name.clone(), fact);
        }
        section
    }

    fn compilers(&self) -> Section {
        let mut section = self.section(NAMED_COMPILER);
        for same in Vec::from_iter(&self.whole.compilers).chunk_by(|a, b| a.0 == b.0) {
            let mut versions: Vec<&str> =
                same.iter().map(|(_, version)| version.as_str()).collect();
            versions.sort_by(|a, b| version::by_segments(a, b));
            let fact = Fact::new(Value::Is(versions.join(SEPARATOR)), None);
            section.facts.insert(same[0].0.to_owned(), fact);
        }
        // Stripping takes the names away.
        if section.facts.is_empty() {
            section.coverage = Coverage::Partial;
        }
        section
    }

    fn needs(&self) -> Section {
        let mut section = self.section(RUNTIME_NEED);
        if !self.whole.is_linked {
            section.coverage = Coverage::Partial;
        }
        for (library, version) in &self.whole.needs {
            section.facts.insert((*library).to_owned(), Fact::new(Value::is(version), None));
        }
        for folder in &self.whole.search_paths {
            let mut fact = Fact::new(Value::Present, None);
            fact.package.origin = Some(folder.clone());
            section.facts.insert(format!("libraries in {folder}"), fact);
        }
        section
    }

    fn section(&self, kind: Kind) -> Section {
        sole_section(
            kind,
            if self.damaged.is_empty() { Coverage::Complete } else { Coverage::Partial },
        )
    }
}

/// A path without what differs between two builds: versions, Python's tag, and auditwheel's hash.
fn scope_of(path: &str) -> Scope {
    let name = base_name(path);
    let stem = pattern!(r"(?:-[0-9a-f]{8})*\..*").replace(name, "");
    Scope::named(format!("{}{stem}", path.strip_suffix(name).unwrap_or_default()))
}
