//! The words of a `cmake` command → what it configures.

use std::collections::BTreeSet;

use crate::model::Location;
use crate::text::shell::{Invocation, program_name};
use crate::text::{contains_any, tidy_option};

/// One command that configures a project.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Configure {
    pub at: Location,
    /// In the order given. The last for a name wins.
    pub definitions: Vec<CacheEntry>,
    /// `-S` and `-B` as they were spelt, so perhaps relative.
    pub source_folder: Option<String>,
    pub build_folder: Option<String>,
    /// Whether it drops the cache: `--fresh`.
    pub fresh: bool,
    pub uses_preset: bool,
    /// Whether it may have options that the log does not spell out, as in `cmake $ARGS`.
    pub hides_options: bool,
    /// The label that TheRock runs it under.
    pub subproject: Option<String>,
    pub evidence: Seen,
}

/// What shows that a command ran.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Seen {
    /// It is in an echoed script.
    #[default]
    Echoed,
    /// It is echoed, and its output goes elsewhere.
    Silenced,
    /// It stands in some program's output, where it may be advice: only CMake's output just after proves it.
    Printed,
    /// Its options were given to a Python build, which may never start CMake.
    Delegated,
}

/// `-DNAME=value`, or `-U PATTERN` with no value.
#[derive(Debug, Clone, PartialEq)]
pub struct CacheEntry {
    pub name: String,
    pub value: Option<String>,
    pub at: Location,
}

/// Programs that run the command in their arguments.
const WRAPPERS: &[&str] = &[
    "conda",
    "mamba",
    "micromamba",
    "pixi",
    "uv",
    "poetry",
    "pdm",
    "pipenv",
    "emcmake",
    "scl",
    "xcrun",
    "arch",
    "timeout",
    "nohup",
    "stdbuf",
    "scan-build",
    "docker",
    "podman",
    "python",
    "python3",
    "srun",
    "xvfb-run",
];

/// Options that make `cmake` do something other than configure.
const OTHER_MODES: &[&str] = &[
    "-E",
    "-P",
    "-N",
    "--build",
    "--install",
    "--open",
    "--version",
    "-version",
    "--find-package",
    "--system-information",
    "--list-presets",
    "--check-build-system",
    "--regenerate-during-build",
    "--check-stamp-file",
    "--check-stamp-list",
    "--help",
];

impl Configure {
    /// The configure that a command runs, perhaps through a wrapper. `at` is the script's first line.
    pub fn of(command: &Invocation, at: Location) -> Option<Configure> {
        let start = (0..command.words.len()).find(|at| starts_cmake(&command.words[*at..]))?;
        let (before, words) = (&command.words[..start], &command.words[start + 1..]);
        let is_teatime = before.iter().any(|word| word.ends_with("teatime.py"));
        let is_wrapped = is_teatime
            || command.words.first().is_some_and(|word| is_cmake(word))
            || WRAPPERS.contains(&command.program().as_ref())
                && !before.iter().any(|word| ["install", "add", "create"].contains(&word.as_str()));
        let is_other_mode = |word: &String| {
            OTHER_MODES.contains(&word.split('=').next().unwrap_or(word))
                || word.starts_with("--help-")
        };
        if !is_wrapped || words.is_empty() || words.iter().any(is_other_mode) {
            return None;
        }
        let lines = command.word_lines[start + 1..].iter().map(|line| at.plus(*line));
        let mut configure = Configure::of_words(words.iter().map(String::as_str).zip(lines));
        configure.at = at.plus(command.word_lines[start]);
        if is_teatime {
            let label = command.option(&["--label"]);
            configure.subproject =
                label.map(|label| label.trim_end_matches(" configure").to_owned());
        }
        if command.redirected {
            configure.evidence = Seen::Silenced;
        }
        Some(configure)
    }

