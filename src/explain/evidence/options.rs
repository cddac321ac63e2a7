//! A diagnostic that depends on an option or a GPU target that changed.

use regex::Regex;

use super::toolchain::{warning_flag, was_warning};
use super::{Notes, Sign};
use crate::diff::{Change, ChangeKind};
use crate::explain::candidate::Thing;
use crate::explain::case::{Case, language};
use crate::explain::clue::Clue;
use crate::explain::knowledge::lists;
use crate::snapshot::Speaker;
use crate::text::pattern;

/// What a diagnostic is about, and the options that govern that.
struct Topic {
    name: &'static str,
    diagnostic: fn() -> &'static Regex,
    /// Parts of an option's name, or of a flag that it gained or lost.
    options: &'static [&'static str],
    sign: Sign,
}

const TOPICS: &[Topic] = &[
    Topic {
        name: "the language standard",
        diagnostic: || {
            pattern!(concat!(
                r"ISO C|[Cc]\+\+ ?[0-9][0-9a-z]|(?-u:\b)C[0-9]{2}(?-u:\b)|-std=|char8_t",
                r"|['‘](?:concept|requires|co_[a-z]+)['’]",
            ))
        },
        options: &["_STANDARD", "_EXTENSIONS", "_STD", "-std="],
        sign: Sign::OptionDiagnostic,
    },
    Topic {
        name: "what the standard library declares",
        diagnostic: || {
            pattern!(concat!(
                r"(?:member of|namespace) ['‘\x22]std['’\x22]|['‘]std::.* (?:is deprecated",
                r"|has not been declared)",
            ))
        },
        options: &["CXX_STANDARD", "CUDA_STANDARD", "-std=", "-stdlib="],
        sign: Sign::OptionDiagnostic,
    },
    Topic {
        name: "the standard library",
        diagnostic: || pattern!("std::|u8\""),
        options: &["CXX_STANDARD", "CUDA_STANDARD", "-std=", "-stdlib="],
        sign: Sign::ToolTopic,
    },
    Topic {
        name: "position-independent code",
        diagnostic: || pattern!("-fPI[CE]|relocation R_"),
        options: &["SHARED", "STATIC", "POSITION_INDEPENDENT", "-fPI"],
        sign: Sign::OptionDiagnostic,
    },
    Topic {
        name: "a sanitizer",
        diagnostic: || pattern!("Sanitizer|runtime error:|__[a-z]+san_"),
        options: &["SANITI", "ASAN", "UBSAN", "TSAN", "-fsanitize"],
        sign: Sign::OptionDiagnostic,
    },
    Topic {
        name: "exceptions or run-time types",
        diagnostic: || pattern!("-f(?:no-)?(?:exceptions|rtti)|exceptions disabled"),
        options: &["EXCEPTIONS", "RTTI", "-fno-exceptions", "-fno-rtti"],
        sign: Sign::OptionDiagnostic,
    },
    Topic {
        name: "names that clash when files are compiled as one",
        diagnostic: || {
            pattern!("redefinition of|redeclared|conflicting (?:types|declaration)|is ambiguous")
        },
        options: &["UNITY"],
        sign: Sign::OptionDiagnostic,
    },
    Topic {
        name: "which symbols are linked",
        diagnostic: || {
            pattern!(concat!(
                "undefined (?:reference|symbol)|multiple definition|cannot open shared",
                "|cannot find -l",
            ))
        },
        options: &[
            "SHARED",
            "STATIC",
            "VISIBILITY",
            "INTERPROCEDURAL",
            "LTO",
            "LINK",
            "RPATH",
            "-fvisibility",
            "-flto",
            "_ABI",
        ],
        sign: Sign::ToolTopic,
    },
    Topic {
        name: "code that depends on optimisation or `NDEBUG`",
        diagnostic: || {
            pattern!(concat!(
                "-W(?:error=)?(?:maybe-uninit|unused-(?:but-set-)?variable|array-bounds",
                "|stringop)|Assertion .* failed",
            ))
        },
        options: &["BUILD_TYPE", "ASSERT", "-O", "NDEBUG"],
        sign: Sign::ToolTopic,
    },
    Topic {
        name: "the build files that are generated",
        diagnostic: || pattern!("ninja: |No rule to make|[Gg]enerator|No targets specified"),
        options: &["CMAKE_GENERATOR"],
        sign: Sign::ToolTopic,
    },
];

