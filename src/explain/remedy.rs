//! The pin or flag that puts one change back.

use super::candidate::{Candidate, Thing, is_target_list};
use super::case::Case;
use crate::diff::Change;
use crate::snapshot::{Kind, PackageSource};

pub fn of(case: &Case, candidate: &Candidate) -> Option<String> {
    let change = candidate.change();
    let option = match candidate.thing {
        Thing::Target(_) => case.diff.known().find(|change| is_target_list(change)),
        _ => candidate.changes.iter().copied().find(|change| change.kind == Kind::CmakeOption),
    };
    if let Some(option) = option {
        return flag(option);
    }
    undo(change).filter(|_| change.old.present().is_some() || candidate.is_known())
}

/// The remedy for a change on its own.
pub fn undo(change: &Change) -> Option<String> {
    if change.kind == Kind::CmakeOption {
        return flag(change);
    }
    let name = &change.name;
    let Some(was) = change.old.present() else { return Some(format!("build without {name}")) };
    Some(match (change.kind, was.value.text(), &was.package.source) {
        (Kind::PythonPackage, _, PackageSource::Url(url)) => format!("{name} @ {url}"),
        (Kind::PythonPackage, Some(old), _) => format!("{name}=={old}"),
        (Kind::CondaPackage | Kind::SystemPackage, Some(old), _) => format!("{name}={old}"),
        (Kind::Compiler, Some(old), _) => format!("build with {old}"),
        (Kind::GpuTarget, ..) => format!("build for {name} again"),
        (_, Some(old), _) if change.new.present().is_none() => format!("install {name} {old}"),
        (_, Some(old), _) => format!("use {name} {old}"),
        (_, None, _) => format!("install {name}"),
    })
}

/// Quoted for a POSIX shell, since a list holds semicolons and a log may hold anything.
fn flag(option: &Change) -> Option<String> {
    let quoted = |text: &str| shlex::try_quote(text).ok().map(String::from);
    let name = quoted(&option.name)?;
    match option.old.text() {
        Some(old) if option.name == "CMAKE_GENERATOR" => Some(format!("-G {}", quoted(old)?)),
        Some(old) => Some(format!("-D{name}={}", quoted(old)?)),
        None => Some(format!("build without -D{name}")),
    }
}
