//! A diagnostic that depends on the tool that changed.

use super::libraries::is_about_declaration;
use super::{language, options, owners, usage};
use crate::ecosystem::native::names::{CUDA, FORTRAN, HIP, HOST_COMPILER};
use crate::explain::expert::{Case, Clue, Id, Notes, Reason, Rule};
use crate::model::version::Bump;
use crate::model::{ChangeKind, Speaker, Symptom};
use crate::text::{lists, pattern};

/// Warnings that every compiler has long had, so that a new one mostly means new code.
const AGE_OLD_FLAGS: &str = "unused-variable unused-parameter unused-function unused-value \
    unused-label unused-result return-type sign-compare format switch reorder shadow parentheses \
    uninitialized implicit-function-declaration deprecated-declarations int-conversion \
    incompatible-pointer-types discarded-qualifiers";

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let found = match clue.symptom.speaker {
        Speaker::Compiler => compiler(case, clue),
        Speaker::Driver => driver(case, &clue.symptom),
        Speaker::Linker => linker(case, &clue.symptom),
        Speaker::BuildSystem => cmake(case, clue),
        Speaker::Other => fortran(case, clue),
        Speaker::Exception | Speaker::RuntimeWarning => None,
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
    let (file, line) = (error.place()?.file_name(), error.place()?.line);
    let words = |it: &'_ Symptom| it.message.split(" [-W").next().map(str::to_owned);
    case.builds.old.behaviour.symptoms.iter().find(|old| {
        let same_file = old.place().is_some_and(|place| place.file_name() == file);
        let is_alike = words(old) == words(error) || old.place().is_some_and(|it| it.line == line);
        !old.is_error() && same_file && is_alike && warning_flag(old) == Some(flag)
    })
}

/// The changed compiler of the file that a diagnostic is about.
fn compiler_of(case: &Case, symptom: &Symptom) -> Option<Id> {
    let find = |thing| case.candidates.find(&thing);
    match symptom.frames.iter().rev().find_map(language) {
        Some("CUDA") => find(CUDA).or_else(|| find(HOST_COMPILER)),
        Some("Fortran") => find(FORTRAN),
        Some("HIP") => find(HIP).or_else(|| find(HOST_COMPILER)),
        _ => find(HOST_COMPILER).or_else(|| find(HIP)),
    }
}

/// Whether a diagnostic says that a name of the standard library is not declared.
pub fn lacks_standard_header(clue: &Clue) -> bool {
    let standard = pattern!(concat!(
        r"(?:member of|namespace) ['‘\x22]std['’\x22]",
        r"|['‘]std::[a-z0-9_]+['’] has not been declared",
        r"|is defined in header ['‘]<|['‘]u?int[a-z_]*[0-9]+_t['’] (?:was not|does not|has not)",
        r"|unknown type name ['‘]u?int[0-9]+_t|incomplete type ['‘](?:const )?std::"
    ));
    let text = clue.text();
    standard.is_match(&text) && !wants_newer_standard(&text)
}

fn wants_newer_standard(text: &str) -> bool {
    pattern!(r"only available (?:with|from)|is a C(?:\+\+)?[0-9]{2} extension|requires? (?:at least )?C\+\+")
        .is_match(text)
}

