//! What one input may cost.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

use super::Error;

/// Files and folders in one input, those of nested archives included.
pub const MOST_ENTRIES: usize = 20_000;
/// Layers of folder, archive and compression. A `.tar.gz` is two.
pub const MOST_NESTING: usize = 6;

/// The bytes and entries that one input has used.
pub struct Budget {
    most_bytes: u64,
    /// Each layer is counted apart, so that a log is not charged again for its archive.
    bytes: [Cell<u64>; MOST_NESTING + 1],
    entries: Cell<usize>,
}

impl Budget {
    pub fn new(most_bytes: u64) -> Self {
        Budget { most_bytes, bytes: Default::default(), entries: Cell::new(0) }
    }

    /// Refuses at once a size that is known beforehand.
    pub fn expect(&self, bytes: u64) -> Result<(), Error> {
        if bytes > self.most_bytes { Err(Error::TooLarge(self.most_bytes)) } else { Ok(()) }
    }

    pub fn count_entries(&self, entries: usize) -> Result<(), Error> {
        self.entries.set(self.entries.get().saturating_add(entries));
        if self.entries.get() > MOST_ENTRIES { Err(Error::TooManyEntries) } else { Ok(()) }
    }

    /// Charges what is read from `bytes` to the layer at `depth`.
    pub fn meter(&self, depth: usize, bytes: impl Read) -> Result<impl Read, Error> {
        let used = self.bytes.get(depth).ok_or(Error::TooDeep)?;
        Ok(Watched(bytes, move |read: io::Result<usize>| {
            let read = read.map_err(Error::damaged)?;
            used.set(used.get().saturating_add(read as u64));
            self.expect(used.get())?;
            Ok(read)
        }))
    }
}

/// A reader whose every result passes through a function.
pub struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(io::Result<usize>) -> io::Result<usize>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1(self.0.read(buffer))
    }
}

/// How much more an archive library may read. They hold names and lists of entries in memory,
/// whatever their size, so this is what bounds it.
#[derive(Clone, Default)]
pub struct Ration(Rc<Cell<u64>>);

impl Ration {
    const LIST_BYTES: u64 = 16 << 20;

    pub fn apply<R>(&self, bytes: R) -> Rationed<R> {
        Rationed { bytes, left: self.clone() }
    }

    /// Runs `list`, which reads an archive's names, on a small ration.
    pub fn listing<T>(&self, list: impl FnOnce() -> T) -> Result<T, Error> {
        self.0.set(Self::LIST_BYTES);
        let listed = list();
        if self.0.replace(u64::MAX) == 0 { Err(Error::ListTooLarge) } else { Ok(listed) }
    }
}

pub struct Rationed<R> {
    bytes: R,
    left: Ration,
}

impl<R: Read> Read for Rationed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.left.0.get();
        let read = self.bytes.by_ref().take(left).read(buffer)?;
        self.left.0.set(left - read as u64);
        Ok(read)
    }
}

impl<R: Seek> Seek for Rationed<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}