    pub fn of_words<'a>(mut words: impl Iterator<Item = (&'a str, Location)>) -> Configure {
        let mut configure = Configure::default();
        while let Some((word, at)) = words.next() {
            let (flag, attached) = split_flag(word);
            let mut value = || attached.or_else(|| Some(words.next()?.0)).unwrap_or_default();
            match flag {
                "-D" => {
                    let text = value();
                    configure.hides_options |= text.starts_with('$');
                    configure.definitions.extend(CacheEntry::parse(text, at));
                }
                "-U" => configure.define(value(), None, at),
                "-G" => configure.define("CMAKE_GENERATOR", Some(value()), at),
                "--toolchain" => configure.define("CMAKE_TOOLCHAIN_FILE", Some(value()), at),
                "--install-prefix" => configure.define("CMAKE_INSTALL_PREFIX", Some(value()), at),
                "-S" | "-H" => configure.source_folder = Some(value().to_owned()),
                "-B" => configure.build_folder = Some(value().to_owned()),
                "-A" | "-T" | "--log-level" => _ = value(),
                "-C" => {
                    value();
                    configure.hides_options = true;
                }
                "--fresh" => configure.fresh = true,
                "--preset" => {
                    value();
                    configure.uses_preset = true;
                }
                _ if word.starts_with('-') => {}
                _ if is_expansion(word) => configure.hides_options = true,
                _ => _ = configure.source_folder.get_or_insert_with(|| word.to_owned()),
            }
        }
        configure
    }

    /// What is sure when a script runs only one of two commands.
    pub fn keep_common(&mut self, other: &Configure) {
        let theirs: BTreeSet<_> =
            other.definitions.iter().map(|theirs| (&theirs.name, &theirs.value)).collect();
        self.definitions.retain(|ours| theirs.contains(&(&ours.name, &ours.value)));
        self.hides_options = true;
    }

    fn define(&mut self, name: &str, value: Option<&str>, at: Location) {
        let (name, value) = (name.to_owned(), value.map(str::to_owned));
        self.definitions.push(CacheEntry { name, value, at });
    }
}

impl CacheEntry {
    /// How many bytes it takes to keep.
    pub fn size(&self) -> usize {
        self.name.len() + self.value.as_ref().map_or(0, String::len)
    }

    /// Reads `NAME=value` or `NAME:TYPE=value`.
    pub fn parse(text: &str, at: Location) -> Option<CacheEntry> {
        let (typed, value) = text.trim_start().split_once('=')?;
        let name = typed.split(':').next().unwrap_or(typed);
        // CMake itself drops the single quotes around a value.
        let value = value.strip_prefix('\'').and_then(|v| v.strip_suffix('\'')).unwrap_or(value);
        let is_name = !name.is_empty() && !name.contains([' ', '$']);
        is_name.then(|| CacheEntry {
            name: name.to_owned(),
            value: Some(tidy_option(name, value)),
            at,
        })
    }
}

fn is_cmake(word: &str) -> bool {
    matches!(program_name(word).as_str(), "cmake" | "cmake3")
}

/// `cmake -E env … cmake …` only runs the second.
fn starts_cmake(words: &[String]) -> bool {
    let runs_another = matches!(words, [_, flag, tool, ..] if flag == "-E" && ["env", "chdir", "time"].contains(&tool.as_str()));
    is_cmake(&words[0]) && !runs_another
}

/// `-DA=1` → `-D` and `A=1`; `--preset=ci` → `--preset` and `ci`.
fn split_flag(word: &str) -> (&str, Option<&str>) {
    if word.starts_with("--") {
        return word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
    }
    match word.split_at_checked(2) {
        Some((flag, value)) if flag.starts_with('-') && !value.is_empty() => {
            (flag, Some(value.trim_start_matches(['=', ' '])))
        }
        _ => (word, None),
    }
}

/// A variable or a cut that may stand for any number of options, unlike `$HOME/src`.
fn is_expansion(word: &str) -> bool {
    let is_variable = word.starts_with(['$', '%', '@', '`']) && !word.contains(['/', '\\']);
    let is_folder = contains_any(word, &["DIR", "WORKSPACE", "PWD", "ROOT"]);
    is_variable && !is_folder || word == "..." || word == "…"
}
