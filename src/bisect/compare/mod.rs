//! `--compare`: what the command wrote in a trial, against what it wrote in the old environment.

mod steady;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::BUILD_FOLDER;
use steady::Steady;

const MOST_MIB: u64 = 512;

/// Each file's bytes, by its path.
type Files = BTreeMap<PathBuf, Vec<u8>>;

pub struct Output {
    path: PathBuf,
    /// What reports call it.
    name: PathBuf,
    /// Holds what was at the path before, until it is put back.
    aside: Option<TempDir>,
    stage: Stage,
}

enum Stage {
    Unseen,
    SeenOnce(Files),
    /// `None` for a file that is left out.
    Known(BTreeMap<PathBuf, Option<Steady>>),
}

impl Output {
    /// Moves what is at the path out of the way, so that no run can pass on a stale file.
    pub fn watch(name: &Path, build_folder: &Path) -> Result<Output> {
        let path = match name.strip_prefix(format!("${BUILD_FOLDER}")) {
            Ok(within) => build_folder.join(within),
            Err(_) => std::path::absolute(name)?.components().collect(),
        };
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        let vital = [std::env::current_dir().ok(), dirs::home_dir(), Some(std::env::temp_dir())];
        let mut vital = vital.into_iter().flatten().flat_map(|it| it.canonicalize());
        ensure!(
            !vital.any(|folder| folder.starts_with(&real)),
            "--compare {} holds more than the command's output; name what the command writes",
            name.display()
        );
        let set_aside = |parent: &Path| {
            let folder = tempfile::Builder::new().prefix(".builddrift-").tempdir_in(parent)?;
            std::fs::rename(&path, folder.path().join("original")).map(|()| folder)
        };
        let aside = path.parent().filter(|_| path.symlink_metadata().is_ok()).map(set_aside);
        let aside = aside.transpose().with_context(|| {
            format!("cannot move {} aside; --compare needs to write there", name.display())
        })?;
        Ok(Output { path, name: name.to_owned(), aside, stage: Stage::Unseen })
    }

    fn original(&self) -> Option<PathBuf> {
        self.aside.as_ref().map(|folder| folder.path().join("original"))
    }

    /// For an experiment that starts again.
    pub fn forget(&mut self) {
        self.stage = Stage::Unseen;
    }

    /// Before each run. A command may count on a folder that was there.
    pub fn clear(&self) -> io::Result<()> {
        remove(&self.path)?;
        match self.original() {
            Some(original) if original.is_dir() => std::fs::create_dir(&self.path),
            _ => Ok(()),
        }
    }

    /// Takes in a run's output, and says how it differs. The first two are the old environment's.
    pub fn judge(&mut self) -> Result<Option<String>> {
        let (files, name) = (self.read()?, self.name.display());
        match &self.stage {
            Stage::Unseen => {
                ensure!(!files.is_empty(), "the command writes nothing at {name}; check --compare");
                self.stage = Stage::SeenOnce(files);
            }
            Stage::SeenOnce(first) => {
                let steady = |path: &PathBuf| Steady::between(first.get(path)?, files.get(path)?);
                let paths = first.keys().chain(files.keys());
                let known = BTreeMap::from_iter(paths.map(|path| (path.clone(), steady(path))));
                ensure!(
                    known.values().any(Option::is_some),
                    "all of {name} differs between two runs of the old environment; make the command write something steady"
                );
                self.stage = Stage::Known(known);
            }
            Stage::Known(known) => return Ok(difference(known, &files)),
        }
        Ok(None)
    }

    /// What differed between the old environment's two runs, in words.
    pub fn left_out(&self) -> Vec<(String, String)> {
        let Stage::Known(known) = &self.stage else { return Vec::new() };
        let described = known.iter().filter_map(|(path, steady)| {
            let part =
                steady.as_ref().map_or(Some("the whole file".to_owned()), Steady::left_out)?;
            Some((
                path.display().to_string(),
                format!("{part} left out: it differs from run to run"),
            ))
        });
        described.collect()
    }

    fn read(&self) -> Result<Files> {
        let (mut files, mut size) = (Files::new(), 0);
        for entry in WalkDir::new(&self.path).into_iter().flatten() {
            let Ok(within) = entry.path().strip_prefix(&self.path) else { continue };
            if entry.file_type().is_file() {
                size += entry.metadata().map_or(0, |it| it.len());
                let name: PathBuf = self.name.join(within).components().collect();
                ensure!(
                    size <= MOST_MIB << 20,
                    "--compare takes at most {MOST_MIB} MiB; name less"
                );
                let bytes = std::fs::read(entry.path());
                let bytes = bytes.with_context(|| format!("cannot read {}", name.display()))?;
                files.insert(name, bytes);
            }
        }
        Ok(files)
    }
}

fn difference(known: &BTreeMap<PathBuf, Option<Steady>>, files: &Files) -> Option<String> {
    let changed = known.iter().find_map(|(path, steady)| {
        let (steady, name) = (steady.as_ref()?, path.display());
        match files.get(path) {
            Some(bytes) => Some(format!("{name}{}", steady.difference(bytes)?)),
            None => Some(format!("{name} is not written")),
        }
    });
    // Where a name differed from run to run, a new name in that folder says nothing.
    let has_passing_names = |path: &Path| {
        known.iter().any(|(other, steady)| steady.is_none() && other.parent() == path.parent())
    };
    let added = files.keys().find(|it| !known.contains_key(*it) && !has_passing_names(it));
    changed.or(added.map(|path| format!("{} is new", path.display())))
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => std::fs::remove_dir_all(path),
        Ok(_) => std::fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let put_back = |original| std::fs::rename(original, &self.path);
        let restored = remove(&self.path).and_then(|()| self.original().map_or(Ok(()), put_back));
        // The original is never deleted: at worst it stays in the folder beside its place.
        self.aside.iter_mut().for_each(|folder| folder.disable_cleanup(restored.is_err()));
    }
}
