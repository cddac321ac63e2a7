//! Writes a file so that a full disk or a kill leaves the old one whole.

use std::io::{self, Write};
use std::path::Path;

/// Keeps the file's permissions, and any link to it. Missing folders are made.
pub fn write(path: &Path, text: impl AsRef<[u8]>) -> io::Result<()> {
    let old = path.metadata().ok();
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, text);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(folder)?;
    // `tempfile`'s own files are private to their owner, where this one should follow the umask.
    let mut new = tempfile::Builder::new()
        .prefix(".builddrift-")
        .make_in(folder, |path| std::fs::File::create_new(path))?;
    let file = new.as_file_mut();
    file.write_all(text.as_ref())?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    new.persist(&path).map(drop).map_err(|failure| failure.error)
}
