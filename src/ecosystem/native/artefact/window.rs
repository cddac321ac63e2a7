//! Reads parts of a file, within bounds and without holding it.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use object::{ReadCache, ReadCacheOps, ReadRef};

const HEAD_BYTES: u64 = 1 << 10;
/// The most that the tables of one binary may take.
const MOST_TABLE_MIB: u64 = 64;
/// What it costs to keep one piece, besides its bytes.
const PIECE_BYTES: u64 = 64;

/// A range of a file. Reading it moves its start.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    file: &'a File,
    start: u64,
    pub size: u64,
}

impl<'a> Window<'a> {
    pub fn of(file: &'a File) -> io::Result<Self> {
        Ok(Window { file, start: 0, size: file.metadata()?.len() })
    }

    pub fn part(self, offset: u64, size: u64) -> Result<Self> {
        let fits = offset.checked_add(size).is_some_and(|end| end <= self.size);
        ensure!(fits, "a part lies beyond its end");
        Ok(Window { start: self.start + offset, size, ..self })
    }

    pub fn after(self, offset: u64) -> Result<Self> {
        self.part(offset, self.size.saturating_sub(offset))
    }

    /// Its first bytes, or all of them if it has fewer.
    pub fn first(self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size.min(most) as usize];
        Read::read_exact(&mut { self }, &mut bytes)?;
        Ok(bytes)
    }

    /// Enough to tell what it is, and to hold any fixed header.
    pub fn head(self) -> io::Result<Vec<u8>> {
        self.first(HEAD_BYTES)
    }

    /// Lets `object` parse it. That keeps whatever it reads, so it is given a ration.
    pub fn parse<T>(self, parse: impl FnOnce(Tables<'_, 'a>) -> Result<T>) -> Result<T> {
        let cache = ReadCache::new(Cursor { whole: self, rest: self });
        let left = Cell::new(MOST_TABLE_MIB << 20);
        let parsed = parse(Tables { cache: &cache, left: &left });
        ensure!(left.get() > 0, "its tables take more than {MOST_TABLE_MIB} MiB");
        parsed
    }
}

impl Read for Window<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Seek::seek(&mut self.file, SeekFrom::Start(self.start))?;
        let read = Read::read(&mut self.file.take(self.size), buffer)?;
        (self.start, self.size) = (self.start + read as u64, self.size - read as u64);
        Ok(read)
    }
}

/// The little-endian number of `width` bytes at an offset.
pub fn number(bytes: &[u8], offset: usize, width: usize) -> Result<u64> {
    let field = bytes.get(offset..).and_then(|rest| rest.get(..width));
    let field = field.context("a header is cut short")?;
    Ok(field.iter().rfold(0, |number, byte| number << 8 | u64::from(*byte)))
}

struct Cursor<'a> {
    whole: Window<'a>,
    rest: Window<'a>,
}

impl ReadCacheOps for Cursor<'_> {
    fn len(&mut self) -> Result<u64, ()> {
        Ok(self.whole.size)
    }

    fn seek(&mut self, offset: u64) -> Result<u64, ()> {
        self.rest = self.whole.after(offset).map_err(drop)?;
        Ok(offset)
    }

    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ()> {
        self.rest.read(buffer).map_err(drop)
    }

    fn read_exact(&mut self, buffer: &mut [u8]) -> Result<(), ()> {
        self.rest.read_exact(buffer).map_err(drop)
    }
}

#[derive(Clone, Copy)]
pub struct Tables<'data, 'file> {
    cache: &'data ReadCache<Cursor<'file>>,
    left: &'data Cell<u64>,
}

impl Tables<'_, '_> {
    fn charge(self, bytes: u64) -> Result<(), ()> {
        self.left.set(self.left.get().saturating_sub(bytes.saturating_add(PIECE_BYTES)));
        if self.left.get() > 0 { Ok(()) } else { Err(()) }
    }
}

impl<'data> ReadRef<'data> for Tables<'data, '_> {
    fn len(self) -> Result<u64, ()> {
        self.cache.len()
    }

    fn read_bytes_at(self, offset: u64, size: u64) -> Result<&'data [u8], ()> {
        self.charge(size)?;
        self.cache.read_bytes_at(offset, size)
    }

    fn read_bytes_at_until(self, range: Range<u64>, delimiter: u8) -> Result<&'data [u8], ()> {
        self.charge(0)?;
        let bytes = self.cache.read_bytes_at_until(range, delimiter)?;
        self.charge(bytes.len() as u64).map(|()| bytes)
    }
}
