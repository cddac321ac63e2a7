//! The things that changed. One thing may be several changes: a package, its banner, and the
//! option that chose it.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use super::knowledge::{libraries, lists};
use crate::diff::{Change, ChangeKind, Diff};
use crate::snapshot::version::{self, Bump};
use crate::snapshot::{Kind, Role, Scope, python_name};
use crate::text::pattern;

/// An index into [`Candidates::all`].
pub type Id = usize;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Thing {
    Python,
    /// The C and C++ compilers of the host.
    Compiler,
    Cuda,
    Hip,
    /// A package, library or program.
    Named(String),
    Option(String),
    Target(String),
    Other(Kind, String),
}

pub struct Candidate<'a> {
    pub thing: Thing,
    /// Never empty. The first is the one that reports show.
    pub changes: Vec<&'a Change>,
}

pub struct Candidates<'a> {
    pub all: Vec<Candidate<'a>>,
    by_thing: HashMap<Thing, Id>,
}

/// What the failure shows of where it happened, which picks among the changes to one thing.
#[derive(Default)]
pub struct Setting {
    /// The language that was being compiled, as CMake names it.
    pub language: Option<&'static str>,
    /// Whether it was in an environment made to build one package.
    pub isolated: bool,
    /// The jobs that did not fail.
    pub other_jobs: Vec<Scope>,
}

impl<'a> Candidates<'a> {
    pub fn new(diff: &'a Diff, setting: &Setting) -> Self {
        let lists_targets = diff.known().any(|change| change.kind == Kind::GpuTarget);
        let is_elsewhere = |change: &Change| {
            let in_other_job = |scope| setting.other_jobs.iter().any(|job| is_within(scope, job));
            change.scopes.iter().all(in_other_job)
        };
        let mut things: BTreeMap<Thing, Vec<&Change>> = BTreeMap::new();
        for change in &diff.changes {
            // A check that flipped is an effect, and a list of targets is its targets.
            let is_effect =
                change.kind == Kind::CmakeCheck || (lists_targets && is_target_list(change));
            if !is_effect && !is_elsewhere(change) {
                let whole = plugin(diff, change).or_else(|| front_end(diff, change));
                things.entry(whole.unwrap_or_else(|| thing_of(change))).or_default().push(change);
            }
        }
        let mut all = Vec::new();
        let mut by_thing = HashMap::new();
        for (thing, mut changes) in things {
            changes.sort_by_key(|change| prominence(change, setting));
            by_thing.insert(thing.clone(), all.len());
            if matches!(thing, Thing::Named(_)) {
                for change in changes.iter().filter(|change| {
                    matches!(change.kind, Kind::CondaPackage | Kind::PythonPackage)
                }) {
                    by_thing.entry(Thing::Named(change.name.clone())).or_insert(all.len());
                }
            }
            all.push(Candidate { thing, changes });
        }
        Candidates { all, by_thing }
    }

    /// The candidate for a thing that is known to have changed.
    pub fn find(&self, thing: &Thing) -> Option<Id> {
        self.find_any(thing).filter(|id| self.all[*id].is_known())
    }

    /// Also one that only one of the logs shows.
    pub fn find_any(&self, thing: &Thing) -> Option<Id> {
        self.by_thing.get(thing).copied()
    }

    pub fn named(&self, name: &str) -> Option<Id> {
        self.find(&Thing::Named(name.to_owned()))
    }

    /// Python, if it moved by more than a patch.
    pub fn python(&self) -> Option<Id> {
        self.find(&Thing::Python).filter(|id| self.all[*id].change().bump() != Some(Bump::Patch))
    }

    pub fn known(&self) -> impl Iterator<Item = (Id, &Candidate<'a>)> {
        self.all.iter().enumerate().filter(|(_, candidate)| candidate.is_known())
    }
}

impl<'a> Candidate<'a> {
    pub fn change(&self) -> &'a Change {
        self.changes[0]
    }

    pub fn label(&self) -> String {
        label(self.change())
    }

    pub fn is_known(&self) -> bool {
        self.change().how != ChangeKind::Unknown
    }

    pub fn is_of(&self, kind: Kind) -> bool {
        self.changes.iter().any(|change| change.kind == kind)
    }

    /// Whether C or C++ code could be using it.
    pub fn is_library(&self) -> bool {
        let kinds = [Kind::CmakePackage, Kind::SystemPackage, Kind::CondaPackage];
        matches!(self.thing, Thing::Named(_)) && kinds.iter().any(|kind| self.is_of(*kind))
    }

    /// Whether the old build was before `version` and the new one has reached it.
    pub fn reaches(&self, version: &str) -> bool {
        let change = self.change();
        let order =
            |text: Option<&str>| version::compare(Kind::Tool, text?.rsplit(' ').next()?, version);
        order(change.old.text()) == Some(Ordering::Less)
            && order(change.new.text()).is_some_and(Ordering::is_ge)
    }
}

