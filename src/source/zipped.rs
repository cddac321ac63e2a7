//! A zip whose files are wanted for random access, one at a time.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read};

use zip::ZipArchive;

use super::bundle::{list_zip, zip_error};
use super::limits::{Budget, Rationed};
use crate::text;

const HEAD_BYTES: u64 = 1 << 10;
const BUFFER_BYTES: usize = 256 << 10;
const LONGEST_NAME: usize = 300;

pub struct Zipped {
    zip: ZipArchive<Rationed<BufReader<File>>>,
    budget: Budget,
    /// Each entry's path, safe to print. Hidden ones are included.
    pub names: Vec<String>,
}

impl Zipped {
    pub fn open(file: &File, most_bytes: u64) -> io::Result<Zipped> {
        let zip = list_zip(file.try_clone()?)?;
        let name = |index| -> io::Result<String> {
            let entry = zip.by_index_data(index).map_err(zip_error)?;
            let name = text::tidy_string(&entry.name().map_err(zip_error)?);
            Ok(text::clip(&name, LONGEST_NAME).replace(['\n', '\t'], " "))
        };
        let names = (0..zip.len()).map(name).collect::<io::Result<_>>()?;
        Ok(Zipped { zip, budget: Budget::new(most_bytes), names })
    }

    /// An entry as a nameless temporary file, if `is_wanted` likes its first bytes.
    pub fn unpack(
        &mut self,
        index: usize,
        is_wanted: fn(&[u8]) -> bool,
    ) -> io::Result<Option<File>> {
        let mut rest = self.budget.meter(0, self.zip.by_index(index).map_err(zip_error)?)?;
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if !is_wanted(&head) {
            return Ok(None);
        }
        let mut spool = BufWriter::with_capacity(BUFFER_BYTES, tempfile::tempfile()?);
        io::copy(&mut head.as_slice().chain(rest), &mut spool)?;
        Ok(Some(spool.into_inner()?))
    }
}
