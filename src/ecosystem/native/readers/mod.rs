//! Build systems, compilers, GPU targets and the version banners of tools.

mod answers;
mod autoconf;
mod banners;
mod cmake;
pub mod compile;
mod devices;
mod gpu;
mod meson;
mod sources;

pub use cmake::{CacheEntry, Configure, Seen, messages::DIALECT};
pub use gpu::{Target, TargetList, flagged_targets};

use crate::model::Outcome::{Cancelled, Failure};
use crate::model::{TargetCode, Value};
use crate::readers::Registration;
use crate::readers::platform::{FAILS, GOES_ON, Verdict};
use crate::text::shell::Invocation;

pub const READERS: &[Registration] = &[
    cmake::COMMANDS,
    cmake::OUTPUT,
    meson::READER,
    gpu::READER,
    banners::READER,
    answers::READER,
    autoconf::READER,
    compile::READER,
    sources::READER,
    devices::READER,
];

pub const VERDICTS: &[Verdict] = &[
    ("FAILED: ", FAILS),
    ("CMake Error at ", FAILS),
    ("ninja: build stopped: ", |why| {
        Some(if why.starts_with("interrupted") { Cancelled } else { Failure })
    }),
    ("ninja: error: ", FAILS),
    ("NMAKE : fatal error", FAILS),
    ("Build FAILED.", FAILS),
    ("-- Configuring incomplete, errors occurred!", FAILS),
    ("CMake Generate step failed.", FAILS),
    ("CMake Error: ", FAILS),
    ("-- Configuring done", GOES_ON),
    ("configure: error: ", FAILS),
    ("meson.build:", |rest| rest.contains(": ERROR: ").then_some(Failure)),
    ("A full log can be found at ", FAILS),
];

#[derive(Debug, Clone, PartialEq)]
pub enum NativeEvent {
    /// The configure commands of a script, or one that a program printed. Their output follows.
    Commands(Vec<Configure>),
    PresetVariable(CacheEntry),
    /// Where the compiler of a language is, which has been identified already.
    CompilerAt {
        language: String,
        path: String,
    },
    Feature {
        name: String,
        enabled: bool,
    },
    Compiled(compile::Compilation),
    Compiler {
        language: String,
        identity: String,
    },
    Package {
        name: String,
        value: Value,
        origin: Option<String>,
    },
    Check {
        name: String,
        passed: bool,
    },
    /// A configure ended well, and wrote to this folder.
    Configured {
        build_folder: String,
    },
    ConfigureFailed,
    /// A build system says which targets it builds for.
    TargetsStated(TargetList),
    /// A configure says, under a label, which targets the whole project is left with.
    TargetsKept {
        label: String,
        list: TargetList,
    },
    /// An environment variable asks for these targets.
    TargetsExported(TargetList),
    /// A compiler was told to build for this target.
    CompiledFor(Target, Option<TargetCode>),
    /// A compiler's message names the processor it was building for, without its features.
    ProcessorNamed(Target),
}

/// `NAME=value`, from cmd's `set NAME=a b` or PowerShell's `$env:NAME = "a b"`.
fn windows_assignment(command: &Invocation) -> Option<String> {
    let (first, rest) = command.words.split_first()?;
    let text = match first.split_at_checked(5) {
        Some(("$env:" | "$Env:", name)) => format!("{name} {}", rest.join(" ")),
        _ if first.eq_ignore_ascii_case("set") => rest.join(" "),
        _ => return None,
    };
    let (name, value) = text.split_once('=')?;
    Some(format!("{}={}", name.trim_end(), value.trim()))
}

/// The first absolute path in a sentence. On Windows it may go on after a space: `C:/Program Files`.
fn first_path(text: &str) -> Option<String> {
    let path = crate::text::pattern!(concat!(
        r#"(?:^|[ ("';])(/[^ ;,"')]+"#,
        r#"|[A-Za-z]:[/\\](?:[^ ;,"'()]| \(x86\)| [A-Z0-9])+)"#
    ));
    Some(path.captures(text)?[1].to_owned())
}

/// Splits `3.28.1-rc2, and more` after its version, which has at least two numbers.
fn split_version(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !".-+_~".contains(c));
    let version = text[..end.unwrap_or(text.len())].trim_end_matches(['.', '-']);
    let (major, rest) = version.split_once('.')?;
    let is_version = major.parse::<u32>().is_ok()
        && !major.starts_with('+')
        && rest.starts_with(|c: char| c.is_ascii_digit());
    is_version.then(|| (version, &text[version.len()..]))
}
