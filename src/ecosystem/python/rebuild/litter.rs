//! Removes what building a project leaves in its folder.

use std::path::{Path, PathBuf};

pub struct Litter {
    folder: PathBuf,
    before: Vec<PathBuf>,
}

impl Litter {
    pub fn watch(folder: &Path) -> Litter {
        Litter { folder: folder.to_owned(), before: leavings(folder) }
    }
}

impl Drop for Litter {
    fn drop(&mut self) {
        for path in leavings(&self.folder).iter().filter(|path| !self.before.contains(path)) {
            // What cannot be removed is only untidy.
            _ = std::fs::remove_dir_all(path);
        }
    }
}

/// The folders that setuptools makes.
fn leavings(folder: &Path) -> Vec<PathBuf> {
    let entries = [folder.to_owned(), folder.join("src")].into_iter().flat_map(|it| it.read_dir());
    let is_made = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "egg-info")
            || path.ends_with(".eggs")
            || (path.ends_with("build") && path.join("lib").is_dir())
    };
    entries.flatten().flatten().map(|entry| entry.path()).filter(is_made).collect()
}
