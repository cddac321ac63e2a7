//! The dependencies that a build fetches for itself: submodules, FetchContent, CPM, Conan and vcpkg.

use std::collections::BTreeSet;

use crate::ecosystem::native::SOURCE_PACKAGE;
use crate::ecosystem::native::kind::is_commit;
use crate::model::Location;
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::shell::Invocation;
use crate::text::{base_name, pattern, starts_with_any};

pub const READER: Registration = Registration::starting::<Sources>(&[
    "Submodule path '",
    "Cloning into '",
    "HEAD is now at ",
    "dst='",
    "-- CPM:",
    "Requirements",
    "Build requirements",
    "Test requirements",
    "The following packages ",
]);

const VCPKG_PLANS: &[&str] = &[
    "The following packages will be built and installed:",
    "The following packages will be rebuilt:",
    "The following packages are already installed:",
];
/// How many lines may come between a clone and its checkout.
const CLONE_REACH: u64 = 40;
/// For how many lines of a script's output `git submodule status` is awaited.
const PATIENCE: usize = 2000;
const MOST_NAMES: usize = 2000;

#[derive(Default)]
struct Sources {
    list: Option<List>,
    awaits_status: usize,
    is_dry_run: bool,
    /// The dependency that FetchContent is cloning.
    clone: Option<(String, Location)>,
    /// Those that have a version, which a later commit or a build tool of that name must not replace.
    stated: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    ConanLibraries,
    ConanTools,
    Vcpkg,
}

impl Reader for Sources {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        self.awaits_status = self.awaits_status.saturating_sub(1);
        let row = match self.list {
            Some(List::Vcpkg) => port(line.text),
            Some(_) => reference(line.text),
            None => None,
        };
        if let Some((name, version)) = row {
            if self.list != Some(List::ConanTools) || !self.stated.contains(name) {
                self.state(name, version, line.at, events);
            }
        } else {
            self.list = self.heading(line.text);
            self.read(line, events);
        }
        self.after_script()
    }

    fn script(&mut self, commands: &[Invocation], _: Location, _: &mut Events) {
        let prints_status = |it: &Invocation| {
            let is_bare = it.words.last().is_some_and(|word| word == "submodule");
            it.program() == "git" && it.has(&["submodule"]) && (is_bare || it.has(&["status"]))
        };
        self.awaits_status = if commands.iter().any(prints_status) { PATIENCE } else { 0 };
        self.is_dry_run =
            commands.iter().any(|it| it.program() == "vcpkg" && it.has(&["--dry-run"]));
    }

    fn after_script(&self) -> Next {
        Next::line_if(self.list.is_some() || self.awaits_status > 0)
    }

    fn end(&mut self, _events: &mut Events) {
        *self = Sources::default();
    }
}

impl Sources {
    fn heading(&self, text: &str) -> Option<List> {
        match text {
            "Requirements" | "Test requirements" => Some(List::ConanLibraries),
            "Build requirements" => Some(List::ConanTools),
            _ => (starts_with_any(text, VCPKG_PLANS) && !self.is_dry_run).then_some(List::Vcpkg),
        }
    }

    fn read(&mut self, &Line { text, at, .. }: &Line, events: &mut Events) {
        let status = if self.awaits_status > 0 { submodule_status(text) } else { None };
        if let Some((path, commit)) = status.or_else(|| submodule_update(text)) {
            events.fact(at, SOURCE_PACKAGE, path, commit);
        } else if let Some((name, version)) = cpm(text) {
            self.state(&name.to_ascii_lowercase(), version, at, events);
        } else if let Some(folder) = text.strip_prefix("Cloning into '") {
            // The dependency's own submodules come after its checkout.
            self.clone = folder.strip_suffix("-src'...").map(|it| (base_name(it).to_owned(), at));
        } else if let Some((name, version)) = self.fetched(text, at)
            && !self.stated.contains(&name)
        {
            events.fact(at, SOURCE_PACKAGE, &name, version);
        }
    }

    /// The commit that FetchContent checked out, or the version in the name of its download.
    fn fetched<'a>(&mut self, text: &'a str, at: Location) -> Option<(String, &'a str)> {
        if let Some(rest) = text.strip_prefix("HEAD is now at ") {
            let (name, cloned_at) = self.clone.take()?;
            let commit = rest.split([' ', '.']).next()?;
            return (is_commit(commit) && at <= cloned_at.plus(CLONE_REACH))
                .then_some((name, commit));
        }
        let (folder, file) = text.strip_prefix("dst='")?.split_once("-populate-prefix/src/")?;
        let version = pattern!(r"[0-9a-f]{40}|[0-9]+(?:\.[0-9]+)+").find(file)?;
        Some((base_name(folder).to_owned(), version.as_str()))
    }

    fn state(&mut self, name: &str, version: &str, at: Location, events: &mut Events) {
        if self.stated.len() < MOST_NAMES {
            self.stated.insert(name.to_owned());
        }
        events.fact(at, SOURCE_PACKAGE, name, version);
    }
}

/// `Submodule path 'third_party/fmt': checked out '3f1c9a7…'`
fn submodule_update(text: &str) -> Option<(&str, &str)> {
    let (path, rest) = text.strip_prefix("Submodule path '")?.split_once("': checked out '")?;
    rest.strip_suffix('\'').filter(|commit| is_commit(commit)).map(|commit| (path, commit))
}

/// `3f1c9a7… third_party/fmt (10.2.1)`. With a `-` in front it is not checked out.
fn submodule_status(text: &str) -> Option<(&str, &str)> {
    let (commit, rest) = text.trim_start_matches('+').split_once(' ')?;
    let path = rest.split(" (").next()?;
    (commit.len() >= 40 && is_commit(commit) && !path.contains(' ')).then_some((path, commit))
}

/// `-- CPM: Adding package fmt@10.2.1 (10.2.1)`. Without a version, the Git tag in brackets counts.
fn cpm(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix("-- CPM:")?;
    let (_, rest) = rest.split_once("dding package ").or(rest.split_once("sing local package "))?;
    let (name, rest) = rest.split_once('@')?;
    let (version, details) = rest.split_once(" (").unwrap_or((rest, ""));
    let tag = details.split([' ', ')']).next().filter(|it| !it.contains('/'));
    let has_version = !matches!(version, "" | "0") && !tag.is_some_and(is_commit);
    let value = if has_version { version } else { tag? };
    (!value.is_empty()).then_some((name, value))
}

/// Conan's `zlib/1.3.1#f52e03ae - Cache`, or `zlib/1.2.11 from 'conan-center' - Cache`.
fn reference(text: &str) -> Option<(&str, &str)> {
    let parts = pattern!(r"^([a-z0-9_][\w.+-]*)/([\w.+-]+)(?:[@#:]\S*)?(?: from .*)? - [A-Z]");
    let (_, [name, version]) = parts.captures(text)?.extract();
    Some((name, version))
}

/// vcpkg's `* fmt[core]:x64-linux@10.2.1#2`, which before 2024 had ` -> ` for the `@`.
fn port(text: &str) -> Option<(&str, &str)> {
    let parts = pattern!(r"^(?:\* )?([a-z0-9-]+)(?:\[[^\]]*\])?:[\w-]+(?:@| -> )(\S+)");
    let (_, [name, version]) = parts.captures(text)?.extract();
    Some((name, version))
}