/// Words that many options have, and that say nothing of what one is for.
const FILLER: &str = "cmake build enable disable use with without has have type flags dir path \
    the and for support prefix install";

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let text = format!("{} {}", clue.symptom.label, clue.text());
    for (id, name) in case.options() {
        let flags = moved_flags(case.candidate(id).change());
        let governs = |parts: &[&str]| {
            parts
                .iter()
                .any(|part| name.contains(part) || flags.iter().any(|flag| flag.contains(part)))
        };
        // A compiler that knows which header is missing has ruled the standard out.
        let names_header = text.contains("is defined in header");
        for topic in TOPICS.iter().filter(|topic| governs(topic.options) && !names_header) {
            if (topic.diagnostic)().is_match(&text) {
                let text =
                    format!("{} is about {}, which this option governs", clue.noun(), topic.name);
                notes.cite(id, topic.sign, clue, text);
            }
        }
        let enabled = warning_flag(&clue.symptom).map(|flag| format!("-W{flag}"));
        let is_named = |flag: &&&str| {
            flag.len() > 3
                && **flag != "-Werror"
                && (text.contains(**flag) || enabled.as_deref() == Some(**flag))
        };
        if let Some(flag) = flags.iter().find(is_named) {
            notes.cite(
                id,
                Sign::OptionDiagnostic,
                clue,
                format!("{} names its flag `{flag}`", clue.noun()),
            );
        } else if enabled.is_some()
            && governs(&["WERROR", "WARNING", "-Werror", "-Wall", "-Wextra", "-Wpedantic"])
        {
            let is_sure = was_warning(case, &clue.symptom).is_some()
                || case.candidates.find(&Thing::Compiler).is_none();
            let sign = if is_sure { Sign::OptionDiagnostic } else { Sign::Strictness };
            notes.cite(
                id,
                sign,
                clue,
                "it decides which warnings are given, or are errors".to_owned(),
            );
        }
        let place = clue.symptom.place().map_or("", |place| last_folders(&place.path));
        if let Some(word) = shared_word(name, &format!("{} {place}", clue.symptom.message)) {
            notes.cite(
                id,
                Sign::Mentioned,
                clue,
                format!("{} is about `{word}`, as its name is", clue.noun()),
            );
        }
    }
    weigh_targets(case, clue, &text, notes);
}

/// Device code that one GPU accepts may be refused for another.
fn weigh_targets(case: &Case, clue: &Clue, text: &str, notes: &mut Notes) {
    let symptom = &clue.symptom;
    let is_device = symptom.frames.iter().filter_map(language).any(|l| lists("CUDA HIP", l))
        || symptom.label.starts_with("ptxas")
        || text.contains("when compiling for");
    for (id, candidate) in case.candidates.known() {
        let Thing::Target(name) = &candidate.thing else { continue };
        let per_gpu = pattern!(concat!(
            r"needs target feature|not supported on this GPU|requires \.target|too much shared",
            r"|local memory .* exceeds|no kernel image|NoBinaryForGpu|invalid device function",
        ));
        let is_added = candidate.change().how == ChangeKind::Added;
        let at_run_time = !matches!(symptom.speaker, Speaker::Compiler | Speaker::Driver);
        let blames_another = text.contains("compiling for gfx")
            && !text.contains(name.split(':').next().unwrap_or(name));
        if per_gpu.is_match(text) && is_added != at_run_time && !blames_another {
            notes.cite(
                id,
                Sign::OptionDiagnostic,
                clue,
                format!("{} depends on which GPU the code is for", clue.noun()),
            );
        } else if is_device && is_added && !blames_another {
            notes.cite(
                id,
                Sign::CodeGeneration,
                clue,
                format!("{} is in device code, now compiled for this GPU too", clue.noun()),
            );
        }
    }
}

/// The flags that only one of an option's two values has.
pub fn moved_flags(change: &Change) -> Vec<&str> {
    let (old, new) = (change.old.text().unwrap_or_default(), change.new.text().unwrap_or_default());
    let only = |these: &'_ str, flag: &str| !these.split([' ', ';']).any(|other| other == flag);
    let flags = new
        .split([' ', ';'])
        .filter(|flag| only(old, flag))
        .chain(old.split([' ', ';']).filter(|flag| only(new, flag)));
    flags.filter(|flag| flag.starts_with('-')).take(64).collect()
}

/// A telling word of an option's name that a text has too. Its first word is the project's name.
pub fn shared_word(option: &str, text: &str) -> Option<String> {
    let (option, text) = (option.to_ascii_lowercase(), text.to_ascii_lowercase());
    if option.starts_with("cmake_") {
        return None;
    }
    let singular = |word: &'_ str| word.strip_suffix('s').unwrap_or(word).to_owned();
    let words: Vec<String> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).map(singular).collect();
    let mut telling =
        option.split('_').skip(1).filter(|word| word.len() > 2 && !lists(FILLER, word));
    telling.find(|word| words.contains(&singular(word))).map(str::to_owned)
}

fn last_folders(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(at, _)| &path[at..])
}
