//! How CMake's options behave: which changes mean nothing, and the flag that undoes one.

use std::collections::BTreeSet;

use crate::ecosystem::native::CMAKE_OPTION;
use crate::model::{Change, PackageSource, Remedy, Rules, Side, Snapshot};
use crate::text::{pattern, shell::quoted};

pub struct Options;

impl Rules for Options {
    fn is_respelt(&self, name: &str, old: &str, new: &str) -> bool {
        let sets =
            pattern!("TARGETS|(?:^|_)ARCH|FAMILIES|COMPONENTS|ENABLE_(?:PROJECTS|RUNTIMES)$");
        switch(old).is_some_and(|old| Some(old) == switch(new))
            || (name == "CMAKE_BUILD_TYPE" && old.eq_ignore_ascii_case(new))
            || (name.contains("FLAGS") && old.split_whitespace().eq(new.split_whitespace()))
            || (old.contains('/') && old.trim_end_matches('/') == new.trim_end_matches('/'))
            || (sets.is_match(name) && items(old) == items(new))
    }

    fn is_noise(&self, change: &Change, build: &Snapshot) -> bool {
        is_run_number(change) || is_own_commit(change, build) || is_own_version(change, build)
    }

    fn undo(&self, change: &Change) -> Option<Remedy> {
        let name = quoted(&change.name);
        Some(Remedy::Configure(match change.old.text() {
            Some(old) if name == "CMAKE_GENERATOR" => format!("-G {}", quoted(old)),
            Some(old) => format!("-D{name}={}", quoted(old)),
            None if change.old.present().is_none() => format!("-U{name}"),
            None => return None,
        }))
    }
}

/// What `if()` makes of one of its constants. Other numbers and the empty text may mean more.
pub fn switch(value: &str) -> Option<bool> {
    match value.to_ascii_uppercase().as_str() {
        "ON" | "TRUE" | "YES" | "Y" | "1" => Some(true),
        "OFF" | "FALSE" | "NO" | "N" | "0" => Some(false),
        _ => None,
    }
}

fn items(list: &str) -> BTreeSet<&str> {
    list.split([';', ',', ' ']).filter(|item| !item.is_empty()).collect()
}

pub fn is_target_list(change: &Change) -> bool {
    let names = pattern!("GPU_TARGETS$|GPU_FAMILIES$|(?:CUDA|HIP|ROCM)_ARCH");
    change.kind == CMAKE_OPTION && names.is_match(&change.name)
}

fn is_run_number(change: &Change) -> bool {
    let is_count = |side: &Side| {
        side.text().is_some_and(|text| pattern!("^[0-9][0-9._:TZ-]*$").is_match(text))
    };
    let names = pattern!(
        "(?:^|_)(?:(?:BUILD|RUN|JOB|PIPELINE)_?(?:I?ID|NUM|NUMBER|ATTEMPT|DATE|TIME|TIMESTAMP)|DATE_EPOCH)$"
    );
    is_count(&change.old)
        && is_count(&change.new)
        && names.is_match(&change.name.to_ascii_uppercase())
}

/// A dependency's commit is drift, so the value or the whole name must say that this one is the project's.
fn is_own_commit(change: &Change, build: &Snapshot) -> bool {
    let hash = pattern!("[0-9a-f]{7,40}");
    let Some((old, new)) = change.old.text().zip(change.new.text()) else { return false };
    let Some(commit) = hash.find(new).map(|found| found.as_str()) else { return false };
    let names = pattern!(
        "^(?:CI_|GIT_|SOURCE_|GITHUB_)*(?:COMMIT|SHA1?|HASH|REV|REVISION)(?:_(?:ID|SHA1?|HASH))?$|(?:^|_)BUILD_COMMIT$"
    );
    let is_stated = build
        .commit
        .as_ref()
        .is_some_and(|own| own.text.starts_with(commit) || commit.starts_with(&own.text));
    hash.replace(old, "") == hash.replace(new, "")
        && (is_stated || names.is_match(&change.name.to_ascii_uppercase()))
}

/// Python's build back ends hand the project's version to CMake.
fn is_own_version(change: &Change, build: &Snapshot) -> bool {
    let packages = build.sections.iter().flat_map(|section| section.present());
    let mut own = packages.filter(|(_, fact)| fact.package.source == PackageSource::Project);
    let names = pattern!("^(?:SKBUILD_|CMAKE_)?PROJECT_VERSION(?:_FULL)?$");
    change.old.present().is_some()
        && change.new.present().is_some()
        && change.name.contains("VERSION")
        && (names.is_match(&change.name)
            || own.any(|(_, fact)| Some(&fact.value) == change.new.value()))
}
