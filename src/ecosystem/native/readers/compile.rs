//! Compile flags, from compile lines and from variables such as `CFLAGS`.

use super::{NativeEvent, windows_assignment};
use crate::ecosystem::native::COMPILE_FLAG;
use crate::ecosystem::native::flags::Settings;
use crate::model::{Location, Value};
use crate::readers::{Event, Events, Line, Next, Reader, Registration, fresh};
use crate::text::shell::Invocation;
use crate::text::{base_name, contains_any, keys_listing, lists, pattern};

pub const READER: Registration = Registration {
    starts: &[
        "gcc -",
        "g++ -",
        "cc -",
        "c++ -",
        "clang -",
        "clang++ -",
        "gfortran -",
        "nvcc -",
        "hipcc -",
    ],
    contains: &[" -c ", " /c "],
    new: fresh::<Compiles>,
};

const VARIABLES: &str = "CFLAGS CXXFLAGS CPPFLAGS FFLAGS FCFLAGS CUDAFLAGS NVCCFLAGS NVCC_FLAGS \
    NVCC_APPEND_FLAGS NVCC_PREPEND_FLAGS HIPFLAGS HIPCC_COMPILE_FLAGS_APPEND";

const ENDINGS: &[(&str, &str)] = &[
    ("C", "c"),
    ("CXX", "cc cpp cxx c++ C cppm"),
    ("CUDA", "cu"),
    ("HIP", "hip"),
    ("Fortran", "f F for f77 f90 F90 f95 F95 f03 F03 f08 F08"),
    ("OBJC", "m"),
    ("OBJCXX", "mm"),
];

/// Marks of the programs with which a configure tries its compiler.
const TRIALS: &[&str] =
    &["cmTC_", "CompilerId", "conftest", "testfile.", "sanitycheck", "sanity_check", "#$ "];
/// What may stand before a compiler that ran, besides paths and flags.
const LEAD_INS: &str = "cd && ; : + libtool: compile: ccache sccache distcc env then if";

/// One source file's compile.
#[derive(Debug, Clone, PartialEq)]
pub struct Compilation {
    pub language: &'static str,
    pub settings: Settings,
}

#[derive(Default)]
struct Compiles;

impl Reader for Compiles {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let words = Vec::from_iter(line.text.split_whitespace());
        let Some(compilation) = Compilation::in_line(&words) else { return Next::Triggered };
        events.own(line.at, NativeEvent::Compiled(compilation));
        Next::OtherCommand
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        for command in commands.iter().filter(|command| !command.is_conditional) {
            let at = at.plus(command.word_lines.first().copied().unwrap_or(0));
            let sets = lists("export env make gmake configure", &command.program());
            let arguments = if sets { command.arguments() } else { &[] };
            let windows = windows_assignment(command);
            for assignment in command.assignments.iter().chain(arguments).chain(&windows) {
                read_variable(assignment, at, events);
            }
            // A variable may stand for any flags.
            let words = Vec::from_iter(command.words.iter().map(String::as_str));
            if !words.iter().any(|word| word.starts_with('$'))
                && let Some(compilation) = Compilation::in_line(&words)
            {
                events.own(at, NativeEvent::Compiled(compilation));
            }
        }
    }
}

impl Compilation {
    fn in_line(words: &[&str]) -> Option<Compilation> {
        let compilers = pattern!(concat!(
            r"(?i)(?:^|-)(?:g?cc|[gc]\+\+|(?:amd)?clang(?:\+\+|-cl)?|gfortran|f95|flang(?:-new)?|nvcc",
            r"|hipcc|nvc(?:\+\+)?|nvfortran|ic[cx]|icp[cx]|if(?:ort|x)|cl|mpi(?:cc|cxx|c\+\+|f90|fort)",
            r"|em(?:cc|\+\+))(?:-[0-9.]+)?(?:\.exe)?$"
        ));
        let is_compiler = |word: &&str| {
            !word.starts_with('-') && compilers.is_match(base_name(word.trim_matches('"')))
        };
        let start = words.iter().position(is_compiler)?;
        let leads_in = |word: &&str| {
            lists(LEAD_INS, word)
                || word.contains(['/', '\\', '='])
                || word.starts_with(['-', '['])
                || word.ends_with(']')
        };
        let follows_cd = |at: usize| at > 0 && words[at - 1] == "cd";
        // A path on Windows may be several words.
        let is_command = words[start].contains('\\')
            || words[..start].iter().enumerate().all(|(at, word)| leads_in(word) || follows_cd(at));
        let command = words[start..].split(|word| matches!(*word, "&&" | "||" | ";")).next()?;
        let is_trial = command.iter().any(|word| contains_any(word, TRIALS));
        if !is_command || is_trial || words[0] == "//" || command.contains(&"-E") {
            return None;
        }
        let mut files = command[1..].iter().filter(|word| !word.starts_with('-'));
        Compilation::of(command, files.find(|word| language(word).is_some())?)
    }

    /// `command` starts with the compiler.
    pub fn of(command: &[&str], source: &str) -> Option<Compilation> {
        let told = command.windows(2).find(|pair| pair[0] == "-x").map(|pair| pair[1]);
        let language = match told {
            Some("hip") => "HIP",
            Some("cu" | "cuda") => "CUDA",
            _ => language(source)?,
        };
        Some(Compilation { language, settings: Settings::of(command.iter().copied().skip(1)) })
    }
}

fn language(file: &str) -> Option<&'static str> {
    keys_listing(ENDINGS, file.trim_matches(['"', '\'']).rsplit_once('.')?.1).next()
}

/// `CFLAGS=-O2 -g`. Its facts stand apart from a language's, since a build system adds flags of its own.
pub fn read_variable(assignment: &str, at: Location, events: &mut Events) {
    let Some((variable, value)) = assignment.split_once('=') else { return };
    let adds = variable.ends_with('+') || value.contains(['$', '%', '`']);
    let variable = variable.trim_end_matches('+');
    if !lists(VARIABLES, variable) {
        return;
    }
    for (aspect, flags) in Settings::of(value.split_whitespace()).aspects() {
        if flags.is_some() || !adds {
            let (name, value) =
                (format!("{variable} {aspect}"), flags.map_or(Value::Absent, Value::Is));
            events.emit(at, Event::Fact { kind: COMPILE_FLAG, name, value });
        }
    }
}
