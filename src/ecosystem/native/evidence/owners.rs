//! Says which library or part of the toolchain a header, a script or a symbol belongs to.

use super::usage::{self, Requests};
use crate::ecosystem::native::CMAKE_PACKAGE;
use crate::ecosystem::native::catalogue::{C_LIBRARY, HEADERS, PREFIXES};
use crate::ecosystem::native::names::{self, CUDA, HOST_COMPILER, SYSROOT};
use crate::explain::expert::{Case, Form, Id, Word};
use crate::model::Identity;
use crate::text::{hyphenated, keys_listing, lists, pattern};

/// Whether a file was installed, and is no part of the project.
pub fn is_installed(case: &Case, path: &str) -> bool {
    let usual = pattern!(concat!(
        r"^/usr/(?:local/)?(?:include|lib|share|cuda[^/]*)/|^/opt/.*/(?:include|lib)/|/include/c\+\+/",
        r"|/_deps/|/share/cmake|/sysroot/|/lib/(?:gcc|clang|cmake)/|/vcpkg_installed/|/\.conan2?/",
        r"|/(?:\.?env|envs/[^/]+|(?:mini|ana|micro)(?:conda|forge|mamba)3?)/(?:bin/\.\./)?",
        r"(?:include|lib|share|targets)/",
    ));
    let is_in_environment = |(prefix, _): (&str, &str)| {
        let options = ["-p", "--prefix"].map(|option| format!(" {option} {prefix} "));
        usage::commands(case.builds.new).any(|it| options.iter().any(|option| it.contains(option)))
    };
    let path = path.replace('\\', "/");
    usual.is_match(&path) || path.split_once("/include/").is_some_and(is_in_environment)
}

/// The change that a header or a CMake script is part of, or that a script looks for.
pub fn of_file(case: &Case, path: &str) -> Option<Id> {
    let path = path.replace('\\', "/");
    let script = pattern!(r"(?:^|/)(?:Find([^/]+)|([^/]+?)-?(?:[Cc]onfig|[Tt]argets))\.cmake$");
    if let Some(found) = script.captures(&path) {
        return library(case, found.get(1).or(found.get(2))?.as_str());
    }
    if path.contains("/sysroot/") {
        return case.candidates.find(&SYSROOT);
    }
    let (prefix, inside) = ["/include/", "/lib/cmake/"].iter().find_map(|f| path.rsplit_once(f))?;
    if inside.starts_with("c++/") || pattern!("/lib/(?:gcc|clang)/").is_match(&path) {
        return case.candidates.find(&HOST_COMPILER);
    }
    if pattern!("/targets/[a-z0-9_]+-linux$").is_match(prefix) {
        return case.candidates.find(&CUDA);
    }
    if prefix == "/usr" && is_system_header(inside.trim_start_matches(|c| c != '/')) {
        return case.candidates.find(&SYSROOT);
    }
    // The folders above an environment are named after the project.
    let folders = prefix.rsplit('/').take(4).take_while(|it| !lists("env .env src usr work", it));
    let id =
        of_header(case, inside).or_else(|| folders.into_iter().find_map(|it| library(case, it)))?;
    (is_installed(case, &path) || !Requests::of(case).is_incidental(case, id)).then_some(id)
}

/// The change that supplies a header, as `#include` names it.
pub fn of_header(case: &Case, header: &str) -> Option<Id> {
    if is_system_header(header) {
        return case.candidates.find(&SYSROOT);
    }
    let head = header.split(['/', '.']).next()?;
    let first_word = head.split(['_', '-']).next()?;
    library(case, head).or_else(|| library(case, first_word))
}

fn is_system_header(header: &str) -> bool {
    let system = pattern!(concat!(
        r"^/?(?:(?:sys|bits|linux|asm|asm-generic|net|netinet|arpa|rpc|gnu)/",
        r"|(?:unistd|fcntl|signal|pthread|threads|dlfcn|stdio|stdlib|string|time|math|x?locale)\.h$)",
    ));
    system.is_match(header)
}

/// The changed library or toolkit that goes by a name.
pub fn library(case: &Case, name: &str) -> Option<Id> {
    let stem = names::stem(name);
    if lists("python c++", &stem) {
        return None;
    }
    if let Some(thing) = toolchain(case, &stem) {
        return case.candidates.find(&thing);
    }
    let others = keys_listing(HEADERS, &stem).map(str::to_owned);
    let names = [stem.clone(), hyphenated(name)].into_iter().chain(others);
    let mut found = names.filter_map(|name| case.candidates.named(&name));
    found.find(|id| usage::is_library(case.candidate(*id)))
}

pub fn toolchain(case: &Case, stem: &str) -> Option<Identity> {
    case.runtime_named(stem).or_else(|| names::toolchain(stem))
}

/// Whether the C library or the kernel's headers supply a function, a macro or a header.
pub fn is_systems(name: &str) -> bool {
    let families = pattern!(concat!(
        "^(?:pthread_|posix_|thrd_|__libc_|__isoc[0-9]+_|__[a-z]+_(?:finite|hook)$|SYS_|__NR_|SIOC",
        "|(?:MIN)?SIG[A-Z]+$|(?:O|F|AT|SO|MAP|MADV|MFD|PR|TCP|IPV6|CLONE|CLOCK|STATX|GRND|PTHREAD)_)",
    ));
    lists(C_LIBRARY, name) || families.is_match(name) || is_system_header(name)
}

/// The changed library whose symbols begin as a word does, by the catalogue.
fn by_prefix(case: &Case, word: &Word) -> Option<Id> {
    let begins = |prefix: &str| match word.text.strip_prefix(prefix) {
        Some("") => word.rest.starts_with("::") || prefix.len() > 5,
        Some(rest) => {
            prefix.ends_with('_') || rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase())
        }
        None => false,
    };
    let mut changed = PREFIXES.iter().filter_map(|(stem, prefixes)| {
        prefixes.split(' ').any(begins).then(|| case.candidates.named(stem))?
    });
    changed.next()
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
    let mut stems = [lower.clone(), head.to_owned()].into_iter().chain(stems);
    let listed = by_prefix(case, word);
    let id = listed.or_else(|| stems.find_map(|stem| case.candidates.named(&stem)))?;
    let is_code = listed.is_some()
        || prefix.is_some()
        || head.len() < lower.len()
        || word.rest.starts_with("::")
        || word.rest.starts_with('/');
    let (candidate, requests) = (case.candidate(id), Requests::of(case));
    // A system holds hundreds of packages that are named `file`, `make` or `less`.
    let is_distinct = candidate.is_of(CMAKE_PACKAGE)
        || candidate.changes.iter().any(|change| change.name.starts_with("lib"))
        || (usage::is_native(case) && (listed.is_some() || requests.uses(candidate)));
    let form = match () {
        () if versioned => Form::Exact,
        () if !is_distinct || lists("threads git", &lower) => return None,
        // A tool may need a library that has the name of the project itself.
        () if usage::is_native(case) && requests.is_incidental(case, id) => Form::Prose,
        () if is_code => Form::Exact,
        () if word.advises => Form::Advice,
        () => Form::Prose,
    };
    Some((id, form))
}
