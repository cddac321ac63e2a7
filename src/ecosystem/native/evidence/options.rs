//! A diagnostic that depends on an option or a GPU target that changed.

use super::language;
use super::toolchain::{warning_flag, was_warning};
use super::topics::{TOPICS, Weight};
use crate::ecosystem::native::names::HOST_COMPILER;
use crate::explain::expert::{Case, Clue, Form, Id, Notes, Rule, Word};
use crate::model::{Change, ChangeKind, Identity, Speaker};
use crate::text::{lists, pattern};

/// Words that many options have, and that say nothing of what one is for.
const FILLER: &str = "cmake build enable disable use with without has have type flags dir path \
    the and for support prefix install";

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let text = format!("{} {}", clue.symptom.label, clue.text());
    let same_compiler = case.candidates.find(&HOST_COMPILER).is_none();
    // Where only a header is missing, the standard is not the cause.
    let names_header = pattern!("is defined in header|int[0-9]+_t['’] ").is_match(&text);
    for (id, name) in case.options() {
        let flags = moved_flags(case.candidate(id).change());
        let governs = |parts: &[&str]| {
            parts
                .iter()
                .any(|part| name.contains(part) || flags.iter().any(|flag| flag.contains(part)))
        };

        for topic in TOPICS.iter().filter(|topic| governs(topic.options) && !names_header) {
            if (topic.diagnostic)().is_match(&text) {
                let text =
                    format!("{} is about {}, which this option governs", clue.noun(), topic.name);
                let rule = match topic.weight {
                    Weight::Strong => Rule::OptionGoverns,
                    Weight::UnlessCompilerMoved if same_compiler => Rule::OptionGoverns,
                    _ => Rule::OptionTopic,
                };
                notes.cite(id, rule, clue, text);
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
                Rule::FlagNamed,
                clue,
                format!("{} names its flag `{flag}`", clue.noun()),
            );
        } else if enabled.is_some()
            && governs(&["WERROR", "WARNING", "-Werror", "-Wall", "-Wextra", "-Wpedantic"])
        {
            let is_sure = was_warning(case, &clue.symptom).is_some() || same_compiler;
            let rule = if is_sure { Rule::OptionSetsWarnings } else { Rule::Strictness };
            notes.cite(id, rule, clue, "it decides which warnings are given, or are errors");
        }
        let place = clue.symptom.place().map_or("", |place| last_folders(&place.path));
        if let Some(word) = shared_word(name, &format!("{} {place}", clue.symptom.message)) {
            notes.cite(
                id,
                Rule::OptionWord,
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
        let Identity::Target(name) = &candidate.identity else { continue };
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
                Rule::DependsOnGpu,
                clue,
                format!("{} depends on which GPU the code is for", clue.noun()),
            );
        } else if is_device && is_added && !blames_another {
            notes.cite(
                id,
                Rule::DeviceCode,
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

/// The option or GPU target that a word is.
pub fn named(case: &Case, word: &Word) -> Option<(Id, Form)> {
    let target = word.text.replace("compute_", "sm_");
    let is_target = |name: &str| name.split(':').next() == Some(&target);
    let is_gpu = target.starts_with("gfx") || target.starts_with("sm_");
    let found = if is_gpu {
        let mut known = case.candidates.known();
        known.find(|(_, c)| matches!(&c.identity, Identity::Target(name) if is_target(name)))?.0
    } else if word.text.contains('_') {
        case.candidates.find(&Identity::Setting(word.text.to_owned()))?
    } else {
        return None;
    };
    Some((found, Form::Exact))
}

/// Whether an option moved that says which language is accepted.
pub fn standard_moved(case: &Case) -> bool {
    case.options().any(|(id, name)| {
        let is_dialect =
            |flag: &&str| pattern!("^-std|^-f(?:permissive|allow-)|^-pedantic").is_match(flag);
        pattern!("_STANDARD|_STD$|_std$").is_match(name)
            || moved_flags(case.candidate(id).change()).iter().any(is_dialect)
    })
}
