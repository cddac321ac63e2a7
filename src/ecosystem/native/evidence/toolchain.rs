//! A diagnostic that depends on the tool that changed.

use super::language;
use crate::ecosystem::native::names::{CUDA, HIP, HOST_COMPILER};
use crate::explain::expert::{Case, Clue, Id, Notes, Reason, Rule};
use crate::model::version::Bump;
use crate::model::{ChangeKind, Speaker, Symptom};
use crate::text::{lists, pattern};

/// Warnings that every compiler has long had, so that a new one mostly means new code.
const AGE_OLD_FLAGS: &str = "unused-variable unused-parameter unused-function unused-value \
    unused-label unused-result return-type sign-compare format switch reorder shadow parentheses \
    uninitialized implicit-function-declaration deprecated-declarations";

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let found = match clue.symptom.speaker {
        Speaker::Compiler => compiler(case, clue),
        Speaker::Driver => driver(case, &clue.symptom),
        Speaker::Linker => linker(case, &clue.symptom),
        Speaker::BuildSystem => cmake(case, clue),
        Speaker::Exception | Speaker::RuntimeWarning | Speaker::Other => None,
    };
    if let Some((id, rule, text)) = found {
        notes.cite(id, rule, clue, text);
    }
    earlier_warning(case, clue, notes);
    gpu_interface(case, clue, notes);
    refusal(case, clue, notes);
}

/// A tool, how much a diagnostic depends on it, and why.
type Found = Option<(Id, Rule, String)>;

/// The `-W` flag that a diagnostic ends with, without its prefix.
pub fn warning_flag(symptom: &Symptom) -> Option<&str> {
    let found = pattern!(r"-W(?:error=)?([a-z0-9+-]+)=?[0-9]?\]$").captures(&symptom.message)?;
    Some(found.get(1)?.as_str())
}

/// The old log's warning that has become this error.
pub fn was_warning<'a>(case: &Case<'a>, error: &Symptom) -> Option<&'a Symptom> {
    let flag = error.is_error().then(|| warning_flag(error))??;
    let file = error.place()?.file_name();
    case.builds.old.behaviour.symptoms.iter().find(|old| {
        let same_file = old.place().is_some_and(|place| place.file_name() == file);
        !old.is_error() && same_file && warning_flag(old) == Some(flag)
    })
}

/// The changed compiler of the file that a diagnostic is about.
fn compiler_of(case: &Case, symptom: &Symptom) -> Option<Id> {
    let find = |thing| case.candidates.find(&thing);
    match symptom.frames.iter().rev().find_map(language) {
        Some("CUDA") => find(CUDA).or_else(|| find(HOST_COMPILER)),
        Some("HIP") => find(HIP).or_else(|| find(HOST_COMPILER)),
        _ => find(HOST_COMPILER).or_else(|| find(HIP)),
    }
}

fn compiler(case: &Case, clue: &Clue) -> Found {
    let symptom = &clue.symptom;
    let id = compiler_of(case, symptom)?;
    let standard = pattern!(concat!(
        r"(?:member of|namespace) ['‘\x22]std['’\x22]",
        r"|['‘]std::[a-z0-9_]+['’] has not been declared",
        r"|is defined in header ['‘]<|['‘]u?int[a-z_]*[0-9]+_t['’] (?:was not|does not|has not)",
        r"|unknown type name ['‘]u?int[0-9]+_t|incomplete type ['‘](?:const )?std::"
    ));
    let dialect =
        pattern!(r"ISO C|C\+\+[0-9]{2}|(?-u:\b)C[0-9]{2}(?-u:\b)|-std=|internal compiler error");
    let in_library =
        symptom.frames.iter().filter_map(|f| case.changed_owner(f)).any(|owner| owner != id);
    let other_maker = case.candidate(id).change().how == ChangeKind::Changed;
    let text = clue.text();
    let (rule, text) = match warning_flag(symptom) {
        Some(flag) if in_library || (lists(AGE_OLD_FLAGS, flag) && !other_maker) => (
            if in_library { Rule::Messenger } else { Rule::AgeOldWarning },
            format!("it reports `-W{flag}`, though older compilers do too"),
        ),
        Some(flag) => {
            (Rule::CompilerWarning, format!("whether `-W{flag}` fires depends on the compiler"))
        }
        // A newer library may need a newer standard, under any compiler.
        None if in_library && !text.contains("is defined in header") => {
            (Rule::Messenger, format!("it printed {}", clue.noun()))
        }
        None if standard.is_match(&text) => {
            let text =
                "a standard name is missing, and the standard headers come with the compiler";
            (Rule::StandardHeaders, text.to_owned())
        }
        None if dialect.is_match(&text) => (
            Rule::CompilerDialect,
            format!("{} depends on the dialect that the compiler defaults to", clue.noun()),
        ),
        None => (Rule::Messenger, format!("it printed {}", clue.noun())),
    };
    Some((id, rule, text))
}

