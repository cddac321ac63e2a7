//! Peels compression and archives off an input, down to its logs.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;

use super::bundle::Bundle;
use super::layout::Part;
use super::limits::Budget;
use super::progress::Progress;
use super::sniff::{self, Format};
use super::{Error, layout};
use crate::model::Place;

/// One text of an input.
pub struct Log<'a> {
    /// Its name within a folder or archive. `None` when it is the whole input.
    pub file: Option<&'a str>,
    pub place: &'a Place,
    /// Its first 64 KiB, undecoded.
    pub head: &'a [u8],
    pub rest: &'a mut dyn Read,
}

type Visit<'a> = &'a mut dyn FnMut(Log) -> Result<()>;

/// Reads one input within its limits, and hands over each log in it.
pub struct Unpacker<'a> {
    name: &'a str,
    job: Option<&'a str>,
    budget: Budget,
    unread: RefCell<Vec<String>>,
}

/// Where in the input a stream is.
#[derive(Clone, Default)]
struct Position {
    file: Option<String>,
    place: Place,
    depth: usize,
}

impl<'a> Unpacker<'a> {
    pub fn new(name: &'a str, job: Option<&'a str>, most_bytes: u64) -> Self {
        Unpacker { name, job, budget: Budget::new(most_bytes), unread: RefCell::default() }
    }

    /// A sentence for each file of a folder or archive that may be a log, and could not be read.
    pub fn unread(self) -> Vec<String> {
        self.unread.into_inner()
    }

