//! What a build's own commands asked an installer for.

use std::path::{Component, Path, PathBuf};

use crate::ecosystem::python::readers::operand_positions;
use crate::model::Snapshot;
use crate::text::pattern;
use crate::text::shell::{self, options};

#[derive(Default)]
pub struct Install {
    pub files: Vec<PathBuf>,
    pub constraint_files: Vec<PathBuf>,
    /// Checked requirements from the command line.
    pub named: Vec<String>,
    pub has_project: bool,
    pub extras: Vec<String>,
    pub groups: Vec<String>,
}

impl Install {
    /// `None` unless the log shows the commands, and the folder has every file that they name.
    pub fn of(build: &Snapshot, folder: &Path) -> Option<Install> {
        let mut install = Install::default();
        let scripts = build.steps.iter().flat_map(|step| &step.commands);
        for command in scripts.flat_map(|script| shell::invocations(&script.text)) {
            let words = &command.words;
            let is_pip =
                |word: &String| pattern!("^pip[0-9.]*$").is_match(&shell::program_name(word));
            match words.iter().position(is_pip).map(|at| &words[at + 1..]) {
                Some([verb, rest @ ..]) if verb == "install" => install.add(rest, folder)?,
                _ if command.has(&["--all-extras", "--all-groups"]) => return None,
                _ if command.program() == "uv" && command.has(&["sync"]) => {
                    install.has_project = true;
                    install.groups.extend((!command.has(&["--no-dev"])).then(|| "dev".to_owned()));
                    install.add_options(words);
                }
                _ => {}
            }
        }
        // Many builds upgrade their tools by name, and leave the rest to tox or Poetry.
        let is_tool = |it: &String| {
            pattern!(r"^(?:pip|setuptools|wheel|tox|nox|uv|poetry|pdm|hatch|virtualenv)(?-u:\b)")
                .is_match(it)
        };
        (install.has_project || !install.files.is_empty() || !install.named.iter().all(is_tool))
            .then_some(install)
    }

    fn add(&mut self, words: &[String], folder: &Path) -> Option<()> {
        for file in options(words, &["-r", "--requirement"]) {
            self.files.push(within(folder, file)?);
        }
        for file in options(words, &["-c", "--constraint"]) {
            self.constraint_files.push(within(folder, file)?);
        }
        self.add_options(words);
        let operands = operand_positions(words).map(|at| words[at].as_str());
        for word in operands.chain(options(words, &["-e", "--editable"])) {
            if let Some(extras) = extras_of_project(word) {
                self.has_project = true;
                self.extras.extend(extras);
            } else {
                self.named.push(checked(word)?);
            }
        }
        Some(())
    }

    fn add_options(&mut self, words: &[String]) {
        self.extras.extend(options(words, &["--extra"]).map(str::to_owned));
        self.groups.extend(options(words, &["--group"]).map(str::to_owned));
    }
}

/// `.[test,docs]`.
pub fn extras_of_project(word: &str) -> Option<Vec<String>> {
    let found = pattern!(r"^(?:-e *|--editable[= ])?\./?(?:\[([\w, .-]*)\])?$").captures(word)?;
    let extras = found.get(1).map_or("", |it| it.as_str()).split(',').map(str::trim);
    Some(extras.filter(|it| !it.is_empty()).map(str::to_owned).collect())
}

/// A name with extras and a range, which no installer can take for an option, path or URL.
fn checked(word: &str) -> Option<String> {
    let plain = pattern!(r"^[A-Za-z0-9][\w.-]*(?:\[[\w,-]*\])? *(?:[<>=!~][<>=!~0-9a-z.*, ]*)?$");
    let is_archive = pattern!(r"\.(whl|zip|tar|t?[gxl]z|t?bz2?|lzma|zst)(?:\[|$)").is_match(word);
    (plain.is_match(word) && !is_archive).then(|| word.to_owned())
}

/// A path from a log only ever picks one of the project's own files.
fn within(folder: &Path, logged: &str) -> Option<PathBuf> {
    let parts = Path::new(logged).components().filter(|part| *part != Component::CurDir);
    let is_inside = parts.clone().all(|part| matches!(part, Component::Normal(_)));
    let path = folder.join(PathBuf::from_iter(parts));
    let is_list = path.extension().is_some_and(|it| it == "txt" || it == "in" || it == "pip");
    (is_inside && is_list && path.is_file()).then_some(path)
}
