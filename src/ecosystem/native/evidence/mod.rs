//! What the diagnostics of compilers, linkers and CMake say about a change.

mod features;
mod generated;
mod libraries;
mod losses;
mod options;
mod owners;
mod toolchain;
mod tools;
mod topics;
mod usage;

use super::COMPILER;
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
            plumbing: "zlib libzlib bzip2 xz zstd make ninja pkg-config",
            messengers: usage::BUILD_TOOLS,
            ..Vocabulary::NONE
        }
    }

    fn owner(&self, case: &Case, frame: &Frame) -> Option<Owner> {
        owners::is_installed(case, &frame.path).then_some(Owner::Unknown)
    }

    fn changed_owner(&self, case: &Case, frame: &Frame) -> Option<Id> {
        owners::of_file(case, &frame.path)
    }

    fn named(&self, case: &Case, word: &Word) -> Option<(Id, Form)> {
        options::named(case, word).or_else(|| owners::named(case, word))
    }

    /// The C and C++ compilers are one thing, shown as that of the file that failed.
    fn is_aside(&self, frames: &[Frame], change: &Change) -> bool {
        let is_c = frames.iter().rev().find_map(language) == Some("C");
        change.kind == COMPILER && change.name != if is_c { "C" } else { "CXX" }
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
        &[libraries::weigh, options::weigh, toolchain::weigh, tools::weigh]
    }

    fn case_rules(&self) -> &'static [OfCase] {
        &[features::weigh, generated::weigh, losses::weigh]
    }
}

/// The language of a source file, as CMake names it.
fn language(frame: &Frame) -> Option<&'static str> {
    match frame.extension() {
        "c" => Some("C"),
        "cc" | "cpp" | "cxx" | "hpp" | "hh" | "hxx" => Some("CXX"),
        "cu" | "cuh" => Some("CUDA"),
        "hip" => Some("HIP"),
        "f" | "F" | "f90" | "F90" => Some("Fortran"),
        _ => None,
    }
}
