//! The change shapes the code that is generated.

use super::options::{moved_flags, standard_moved};
use super::toolchain::warning_flag;
use crate::ecosystem::native::COMPILER;
use crate::ecosystem::native::names::{CUDA, HIP, HOST_COMPILER};
use crate::explain::expert::{Case, Clue, Notes, Reason, Rule};
use crate::model::Speaker;

/// Parts of the names of options, and of flags, that change the code that is generated.
const CODE_GENERATION: &[&str] = &[
    "BUILD_TYPE",
    "_FLAGS",
    " flags",
    "_STANDARD",
    "FAST_MATH",
    "INTERPROCEDURAL",
    "LTO",
    "OPTIMI",
    "NATIVE",
    "SIMD",
    "AVX",
    "OPENMP",
    "ASSERT",
    "UNITY",
    "SHARED",
    "SANITI",
    "PRECISION",
];

pub fn weigh(case: &Case, notes: &mut Notes) {
    let speaker = case.main_clues().next().map(|clue| clue.symptom.speaker);
    // Code that does not compile is never generated, though an optimiser has warnings of its own.
    let is_refused = !standard_moved(case)
        && case.main_clues().any(|Clue { symptom, .. }| {
            symptom.is_error()
                && symptom.speaker == Speaker::Compiler
                && warning_flag(symptom).is_none()
        });
    if is_refused
        || speaker.is_some_and(|speaker| speaker.is_runtime() || speaker == Speaker::BuildSystem)
    {
        return;
    }
    for (id, name) in case.options() {
        let flags = moved_flags(case.candidate(id).change());
        let only_warns = !flags.is_empty() && flags.iter().all(|flag| flag.starts_with("-W"));
        if CODE_GENERATION.iter().any(|part| name.contains(part)) && !only_warns {
            notes.add(
                id,
                Rule::CodeGeneration,
                Reason::plain("it changes the code that is generated"),
            );
        }
    }
    let compilers = [HOST_COMPILER, CUDA, HIP];
    let compiled = compilers.iter().filter_map(|thing| case.candidates.find(thing));
    for id in compiled.filter(|id| case.candidate(*id).is_of(COMPILER)) {
        notes.add(id, Rule::GeneratesCode, Reason::plain("it generates the code"));
    }
}
