//! Decides, from names alone, which files of a folder or archive are logs, and whose.

use std::collections::{BTreeMap, BTreeSet};

use super::Error;
use crate::model::Place;

const LOG_ENDINGS: [&str; 3] = [".log", ".txt", ".out"];
/// Not all of these are read, but each may hold a log that must not be passed over in silence.
const PACKED_ENDINGS: [&str; 11] =
    [".gz", ".xz", ".zst", ".bz2", ".lz4", ".lzma", ".br", ".7z", ".tgz", ".tar", ".zip"];
const NOT_LOGS: [&str; 4] = ["CMakeLists", "CMakeCache", "requirements", "constraints"];
/// TheRock's phases, in the order that they run.
const PHASES: [&str; 4] = ["_configure", "_build", "_install", "_build_test"];
/// GitHub cuts a job's name at this many UTF-16 units in its archives.
const LONGEST_JOB_NAME: usize = 90;

/// A file to read.
#[derive(Debug, PartialEq)]
pub struct Part {
    /// An index into the names given.
    pub member: usize,
    pub place: Place,
}

struct File<'a> {
    member: usize,
    name: &'a str,
    folder: &'a str,
    /// The name without its folder and its endings.
    stem: &'a str,
}

/// The logs among `names`, in the order to read them.
pub fn parts(names: &[&str]) -> Vec<Part> {
    let mut files: Vec<File> = names.iter().copied().enumerate().map(File::new).collect();
    if files.iter().any(File::is_named_as_log) {
        files.retain(File::is_named_as_log);
    }
    files.sort_by_key(|file| file.name);
    let known = github_run(&files).or_else(|| the_rock(&files)).or_else(|| tox(&files));
    known.unwrap_or_else(|| separate_jobs(&files))
}

/// Whether a file's name says that it is a log, packed or not. A compiler names its program `a.out`.
pub fn promises_log(name: &str) -> bool {
    let unpacked = PACKED_ENDINGS.iter().fold(name, |it, end| it.strip_suffix(end).unwrap_or(it));
    LOG_ENDINGS.iter().any(|ending| unpacked.ends_with(ending))
        && name.rsplit('/').next() != Some("a.out")
}

/// Keeps the job that the user picked. A lone job is no scope, just as in its own log.
pub fn select(mut parts: Vec<Part>, wanted: Option<&str>) -> Result<Vec<Part>, Error> {
    let jobs = |parts: &[Part]| -> BTreeSet<String> {
        parts.iter().filter_map(|part| part.place.job.clone()).collect()
    };
    let known: Vec<String> = jobs(&parts).into_iter().collect();
    if let Some(wanted) = wanted
        && !known.is_empty()
    {
        let job = find_job(wanted, known)?;
        parts.retain(|part| part.place.job.as_ref() == Some(&job));
    }
    if jobs(&parts).len() == 1 {
        parts.iter_mut().for_each(|part| part.place.job = None);
    }
    Ok(parts)
}

/// What the job that wrote these files would be called beside others, perhaps after some folders.
pub fn lone_job(files: &[&str]) -> Option<String> {
    let named = parts(files).into_iter().find_map(|part| part.place.job);
    named.or_else(|| {
        if let [only] = files { Some(without_endings(only).replace('\\', "/")) } else { None }
    })
}

/// The job that `wanted` means, whether either is spelt as on GitHub's pages or as in its archives.
pub fn find_job(wanted: &str, known: Vec<String>) -> Result<String, Error> {
    let exact = known.iter().find(|job| *job == wanted);
    let found = exact.or_else(|| known.iter().find(|job| archived(job) == archived(wanted)));
    found.cloned().ok_or_else(|| Error::NoSuchJob { wanted: wanted.to_owned(), known })
}

fn archived(job: &str) -> Vec<u16> {
    let name = job.replace(['/', ':'], "");
    let units = name.encode_utf16().take(LONGEST_JOB_NAME);
    units.filter(|unit| ![b' ', b'_'].map(u16::from).contains(unit)).collect()
}

/// `2_test.txt` is a whole job, and `test/3_Install.txt` one of its steps. Either can be missing.
fn github_run(files: &[File]) -> Option<Vec<Part>> {
    let is_the_runners = |file: &&File| file.stem == "system";
    let numbered = files.iter().filter(|file| !is_the_runners(file));
    let mut numbered: Vec<_> =
        numbered.map(|file| Some((file.numbered()?, file))).collect::<Option<_>>()?;
    // A negative number marks a second copy of a job.
    numbered.sort_by_key(|((number, _), _)| (*number < 0, *number));
    let top = common_folder(numbered.iter().map(|(_, file)| file.folder))?;
    let is_one_job =
        numbered.iter().any(|((_, title), file)| file.folder == top && *title == "Set up job");
    let (whole, steps): (Vec<_>, Vec<_>) =
        numbered.into_iter().partition(|(_, file)| file.folder == top && !is_one_job);

    let mut jobs: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for ((number, title), file) in whole {
        match jobs.contains_key(title) {
            true if number < 0 => {}
            true => _ = jobs.insert(file.stem.to_owned(), vec![file.member]),
            false => _ = jobs.insert(title.to_owned(), vec![file.member]),
        }
    }
    let read_whole: BTreeSet<Vec<u16>> = jobs.keys().map(|job| archived(job)).collect();
    for (_, file) in steps {
        let job = file.folder.rsplit('/').next().unwrap_or_default();
        if !read_whole.contains(&archived(job)) {
            jobs.entry(job.to_owned()).or_default().push(file.member);
        }
    }
    let parts = jobs.iter().flat_map(|(job, members)| {
        members.iter().map(move |member| Part::new(*member, Some(job), None))
    });
    Some(parts.collect())
}

