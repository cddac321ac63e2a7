//! Downloads, kept in the user's cache folder for that user alone.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File};
use std::path::PathBuf;
use std::time::Duration;

use tempfile::NamedTempFile;

const MOST_BYTES: u64 = 2 << 30;
const LONGEST_KEPT: Duration = Duration::from_secs(90 * 24 * 60 * 60);

/// The cache only saves time, so none of its faults is an error.
pub struct Cache(PathBuf);

impl Cache {
    pub fn open(folder: &str) -> Option<Cache> {
        let chosen = std::env::var_os("BUILDDRIFT_CACHE_DIR").filter(|folder| !folder.is_empty());
        let root =
            chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("builddrift")))?;
        // A folder of its own, since whatever is in it may be deleted.
        let folder = root.join(folder);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).ok()?;
        Some(Cache(folder))
    }

    pub fn get(&self, key: &str) -> Option<File> {
        File::open(self.0.join(key)).ok()
    }

    /// A file that only its owner can read, and that is deleted unless it is kept.
    pub fn draft(&self) -> Option<NamedTempFile> {
        NamedTempFile::new_in(&self.0).ok()
    }

    pub fn keep(&self, key: &str, draft: NamedTempFile) -> File {
        // After a crash, a name must not stand for a download that is only partly on disk.
        if draft.as_file().sync_data().is_err() {
            return draft.into_file();
        }
        let file = draft.persist(self.0.join(key)).unwrap_or_else(|lost| lost.file.into_file());
        self.prune();
        file
    }

    fn prune(&self) {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .filter_map(|entry| {
                let file = entry.metadata().ok()?;
                Some((Reverse(file.modified().ok()?), file.len(), entry.path()))
            })
            .collect();
        files.sort();
        let mut total = 0;
        for (Reverse(written), size, path) in files {
            total += size;
            if total > MOST_BYTES || written.elapsed().is_ok_and(|age| age > LONGEST_KEPT) {
                let _ = fs::remove_file(path);
            }
        }
    }
}
