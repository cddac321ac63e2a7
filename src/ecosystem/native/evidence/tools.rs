//! The error is in a file that a tool reads or wrote, or is a linker's or a build tool's own.

use super::usage;
use crate::ecosystem::native::names::{BINUTILS, of_program};
use crate::explain::expert::{Case, Clue, Id, Notes, Role, Rule};
use crate::model::version::Bump;
use crate::model::{Identity, Speaker};
use crate::text::{lists, pattern};

/// A generator, the endings of the files that it reads, and parts of the names of those it writes.
const GENERATORS: &[(&str, &str, &[&str])] = &[
    ("swig", "i swg", &["_wrap.", "_wrap_"]),
    ("bison", "y yy ypp", &[".tab."]),
    ("flex", "l ll lex", &["lex.yy.", ".lex."]),
    ("protoc", "proto", &[".pb."]),
    ("flatbuffers", "fbs", &["_generated.h"]),
    ("gperf", "gperf", &[]),
    ("nasm", "asm", &[]),
    ("yasm", "asm", &[]),
];

/// A build tool, and what shows that a complaint is its own.
const OWN_WORDS: &[(&str, &[&str])] = &[
    (
        "make",
        &["missing separator", "*** recipe", "*** mixed", "*** unterminated", "*** Recursive"],
    ),
    ("ninja", &["ninja: error", "build.ninja:"]),
    ("meson", &["meson.build", "meson_options.txt", "meson.options"]),
    ("autoconf", &["configure.ac", "configure.in", "autom4te", "autoheader", "syntax error near"]),
    ("automake", &["Makefile.am", "aclocal", "automake"]),
    ("libtool", &["libtool: Version", "ltmain.sh"]),
];

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    generator(case, clue, notes);
    if usage::is_native(case) {
        build_tool(case, clue, notes);
        linker(case, clue, notes);
    }
}

fn generator(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(place) = clue.symptom.place() else { return };
    let file = place.file_name();
    for (tool, inputs, outputs) in GENERATORS {
        let Some(id) = case.candidates.find(&of_program(tool)) else { continue };
        if lists(inputs, place.extension()) {
            let has_moved = case.candidate(id).change().bump().is_some_and(|it| it != Bump::Patch);
            // A compiler's error may point into a grammar, at code that was copied from it.
            let is_own = !super::libraries::is_about_declaration(&clue.symptom)
                && !clue.symptom.message.starts_with("expected")
                && super::toolchain::warning_flag(&clue.symptom).is_none();
            let is_sure = has_moved && is_own && usage::is_same_source(case);
            let rule = if is_sure { Rule::InputRefused } else { Rule::GeneratedFile };
            notes.cite(id, rule, clue, format!("{} is in {file}, which it reads", clue.noun()));
        } else if outputs.iter().any(|part| file.contains(part)) {
            let text = format!("{} is in {file}, which it writes", clue.noun());
            notes.cite(id, Rule::GeneratedFile, clue, text);
        }
    }
}

fn build_tool(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    if symptom.speaker != Speaker::Other {
        return;
    }
    let file = symptom.place().map_or("", |place| place.file_name());
    let text = format!("{file}: {}", symptom.headline());
    // A project stops its own configure for what it does not find.
    let is_relayed = pattern!("(?i-u:dependency|not found|problem encountered)").is_match(&text);
    for (tool, words) in OWN_WORDS {
        if let Some(id) = case.candidates.named(tool)
            && !is_relayed
            && words.iter().any(|word| text.contains(word))
        {
            notes.cite(id, Rule::ScriptRefused, clue, "it objects to the build's own scripts");
        }
    }
    if pattern!(r"\.[sS]: |no such instruction|operand (?:type|size) mismatch").is_match(&text)
        && let Some(id) = case.candidates.find(&BINUTILS)
    {
        notes.cite(id, Rule::ScriptRefused, clue, "which instructions are accepted depends on it");
    }
}

/// The linker that the build uses, if it changed.
pub fn changed_linker(case: &Case, label: &str) -> Option<Id> {
    let chosen = pattern!("(?:-fuse-ld=|^ld\\.|^|LINKER_TYPE=|_LD=)(?i-u:(lld|mold))");
    let mut texts = [label].into_iter().chain(usage::commands(case.builds.new));
    let name = texts.find_map(|text| Some(chosen.captures(text)?[1].to_ascii_lowercase()));
    case.candidates.find(&name.map_or(BINUTILS, Identity::Named))
}

fn linker(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    let is_about_linking = match symptom.speaker {
        Speaker::Linker => !pattern!(
            "^undefined (?:reference|symbol)|multiple definition|duplicate symbol|(?:cannot|unable to) find|ld returned"
        )
        .is_match(&symptom.message),
        _ if clue.role == Role::Output => {
            pattern!("(?:[Nn]ot?|without) .*(?:shared librar|linker|version.script)|linker.* no$")
                .is_match(&symptom.message)
        }
        _ => false,
    };
    if is_about_linking && let Some(id) = changed_linker(case, &symptom.label) {
        let text = format!("{} is about what the linker accepts", clue.noun());
        notes.cite(id, Rule::LinkerDecides, clue, text);
    }
}
