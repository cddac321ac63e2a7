//! GPU targets outside CMake's own output: compiler flags, compiler messages and variables.

mod flags;
mod target;

pub use flags::flagged_targets;
pub use target::{Target, TargetList};

use super::{NativeEvent, windows_assignment};
use crate::model::Location;
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::text::shell::Invocation;
use crate::text::{contains_any, starts_with_any};

pub const READER: Registration = Registration {
    starts: &[
        CONFIGURED,
        CMAKE_ERROR,
        "Building ",
        "Compiling for ",
        "GPU_TARGETS",
        "AMDGPU_TARGETS",
        "NVCC_GENCODE",
    ],
    contains: &[
        "offload-arch=",
        "amdgpu-target=",
        "mcpu=gfx",
        "arch=compute_",
        "arch=sm_",
        "arch sm_",
        "gpu-architecture",
        COMPILER_MESSAGE,
    ],
    new: fresh::<Flags>,
};

const CONFIGURED: &str = "-- Configuring ";
const CMAKE_ERROR: &str = "CMake Error at ";
const COMPILER_MESSAGE: &str = "when compiling for ";
/// More flags than this are still read, only not remembered.
const MOST_REMEMBERED: usize = 128;

/// Marks of a trial compile, and of the steps that nvcc lists when one fails.
const TRIALS: &[&str] = &["cmTC_", "CompilerId", "conftest", "#$ "];
/// Marks of a sentence that tests a flag or advises one.
const PROSE: &[&str] = &[
    "Performing Test",
    "hecking ",
    "e.g.",
    "xample",
    "arning: ",
    "WARNING: ",
    "note: ",
    "hint: ",
    "sage: ",
    " such as ",
    "lease ",
    "onsider ",
    " default",
    " supported",
    " unsupported",
    "Supported",
    "Try ",
    " try ",
    " use ",
    "Use ",
    "ompile with ",
    " or ",
    " is ",
];
/// Starts of a comment, and of an item in a prebuilt library's account of how it was made.
const QUOTATIONS: &[&str] = &["//", "/*", "* ", "# ", "#error", "- "];

/// A verbose build repeats the same flags a million times, so a flag's value is parsed only once.
#[derive(Default)]
struct Flags {
    seen: Vec<String>,
    /// Whether CMake is quoting a failed trial of a compiler, wrapped so that its lines have no marks.
    in_trial: bool,
}

impl Reader for Flags {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if line.text.starts_with(CONFIGURED) {
            self.end(events);
        } else if line.text.starts_with(CMAKE_ERROR) {
            self.in_trial = line.text.contains("CMakeDetermine") || line.text.contains("CMakeTest");
        }
        if self.in_trial {
            return Next::Triggered;
        }
        if let Some(list) = TargetList::of_printed_flags(line.text) {
            events.own(line.at, NativeEvent::TargetsStated(list));
            return Next::Triggered;
        }
        if let Some(next) = self.read_flags(line.text, line.at, events) {
            return next;
        }
        if line.text.contains(COMPILER_MESSAGE) && line.text.contains(" generated ") {
            self.read_message(line, events);
            return Next::Unrepeated;
        }
        if line.text.contains(' ')
            && !line.text.starts_with("-- ")
            && let Some(list) = TargetList::of_statement(line.text)
        {
            // Without a space it would be a line of `env`, which says nothing of a build.
            events.own(line.at, NativeEvent::TargetsStated(list));
        }
        Next::Triggered
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        let has_branches =
            commands.iter().any(|command| matches!(command.program().as_ref(), "fi" | "esac"));
        let mut lists = commands.iter().flat_map(exported_lists);
        // The script alone does not say which branch ran.
        let is_unsure =
            has_branches && lists.next().is_some_and(|first| lists.any(|other| other != first));
        for command in commands {
            let at = at.plus(command.word_lines.first().copied().unwrap_or(0));
            for list in exported_lists(command) {
                let list = if is_unsure {
                    TargetList { open: true, ..TargetList::default() }
                } else {
                    list
                };
                events.own(at, NativeEvent::TargetsExported(list));
            }
            let program = command.program();
            if contains_any(&program, &["nvcc", "hipcc", "clang"]) {
                self.read_flags(&command.words.join(" "), at, events);
            }
        }
    }

    fn end(&mut self, _events: &mut Events) {
        self.seen.clear();
        self.in_trial = false;
    }
}

impl Flags {
    /// `None` unless `text` has a flag that selects targets.
    fn read_flags(&mut self, text: &str, at: Location, events: &mut Events) -> Option<Next> {
        let mut is_build = None;
        let mut has_flag = false;
        for value in flags::values(text) {
            has_flag = true;
            if self.seen.iter().any(|seen| seen == value) {
                continue;
            }
            if !*is_build.get_or_insert_with(|| builds(text)) {
                return Some(Next::Triggered);
            }
            self.remember(value);
            for (target, code) in flags::targets(value, text) {
                events.own(at, NativeEvent::CompiledFor(target, code));
            }
        }
        has_flag.then_some(Next::Unrepeated)
    }

    /// `1 warning generated when compiling for gfx90a.`
    fn read_message(&mut self, line: &Line, events: &mut Events) {
        let Some((_, sentence_end)) = line.text.rsplit_once(' ') else { return };
        if self.seen.iter().any(|seen| seen == sentence_end) {
            return;
        }
        self.remember(sentence_end);
        if let Some(target) = sentence_end.strip_suffix('.').and_then(Target::named) {
            events.own(line.at, NativeEvent::ProcessorNamed(target));
        }
    }

    fn remember(&mut self, value: &str) {
        if self.seen.len() < MOST_REMEMBERED && value.len() < 1024 {
            self.seen.push(value.to_owned());
        }
    }
}

fn builds(text: &str) -> bool {
    // A compile line may hold any word in its paths and macros.
    let compiles = text.contains(" -c ") || text.contains(" -o ");

    // Compilers quote source as `12 | text`.
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_quoted = unnumbered.starts_with(" | ") || starts_with_any(text, QUOTATIONS);
    !is_quoted && !contains_any(text, TRIALS) && (compiles || !contains_any(text, PROSE))
}

/// The lists of targets that a command puts in the environment.
fn exported_lists(command: &Invocation) -> Vec<TargetList> {
    let windows = windows_assignment(command);
    let exports = matches!(command.program().as_ref(), "export" | "env" | "make");
    let exported = if exports { command.arguments() } else { &[] };
    let assignments = command.assignments.iter().chain(exported).chain(&windows);
    let pairs = assignments.filter_map(|assignment| assignment.split_once('='));
    pairs.filter_map(|(name, value)| TargetList::of_variable(name, value)).collect()
}
