//! What builds are known to have been, and how they differ. No I/O and no parsing.
//!
//! Every input becomes a [`Snapshot`]: [`Section`]s of [`Fact`]s, each of one [`Kind`] and
//! [`Scope`], with the build's [`Step`]s and [`Symptom`]s. Where two snapshots differ there is a
//! [`Change`]. The changes that are about one package, compiler or option are a [`Thing`], and a
//! [`Remedy`] says how to undo one.

mod answer;
mod behaviour;
mod change;
mod fact;
mod jobs;
mod key_tools;
mod kind;
mod listing;
mod location;
mod paths;
mod releases;
mod remark;
mod remedy;
mod scope;
mod section;
mod step;
mod thing;
mod trail;
pub mod transaction;
mod variant;
pub mod version;

pub use answer::Answer;
pub use behaviour::*;
pub use change::{Change, ChangeKind, Side};
pub use fact::{Fact, Package, PackageSource, Requirement, Requirer, TargetCode, Value};
pub use jobs::{ChosenJob, Jobs};
pub use key_tools::KeyTools;
pub use kind::{Definition, Kind, Nature, Rules, UnnamedScope};
pub use listing::Listing;
pub use location::{Excerpts, Location, LogLine};
pub use paths::{Root, RootKind, Roots};
pub use releases::{Cutoff, DatedChange, DatedVersion, ReleaseDates, ReleaseTimes};
pub use remark::{Downgrade, Remark, RemarkKind};
pub use remedy::Remedy;
pub use scope::{Place, Scope};
pub use section::{Basis, Coverage, Gap, Role, Section};
pub use step::{FENCE, Outcome, PrintedFile, Sequel, Step, StepId};
pub use thing::{Identity, Thing};
pub use trail::Trail;
pub use variant::Variants;

/// What one build is known to have been. Every input becomes one, and every command works on them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    /// What reports call the input, such as `old.log`.
    pub name: String,
    pub origin: Origin,
    /// The files that [`Location::file`] counts. Empty when the input is one file.
    pub files: Vec<String>,
    pub chosen_job: Option<ChosenJob>,
    /// The jobs that a lock holds, where it has several. Their names start their scopes' names.
    pub listed_jobs: Vec<String>,
    /// The name of its only job, where that is known. A lone job is no scope.
    pub lone_job: Option<String>,
    pub outcome: Outcome,
    pub started: Option<jiff::Timestamp>,
    /// The commit of the project's source, perhaps abbreviated.
    pub commit: Option<LogLine>,
    /// The facts, sorted by kind and scope. Each kind has at most one main section.
    pub sections: Vec<Section>,
    pub roots: Roots,
    pub downgrades: Vec<Downgrade>,
    pub remarks: Vec<Remark>,
    pub steps: Vec<Step>,
    pub printed_files: Vec<PrintedFile>,
    pub behaviour: Behaviour,
    pub excerpts: Excerpts,
    /// A sentence for each limit that was passed. With any, the snapshot is incomplete.
    pub cuts: Vec<String>,
    /// Those of `cuts` that lost only output around the facts.
    pub harmless_cuts: Vec<String>,
}