fn compiler(case: &Case, clue: &Clue) -> Found {
    let symptom = &clue.symptom;
    let id = compiler_of(case, symptom)?;
    let dialect = pattern!(concat!(
        r"ISO C|C\+\+[0-9]{2}|(?-u:\b)C[0-9]{2}(?-u:\b)|-std=|internal compiler error",
        // C23 has more keywords, and takes `()` for `(void)`.
        r"|(?:before|keyword) ['‘](?:bool|true|false|nullptr|constexpr)['’]|expected 0, have",
        r"|conflicting types .* have ['‘][^'’]*\(void\)['’]",
    ));
    let in_library =
        symptom.frames.iter().filter_map(|f| case.changed_owner(f)).any(|owner| owner != id);
    let place = symptom.place();
    let arose_in_library = place.and_then(|it| case.changed_owner(it)).is_some_and(|it| it != id);
    let is_installed = place.is_some_and(|place| owners::is_installed(case, &place.path));
    let how = case.candidate(id).change().how;
    let text = clue.text();
    // No compiler's default standard is older than that of its last release.
    let is_demand = text.starts_with("#error") || wants_newer_standard(&text);
    let (rule, text) = match warning_flag(symptom) {
        _ if is_demand && how == ChangeKind::Upgraded => return None,
        Some(flag) if arose_in_library || (in_library && lists(AGE_OLD_FLAGS, flag)) => {
            (Rule::JudgesSource, format!("whether `-W{flag}` fires depends on the compiler too"))
        }
        // The old compiler would have warned, had the same source lacked the declaration then.
        Some("implicit-function-declaration")
            if usage::is_same_source(case) && was_warning(case, symptom).is_none() =>
        {
            (Rule::JudgesSource, "whether that is an error depends on the compiler".to_owned())
        }
        Some(flag) if lists(AGE_OLD_FLAGS, flag) && how != ChangeKind::Changed => {
            (Rule::AgeOldWarning, format!("it reports `-W{flag}`, though older compilers do too"))
        }
        Some(flag) if in_library => {
            (Rule::AgeOldWarning, format!("whether `-W{flag}` fires depends on the compiler too"))
        }
        Some(flag) => {
            (Rule::CompilerWarning, format!("whether `-W{flag}` fires depends on the compiler"))
        }
        // A newer library may need a newer standard, under any compiler.
        None if arose_in_library && !text.contains("is defined in header") => return None,
        None if lacks_standard_header(clue) => {
            let text =
                "a standard name is missing, and the standard headers come with the compiler";
            (Rule::StandardHeaders, text.to_owned())
        }
        None if dialect.is_match(&text) && !(is_installed && is_demand) => (
            Rule::CompilerDialect,
            format!("{} depends on the dialect that the compiler defaults to", clue.noun()),
        ),
        None if !symptom.is_error() => return None,
        None if usage::is_same_source(case)
            && !in_library
            && !is_installed
            && !is_about_declaration(symptom) =>
        {
            (
                Rule::SameSourceRefused,
                "the source is the same, and breaks a rule of the language".to_owned(),
            )
        }
        None => (Rule::JudgesSource, "which code is accepted depends on the compiler".to_owned()),
    };
    Some((id, rule, text))
}

/// gfortran marks the places that it speaks of with `(1)` and `(2)`, and names the file earlier.
fn fortran(case: &Case, clue: &Clue) -> Found {
    let message = &clue.symptom.message;
    let id = case.candidates.find(&FORTRAN).filter(|_| message.contains(" at (1)"))?;
    // No library's module has a part in these.
    let language = pattern!(
        r"at \(1\) and .* at \(2\)|BOZ|Deleted feature|Obsolescent|Extension:|Fortran 20[0-9]{2}"
    );
    let rule = match () {
        () if language.is_match(message) && !options::standard_moved(case) => Rule::CompilerDialect,
        () if usage::is_same_source(case) && !message.contains("module") => Rule::SameSourceRefused,
        () => Rule::JudgesSource,
    };
    Some((id, rule, "which Fortran is accepted depends on the compiler".to_owned()))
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
    let text = "the compiler objects to how it is called, not to the source";
    rejects.is_match(&symptom.message).then(|| (id, Rule::DriverRejects, text.to_owned()))
}

fn linker(case: &Case, symptom: &Symptom) -> Found {
    let message = &symptom.message;
    let id = match message.contains("_gfortran_") {
        true => case.candidates.find(&FORTRAN)?,
        false => compiler_of(case, symptom)?,
    };
    let runtime = pattern!(
        r"multiple definition|duplicate symbol|to [`'](?:std::|__|_gfortran_)|GLIBCXX|CXXABI|LTO"
    );
    let twice_in_c =
        pattern!("multiple definition of [`'][A-Za-z0-9_]+'|duplicate symbol: [A-Za-z0-9_]+$");
    let change = case.candidate(id).change();
    let is_sure = twice_in_c.is_match(message)
        && usage::is_same_source(case)
        && (change.how, change.bump()) == (ChangeKind::Upgraded, Some(Bump::Major));
    let (rule, text) = match () {
        () if is_sure => (
            Rule::CompilerDialect,
            "whether C's repeated definitions are merged depends on the compiler",
        ),
        () if runtime.is_match(message) => {
            (Rule::CompilerSymbols, "which symbols are defined depends on the compiler")
        }
        () => return None,
    };
    Some((id, rule, text.to_owned()))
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
        None if clue.symptom.is_error()
            && clue.symptom.place().is_none_or(|it| it.source != "message") =>
        {
            (Rule::JudgesSource, "which scripts are accepted depends on its version".to_owned())
        }
        None => return None,
    };
    Some((id, rule, text))
}

/// A GPU toolkit brings its own headers, and changes them at its major versions.
fn gpu_interface(case: &Case, clue: &Clue, notes: &mut Notes) {
    if !matches!(clue.symptom.speaker, Speaker::Compiler | Speaker::Linker) {
        return;
    }
    let names = pattern!(concat!(
        r#"(?-u:\b)(?:(cu(?:da|blas|fft|sparse|solver|rand)?[A-Z][A-Za-z_]+|CU(?:DA|BLAS|SPARSE)?_[A-Z_]+|cub|thrust|nvtx[A-Za-z]*)"#,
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
