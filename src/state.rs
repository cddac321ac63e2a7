//! The state folder, in which `run` keeps the logs of its latest runs.
//!
//! A run is one file, `runs-1/NAME/0007-green.log`, which appears whole and never changes. There is
//! no index and no lock, so neither a kill nor a second run can leave the folder at odds with itself.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::text::tidy_string;

/// Another layout would get another folder, which this release leaves alone.
const LAYOUT: &str = "runs-1";
const MOST_RUNS: usize = 30;
const MOST_BYTES: u64 = 8 << 20;
const MOST_NAMES: usize = 100;
const LONGEST_NAME: usize = 40;
const DRAFT: &str = ".draft-";
/// An older draft is that of a run that was killed.
const OLDEST_DRAFT: Duration = Duration::from_secs(60 * 60);

/// The runs of one name.
pub struct Runs(PathBuf);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    number: u32,
    pub colour: Colour,
    pub path: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    Green,
    Red,
}

impl Colour {
    fn suffix(self) -> &'static str {
        match self {
            Colour::Green => "-green.log",
            Colour::Red => "-red.log",
        }
    }
}

impl Run {
    fn at(path: PathBuf) -> Option<Run> {
        let name = path.file_name()?.to_str()?;
        let (number, colour) = [Colour::Green, Colour::Red]
            .into_iter()
            .find_map(|colour| Some((name.strip_suffix(colour.suffix())?.parse().ok()?, colour)))?;
        path.is_file().then_some(Run { number, colour, path })
    }

    /// What names it to a command.
    pub fn argument(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }
}

impl Runs {
    pub fn named(state: &Path, name: &str) -> Runs {
        Runs(state.join(LAYOUT).join(folder_name(name)))
    }

    /// The runs that `folder` stands for, if it is a state folder or one name's part of it.
    pub fn within(folder: &Path, name: Option<&str>) -> Result<Option<Runs>> {
        if folder.is_dir() && folder.parent().is_some_and(|parent| parent.ends_with(LAYOUT)) {
            return Ok(Some(Runs(folder.to_owned())));
        } else if !folder.join(LAYOUT).is_dir() {
            return Ok(None);
        }
        let mut all = names(&folder.join(LAYOUT));
        all.retain(|runs| !runs.list().is_empty());
        let known: Vec<_> = all.iter().filter_map(|runs| runs.0.file_name()?.to_str()).collect();
        let (known, shown) = (known.join(", "), folder.display());
        match name.map(|name| Runs::named(folder, name)) {
            _ if all.is_empty() => bail!("{shown} holds no run; `builddrift run` adds one"),
            Some(runs) if !runs.list().is_empty() => Ok(Some(runs)),
            Some(_) => bail!("{shown} holds no run of that name; give --job one of {known}"),
            None if all.len() == 1 => Ok(all.pop()),
            None => bail!("{shown} holds runs of several names; give --job one of {known}"),
        }
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<Run> {
        let mut runs: Vec<Run> = entries(&self.0).into_iter().filter_map(Run::at).collect();
        runs.sort();
        runs
    }

    pub fn last_green(&self) -> Result<Run> {
        let green = self.list().into_iter().rfind(|run| run.colour == Colour::Green);
        green.with_context(|| format!("{} holds no green run; name a log in it", self.0.display()))
    }

    /// The latest run, after the last green one before it.
    pub fn latest(&self) -> Result<(Option<Run>, Run)> {
        let mut runs = self.list();
        let latest = runs.pop().with_context(|| format!("{} holds no run", self.0.display()))?;
        Ok((runs.into_iter().rfind(|run| run.colour == Colour::Green), latest))
    }

    pub fn add(&self, colour: Colour, log: &str) -> io::Result<Run> {
        fs::create_dir_all(&self.0)?;
        // `tempfile`'s own files are private, and a CI cache may be saved by another user.
        let mut draft = tempfile::Builder::new()
            .prefix(DRAFT)
            .make_in(&self.0, |path| File::create_new(path))?;
        draft.as_file_mut().write_all(log.as_bytes())?;
        draft.as_file().sync_all()?;
        for number in self.list().last().map_or(0, |last| last.number).saturating_add(1)..u32::MAX {
            let path = self.0.join(format!("{number:04}{}", colour.suffix()));
            match draft.persist_noclobber(&path) {
                Ok(_) => {
                    self.tidy_up();
                    return Ok(Run { number, colour, path });
                }
                // Another run took the number.
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => draft = taken.file,
                Err(failure) => return Err(failure.error),
            }
        }
        Err(io::Error::other("its runs' numbers are used up"))
    }

    /// What fails here, as when another run gets there first, is left for the next run.
    fn tidy_up(&self) {
        let runs = self.list();
        let last_green = runs.iter().rfind(|run| run.colour == Colour::Green);
        let mut bytes = 0;
        for (age, run) in runs.iter().rev().enumerate() {
            bytes += run.path.metadata().map_or(0, |file| file.len());
            if age > 0 && Some(run) != last_green && (age >= MOST_RUNS || bytes > MOST_BYTES) {
                _ = fs::remove_file(&run.path);
            }
        }
        let modified = |path: &Path| path.metadata().ok()?.modified().ok();
        for path in entries(&self.0) {
            let is_draft =
                path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(DRAFT));
            if is_draft && modified(&path).and_then(|it| it.elapsed().ok()) > Some(OLDEST_DRAFT) {
                _ = fs::remove_file(path);
            }
        }
        let Some(layout) = self.0.parent() else { return };
        let mut others = names(layout);
        others.retain(|other| other.0 != self.0);
        others.sort_by_cached_key(|other| Reverse(modified(&other.0)));
        others.iter().skip(MOST_NAMES - 1).for_each(|other| _ = fs::remove_dir_all(&other.0));
        let ignore = layout.join(".gitignore");
        if !ignore.metadata().is_ok_and(|file| file.len() > 0 || !file.is_file()) {
            _ = fs::write(ignore, "*\n");
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn names(layout: &Path) -> Vec<Runs> {
    entries(layout).into_iter().filter(|path| path.is_dir()).map(Runs).collect()
}

/// A plain name is its own folder. Any other is spelt plainly, and told apart by a checksum.
fn folder_name(name: &str) -> String {
    let name = tidy_string(name);
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut plain = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    plain.make_ascii_lowercase();
    if plain == name && (1..=LONGEST_NAME).contains(&name.len()) {
        return name;
    }
    let mut checksum = flate2::Crc::new();
    checksum.update(name.as_bytes());
    let checksum = format!("{:08x}", checksum.sum());
    plain.truncate(LONGEST_NAME - 1 - checksum.len());
    format!("{}-{checksum}", plain.trim_end_matches('-')).trim_start_matches('-').to_owned()
}
