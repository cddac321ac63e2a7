//! What the diagnostics of compilers, linkers and CMake say about a change.

mod features;
mod generated;
mod libraries;
mod options;
mod toolchain;
mod topics;

use super::names::CUDA;
use crate::explain::expert::{
    Case, Clue, Expert, Form, Id, OfCase, OfClue, Owner, Pointer, Vocabulary, Word,
};
use crate::model::{Change, Frame, Speaker, Symptom};
use crate::text::pattern;

pub struct Native;

impl Expert for Native {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            file_endings: "ninja cmake c cc cpp cu o",
            runners: ("cmake ninja make ctest", Speaker::BuildSystem),
            parts: &[("ctest", "cmake")],
            ..Vocabulary::NONE
        }
    }

    fn owner(&self, _: &Case, frame: &Frame) -> Option<Owner> {
        let foreign = pattern!(concat!(
            r"^/usr/(?:local/)?(?:include|lib|share)/|^/opt/.*/(?:include|lib)/|/include/c\+\+/",
            r"|/_deps/|/share/cmake",
        ));
        foreign.is_match(&frame.path.replace('\\', "/")).then_some(Owner::Unknown)
    }

    fn changed_owner(&self, case: &Case, frame: &Frame) -> Option<Id> {
        libraries::changed_owner(case, frame)
    }

    fn named(&self, case: &Case, word: &Word) -> Option<(Id, Form)> {
        options::named(case, word).or_else(|| libraries::named(case, word))
    }

    /// The C and C++ compilers are one thing, shown as that of the file that failed.
    fn is_aside(&self, frames: &[Frame], change: &Change) -> bool {
        let is_c = frames.iter().rev().find_map(language) == Some("C");
        change.name != if is_c { "C" } else { "CXX" }
    }

    fn issuer(&self, case: &Case, warning: &Symptom) -> Option<Id> {
        match warning.speaker {
            Speaker::BuildSystem => case.candidates.named("cmake"),
            Speaker::Driver if warning.label.starts_with("nvcc") => case.candidates.find(&CUDA),
            _ => None,
        }
    }

    fn mistake(&self, case: &Case, clue: &Clue) -> Option<Pointer> {
        let (message, what) = match clue.symptom.speaker {
            Speaker::Compiler => {
                (pattern!("^expected ['‘]?[;,)}]|missing terminating"), "a syntax error")
            }
            Speaker::BuildSystem => {
                (pattern!("^Parse error|^Cannot find source file"), "a mistake")
            }
            _ => return None,
        };
        message.find(&clue.symptom.message).and_then(|_| Pointer::at_own_source(case, clue, what))
    }

    fn clue_rules(&self) -> &'static [OfClue] {
        &[libraries::weigh_missing, options::weigh, toolchain::weigh]
    }

    fn case_rules(&self) -> &'static [OfCase] {
        &[features::weigh, generated::weigh]
    }
}

/// The language of a source file, as CMake names it.
fn language(frame: &Frame) -> Option<&'static str> {
    match frame.extension() {
        "c" => Some("C"),
        "cc" | "cpp" | "cxx" | "hpp" | "hh" | "hxx" => Some("CXX"),
        "cu" | "cuh" => Some("CUDA"),
        "hip" => Some("HIP"),
        _ => None,
    }
}