/// The sort of input, which decides what a snapshot can know.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Log,
    /// A capture with no build's output around it.
    Capture,
    /// builddrift's own lock or JSON: any kind of fact, but no behaviour.
    Saved,
    /// Another tool's lockfile or an environment's folder, which knows only these kinds.
    Inventory(&'static [Kind]),
    /// What an index would have given on a day, for these kinds. No build is known to have had it.
    Inferred { day: jiff::civil::Date, kinds: &'static [Kind] },
    /// It stands where there is no earlier build.
    Nothing,
}

impl Origin {
    /// Whether it is what a machine printed, which nothing can write again.
    pub fn is_printed(self) -> bool {
        matches!(self, Origin::Log | Origin::Capture)
    }
}

/// Whether two logs name one commit. Either may abbreviate it.
pub fn is_same_commit(one: &LogLine, other: &LogLine) -> bool {
    one.text.starts_with(&other.text) || other.text.starts_with(&one.text)
}

impl Snapshot {
    pub fn can_know(&self, kind: Kind) -> bool {
        match self.origin {
            Origin::Log | Origin::Capture | Origin::Saved | Origin::Nothing => true,
            Origin::Inventory(kinds) | Origin::Inferred { kinds, .. } => kinds.contains(&kind),
        }
    }

    pub fn is_inferred(&self) -> bool {
        matches!(self.origin, Origin::Inferred { .. })
    }

    pub fn sections_of(&self, kind: Kind) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.kind == kind)
    }

    pub fn main(&self, kind: Kind) -> Option<&Section> {
        self.sections_of(kind).find(|section| section.role == Role::Main)
    }

    pub fn section(&self, kind: Kind, scope: &Scope) -> Option<&Section> {
        self.sections_of(kind).find(|section| section.scope == *scope)
    }

    /// A fact of the main scope, unless it is known to be absent.
    pub fn fact(&self, kind: Kind, name: &str) -> Option<&Fact> {
        self.main(kind)?.facts.get(name).filter(|fact| fact.is_present())
    }

    /// The main packages, of the kind that downgrades and findings are about.
    pub fn with_findings(&self) -> Option<&Section> {
        self.mains().find(|section| section.kind.has_findings)
    }

    /// The version of an interpreter: as its packages show it, or its banner, or its own package.
    pub fn runtime(&self, name: &str) -> Option<&str> {
        let (hosted, others): (Vec<_>, Vec<_>) =
            self.mains().partition(|section| section.kind.runtime == Some(name));
        let mut programs = others.into_iter().filter(|section| section.kind.supplies_programs());
        let shown = hosted.into_iter().find_map(|section| section.runtime.as_deref());
        let stated = programs.find_map(|section| section.facts.get(name)?.value.text());
        let is_fuller = shown.zip(stated).is_some_and(|(a, b)| version::abbreviates(a, b));
        if is_fuller { stated } else { shown.or(stated) }
    }

    /// The main section of each kind.
    pub fn mains(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.role == Role::Main)
    }

    /// The kinds that it has a section of.
    pub fn kinds(&self) -> std::collections::BTreeSet<Kind> {
        self.sections.iter().map(|section| section.kind).collect()
    }

    /// Every scope's name, once.
    pub fn scopes(&self) -> std::collections::BTreeSet<&Scope> {
        self.sections.iter().map(|section| &section.scope).collect()
    }

    /// The scope that a user means: by its whole name, or by its last part if only one ends so.
    pub fn scope_named(&self, name: &str) -> Option<Scope> {
        let (scopes, exact) = (self.scopes(), Scope::named(name));
        if scopes.iter().any(|scope| scope.is_within(&exact)) {
            return Some(exact);
        }
        let mut by_leaf = scopes.into_iter().filter(|scope| scope.leaf() == name);
        let only = by_leaf.next()?;
        by_leaf.next().is_none().then(|| only.clone())
    }

    /// Makes `scope` the main one. Other scopes go, but for those that enclose it and for
    /// the main scope of each kind that it has nothing to say about.
    pub fn narrow_to(&mut self, scope: &Scope) {
        let jobs = self.jobs();
        for kind in self.kinds() {
            let closeness = |section: &Section| {
                let main = section.role == Role::Main;
                let inside = section.scope.is_within(scope) && section.role != Role::Throwaway;
                let around = scope.is_within(&section.scope);
                let elsewhere = main
                    && section.scope.is_top_level()
                    && jobs.of(&section.scope).is_none_or(|job| Some(job) == jobs.of(scope));
                [section.scope == *scope, inside && main, inside, around, elsewhere]
            };

            let chosen = self
                .sections_of(kind)
                .filter(|section| closeness(section).contains(&true))
                .max_by_key(|section| (closeness(section), section.facts.len()))
                .map(|section| section.scope.clone());
            self.sections
                .retain(|section| section.kind != kind || Some(&section.scope) == chosen.as_ref());
        }
        for section in &mut self.sections {
            section.role = Role::Main;
        }
        self.listed_jobs.clear();
        let kept = self.with_findings().map(|section| section.scope.clone());
        self.downgrades.retain(|downgrade| Some(&downgrade.scope) == kept.as_ref());
    }

    /// `new.log:91`, or for an archive or folder `run.zip/2_test.txt:91`.
    pub fn cite(&self, at: Location) -> String {
        match self.files.get(at.file) {
            Some(file) => format!("{}/{file}:{}", self.name.trim_end_matches('/'), at.line),
            None => format!("{}:{}", self.name, at.line),
        }
    }

    /// `line 91`, or for an archive or folder `2_test.txt:91`.
    pub fn cite_within(&self, at: Location) -> String {
        match self.files.get(at.file) {
            Some(file) => format!("{file}:{}", at.line),
            None => format!("line {}", at.line),
        }
    }

    /// The lines that were kept from around a place, in order.
    pub fn lines_around(&self, at: Location) -> std::collections::BTreeMap<Location, &str> {
        let first = Location { line: at.line.saturating_sub(Excerpts::CONTEXT), ..at };
        let near = first..=at.plus(Excerpts::CONTEXT);
        let step = self.steps[..self.steps.partition_point(|step| step.at <= at)].last();
        let kept =
            step.into_iter().flat_map(|step| [&step.commands, &step.tail]).flat_map(|lines| {
                let from_first = lines[lines.partition_point(|line| line.at < first)..].iter();
                from_first.take_while(|line| near.contains(&line.at))
            });
        let kept = kept.map(|line| (line.at, line.text.as_str()));
        kept.chain(self.excerpts.0.range(near.clone()).map(|(at, text)| (*at, text.as_str())))
            .collect()
    }

    /// The sections with this machine's folders replaced by placeholders, as diffs and locks need them.
    pub fn portable_sections(&self) -> Vec<Section> {
        self.sections
            .iter()
            .map(|section| section.with_text(|text| self.roots.portable(text)))
            .collect()
    }
}