/// A change's name, with its kind where the name alone does not show it.
pub fn label(change: &Change) -> String {
    match change.kind {
        Kind::Compiler => format!("{} compiler", change.name.replace("CXX", "C++")),
        Kind::GpuTarget => format!("GPU target {}", change.name),
        _ => change.name.clone(),
    }
}

pub fn is_target_list(change: &Change) -> bool {
    let names = pattern!("GPU_TARGETS$|GPU_FAMILIES$|(?:CUDA|HIP|ROCM)_ARCH");
    change.kind == Kind::CmakeOption && names.is_match(&change.name)
}

fn is_within(scope: &Scope, job: &Scope) -> bool {
    *job != Default::default() && scope.is_within(job)
}

/// pytest's header calls `pytest-cov` by `cov`, and `anyio` by its own name.
fn plugin(diff: &Diff, change: &Change) -> Option<Thing> {
    let name = python_name(change.name.strip_prefix("pytest:")?);
    let is_package = diff.changes.iter().any(|other| {
        other.kind == Kind::PythonPackage
            && other.name == name
            && other.new.text() == change.new.text()
    });
    Some(Thing::Named(if is_package { name } else { format!("pytest-{name}") }))
}

/// `pydantic-core` moves in step with `pydantic`, and cannot be pinned without it.
fn front_end(diff: &Diff, change: &Change) -> Option<Thing> {
    let name = change.name.strip_suffix("-core").filter(|_| change.kind == Kind::PythonPackage)?;
    let moved = diff.known().any(|other| other.kind == change.kind && other.name == name);
    moved.then(|| Thing::Named(name.to_owned()))
}

fn thing_of(change: &Change) -> Thing {
    let name = change.name.as_str();
    let of_language = |language: &str| match language {
        "C" | "CXX" | "CUDA_HOST" => Some(Thing::Compiler),
        "CUDA" => Some(Thing::Cuda),
        "HIP" => Some(Thing::Hip),
        _ => None,
    };
    match change.kind {
        Kind::Compiler => of_language(name).unwrap_or(Thing::Other(change.kind, name.to_owned())),
        Kind::CmakeOption => {
            let chosen =
                name.strip_prefix("CMAKE_").and_then(|name| name.strip_suffix("_COMPILER"));
            chosen.and_then(of_language).unwrap_or(Thing::Option(name.to_owned()))
        }
        Kind::GpuTarget => Thing::Target(name.to_owned()),
        Kind::Platform | Kind::CmakeCheck => Thing::Other(change.kind, name.to_owned()),
        Kind::PythonPackage => Thing::Named(name.to_owned()),
        Kind::Tool | Kind::CmakePackage | Kind::CondaPackage | Kind::SystemPackage => {
            let stem = libraries::stem(name);
            let is_library = matches!(change.kind, Kind::CmakePackage | Kind::SystemPackage)
                || (change.kind == Kind::CondaPackage && name.starts_with("lib"));
            toolchain(&stem).unwrap_or(Thing::Named(if is_library {
                stem
            } else {
                name.replace('_', "-")
            }))
        }
    }
}

/// The part of the toolchain that a program or package is.
pub fn toolchain(stem: &str) -> Option<Thing> {
    let parts = [
        ("python pythoninterp cpython python_abi", Thing::Python),
        ("gcc g++ gxx cc c++ clang clang++ gcc_linux gxx_linux", Thing::Compiler),
        ("nvcc cuda cudatoolkit cuda-nvcc cuda-toolkit cuda-version", Thing::Cuda),
        ("hip hipcc rocm", Thing::Hip),
    ];
    parts.into_iter().find(|(names, _)| lists(names, stem)).map(|(_, thing)| thing)
}

/// Orders the changes to one thing: what can be pinned comes before its banner.
fn prominence(change: &Change, setting: &Setting) -> impl Ord + use<> {
    let kinds: &[Kind] = match thing_of(change) {
        Thing::Python => &[Kind::CondaPackage, Kind::Tool],
        Thing::Named(_) => {
            &[Kind::PythonPackage, Kind::CondaPackage, Kind::CmakePackage, Kind::Tool]
        }
        _ => &[Kind::Compiler, Kind::Tool],
    };
    (
        change.how == ChangeKind::Unknown,
        kinds.iter().position(|kind| *kind == change.kind).unwrap_or(kinds.len()),
        (change.role == Role::Throwaway) != setting.isolated,
        change.name != setting.language.unwrap_or("CXX"),
        !change.is_main(),
        change.name.len(),
    )
}
