//! Recognises the first line of a warning or an error.

use super::draft;
use crate::model::{Severity, Speaker, Symptom};
use crate::readers::Line;
use crate::text::{pattern, shell::program_name, split_at_first};

const COMPILED: &[&str] = &[
    "c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "ipp", "tcc", "inc", "cu",
    "cuh", "hip", "m", "mm", "f", "f90", "F90", "s", "S",
];
/// How far into a line its `error` or `warning` may stand.
const LONGEST_PLACE: usize = 1000;

pub fn read(line: &Line) -> Option<Symptom> {
    let readers = [leading, placed, linker, gpu_tool, bare_exception, crash, logged];
    readers.iter().find_map(|read| read(line))
}

fn severity(word: &str) -> Option<Severity> {
    match word {
        _ if word.starts_with("error[") && pattern!(r"^error\[[A-Z][0-9]{4}\]$").is_match(word) => {
            Some(Severity::Error)
        }
        "error" | "Error" | "ERROR" | "fatal error" | "fatal" | "FATAL" | "CRITICAL" | "SEVERE" => {
            Some(Severity::Error)
        }
        "warning" | "Warning" | "WARNING" => Some(Severity::Warning),
        _ => None,
    }
}

fn other_error(label: &str, message: &str, line: &Line) -> Option<Symptom> {
    Some(draft::symptom(Severity::Error, Speaker::Other, label, message, line.at))
}

/// `ERROR: message`, and the headings of Sphinx, uv, apt and setuptools.
fn leading(line: &Line) -> Option<Symptom> {
    let text = line.text;
    if let Some(message) = ["× ", "╰─▶ ", "E: "].iter().find_map(|mark| text.strip_prefix(mark))
    {
        return other_error("error", message, line);
    }
    if let Some(cause) =
        text.strip_prefix("cause: ").filter(|it| it.starts_with(char::is_uppercase))
    {
        return other_error("error", cause, line);
    }
    if text.starts_with("error in ") && text.contains(" command: ") {
        return other_error("", text, line);
    }
    let (label, message) = text.split_once(':')?;
    if let Some(severity) = severity(label).filter(|_| !message.starts_with(':')) {
        return Some(draft::symptom(severity, Speaker::Other, label, message, line.at));
    }
    let is_heading = message.is_empty()
        && label.starts_with(|c: char| c.is_ascii_uppercase())
        && (label.ends_with(" error") || label.starts_with("Extension error"));
    is_heading.then(|| other_error(label, "", line))?
}

/// `place: error: message` from compilers, linkers, Sphinx, linters and Python's `warnings`.
fn placed(line: &Line) -> Option<Symptom> {
    let text = line.text;
    let mut colons = memchr::memchr_iter(b':', text.as_bytes())
        .take_while(|at| *at < LONGEST_PLACE)
        .filter(|at| text.as_bytes().get(at + 1).is_none_or(|next| *next == b' '));
    let mut start = colons.next()?;
    let (origin, label, message, severity) = colons.take(3).find_map(|end| {
        let (origin, label) = (&text[..start], text.get(start + 2..end)?);
        start = end;
        Some((origin, label, &text[end + 1..], label_severity(label)?))
    })?;
    // Sphinx prints a warning in the middle of its progress line.
    let origin = if origin.contains("... ") { origin.rsplit("... ").next()? } else { origin };
    let (path, number) =
        draft::place(split_at_first(origin, ":docstring of ").map_or(origin, |(file, _)| file));
    if path.contains(['"', '\'', '`', '=']) || (number.is_none() && path.contains(' ')) {
        return None;
    }
    let frame = draft::frame(path, number, line.at);
    let is_file = number.is_some() || frame.extension().starts_with(char::is_alphabetic);
    let speaker = if is_category(label) {
        Speaker::RuntimeWarning
    } else if COMPILED.contains(&frame.extension()) {
        Speaker::Compiler
    } else if number.is_none() {
        program(path)
    } else {
        Speaker::Other
    };
    let mut symptom = draft::symptom(severity, speaker, label, message, line.at);
    if is_file && !matches!(speaker, Speaker::Driver | Speaker::Linker) {
        symptom.frames.push(frame);
    } else {
        symptom.label = draft::kept(&format!("{}: {label}", frame.file_name()));
    }
    Some(symptom)
}

