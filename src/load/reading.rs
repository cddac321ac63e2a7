//! The texts of one input → its snapshot.

use std::io::Read;

use anyhow::{Result, bail};

use super::Options;
use crate::extract::Extractor;
use crate::framing;
use crate::model::Snapshot;
use crate::source::{self, Log};

pub struct Reading<'a> {
    name: &'a str,
    options: &'a Options,
    extractor: Extractor,
    seen: Seen,
}

enum Seen {
    Nothing,
    Lockfile(Box<Snapshot>),
    Text,
}

impl<'a> Reading<'a> {
    pub fn new(name: &'a str, options: &'a Options) -> Self {
        let extractor = Extractor::new(options.reading, options.job.clone());
        Reading { name, options, extractor, seen: Seen::Nothing }
    }

    pub fn add(&mut self, Log { file, place, head, rest }: Log) -> Result<()> {
        self.seen = Seen::Text;
        if file.is_none() {
            let name = self.name.trim_end_matches(".gz");
            if let Some(snapshot) = self.options.formats.read_file(name, head, rest)? {
                self.seen = Seen::Lockfile(Box::new(snapshot));
                return Ok(());
            }
        }
        if source::is_web_page(head) {
            // Beside logs, a report in HTML is no fault.
            if file.is_some_and(|file| file.ends_with(".html") || file.ends_with(".htm")) {
                return Ok(());
            }
            bail!("it is a web page, not a build log; save the raw log, or give the build's link");
        }
        if let Some(damage) = framing::damage(head, &self.extractor) {
            bail!(damage);
        }
        Ok(self.extractor.read(head.chain(rest), file, place)?)
    }

    pub fn skip(&mut self, sentence: String) {
        self.extractor.skip(sentence);
    }

    pub fn finish(self) -> Result<Snapshot> {
        let known = self.extractor.jobs();
        if let Some(wanted) = &self.options.job
            && !known.is_empty()
            && !known.contains(wanted)
        {
            bail!(source::Error::NoSuchJob { wanted: wanted.to_owned(), known: known.to_vec() });
        }
        match (self.seen, self.extractor.finish()) {
            (Seen::Lockfile(snapshot), _) => Ok(*snapshot),
            (_, Some(snapshot)) => Ok(snapshot),
            (Seen::Nothing, None) => bail!(source::Error::NoLogs),
            (Seen::Text, None) => bail!(
                "it is not a build log, as it shows no install, configure, test or CI step; \
                 give the build's whole raw log"
            ),
        }
    }
}
