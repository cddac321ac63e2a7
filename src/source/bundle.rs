//! A folder or an archive, as a list of files that can be read in any order.
//!
//! Nothing is unpacked under its own name, so no name in an archive is ever used as a path.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::{Budget, Ration, Rationed};
use super::{Error, layout};
use crate::text;

const LONGEST_NAME: usize = 1024;

pub struct Bundle {
    /// Regular files that are not hidden.
    pub members: Vec<Member>,
    store: Store,
}

pub struct Member {
    /// The path within the bundle, with `/` between its parts.
    pub name: String,
    pub size: u64,
    /// Its index in a zip or among a folder's paths, or its offset in a spool.
    position: u64,
}

enum Store {
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<Rationed<BufReader<File>>>),
    /// The contents of a tar's files, one after another: a tar can only be read in its own order.
    Spool(File),
}

impl Bundle {
    pub fn folder(root: &Path, budget: &Budget) -> io::Result<Self> {
        let (mut members, mut paths) = (Vec::new(), Vec::new());
        let mut folders = vec![root.to_owned()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                budget.count_entries(1)?;
                let path = entry.path();
                let within = path.strip_prefix(root).unwrap_or(&path);
                let Some(name) = visible_name(&within.to_string_lossy()) else { continue };
                // A link is followed to a file, but not to a folder, which could be its own parent.
                if entry.file_type()?.is_dir() {
                    folders.push(path);
                    continue;
                }
                // A link that leads nowhere is listed, so that it is an error if it stands for a log.
                let size = match path.metadata() {
                    Ok(file) if file.is_file() => file.len(),
                    Err(_) if layout::promises_log(&name) => 0,
                    _ => continue,
                };
                members.push(Member { name, size, position: paths.len() as u64 });
                paths.push(path);
            }
        }
        Ok(Bundle { members, store: Store::Folder(paths) })
    }

    pub fn zip(file: File, budget: &Budget) -> io::Result<Self> {
        let zip = list_zip(file)?;
        budget.count_entries(zip.len())?;
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(zip_error)?;
            let name = visible_name(&entry.name().map_err(zip_error)?);
            if entry.is_file()
                && let Some(name) = name
            {
                members.push(Member { name, size: entry.size(), position: index as u64 });
            }
        }
        Ok(Bundle { members, store: Store::Zip(zip) })
    }

    pub fn tar(mut bytes: impl Read, budget: &Budget) -> io::Result<Self> {
        let ration = Ration::default();
        let mut tar = tar::Archive::new(ration.apply(&mut bytes));
        let mut entries = tar.entries()?;
        let (mut members, mut spool) = (Vec::new(), tempfile::tempfile()?);
        while let Some(entry) = ration.listing(|| entries.next())? {
            let mut entry = entry.map_err(Error::damaged)?;
            budget.count_entries(1)?;
            let size = entry.size();
            budget.expect(size)?;
            let name = visible_name(&String::from_utf8_lossy(&entry.path_bytes()));
            let copied = match name {
                Some(name) if entry.header().entry_type().is_file() => {
                    members.push(Member { name, size, position: spool.stream_position()? });
                    io::copy(&mut entry, &mut spool)?
                }
                // Its holes would be read as zeros that no budget sees.
                _ if entry.header().entry_type().is_gnu_sparse() => continue,
                _ => io::copy(&mut entry, &mut io::sink())?,
            };
            if copied < size {
                return Err(Error::Damaged("it ends within a file".to_owned()).into());
            }
        }
        // gzip's checksum comes after the tar's end.
        io::copy(&mut bytes, &mut io::sink())?;
        Ok(Bundle { members, store: Store::Spool(spool) })
    }

    pub fn open(&mut self, member: usize) -> io::Result<Box<dyn Read + '_>> {
        let Member { position, size, .. } = self.members[member];
        Ok(match &mut self.store {
            Store::Folder(paths) => Box::new(File::open(&paths[position as usize])?),
            Store::Zip(zip) => Box::new(zip.by_index(position as usize).map_err(zip_error)?),
            Store::Spool(spool) => {
                spool.seek(SeekFrom::Start(position))?;
                Box::new(spool.take(size))
            }
        })
    }
}

/// The name with `/` between its parts, unless it is hidden or one of macOS's shadow files.
fn visible_name(path: &str) -> Option<String> {
    let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    let parts: Vec<&str> = parts.collect();
    let hidden = parts.iter().any(|part| part.starts_with('.') || *part == "__MACOSX");
    let name = text::tidy_string(&text::clip(&parts.join("/"), LONGEST_NAME));
    (!hidden && !name.is_empty()).then(|| name.replace(['\n', '\t'], " "))
}

pub(super) fn list_zip(file: File) -> io::Result<ZipArchive<Rationed<BufReader<File>>>> {
    let ration = Ration::default();
    let bytes = ration.apply(BufReader::new(file));
    ration.listing(|| ZipArchive::new(bytes))?.map_err(zip_error)
}

pub(super) fn zip_error(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) => Error::damaged(error),
        ZipError::InvalidArchive(cause) => Error::Damaged(cause.into_owned()).into(),
        other => io::Error::other(format!("{other}; unpack the archive first")),
    }
}
