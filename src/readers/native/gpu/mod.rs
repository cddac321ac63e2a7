//! GPU targets outside CMake's own output: compiler flags, compiler messages and variables.

mod target;

use std::sync::LazyLock;

use memchr::memmem::Finder;

pub use target::{Target, TargetList};

use super::{NativeEvent, emit};
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::snapshot::Location;
use crate::text::shell::Invocation;

pub const READER: Registration = Registration {
    starts: &[RECONFIGURED, PYTORCH_LIST],
    contains: &[
        "offload-arch=",
        "amdgpu-target=",
        "arch=compute_",
        "arch=sm_",
        "arch sm_",
        "gpu-architecture",
        COMPILER_MESSAGE,
    ],
    new: fresh::<Flags>,
};

const RECONFIGURED: &str = "-- Configuring done";
const PYTORCH_LIST: &str = "Building PyTorch for GPU arch";
const COMPILER_MESSAGE: &str = "when compiling for ";
/// More flags than this are still read, only not remembered.
const MOST_REMEMBERED: usize = 128;

/// Marks of a line that tries a flag or advises one, and builds nothing of the project.
const NOT_A_BUILD: &[&str] = &[
    "cmTC_",
    "CompilerId",
    "conftest",
    "Performing Test",
    "hecking ",
    "e.g.",
    "or example",
    "xample:",
    "warning: ",
    "Warning: ",
    "WARNING: ",
    "note: ",
    "hint: ",
    "sage: ",
    " such as ",
    "lease ",
    "onsider ",
    "default",
];

static ARCH: LazyLock<Finder> = LazyLock::new(|| Finder::new("arch"));
static OLD_HIP_FLAG: LazyLock<Finder> = LazyLock::new(|| Finder::new("amdgpu-target="));

/// A verbose build repeats the same flags a million times, so a flag's value is parsed only once.
#[derive(Default)]
struct Flags {
    seen: Vec<String>,
}

impl Reader for Flags {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if line.text.starts_with(RECONFIGURED) {
            self.seen.clear();
        } else if line.text.starts_with(PYTORCH_LIST) {
            if let Some(list) = TargetList::of_statement(line.text) {
                emit(events, line.at, NativeEvent::TargetsStated(list));
            }
        } else if !self.read_flags(line.text, line.at, events) {
            self.read_message(line, events);
        }
        Next::Triggered
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        for command in commands {
            let at = at.plus(command.word_lines.first().copied().unwrap_or(0));
            for list in exported_lists(command) {
                emit(events, at, NativeEvent::TargetsExported(list));
            }
            let program = command.program();
            if ["nvcc", "hipcc", "clang"].iter().any(|compiler| program.contains(compiler)) {
                self.read_flags(&command.words.join(" "), at, events);
            }
        }
    }

    fn end(&mut self, _events: &mut Events) {
        self.seen.clear();
    }
}

impl Flags {
    /// Returns whether `text` has a flag that selects targets.
    fn read_flags(&mut self, text: &str, at: Location, events: &mut Events) -> bool {
        let mut is_build = None;
        let mut has_flag = false;
        let modern = ARCH.find_iter(text.as_bytes()).filter_map(|at| flag_value(text, at));
        let old = OLD_HIP_FLAG.find_iter(text.as_bytes());
        for value in modern.chain(old.map(|at| word(&text[at + OLD_HIP_FLAG.needle().len()..]))) {
            has_flag = true;
            if self.seen.iter().any(|seen| seen == value) {
                continue;
            }
            if !*is_build.get_or_insert_with(|| builds(text)) {
                break;
            }
            self.remember(value);
            // In `arch=compute_60,code=sm_61` the code is what is built.
            let built = value.split_once("code=").map_or(value, |(_, code)| code);
            for target in built.split([',', '[', ']', '"', '\'', '\\']).filter_map(Target::named) {
                emit(events, at, NativeEvent::CompiledFor(target));
            }
        }
        has_flag
    }

    /// `1 warning generated when compiling for gfx90a.`
    fn read_message(&mut self, line: &Line, events: &mut Events) {
        let Some((_, sentence_end)) = line.text.rsplit_once(' ') else { return };
        if self.seen.iter().any(|seen| seen == sentence_end) || !line.text.contains(" generated ") {
            return;
        }
        self.remember(sentence_end);
        if let Some(target) = sentence_end.strip_suffix('.').and_then(Target::named) {
            emit(events, line.at, NativeEvent::ProcessorNamed(target));
        }
    }

    fn remember(&mut self, value: &str) {
        if self.seen.len() < MOST_REMEMBERED && value.len() < 1024 {
            self.seen.push(value.to_owned());
        }
    }
}

/// The value of the flag whose `arch` is at `at`, if it starts with a target.
fn flag_value(text: &str, at: usize) -> Option<&str> {
    let rest = &text[at + "arch".len()..];
    let value = rest.strip_prefix("itecture").unwrap_or(rest).strip_prefix(['=', ' '])?;
    let value = value.strip_prefix(['"', '\'']).unwrap_or(value);
    let is_target = value.starts_with("sm_")
        || value.starts_with("compute_")
        || value.starts_with("gfx") && text[..at].ends_with("offload-");
    is_target.then(|| word(value))
}

/// A flag's value. The cap keeps a line of flags with no space between them linear.
fn word(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(512)];
    &text[..memchr::memchr3(b' ', b';', b'>', text.as_bytes()).unwrap_or(text.len())]
}

fn builds(text: &str) -> bool {
    // A compile line may hold any word in its paths and macros.
    let compiles = text.contains(" -c ") || text.contains(" -o ");
    let marks = if compiles { &NOT_A_BUILD[..3] } else { NOT_A_BUILD };
    !marks.iter().any(|mark| text.contains(mark))
}

/// The lists of targets that a command puts in the environment.
fn exported_lists(command: &Invocation) -> impl Iterator<Item = TargetList> {
    let exports = matches!(command.program().as_str(), "export" | "set" | "env" | "make");
    let exported = command.arguments().iter().filter(move |_| exports);
    let power_shell = command.words.first().filter(|word| word.starts_with("$env:"));
    command.assignments.iter().chain(exported).chain(power_shell).filter_map(|assignment| {
        let (name, value) = assignment.trim_start_matches("$env:").split_once('=')?;
        TargetList::of_variable(name, value)
    })
}
