//! The options that say how builds are read.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use super::{job, output};
use crate::diff::{Compared, choose_job};
use crate::explain;
use crate::load::{Input, Options, expanded};
use crate::model::{Origin, Snapshot};
use crate::parallel::in_parallel;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Use this environment as the main one (`show` lists them)
    #[arg(long, value_name = "NAME")]
    scope: Option<String>,
    /// Read only this job of a run, an archive, a folder or a lock
    #[arg(long, value_name = "NAME")]
    job: Option<String>,
    /// Refuse an input that unpacks to more than this, such as 500M or 8G
    #[arg(long, value_name = "SIZE", default_value = "4G", value_parser = size)]
    max_size: u64,
    /// Neither read nor keep downloaded logs in the cache
    #[arg(long)]
    no_cache: bool,
}

impl InputArgs {
    pub fn load(&self, build: &str) -> Result<Snapshot> {
        self.finish(self.options().read(build)?)
    }

    /// Warns of the limits that an input passed, and applies `--job` and `--scope`.
    pub fn finish(&self, mut snapshot: Snapshot) -> Result<Snapshot> {
        warn_of_cuts(&snapshot);
        self.keep_job(&mut snapshot, &Snapshot::default())?;
        self.narrow([&mut snapshot])?;
        Ok(snapshot)
    }

    /// Reads a build, and leaves `--scope` to the caller.
    pub fn read(&self, build: &str) -> Result<Snapshot> {
        let mut snapshot = self.options().read(build)?;
        warn_of_cuts(&snapshot);
        self.keep_job(&mut snapshot, &Snapshot::default())?;
        Ok(snapshot)
    }

    pub fn job(&self) -> Option<&str> {
        self.job.as_deref()
    }

    pub fn scope(&self) -> Option<&str> {
        self.scope.as_deref()
    }

    fn keep_job(&self, snapshot: &mut Snapshot, other: &Snapshot) -> Result<()> {
        job::recognise(snapshot, other, self.job());
        self.job().map_or(Ok(()), |wanted| job::keep(snapshot, wanted))
    }

    /// Reads two builds at once.
    pub fn load_pair(&self, old: &str, new: &str) -> Result<(Snapshot, Snapshot)> {
        read_standard_input_once([old, new])?;
        let options = self.options();
        self.both([old, new], |build| options.read(build))
    }

    /// Reads two builds. If only one has several jobs, it is read again for the job to compare.
    pub fn load_comparable(&self, old: &str, new: &str) -> Result<(Snapshot, Snapshot)> {
        let (mut before, mut after) = self.load_pair(old, new)?;
        if self.scope.is_none() {
            self.keep_one_job(new, &mut after, &before, Compared::New)?;
            self.keep_one_job(old, &mut before, &after, Compared::Old)?;
        }
        Ok((before, after))
    }

    fn keep_one_job(
        &self,
        argument: &str,
        build: &mut Snapshot,
        other: &Snapshot,
        side: Compared,
    ) -> Result<()> {
        let failing_step = |build: &Snapshot| Some(explain::failure(build)?.step_at);
        let Some(job) = choose_job(build, side, other, failing_step) else { return Ok(()) };
        let say_which = |build: &Snapshot| {
            output::note(format_args!(
                "comparing the job `{}` of {}; --job picks another",
                job.name, build.name
            ));
        };
        if build.origin == Origin::Saved {
            say_which(build);
            return job::keep(build, &job.name);
        }
        let options = Options { job: Some(job.name.clone()), ..self.options() };
        let input = Input::named(argument, &options)?;
        if !input.is_lasting() && input.page().is_none() {
            bail!(
                "{} holds several jobs, and {} only one; give --job, such as --job '{}'",
                build.name,
                other.name,
                job.name
            );
        }
        // A job that shows nothing of a build cannot stand for it.
        match input.load(&options) {
            Ok(alone) => {
                say_which(build);
                *build = Snapshot { chosen_job: Some(job), ..alone };
            }
            Err(error) => output::warning(format_args!(
                "only the main environment of {} is compared; --job picks a job ({error:#})",
                build.name
            )),
        }
        Ok(())
    }

