//! The change is the failing step's program, or shapes the code that it runs.

use super::options::moved_flags;
use super::{Notes, Sign};
use crate::ecosystem::native::COMPILER;
use crate::ecosystem::native::names::{CUDA, HIP, HOST_COMPILER};
use crate::explain::Reason;
use crate::explain::case::Case;
use crate::explain::knowledge::programs::{self, BUILD_BACKENDS, PACKAGERS, PARTS};
use crate::explain::knowledge::{lists, words_under};
use crate::model::{Kind, Speaker, Step};
use crate::text::pattern;

/// Parts of the names of options, and of flags, that change the code that is generated.
const CODE_GENERATION: &[&str] = &[
    "BUILD_TYPE",
    "_FLAGS",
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
    let is_python = matches!(speaker, Some(Speaker::Exception | Speaker::RuntimeWarning));
    if let Some(step) = case.step() {
        weigh_programs(case, step, speaker, notes);
    }
    if !is_python && speaker != Some(Speaker::BuildSystem) {
        weigh_generated_code(case, notes);
    }
}

fn weigh_programs(case: &Case, step: &Step, speaker: Option<Speaker>, notes: &mut Notes) {
    let which = if case.breakdown.is_some() { "that failed" } else { "whose output changed" };
    let mut programs = programs::of(step);
    // A banner shows what runs behind `make html` or `tox`, or in a log that echoes no commands.
    let banners = case.builds.new.sections_of(Kind::TOOL).flat_map(|section| section.present());
    let in_step = |at| step.tail.iter().any(|line| Some(line.at) == at);
    programs.extend(banners.filter(|(_, fact)| in_step(fact.at)).map(|(name, _)| name.to_owned()));
    if step.commands.is_empty() {
        programs.extend(bare_command(case, step));
    }
    // A failed assertion is what a test runner is for.
    programs.retain(|program| program != "pytest" || !case.is_assertion());
    for program in &programs {
        // These run other people's code, and fail whenever that does.
        let only_runs = match program.as_str() {
            "pytest" | "tox" | "nox" | "coverage" | "pip" | "uv" => speaker != Some(Speaker::Other),
            "cmake" | "ninja" | "make" | "ctest" => speaker != Some(Speaker::BuildSystem),
            _ => false,
        };
        let mut note = |name: &str, sign, text: String| {
            if let Some(id) = case.candidates.named(name) {
                notes.add(id, sign, Reason::in_new(text, step.at));
            }
        };
        let sign = match speaker {
            _ if only_runs => Sign::Bystander,
            None | Some(Speaker::Other) => Sign::Complainant,
            _ => Sign::Program,
        };
        note(program, sign, format!("it is the program of the step {which}"));
        let backends = BUILD_BACKENDS.split(' ').filter(|_| lists(PACKAGERS, program));
        for part in words_under(PARTS, program).filter(|_| !only_runs).chain(backends) {
            note(
                part,
                Sign::ProgramPart,
                format!("`{program}`, the program {which}, relies on it"),
            );
        }
    }
}

/// Some logs echo commands with no prompt: the last line that starts with a program that changed.
fn bare_command(case: &Case, step: &Step) -> Option<String> {
    let command = pattern!(r"^(?:python[0-9.]* -m )?([a-z][a-z0-9-]+)(?: [a-z./-]|$)");
    let names =
        step.tail.iter().filter_map(|line| Some(command.captures(&line.text)?.get(1)?.as_str()));
    names.rev().find(|name| case.candidates.named(name).is_some()).map(str::to_owned)
}

fn weigh_generated_code(case: &Case, notes: &mut Notes) {
    for (id, name) in case.options() {
        let flags = moved_flags(case.candidate(id).change());
        let only_warns = !flags.is_empty() && flags.iter().all(|flag| flag.starts_with("-W"));
        if CODE_GENERATION.iter().any(|part| name.contains(part)) && !only_warns {
            notes.add(
                id,
                Sign::CodeGeneration,
                Reason::plain("it changes the code that is generated"),
            );
        }
    }
    let compilers = [HOST_COMPILER, CUDA, HIP];
    let compiled = compilers.iter().filter_map(|thing| case.candidates.find(thing));
    for id in compiled.filter(|id| case.candidate(*id).is_of(COMPILER)) {
        notes.add(id, Sign::ProgramPart, Reason::plain("it generates the code"));
    }
}