/// Also `error C2065` and `warning #177-D`, and a Python warning's category.
fn label_severity(label: &str) -> Option<Severity> {
    let coded = || {
        let (word, code) = label.trim_end().rsplit_once(' ')?;
        severity(word).filter(|_| code.contains(|c: char| c.is_ascii_digit()))
    };
    let category = || is_category(label).then_some(Severity::Warning);
    severity(label.trim_end()).or_else(coded).or_else(category)
}

fn is_category(label: &str) -> bool {
    let is_name = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_name && label != "Warning" && (label.ends_with("Warning") || label.contains("Deprecated"))
}

fn program(path: &str) -> Speaker {
    let name = program_name(path);
    let is = |names: &[&str]| name.split(['-', '.']).any(|part| names.contains(&part));
    if is(&["ld", "lld", "collect2", "link", "mold", "obj"]) {
        Speaker::Linker
    } else if is(&["gcc", "g++", "cc", "c++", "cc1", "cc1plus", "clang", "clang++", "hipcc", "cl"])
    {
        Speaker::Driver
    } else {
        Speaker::Other
    }
}

/// GNU ld does not say `error`.
fn linker(line: &Line) -> Option<Symptom> {
    let complaints = [
        "undefined reference to ",
        "multiple definition of ",
        "cannot find -l",
        "relocation R_",
        "Undefined symbols for ",
    ];
    if !line.text.contains(':') {
        return None;
    }
    let (before, _) =
        complaints.iter().find_map(|complaint| split_at_first(line.text, complaint))?;
    let message = &line.text[before.len()..];
    (before.is_empty() || before.ends_with(": "))
        .then(|| draft::symptom(Severity::Error, Speaker::Linker, "ld", message, line.at))
}

/// `nvcc fatal   : message`, `ptxas a.ptx, line 3; error   : message`.
fn gpu_tool(line: &Line) -> Option<Symptom> {
    let tool =
        ["nvcc ", "ptxas ", "nvlink "].into_iter().find(|tool| line.text.starts_with(tool))?;
    let (before, message) = line.text.split_once(" : ")?;
    let word = before.split_whitespace().next_back()?;
    let label = format!("{tool}{word}");
    Some(draft::symptom(severity(word)?, Speaker::Driver, &label, message, line.at))
}

/// An exception whose frames are not printed in Python's own way.
fn bare_exception(line: &Line) -> Option<Symptom> {
    let (class, message) = exception(line.text)?;
    let (severity, speaker) = match class {
        _ if message.is_empty() => return None,
        _ if class.ends_with("Error") => (Severity::Error, Speaker::Exception),
        _ if is_category(class) => (Severity::Warning, Speaker::Other),
        _ => return None,
    };
    Some(draft::symptom(severity, speaker, class, message, line.at))
}

/// What a shell, `make` or the C library says of a program that could not run or did not end well.
fn crash(line: &Line) -> Option<Symptom> {
    let text = line.text;
    let is_crash = text.ends_with(": command not found")
        || text == "Killed"
        || text.starts_with("terminate called ")
        || text.contains("Segmentation fault")
        || text.contains(": error while loading shared lib")
        || (text.ends_with("' failed.") && text.contains(": Assertion "))
        || (text.trim_start_matches('g').starts_with("make") && text.contains(": *** "));
    is_crash.then(|| other_error("", text, line))?
}

/// A logger's `12:00:01 [name] WARNING - message`.
fn logged(line: &Line) -> Option<Symptom> {
    if !line.text.contains("ERROR") && !line.text.contains("WARNING") {
        return None;
    }
    let found = pattern!(r"(?:^|[ \[])(ERROR|WARNING)(?:\]:? +|: +| +[-|] +|  +| \[)")
        .captures(line.text)?;
    let (before, message) =
        (&line.text[..found.get(0)?.start()], &line.text[found.get(0)?.end()..]);
    let is_quoted = before.contains(['"', '\'', '#']) || before.contains("::");
    if is_quoted || before.starts_with("--") || !message.contains(char::is_alphabetic) {
        return None;
    }
    Some(draft::symptom(severity(&found[1])?, Speaker::Other, &found[1], message, line.at))
}

/// The class and message of `a.b.SomeError: message`.
pub fn exception(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.');
    let (class, rest) = text.split_at(end.unwrap_or(text.len()));
    let message = if rest.is_empty() { rest } else { rest.strip_prefix(':')? };
    let name = class.rsplit('.').next()?;
    let is_class = name.trim_start_matches('_').starts_with(|c: char| c.is_ascii_uppercase())
        || (name.len() < class.len() && (name.ends_with("error") || name == "timeout"));
    (is_class && !message.starts_with(|c| c != ' ')).then_some((class, message))
}
