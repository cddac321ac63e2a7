//! A file on a server, of which only the parts that are read are fetched.

use std::io::{self, Read, Seek, SeekFrom};

use url::Url;

use super::http::Get;
use crate::text::pattern;

const WINDOW: u64 = 256 << 10;

pub struct RemoteFile {
    url: Url,
    length: u64,
    position: u64,
    /// Where the bytes that were fetched last begin, and those bytes.
    window: (u64, Vec<u8>),
    /// How many more bytes may be fetched.
    allowance: u64,
}

impl RemoteFile {
    /// Fetches the end, where an archive lists its files. A server that knows no ranges sends it all.
    pub fn open(url: Url, allowance: u64) -> io::Result<RemoteFile> {
        let mut file =
            RemoteFile { url, length: 0, position: 0, window: (0, Vec::new()), allowance };
        file.fetch(format!("bytes=-{WINDOW}"))?;
        Ok(file)
    }

    fn fetch(&mut self, range: String) -> io::Result<()> {
        let request = Get::new(self.url.clone()).header("range", range);
        let response = request.send().map_err(io::Error::other)?;
        let part = response.header("content-range").and_then(|range| {
            let [start, length] = pattern!(r"^bytes (\d+)-\d+/(\d+)").captures(range)?.extract().1;
            Some((start.parse().ok()?, length.parse().ok()?))
        });
        let mut bytes = Vec::new();
        let size = response.take(self.allowance + 1).read_to_end(&mut bytes)? as u64;
        // A server that sends a byte at a time uses up the allowance as fast as any.
        let left = self.allowance.checked_sub(size.max(WINDOW));
        self.allowance =
            left.ok_or_else(|| io::Error::other("too much of it would have to be fetched"))?;
        let (start, length) = part.unwrap_or((0, size));
        (self.window, self.length) = ((start, bytes), length);
        Ok(())
    }

    fn ahead(&self) -> &[u8] {
        let offset = self.position.checked_sub(self.window.0).and_then(|it| it.try_into().ok());
        offset.and_then(|offset: usize| self.window.1.get(offset..)).unwrap_or_default()
    }
}

impl Read for RemoteFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ahead().is_empty() && self.position < self.length {
            let last = self.position.saturating_add(WINDOW).min(self.length) - 1;
            self.fetch(format!("bytes={}-{last}", self.position))?;
        }
        let size = self.ahead().read(buffer)?;
        self.position = self.position.saturating_add(size as u64);
        Ok(size)
    }
}

impl Seek for RemoteFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
