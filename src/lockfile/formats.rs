//! The list of formats, and how a file is matched to one.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use super::facts::checked;
use super::files::read_text;
use super::{Mistake, ReadError, Target, own, saved};
use crate::model::{Kind, Snapshot};
use crate::text::{base_name, pattern};

/// A head of this length may end in the middle of a line.
const HEAD_BYTES: usize = 64 << 10;

/// The files and folders of one ecosystem. Start from [`Support::NONE`].
pub struct Support {
    pub formats: &'static [Format],
    pub targets: &'static [Target],
    /// The names, in lower case, of its tools' own files, which no export may replace.
    pub reserved_names: &'static [&'static str],
    /// What an environment's folder holds, or `None` if it is not one of this ecosystem's.
    pub read_folder: fn(&Path) -> Result<Option<Snapshot>, ReadError>,
    /// What a file that a build made holds, or `None` if it is not one of this ecosystem's.
    pub read_artefact: fn(&File, most_bytes: u64) -> anyhow::Result<Option<Snapshot>>,
}

impl Support {
    pub const NONE: Support = Support {
        formats: &[],
        targets: &[],
        reserved_names: &[],
        read_folder: |_| Ok(None),
        read_artefact: |_, _| Ok(None),
    };
}

/// Another tool's file that can be read.
pub struct Format {
    /// A log may print a whole lockfile, so a format's mark is not enough: every line must fit the
    /// format too. A file with the format's usual name is excused that, so that a damaged lock is
    /// reported with its line rather than as "no build log".
    pub recognises: fn(&Head) -> bool,
    pub read: fn(&str) -> Result<Snapshot, ReadError>,
}

/// Every kind of fact, and every ecosystem's [`Support`].
pub struct Formats {
    kinds: Vec<Kind>,
    supports: Vec<&'static Support>,
}

impl Formats {
    pub fn new(kinds: Vec<Kind>, supports: Vec<&'static Support>) -> Formats {
        Formats { kinds, supports }
    }

    /// The snapshot of a lockfile, or `None`, with `rest` untouched, if this is none.
    /// `start` is the first 64 KiB of the file, undecoded, and `rest` what follows.
    pub fn read_file(
        &self,
        path: &str,
        start: &[u8],
        rest: &mut dyn Read,
    ) -> Result<Option<Snapshot>, ReadError> {
        let text = read_text(start)?;
        let text = match text.rsplit_once('\n') {
            Some((lines, _)) if start.len() >= HEAD_BYTES => lines,
            _ => &text,
        };
        let text = &merge_markers().replace_all(text, "");
        let head = Head { name: &base_name(path).to_ascii_lowercase(), text };
        let mut formats = self.supports.iter().flat_map(|support| support.formats);
        let whole = || read_text(start.chain(rest)).and_then(without_conflict);
        let snapshot = if own::recognises(&head) {
            own::read(&whole()?, &self.kinds)
        } else if saved::recognises(&head) {
            saved::read(&whole()?)
        } else if let Some(format) = formats.find(|format| (format.recognises)(&head)) {
            (format.read)(&whole()?)
        } else {
            return Ok(None);
        };
        checked(snapshot?).map(Some)
    }

    /// The snapshot of an environment, or `None` if the folder is none. Nothing in it is run.
    pub fn read_folder(&self, folder: &Path) -> Result<Option<Snapshot>, ReadError> {
        let mut results = self.supports.iter().map(|support| (support.read_folder)(folder));
        results.find_map(Result::transpose).map(|found| checked(found?)).transpose()
    }

    /// The snapshot of a file that a build made, or `None`, with `file` at its start, if it is none.
    pub fn read_artefact(
        &self,
        mut file: &File,
        most_bytes: u64,
    ) -> anyhow::Result<Option<Snapshot>> {
        let mut results = self.supports.iter().map(|it| (it.read_artefact)(file, most_bytes));
        let found = results.find_map(Result::transpose).transpose()?;
        file.rewind()?;
        Ok(found)
    }

    /// Our own lock comes first.
    pub fn targets(&self) -> impl Iterator<Item = &'static Target> {
        [&own::TARGET].into_iter().chain(self.supports.iter().flat_map(|support| support.targets))
    }

    /// The target that a file's name asks for, or `None` if such a file is never written.
    pub fn target_of(&self, path: &Path) -> Option<&'static Target> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let is_reserved = self.supports.iter().any(|it| it.reserved_names.contains(&&*name));
        if is_reserved
            || name == "builddrift.toml"
            || name.ends_with(".log")
            || name.ends_with(".json")
        {
            return None;
        }
        Some(self.targets().find(|target| (target.is_named)(&name)).unwrap_or(&own::TARGET))
    }
}

/// The lines that Git leaves around a conflict.
fn merge_markers() -> &'static regex::Regex {
    pattern!(r"(?mR)^(?:(?:<{7}|>{7}|\|{7})(?: .*)?|={7})$")
}

fn without_conflict(text: String) -> Result<String, ReadError> {
    match merge_markers().find(&text) {
        Some(marker) => {
            Err(Mistake::at(&text, marker.start(), "this is the marker of a merge conflict").into())
        }
        None => Ok(text),
    }
}

/// What a file is recognised by.
pub struct Head<'a> {
    /// Without its folder, in lower case.
    pub name: &'a str,
    /// Its first lines, all whole.
    pub text: &'a str,
}

impl Head<'_> {
    /// The lines that are neither blank nor comments.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter(|line| line.trim_start().starts_with(|first| first != '#'))
    }

    fn is_toml(&self) -> bool {
        let is_named = self.name.ends_with(".toml") || self.name.ends_with(".lock");
        let fits = |line: &str| toml_key(line).is_some() || line.starts_with([' ', '\t', '[', ']']);
        self.lines().next().is_some_and(fits) && (is_named || self.lines().all(fits))
    }

    /// Whether it is TOML with this key above its first table.
    pub fn has_toml_key(&self, key: &str) -> bool {
        let mut top = self.lines().take_while(|line| !line.starts_with('['));
        self.is_toml() && top.any(|line| toml_key(line) == Some(key))
    }

    /// Whether it is TOML with this header, such as `[[package]]`.
    pub fn has_toml_table(&self, header: &str) -> bool {
        self.is_toml() && self.lines().any(|line| line.trim_end() == header)
    }
}

pub(super) fn toml_key(line: &str) -> Option<&str> {
    let key = line.split_once('=')?.0.trim();
    let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    (is_bare || key.starts_with(['"', '\''])).then(|| key.trim_matches(['"', '\'']))
}