/// `rccl_configure.log`, `rccl_build.log` and so on. Other logs are the top-level project's.
fn the_rock(files: &[File]) -> Option<Vec<Part>> {
    let configured: BTreeSet<&str> =
        files.iter().filter_map(|file| file.stem.strip_suffix(PHASES[0])).collect();
    configured.first()?;
    let folders = || files.iter().filter(|file| file.phase().is_some()).map(|file| file.folder);
    let top = common_folder(folders())?;
    let mut ordered: Vec<_> = files
        .iter()
        .map(|file| {
            let phase = file.phase().map(|(target, phase)| {
                // `<target>_<component>_install.log`
                let owners = target.rmatch_indices('_').map(|(end, _)| &target[..end]);
                let mut owners = std::iter::once(target).chain(owners);
                (owners.find(|owner| configured.contains(owner)).unwrap_or(target), phase)
            });
            (within(top, file.folder), phase, file.member)
        })
        .collect();
    ordered.sort_by_key(|(folder, phase, _)| (*folder, *phase));
    let several_builds = folders().any(|folder| folder != top);
    let parts = ordered.into_iter().map(|(folder, phase, member)| {
        Part::new(member, several_builds.then_some(folder), phase.map(|(target, _)| target))
    });
    Some(parts.collect())
}

/// `py311/log/2-install_deps.log` is one command of one environment.
fn tox(files: &[File]) -> Option<Vec<Part>> {
    let mut commands = Vec::new();
    for file in files {
        let (number, title) = file.stem.split_once('-')?;
        commands.push((file.folder, number.parse::<u32>().ok()?, title, file.member));
    }
    let is_toxs = |title: &str| title == "install_deps" || title.starts_with("commands[");
    commands.iter().find(|(_, _, title, _)| is_toxs(title))?;
    commands.sort_unstable();
    let top = common_folder(files.iter().map(|file| file.folder))?;
    let parts = commands.into_iter().map(|(folder, _, _, member)| {
        let folder = within(top, folder);
        Part::new(member, Some(folder.strip_suffix("/log").unwrap_or(folder)), None)
    });
    Some(parts.collect())
}

/// Nothing says that unrelated logs shared a machine, so each is a job of its own.
fn separate_jobs(files: &[File]) -> Vec<Part> {
    let top = common_folder(files.iter().map(|file| file.folder)).unwrap_or_default();
    let mut taken = BTreeSet::new();
    let parts = files.iter().map(|file| {
        let name = within(top, file.name);
        let job = Some(without_endings(name)).filter(|job| taken.insert(*job)).unwrap_or(name);
        Part::new(file.member, (files.len() > 1).then_some(job), None)
    });
    parts.collect()
}

impl Part {
    fn new(member: usize, job: Option<&str>, subproject: Option<&str>) -> Self {
        let job = job.filter(|job| !job.is_empty()).map(str::to_owned);
        let subproject = subproject.map(str::to_owned);
        Part { member, place: Place { job, subproject, ..Place::default() } }
    }
}

impl<'a> File<'a> {
    fn new((member, name): (usize, &'a str)) -> Self {
        let (folder, leaf) = name.rsplit_once('/').unwrap_or(("", name));
        File { member, name, folder, stem: without_endings(leaf) }
    }

    fn is_named_as_log(&self) -> bool {
        let is_input = NOT_LOGS.iter().any(|start| self.stem.starts_with(start));
        without_endings(self.name) != self.name && !(is_input && self.name.ends_with(".txt"))
    }

    fn numbered(&self) -> Option<(i64, &'a str)> {
        let (number, title) = self.stem.split_once('_')?;
        self.name.ends_with(".txt").then_some((number.parse().ok()?, title))
    }

    /// The target, and the phase's index.
    fn phase(&self) -> Option<(&'a str, usize)> {
        let numbered = self.stem.rsplit_once('_').filter(|(_, end)| end.parse::<u32>().is_ok());
        let stem = numbered.map_or(self.stem, |(stem, _)| stem);
        (0..).zip(PHASES).find_map(|(index, phase)| Some((stem.strip_suffix(phase)?, index)))
    }
}

fn without_endings(name: &str) -> &str {
    let endings = PACKED_ENDINGS.iter().chain(&LOG_ENDINGS);
    endings.fold(name, |name, ending| name.strip_suffix(ending).unwrap_or(name))
}

fn common_folder<'a>(folders: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    folders.reduce(|mut common, folder| {
        while !common.is_empty() && within(common, folder) == folder {
            common = common.rsplit_once('/').map_or("", |(parent, _)| parent);
        }
        common
    })
}

/// `path` as seen from `folder`, or all of it if it is not in there.
fn within<'a>(folder: &str, path: &'a str) -> &'a str {
    match path.strip_prefix(folder) {
        Some("") => "",
        Some(rest) => rest.strip_prefix('/').unwrap_or(path),
        None => path,
    }
}
