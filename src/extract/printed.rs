//! Files that a build prints. They are kept to be compared, and hidden from the readers.

use super::Setup;
use crate::model::{Location, PrintedFile};
use crate::text::shell::{Invocation, program_name};
use crate::text::{contains_any, pattern, tidy};

/// How much is kept of all the printed files together.
pub const MOST_BYTES: usize = 4 << 20;
/// What tells a saved log from a source file, when both end in `.txt`.
const OUTPUT_WORDS: &[&str] = &["log", "out", "freeze", "build", "install", "err", "result"];
const SOURCE_WORDS: &[&str] = &["requirements", "constraints", "changelog", "about", "layout"];
const SOURCE_ENDINGS: &[&str] = &[
    ".txt",
    ".in",
    ".yaml",
    ".yml",
    ".toml",
    ".cfg",
    ".ini",
    ".json",
    ".sh",
    ".md",
    ".rst",
    ".lock",
    ".conf",
    "rc",
    "Dockerfile",
    "Makefile",
];

/// The file that `commands` print, if that is all they do. A printed log is output like any other.
pub fn printed_by(commands: &[Invocation], at: Location, setup: &Setup) -> Option<PrintedFile> {
    let [command] = commands else { return None };
    let is_source = |path: &String| {
        let name = program_name(path);
        let has_any = |words: &[&str]| contains_any(&name, words);
        let is_output = name.ends_with(".txt") && has_any(OUTPUT_WORDS) && !has_any(SOURCE_WORDS);
        let mut endings = setup.source_files.iter().chain(SOURCE_ENDINGS);
        !is_output && endings.any(|ending| path.ends_with(ending))
    };
    let paths = command.arguments();
    let prints =
        matches!(command.program().as_ref(), "cat" | "type" | "get-content") && !command.redirected;
    (prints && !paths.is_empty() && paths.iter().all(is_source)).then(|| PrintedFile {
        path: paths.join(" "),
        at,
        text: String::new(),
    })
}

pub fn append(file: &mut PrintedFile, line: &[u8]) {
    if file.text.len() <= MOST_BYTES {
        file.text.push_str(&tidy(line.trim_ascii_end()));
        file.text.push('\n');
    }
}

/// `build.os` of a Read the Docs configuration: the one fact that a printed file gives.
pub fn operating_system(file: &PrintedFile) -> Option<(Location, &str)> {
    if !file.path.contains("readthedocs.y") {
        return None;
    }
    let lines =
        (1..).zip(file.text.lines()).skip_while(|(_, line)| !line.starts_with("build:")).skip(1);
    let mut block =
        lines.take_while(|(_, line)| !line.starts_with(|c: char| c.is_ascii_alphabetic()));
    block.find_map(|(offset, line)| {
        let os = pattern!(r#"^ +os: *["']?([A-Za-z0-9._-]+)"#).captures(line)?.get(1)?;
        Some((file.at.plus(offset), os.as_str()))
    })
}