    /// Reads a build on a CI service, and the last one before it that passed: `(old, new)`.
    pub fn load_with_last_green(&self, build: &str) -> Result<(Snapshot, Snapshot)> {
        if let [old, new] = &expanded(build)?[..] {
            return self.load_comparable(old, new);
        }
        let options = self.options();
        if let Some(runs) = options.runs(build)? {
            let (green, latest) = runs.latest()?;
            let green = green.with_context(|| {
                format!(
                    "{build} holds no green run before its latest; `builddrift explain` needs none"
                )
            })?;
            return self.load_pair(&green.argument(), &latest.argument());
        }
        let (new, series) = Input::with_series(build, &options)?;
        let page = new.page().unwrap_or_default();
        let found = series.last_green().with_context(|| format!("cannot compare {page}"))?;
        output::note(format_args!("comparing with {}, {}", found.build.page, found.reason));
        let old = Input::Remote(found.build);
        self.both([old, new], |build| build.load(&options))
    }

    /// The arguments that name the same part of a build to another command.
    pub fn naming(&self, build: &str) -> Vec<String> {
        [build.to_owned()].into_iter().chain(self.selection()).collect()
    }

    /// Whether downloads may be read from the cache, and kept there.
    pub fn uses_cache(&self) -> bool {
        !self.no_cache
    }

    /// The flags that chose a part of the input, for a suggested command to repeat.
    pub fn selection(&self) -> Vec<String> {
        let flags = [("--scope", &self.scope), ("--job", &self.job)].into_iter();
        flags.filter_map(|(flag, name)| Some([flag.to_owned(), name.clone()?])).flatten().collect()
    }

    pub fn options(&self) -> Options {
        Options {
            reading: crate::ecosystem::reading(),
            formats: crate::ecosystem::formats(),
            job: self.job.clone(),
            most_bytes: self.max_size,
            use_cache: !self.no_cache,
        }
    }

    fn both<T: Sync>(
        &self,
        builds: [T; 2],
        load: impl Fn(&T) -> Result<Snapshot> + Sync,
    ) -> Result<(Snapshot, Snapshot)> {
        let [mut old, mut new] = in_parallel(&builds, 2, load)?.try_into().expect("one for each");
        [&old, &new].into_iter().for_each(warn_of_cuts);
        self.keep_job(&mut old, &new)?;
        self.keep_job(&mut new, &old)?;
        old.lone_job = job::of(&old, None, &new).or(old.lone_job);
        new.lone_job = job::of(&new, None, &old).or(new.lone_job);
        self.narrow([&mut old, &mut new])?;
        Ok((old, new))
    }

    /// Applies `--scope` to each input that has it. The others, such as a requirements file, keep their main one.
    pub fn narrow<const N: usize>(&self, snapshots: [&mut Snapshot; N]) -> Result<()> {
        let Some(name) = &self.scope else { return Ok(()) };
        let mut known = BTreeSet::new();
        let mut found = false;
        for snapshot in snapshots {
            known.extend(snapshot.scopes().iter().map(|scope| format!("`{scope}`")));
            if let Some(scope) = snapshot.scope_named(name) {
                snapshot.narrow_to(&scope);
                found = true;
            }
        }
        if !found {
            let known = Vec::from_iter(known).join(", ");
            bail!("no single scope is named `{name}`; give --scope one of {known}");
        }
        Ok(())
    }
}

pub fn warn_of_cuts(snapshot: &Snapshot) {
    for cut in &snapshot.cuts {
        output::warning(format_args!("{} is incomplete: {cut}", snapshot.name));
    }
}

pub fn read_standard_input_once<'a>(builds: impl IntoIterator<Item = &'a str>) -> Result<()> {
    if builds.into_iter().filter(|build| *build == "-").count() > 1 {
        bail!("`-` is given twice, but standard input holds one build; name the other by its file");
    }
    Ok(())
}

/// `500M`, `4G`, `4GiB`: every unit is a power of 1024.
fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = unit.trim_start().trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit);
    let bytes = || number.parse::<u64>().ok()?.checked_mul(1 << (10 * power?));
    bytes().ok_or("give a whole number of bytes, or of K, M, G or T")
}
