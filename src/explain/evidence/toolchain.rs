//! A diagnostic that depends on the tool that changed.

use super::frames::changed_owner;
use super::{Notes, Sign, interpreter};
use crate::ecosystem::native::names::{CUDA, HIP, HOST_COMPILER};

use crate::explain::Reason;
use crate::explain::candidate::Id;
use crate::explain::case::{Case, language};
use crate::explain::clue::Clue;
use crate::explain::knowledge::lists;
use crate::model::version::Bump;
use crate::model::{ChangeKind, Speaker, Symptom};
use crate::text::pattern;

/// Warnings that every compiler has long had, so that a new one mostly means new code.
const AGE_OLD_FLAGS: &str = "unused-variable unused-parameter unused-function unused-value \
    unused-label unused-result return-type sign-compare format switch reorder shadow parentheses \
    uninitialized implicit-function-declaration deprecated-declarations";

/// An error that names an option, a target or a library is theirs, whoever prints it.
const CLAIMS: &[Sign] = &[Sign::Missing, Sign::Named, Sign::OptionDiagnostic, Sign::Foretold];

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let is_claimed = notes.clue_gave(CLAIMS);
    let found = match clue.symptom.speaker {
        Speaker::Compiler => compiler(case, clue),
        Speaker::Driver => driver(case, &clue.symptom),
        Speaker::Linker => linker(case, &clue.symptom),
        Speaker::BuildSystem => cmake(case, clue),
        Speaker::Exception | Speaker::RuntimeWarning => interpreter::syntax(case, clue),
        Speaker::Other => None,
    };
    if let Some((id, sign, text)) = found {
        let is_own = notes.clue_gave_to(id, CLAIMS);
        let sign = match sign {
            _ if is_claimed && !is_own => Sign::Toolchain,
            // An option that changed would account for it as well.
            Sign::ToolDiagnostic if notes.clue_gave(&[Sign::ToolTopic, Sign::Strictness]) => {
                Sign::ToolTopic
            }
            sign => sign,
        };
        notes.cite(id, sign, clue, text);
    }
    earlier_warning(case, clue, notes);
    gpu_interface(case, clue, notes);
    refusal(case, clue, notes);
}

/// A tool, how much a diagnostic depends on it, and why.
pub(super) type Found = Option<(Id, Sign, String)>;

/// The `-W` flag that a diagnostic ends with, without its prefix.
pub fn warning_flag(symptom: &Symptom) -> Option<&str> {
    let found = pattern!(r"-W(?:error=)?([a-z0-9+-]+)=?[0-9]?\]$").captures(&symptom.message)?;
    Some(found.get(1)?.as_str())
}

/// The old log's warning that has become this error.
pub fn was_warning<'a>(case: &Case<'a>, error: &Symptom) -> Option<&'a Symptom> {
    let flag = warning_flag(error).filter(|_| error.is_error())?;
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
        symptom.frames.iter().filter_map(|f| changed_owner(case, f)).any(|owner| owner != id);
    let other_maker = case.candidate(id).change().how == ChangeKind::Changed;
    let text = clue.text();
    let (sign, text) = match warning_flag(symptom) {
        Some(flag) if in_library || (lists(AGE_OLD_FLAGS, flag) && !other_maker) => (
            if in_library { Sign::Toolchain } else { Sign::ToolTopic },
            format!("it reports `-W{flag}`, though older compilers do too"),
        ),
        Some(flag) => {
            (Sign::ToolDiagnostic, format!("whether `-W{flag}` fires depends on the compiler"))
        }
        // A newer library may need a newer standard, under any compiler.
        None if in_library && !text.contains("is defined in header") => {
            (Sign::Toolchain, format!("it printed {}", clue.noun()))
        }
        None if standard.is_match(&text) => {
            let text =
                "a standard name is missing, and the standard headers come with the compiler";
            (Sign::ToolDiagnostic, text.to_owned())
        }
        None if dialect.is_match(&text) => (
            Sign::ToolDiagnostic,
            format!("{} depends on the dialect that the compiler defaults to", clue.noun()),
        ),
        None => (Sign::Toolchain, format!("it printed {}", clue.noun())),
    };
    Some((id, sign, text))
}

/// With the options as they were, only a new compiler turns a warning into an error.
fn earlier_warning(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(warning) = was_warning(case, &clue.symptom) else { return };
    if let Some(id) =
        compiler_of(case, &clue.symptom).filter(|_| !notes.clue_gave(&[Sign::OptionDiagnostic]))
    {
        let text = "the old compiler only warned of what is now an error";
        notes.add_for(
            id,
            Sign::Foretold,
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
    let sign =
        if rejects.is_match(&symptom.message) { Sign::ToolDiagnostic } else { Sign::Toolchain };
    Some((id, sign, "the compiler objects to how it is called, not to the source".to_owned()))
}

fn linker(case: &Case, symptom: &Symptom) -> Found {
    let id = compiler_of(case, symptom)?;
    let runtime = pattern!(r"multiple definition|duplicate symbol|to [`'](?:std::|__)|GLIBCXX|LTO");
    let sign = if runtime.is_match(&symptom.message) { Sign::ToolTopic } else { Sign::Toolchain };
    Some((id, sign, "which symbols are defined depends on the compiler".to_owned()))
}

fn cmake(case: &Case, clue: &Clue) -> Found {
    let id = case.candidates.named("cmake")?;
    let text = clue.text();
    let is_own_module = clue.symptom.place().is_some_and(|place| place.path.contains("/Modules/"));
    let (sign, text) = match pattern!("CMP[0-9]{4}").find(&text) {
        Some(policy) => (
            Sign::ToolDiagnostic,
            format!("{} is about its policy {}", clue.noun(), policy.as_str()),
        ),
        None if clue.symptom.label.contains("Deprecation") && is_own_module => {
            (Sign::ToolDiagnostic, "one of its own modules is deprecated".to_owned())
        }
        None if text.starts_with("Unknown CMake command") => {
            (Sign::ToolTopic, "which commands exist depends on its version".to_owned())
        }
        None => (Sign::Toolchain, format!("it printed {}", clue.noun())),
    };
    Some((id, sign, text))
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
    let sign = if is_major { Sign::ToolDiagnostic } else { Sign::ToolTopic };
    notes.cite(id, sign, clue, format!("`{}` belongs to its toolkit's headers", &found[0]));
}

/// A header that stops the build with `#error` has a demand that it did not have before.
fn refusal(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(place) = clue.symptom.place() else { return };
    let refuses = clue.symptom.message.starts_with("#error") || place.source.starts_with("#error");
    if let Some(id) = changed_owner(case, place).filter(|_| refuses && !notes.clue_gave(CLAIMS)) {
        notes.cite(id, Sign::ToolDiagnostic, clue, "its own header refuses this build".to_owned());
    }
}
