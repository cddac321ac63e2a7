//! This machine's environments, as a block of text.

use std::path::{Path, PathBuf};

use crate::explain::programs;
use crate::survey::{self, Surveyed};
use crate::text::{lists, shell};
use crate::{block, ecosystem};

/// Looks in `folders`, or with none in the current one.
pub fn survey(folders: &[PathBuf]) -> Surveyed {
    survey::take(folders, &ecosystem::looks(), ecosystem::reading())
}

/// The block. What cannot be read is left out, and so stays unknown.
pub fn take(folders: &[PathBuf]) -> String {
    block::write(&survey(folders).listings)
}

/// The current folder, and the environments and build folders that a script names.
pub fn folders_of(script: &str) -> Vec<PathBuf> {
    const MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CMakeCache.txt"];
    /// Where these are installed is not where the build runs.
    const DRIVERS: &str =
        "tox nox uv poetry pdm hatch pipenv conda mamba micromamba pixi cmake ctest ninja meson";
    let mut folders = vec![PathBuf::from(".")];
    for command in shell::invocations(script) {
        let run = programs::run_by(&command).unwrap_or_default();
        let is_driver = lists(DRIVERS, &command.program())
            || run.split(' ').take(1).any(|it| lists(DRIVERS, it));
        for word in command.words.iter().skip(is_driver.into()) {
            let value = word.rsplit('=').next().unwrap_or(word);
            let path = Path::new(value.strip_prefix("-B").unwrap_or(value));
            let programs =
                path.parent().filter(|it| it.ends_with("bin") || it.ends_with("Scripts"));
            let folder = programs.and_then(Path::parent).unwrap_or(path);
            if MARKS.iter().any(|mark| folder.join(mark).exists()) && !folder.as_os_str().is_empty()
            {
                folders.push(folder.to_owned());
            }
        }
    }
    folders
}