    pub fn path(&self, path: &Path, visit: Visit) -> Result<()> {
        if path.is_dir() {
            return self.bundle(Bundle::folder(path, &self.budget)?, &Position::default(), visit);
        }
        match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::Missing.into()),
            opened => self.file(&opened?, visit),
        }
    }

    pub fn file(&self, file: &File, visit: Visit) -> Result<()> {
        // A named pipe has no size, and cannot be read out of order.
        let size = Some(file.metadata()?).filter(|file| file.is_file()).map(|file| file.len());
        self.budget.expect(size.unwrap_or(0))?;
        let mut progress = Progress::new(self.name, size);
        self.stream(&mut progress.track(file), size.and(Some(file)), &Position::default(), visit)
    }

    /// A download, and the zips of any earlier attempts at the same run, newest first.
    pub fn attempts(&self, latest: &File, earlier: Vec<File>, visit: Visit) -> Result<()> {
        if earlier.is_empty() {
            return self.file(latest, visit);
        }
        let zips = [latest.try_clone()?].into_iter().chain(earlier);
        let bundles = zips.map(|zip| Bundle::zip(zip, &self.budget)).collect::<io::Result<_>>()?;
        self.bundles(bundles, &Position::default(), visit)
    }

    pub fn standard_input(&self, visit: Visit) -> Result<()> {
        let input = io::stdin().lock();
        let is_pasted = input.is_terminal();
        let mut progress =
            if is_pasted { Progress::default() } else { Progress::new(self.name, None) };
        // A terminal ends its input once for each Ctrl-D, and would wait for another.
        self.stream(&mut progress.track(Fused(Some(input))), None, &Position::default(), visit)
    }

    /// `whole` is the file that `bytes` reads, if there is one.
    fn stream(
        &self,
        bytes: &mut dyn Read,
        whole: Option<&File>,
        at: &Position,
        visit: Visit,
    ) -> Result<()> {
        let mut rest = self.budget.meter(at.depth, bytes)?;
        let head = sniff::head(&mut rest)?;
        let format = sniff::format(&head);
        if let Some(file) = &at.file
            && layout::promises_log(file)
            && sniff::is_web_page(&head)
        {
            self.unread.borrow_mut().push(format!("{file} is a web page, and was left out"));
            return Ok(());
        }
        if format == Format::Text {
            let file = at.file.as_deref();
            return visit(Log { file, place: &at.place, head: &head, rest: &mut rest });
        }
        let mut bytes = head.as_slice().chain(rest);
        match format {
            Format::Gzip => {
                let inside = Position { depth: at.depth + 1, ..at.clone() };
                self.stream(&mut MultiGzDecoder::new(bytes), None, &inside, visit)
            }
            Format::Tar => self.bundle(Bundle::tar(bytes, &self.budget)?, at, visit),
            Format::Zip => {
                let file = whole.map_or_else(|| spooled(&mut bytes), File::try_clone)?;
                self.bundle(Bundle::zip(file, &self.budget)?, at, visit)
            }
            _ if let Some(file) = &at.file => {
                let why = match format {
                    Format::Compressed(program) => format!("is compressed with {program}"),
                    Format::Binary | Format::RichText if layout::promises_log(file) => {
                        "is not text".to_owned()
                    }
                    // Beside logs, a step that printed nothing or a core dump is no fault.
                    _ => return Ok(()),
                };
                self.unread.borrow_mut().push(format!("{file} {why}, and was left out"));
                Ok(())
            }
            Format::Compressed(program) => Err(Error::Compressed(program).into()),
            Format::RichText => Err(Error::RichText.into()),
            Format::Empty => Err(Error::Empty.into()),
            Format::Binary | Format::Text => Err(Error::Binary.into()),
        }
    }

    fn bundle(&self, bundle: Bundle, at: &Position, visit: Visit) -> Result<()> {
        self.bundles(vec![bundle], at, visit)
    }

    /// Each job is read from the first bundle that has it.
    fn bundles(&self, mut bundles: Vec<Bundle>, at: &Position, visit: Visit) -> Result<()> {
        let (mut members, mut parts) = (Vec::new(), Vec::<Part>::new());
        for (index, bundle) in bundles.iter().enumerate() {
            let names: Vec<&str> =
                bundle.members.iter().map(|member| member.name.as_str()).collect();
            let read: BTreeSet<_> = parts.iter().map(|part| part.place.job.clone()).collect();
            let unread =
                layout::parts(&names).into_iter().filter(|it| !read.contains(&it.place.job));
            parts.extend(unread.map(|part| Part { member: members.len() + part.member, ..part }));
            members.extend((0..names.len()).map(|member| (index, member)));
        }
        if bundles.len() > 1 {
            parts.sort_by(|a, b| a.place.job.cmp(&b.place.job));
        }
        let parts = layout::select(parts, self.job)?;
        let sizes = parts.iter().map(|part| members[part.member]);
        let sizes = sizes.map(|(bundle, member)| bundles[bundle].members[member].size);
        let total = sizes.fold(0, u64::saturating_add);
        self.budget.expect(total)?;
        let mut progress = match at.file {
            None => Progress::new(self.name, Some(total)),
            Some(_) => Progress::default(),
        };
        for part in parts {
            let (bundle, member) = members[part.member];
            let name = bundles[bundle].members[member].name.clone();
            let inside = at.member(&name, part.place);
            let mut read = || -> Result<()> {
                let bytes = bundles[bundle].open(member)?;
                self.stream(&mut progress.track(bytes), None, &inside, visit)
            };
            read().context(name)?;
        }
        Ok(())
    }
}

impl Position {
    fn member(&self, name: &str, place: Place) -> Position {
        let joined = |outer: &Option<String>, inner: Option<String>| match (outer, inner) {
            (Some(outer), Some(inner)) => Some(format!("{outer}/{inner}")),
            (outer, inner) => inner.or_else(|| outer.clone()),
        };
        Position {
            file: joined(&self.file, Some(name.to_owned())),
            place: Place {
                job: joined(&self.place.job, place.job),
                subproject: joined(&self.place.subproject, place.subproject),
                ..place
            },
            depth: self.depth + 1,
        }
    }
}

/// A zip lists its files at its end, so one that streams by has to be kept.
fn spooled(bytes: &mut impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(bytes, &mut file)?;
    Ok(file)
}

/// A reader that stays at its end once it has reached it.
struct Fused<R>(Option<R>);

impl<R: Read> Read for Fused<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.as_mut().map_or(Ok(0), |bytes| bytes.read(buffer))?;
        self.0.take_if(|_| read == 0 && !buffer.is_empty());
        Ok(read)
    }
}
