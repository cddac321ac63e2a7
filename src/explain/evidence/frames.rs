//! The change owns the file in which the error arose, or one on the way there.

use super::foretold::is_deprecation;
use super::{Notes, Sign};
use crate::ecosystem::native::names::HOST_COMPILER;
use crate::explain::Reason;
use crate::explain::candidate::{Id, toolchain};
use crate::explain::case::Case;
use crate::explain::clue::{Clue, Role};
use crate::explain::knowledge::python::LAUNCHERS;
use crate::explain::knowledge::{libraries, lists};
use crate::explain::owner::Owner;
use crate::model::{Frame, Speaker, Symptom};

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    if let Some(id) = issuer(case, symptom).filter(|_| is_deprecation(symptom)) {
        let text = format!("{} is about a deprecation of its own", clue.noun());
        notes.cite(id, Sign::IssuedDeprecation, clue, text);
    }
    let mut owners: Vec<(Owner, Option<Id>)> = Vec::new();
    for frame in symptom.frames.iter().rev() {
        let owner = (case.owners.of_frame(frame), changed_owner(case, frame));
        let passes_on =
            owner.1.is_none() && matches!(owner.0, Owner::StandardLibrary | Owner::Unknown);
        if owners.contains(&owner) || (passes_on && symptom.speaker == Speaker::Exception) {
            continue;
        }
        if let Some(id) = owner.1 {
            let is_launcher = matches!(&owner.0, Owner::Package(name) if lists(LAUNCHERS, name));
            let (sign, words) = match (owners.len(), symptom.speaker) {
                _ if clue.role == Role::Wrapper => (Sign::OuterFrame, "passes through its code"),
                (0, Speaker::RuntimeWarning) if !frame.source.contains("warn") => {
                    (Sign::CallingFrame, "is about a call in its code")
                }
                (0, _) => (Sign::RaisingFrame, "arose in its code"),
                (_, Speaker::Compiler) => (Sign::RaisingFrame, "is about what its headers declare"),
                _ if is_launcher => (Sign::Bystander, "passes through its code"),
                (1, _) => (Sign::CallingFrame, "arose in code that it called"),
                _ => (Sign::OuterFrame, "passes through its code"),
            };
            let text = format!("{} {words} ({})", clue.noun(), frame.file_name());
            notes.add_for(id, sign, clue, Reason::in_new(text, frame.at));
        }
        owners.push(owner);
    }
    weigh_interpreter(case, clue, notes);
}

/// The standard library raises for anyone who calls it wrongly, so its frames count for little.
fn weigh_interpreter(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some((id, place)) = case.candidates.python().zip(clue.symptom.place()) else { return };
    let is_import = place.path.contains("importlib");
    if case.owners.of_frame(place) == Owner::StandardLibrary && !is_import {
        let text = format!("{} arose in its standard library ({})", clue.noun(), place.file_name());
        notes.add_for(id, Sign::RaisingFrame, clue, Reason::in_new(text, place.at));
    }
}

/// The change that issued a warning. Most warnings give their caller's place instead.
pub fn issuer(case: &Case, warning: &Symptom) -> Option<Id> {
    if warning.speaker == Speaker::Compiler {
        return warning.frames.iter().rev().skip(1).find_map(|note| changed_owner(case, note));
    }
    let place = warning.place().filter(|place| place.source.contains("warn"))?;
    changed_owner(case, place)
}

/// The changed package, library or toolchain that a file is part of.
pub fn changed_owner(case: &Case, frame: &Frame) -> Option<Id> {
    if let Owner::Package(name) = case.owners.of_frame(frame) {
        return case.candidates.named(&name);
    }
    let path = frame.path.replace('\\', "/");
    if ["/include/c++/", "/lib/gcc/", "/lib/clang/"].iter().any(|folder| path.contains(folder)) {
        return case.candidates.find(&HOST_COMPILER);
    }
    let (prefix, inside) = ["/include/", "/lib/cmake/"].iter().find_map(|f| path.rsplit_once(f))?;
    let header = inside.split('/').next()?.split('.').next();
    let folders = header.into_iter().chain(prefix.rsplit('/').take(4)).map(libraries::stem);
    folders.filter(|stem| !lists("python c++", stem)).find_map(|stem| match toolchain(&stem) {
        Some(thing) => case.candidates.find(&thing),
        None => case.candidates.named(&stem).filter(|id| case.candidate(*id).is_library()),
    })
}