/// A new compiler may turn a warning into an error.
fn earlier_warning(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(warning) = was_warning(case, &clue.symptom) else { return };
    if let Some(id) = compiler_of(case, &clue.symptom) {
        let text = "the old compiler only warned of what is now an error";
        notes.add_for(
            id,
            Rule::WarningBecameError,
            clue,
            Reason::new(text, Some(warning.at), Some(clue.symptom.at)),
        );
    }
}

fn driver(case: &Case, symptom: &Symptom) -> Found {
    let is_cuda = ["nvcc", "ptxas", "nvlink"].iter().any(|tool| symptom.label.starts_with(tool));
    let id = if is_cuda { case.candidates.find(&CUDA) } else { compiler_of(case, symptom) }?;
    let rejects = pattern!(concat!(
        "(?i-u:unsupported|unrecogni|unknown|invalid|not support|not defined|deprecated",
        "|removed|cannot find)",
    ));
    let rule =
        if rejects.is_match(&symptom.message) { Rule::DriverRejects } else { Rule::Messenger };
    Some((id, rule, "the compiler objects to how it is called, not to the source".to_owned()))
}

fn linker(case: &Case, symptom: &Symptom) -> Found {
    let id = compiler_of(case, symptom)?;
    let runtime = pattern!(r"multiple definition|duplicate symbol|to [`'](?:std::|__)|GLIBCXX|LTO");
    let rule =
        if runtime.is_match(&symptom.message) { Rule::CompilerSymbols } else { Rule::Messenger };
    Some((id, rule, "which symbols are defined depends on the compiler".to_owned()))
}

fn cmake(case: &Case, clue: &Clue) -> Found {
    let id = case.candidates.named("cmake")?;
    let text = clue.text();
    let is_own_module = clue.symptom.place().is_some_and(|place| place.path.contains("/Modules/"));
    let (rule, text) = match pattern!("CMP[0-9]{4}").find(&text) {
        Some(policy) => {
            (Rule::BuildPolicy, format!("{} is about its policy {}", clue.noun(), policy.as_str()))
        }
        None if clue.symptom.label.contains("Deprecation") && is_own_module => {
            (Rule::BuildModuleDeprecated, "one of its own modules is deprecated".to_owned())
        }
        None if text.starts_with("Unknown CMake command") => {
            (Rule::BuildCommand, "which commands exist depends on its version".to_owned())
        }
        None => (Rule::Messenger, format!("it printed {}", clue.noun())),
    };
    Some((id, rule, text))
}

/// A GPU toolkit brings its own headers, and changes them at its major versions.
fn gpu_interface(case: &Case, clue: &Clue, notes: &mut Notes) {
    if !matches!(clue.symptom.speaker, Speaker::Compiler | Speaker::Linker) {
        return;
    }
    let names = pattern!(concat!(
        r#"(?-u:\b)(?:(cu(?:da|blas|fft|sparse)?[A-Z][A-Za-z_]+|cub|thrust|nvtx[A-Za-z]*)"#,
        r#"|(?:hip|roc)(?:blas_?)?[A-Z][A-Za-z_]+)(?-u:\b)"#,
    ));
    let Some(found) = names.captures(&clue.symptom.message) else { return };
    let toolkit = if found.get(1).is_some() { CUDA } else { HIP };
    let Some(id) = case.candidates.find(&toolkit) else { return };
    let is_major = case.candidate(id).change().bump() == Some(Bump::Major);
    let rule = if is_major { Rule::ToolkitInterface } else { Rule::ToolkitName };
    notes.cite(id, rule, clue, format!("`{}` belongs to its toolkit's headers", &found[0]));
}

/// A header that stops the build with `#error` has a demand that it did not have before.
fn refusal(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(place) = clue.symptom.place() else { return };
    let refuses = clue.symptom.message.starts_with("#error") || place.source.starts_with("#error");
    if refuses && let Some(id) = case.changed_owner(place) {
        notes.cite(id, Rule::HeaderRefuses, clue, "its own header refuses this build");
    }
}
