//! Says which library or toolchain a header, a symbol or a missing file belongs to.

use crate::ecosystem::native::CMAKE_PACKAGE;
use crate::ecosystem::native::names::{self, HOST_COMPILER, OTHER_STEMS};
use crate::explain::expert::{Case, Clue, Form, Id, Notes, Rule, Word};
use crate::model::{Frame, Identity, Thing};
use crate::text::{hyphenated, keys_listing, lists, pattern};

pub fn changed_owner(case: &Case, frame: &Frame) -> Option<Id> {
    let path = frame.path.replace('\\', "/");
    if ["/include/c++/", "/lib/gcc/", "/lib/clang/"].iter().any(|folder| path.contains(folder)) {
        return case.candidates.find(&HOST_COMPILER);
    }
    let (prefix, inside) = ["/include/", "/lib/cmake/"].iter().find_map(|f| path.rsplit_once(f))?;
    let header = inside.split('/').next()?.split('.').next();
    let folders = header.into_iter().chain(prefix.rsplit('/').take(4)).map(names::stem);
    folders.filter(|stem| !lists("python c++", stem)).find_map(|stem| {
        match toolchain(case, &stem) {
            Some(thing) => case.candidates.find(&thing),
            None => case.candidates.named(&stem).filter(|id| is_library(case.candidate(*id))),
        }
    })
}

/// An interpreter's packages bring no headers to the system's folders.
fn is_library(thing: &Thing) -> bool {
    let mut kinds = thing.changes.iter().map(|change| change.kind);
    kinds.any(|kind| kind.is_sought || (kind.is_package() && kind.runtime.is_none()))
}

fn toolchain(case: &Case, stem: &str) -> Option<Identity> {
    case.runtime_named(stem).or_else(|| names::toolchain(stem))
}

/// A toolchain, program or native library.
pub fn named(case: &Case, word: &Word) -> Option<(Id, Form)> {
    let (name, versioned) = word.without_version();
    let lower = name.to_ascii_lowercase();
    if let Some(thing) = toolchain(case, if lower == "gnu" { "gcc" } else { &lower }) {
        let says_version = versioned || word.rest.starts_with(" version");
        // `C++ 17` is a standard, and no compiler.
        return (says_version && lower != "c++")
            .then_some((case.candidates.find(&thing)?, Form::Exact));
    }
    let head = lower.split(['_', '.']).next().unwrap_or_default();
    // `xmlError` and `gzFile` carry their library's name as C does.
    let prefix =
        name.find(|c: char| c.is_ascii_uppercase()).filter(|at| *at > 1).map(|at| &lower[..at]);
    let stems = [&lower, head, prefix.unwrap_or(head)].map(names::stem);
    let stems = [lower.clone()].into_iter().chain(stems);
    let is_code =
        head.len() < lower.len() || word.rest.starts_with("::") || word.rest.starts_with('/');
    let other_stems =
        keys_listing(if is_code { OTHER_STEMS } else { &[] }, head).map(str::to_owned);
    let id = other_stems.chain(stems).find_map(|stem| case.candidates.named(&stem))?;
    let candidate = case.candidate(id);
    // A system holds hundreds of packages that are named `file`, `make` or `less`.
    let is_distinct = candidate.is_of(CMAKE_PACKAGE)
        || candidate.changes.iter().any(|change| change.name.starts_with("lib"));
    let form = match () {
        () if versioned || (is_distinct && (is_code || prefix.is_some())) => Form::Exact,
        () if !is_distinct || lists("threads git", &lower) => return None,
        () if word.advises => Form::Advice,
        () => Form::Prose,
    };
    Some((id, form))
}

/// A header, library or program that cannot be found.
pub fn weigh_missing(case: &Case, clue: &Clue, notes: &mut Notes) {
    let lacking = pattern!(concat!(
        r"Could NOT find ([^ ]+)|(?:provided by|for package) \x22([^\x22]+)\x22",
        r"|[Pp]ackage '([^']+)'.* not found",
        r"|No package '([^']+)' found|[Dd]ependency \x22?([^ \x22]+)\x22? (?:not found|found: NO)",
        r"|(?:cannot find|unable to find library|library not found for) -l([^ :]+)",
        r"|([^ :/]+)\.so[.0-9]*: cannot open shared|([^ :]+): command not found",
        r"|^'?([^ ':]+\.h[a-z]*)(?:: No such file|' file not found)"
    ));
    let text = clue.text();
    let Some(found) = lacking.captures(&text) else { return };
    let Some(name) = found.iter().skip(1).flatten().next().map(|name| name.as_str()) else {
        return;
    };
    let head = name.split(['/', '.']).next().unwrap_or_default();
    let stem = names::stem(head);
    let other_stems = keys_listing(OTHER_STEMS, &stem).map(str::to_owned);
    let names = [hyphenated(head), stem.clone()].into_iter().chain(other_stems);
    let toolchain = toolchain(case, &stem);
    let found =
        names.map(Identity::Named).chain(toolchain).find_map(|t| case.candidates.find_any(&t));
    // Where the new log does not show it, the error is what says that it went.
    let moved = |id: &Id| {
        case.candidate(*id).is_known() || case.candidate(*id).change().old.present().is_some()
    };
    if let Some(id) = found.filter(moved) {
        notes.cite(
            id,
            Rule::MissingFile,
            clue,
            format!("{} is that `{name}` cannot be found", clue.noun()),
        );
    }
}
