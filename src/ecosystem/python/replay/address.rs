//! Which folder an environment is, however a log spells it, and what to call it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::extract::Standing;
use crate::text::{contains_any, starts_with_any};

/// The folders of a prefix, in lower case, after the last one that is relative or a variable.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    folders: Vec<String>,
    is_absolute: bool,
    /// A hash of the last folder, which rules out most other addresses at once.
    leaf: u64,
}

/// A longer prefix is known by its end.
const LONGEST_PREFIX: usize = 1024;

/// Folders that hold an interpreter's own installation.
const INSTALLATIONS: &[&str] = &[
    "usr",
    "hostedtoolcache",
    "_tool",
    "__t",
    "shims",
    ".pyenv",
    "pyenv",
    "installs",
    "python.framework",
    "homebrew",
    "cellar",
    "programs",
];

impl Address {
    pub fn new(prefix: &str) -> Self {
        let start = prefix.ceil_char_boundary(prefix.len().saturating_sub(LONGEST_PREFIX));
        let prefix = prefix[start..].to_lowercase();
        let all: Vec<&str> =
            prefix.split(['/', '\\']).filter(|folder| !folder.is_empty()).collect();
        let is_vague =
            |folder: &&str| matches!(*folder, "." | ".." | "~") || folder.contains(['$', '%', '}']);
        let start = all.iter().rposition(is_vague).map_or(0, |at| at + 1);
        let is_rooted = prefix.starts_with('/') || prefix.get(1..2) == Some(":");
        Address {
            folders: all[start..].iter().map(|folder| (*folder).to_owned()).collect(),
            is_absolute: is_rooted && start == 0,
            leaf: BuildHasherDefault::<DefaultHasher>::new().hash_one(all[start..].last()),
        }
    }

    /// Whether the log gives no folder at all, as in `$VENV`.
    pub fn is_unknown(&self) -> bool {
        self.folders.is_empty() && !self.is_absolute
    }

    /// Whether both can be the same folder.
    pub fn matches(&self, other: &Address) -> bool {
        let ends = |long: &Address, short: &Address| {
            !short.is_absolute && !short.is_unknown() && long.folders.ends_with(&short.folders)
        };
        self.leaf == other.leaf && (self == other || ends(self, other) || ends(other, self))
    }

    /// Takes the other spelling if it says more.
    pub fn refine(&mut self, other: Address) {
        if other.folders.len() > self.folders.len() {
            *self = other;
        }
    }

    /// Whether this is an interpreter's own installation, the user's folder for it, or conda's base.
    pub fn is_system(&self) -> bool {
        let (parent, last) = self.last_two();
        let is_conda_base = contains_any(last, &["conda", "forge", "mamba"]);
        let is_installation = self.folders.iter().any(|folder| {
            INSTALLATIONS.contains(&folder.as_str()) && (folder != "usr" || self.folders.len() <= 2)
        }) || [parent, last]
            .iter()
            .any(|folder| folder.starts_with("python") || folder.starts_with("cpython"));
        let is_virtual = last.contains("env")
            || parent.contains("env") && !parent.ends_with("pyenv")
            || [".tox", ".nox"].contains(&parent);
        !is_virtual
            && (self.folders.is_empty() || last == ".local" || is_conda_base || is_installation)
    }

    /// A name that is the same in the next run: without versions of the docs, hashes or times.
    pub fn name(&self) -> String {
        let (parent, last) = self.last_two();
        let conda_build = [("_h_env", "host"), ("_build_env", "build"), ("_test_env", "test")];
        if let Some((_, name)) = conda_build.iter().find(|(start, _)| last.starts_with(start)) {
            return (*name).to_owned();
        }
        if self.folders.iter().any(|folder| folder == "user_builds") {
            return "readthedocs".to_owned();
        }
        if starts_with_any(last, &["tmp", ".tmp", "build-env-"]) || self.is_unknown() {
            return "virtualenv".to_owned();
        }
        // Poetry and Pipenv add a hash of eight characters, and Poetry the Python version.
        let project = last.rsplit_once("-py").map_or(last, |(project, _)| project);
        match project.len().checked_sub(9).and_then(|end| project.split_at_checked(end)) {
            Some((name, hash)) if hash.starts_with('-') && parent.ends_with("virtualenvs") => name,
            _ => last,
        }
        .to_owned()
    }

    pub fn standing(&self) -> Standing {
        let (parent, last) = self.last_two();
        let is_private = ["venvs", "tools", "pypoetry"].contains(&parent)
            && self
                .folders
                .iter()
                .any(|folder| ["pipx", "uv", "pypoetry"].contains(&folder.as_str()));
        if self.is_system() {
            Standing::Found
        } else if is_private || last.starts_with("_build_env") || last.starts_with("_test_env") {
            Standing::Auxiliary
        } else {
            Standing::Created
        }
    }

    fn last_two(&self) -> (&str, &str) {
        let mut folders = self.folders.iter().rev().map(String::as_str);
        let last = folders.next().unwrap_or_default();
        (folders.next().unwrap_or_default(), last)
    }
}
