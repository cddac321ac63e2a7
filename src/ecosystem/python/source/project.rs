//! A project's folder. A path from a log is only ever matched against the files that are there.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::Outline;
use crate::text::lists;

const MOST_ENTRIES: usize = 100_000;
const LARGEST_FILE: u64 = 1 << 20;
const NOT_SOURCE: &str = "node_modules site-packages __pycache__ build dist target";

pub struct Project {
    pub(super) files: Vec<File>,
}

pub(super) struct File {
    /// Within the project, with `/` between its parts.
    pub name: String,
    /// `quill.parts`, for `src/quill/parts/__init__.py`.
    pub module: String,
    path: PathBuf,
    content: OnceCell<(String, Outline)>,
}

impl Project {
    /// Whether a folder has the marks of a Python project, and so is worth searching.
    pub fn is_at(folder: &Path) -> bool {
        let marks = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "tox.ini"];
        marks.iter().any(|mark| folder.join(mark).is_file())
    }

    pub fn open(folder: &Path) -> Result<Project> {
        folder.read_dir().with_context(|| {
            format!("cannot read the project {}; give the folder that was built", folder.display())
        })?;
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| entry.depth() == 0 || is_source(entry));
        let sources = entries.take(MOST_ENTRIES).flatten().filter(|entry| {
            entry.path().extension().is_some_and(|it| it == "py")
                && entry.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE)
        });
        let named = |entry: DirEntry| {
            let name = entry.path().strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
            Some((name, entry.into_path()))
        };
        let sources: Vec<(String, PathBuf)> = sources.filter_map(named).collect();
        let packages: BTreeSet<&str> =
            sources.iter().filter_map(|(name, _)| name.strip_suffix("__init__.py")).collect();
        let file = |(name, path): &(String, PathBuf)| File {
            module: module(name, &packages),
            name: name.clone(),
            path: path.clone(),
            content: OnceCell::new(),
        };
        Ok(Project { files: sources.iter().map(file).collect() })
    }

    /// The file that a log's path stands for, wherever the project was built.
    pub fn at_path(&self, logged: &str) -> Option<usize> {
        let logged = format!("/{}", logged.replace('\\', "/"));
        let fits =
            |file: &File| logged.strip_suffix(&file.name).is_some_and(|it| it.ends_with('/'));
        (0..self.files.len())
            .filter(|id| fits(&self.files[*id]))
            .max_by_key(|id| self.files[*id].name.len())
    }

    pub fn of_module(&self, module: &str) -> Option<usize> {
        let module = module.strip_suffix(".__init__").unwrap_or(module);
        self.files.iter().position(|file| file.module == module)
    }

    /// Without its indentation.
    pub fn line(&self, file: usize, line: usize) -> Option<&str> {
        Some(self.files[file].text().lines().nth(line.checked_sub(1)?)?.trim())
    }
}

impl File {
    pub fn text(&self) -> &str {
        &self.content().0
    }

    pub fn outline(&self) -> &Outline {
        &self.content().1
    }

    fn content(&self) -> &(String, Outline) {
        self.content.get_or_init(|| {
            let text = String::from_utf8_lossy(&std::fs::read(&self.path).unwrap_or_default())
                .into_owned();
            let outline = Outline::of(&text);
            (text, outline)
        })
    }

    /// The whole dotted name of what an import in this file names.
    pub fn absolute(&self, import: &str) -> String {
        let rest = import.trim_start_matches('.');
        let dots = import.len() - rest.len();
        if dots == 0 {
            return import.to_owned();
        }
        let mut parts: Vec<&str> = self.module.split('.').collect();
        let upwards = dots - usize::from(self.name.ends_with("__init__.py"));
        parts.truncate(parts.len().saturating_sub(upwards));
        parts.push(rest);
        parts.join(".")
    }
}

fn is_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let holds = |file| entry.path().join(file).exists();
    let is_made = || lists(NOT_SOURCE, &name) || holds("pyvenv.cfg") || holds("conda-meta");
    let is_aside = entry.file_type().is_dir() && is_made() && !holds("__init__.py");
    !is_aside && !name.starts_with('.')
}

/// A module's name starts at the outermost package that holds it.
fn module(name: &str, packages: &BTreeSet<&str>) -> String {
    let mut start = 0;
    for (slash, _) in name.match_indices('/') {
        if packages.contains(&name[..=slash]) {
            break;
        }
        start = slash + 1;
    }
    name[start..].trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".")
}
