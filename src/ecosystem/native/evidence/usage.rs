//! What the logs show of how a build is made: its commands, and the libraries that it asks for.

use std::collections::HashSet;

use crate::ecosystem::native::{CMAKE_PACKAGE, names};
use crate::explain::expert::{Case, Id, programs};
use crate::model::{Identity, Snapshot, Speaker, Step, Thing};
use crate::text::lists;

/// Programs that run a native build. They pass on what others say.
pub const BUILD_TOOLS: &str = "cmake ninja make gmake ctest meson configure autoreconf";
/// Other packages that a build asks for, and that bring it no headers.
const HELPERS: &str = "autoconf automake libtool tool pkg-config pkgconf m4 git ccache sccache perl \
    pip setuptools wheel lld mold threads patch sed";

pub fn commands(build: &Snapshot) -> impl Iterator<Item = &str> {
    build.steps.iter().flat_map(|step| &step.commands).map(|command| command.text.as_str())
}

/// Whether both logs state one commit.
pub fn is_same_source(case: &Case) -> bool {
    case.contrast.same_commit() == Some(true)
}

/// Whether what is to be explained came from a native build, and not from a script.
pub fn is_native(case: &Case) -> bool {
    let runs_build_tool =
        |step: &Step| programs::of(step).iter().any(|program| lists(BUILD_TOOLS, program));
    match case.main_clues().next().map(|clue| &clue.symptom) {
        Some(it) if it.place().is_some_and(|place| place.extension() == "rs") => false,
        Some(it) if it.speaker.is_runtime() => false,
        Some(it) if it.speaker != Speaker::Other => true,
        _ if case.breakdown.is_some() => case.step().is_some_and(runs_build_tool),
        _ => case.builds.new.steps.iter().any(runs_build_tool),
    }
}

/// An interpreter's packages bring no headers to the system's folders.
pub fn is_library(thing: &Thing) -> bool {
    let mut kinds = thing.changes.iter().map(|change| change.kind);
    kinds.any(|kind| kind.is_sought || (kind.is_package() && kind.runtime.is_none()))
}

/// The words of both builds' commands. An environment holds far more than a build asks for.
pub struct Requests<'a> {
    anywhere: HashSet<&'a str>,
    /// The stems of those that build, such as the `png` of `--with-png`.
    in_work: HashSet<String>,
}

impl<'a> Requests<'a> {
    pub fn of(case: &Case<'a>) -> Self {
        let builds = [case.builds.old, case.builds.new];
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.+-".contains(c);
        let words =
            builds.into_iter().flat_map(commands).flat_map(|it| it.split(|c| !is_in_name(c)));
        let work = case.builds.new.steps.iter().filter(|step| programs::is_work(step));
        let flags = work.flat_map(|step| &step.commands).flat_map(|it| it.text.split(' '));
        let enabled = flags.filter_map(|flag| {
            let mut starts = ["--with-", "--enable-", "-l"].into_iter();
            starts.find_map(|start| flag.strip_prefix(start))?.split('=').next()
        });
        Requests { anywhere: words.collect(), in_work: enabled.map(names::stem).collect() }
    }

    /// Whether a command names one of its packages.
    pub fn has(&self, thing: &Thing) -> bool {
        thing.changes.iter().any(|change| self.anywhere.contains(change.name.as_str()))
    }

    /// Whether the configure looks for it.
    pub fn seeks(&self, thing: &Thing) -> bool {
        thing.is_of(CMAKE_PACKAGE)
            || matches!(thing.identity, Identity::Named(name) if self.in_work.contains(name))
    }

    /// Whether it is a library or a generator that the build asks for.
    pub fn uses(&self, thing: &Thing) -> bool {
        let Identity::Named(name) = thing.identity else { return false };
        let is_tool = lists(BUILD_TOOLS, name) || lists(HELPERS, name);
        !is_tool && is_library(thing) && (self.has(thing) || self.seeks(thing))
    }

    /// Whether the commands show what was asked for, and it is there only for something else.
    pub fn is_incidental(&self, case: &Case, id: Id) -> bool {
        let thing = case.candidate(id);
        let is_peer = |other: &Thing| other.is_of(thing.change().kind) && self.has(other);
        !self.has(thing) && !self.seeks(thing) && case.candidates.known().any(|(_, it)| is_peer(it))
    }
}
