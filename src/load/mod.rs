//! An argument → a snapshot: the one place that knows the kinds of input.
//!
//! An [`Input`] is a path, standard input or a build on a server. [`Options`] say how to read one,
//! and carry what the ecosystems know of logs and lockfiles. A folder is tried as an environment
//! and a lone file as an artefact or a lockfile. All else is unpacked and read as logs.

mod pattern;
mod reading;

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use url::Url;

use crate::model::{Outcome, Snapshot};
use crate::source::remote::{self, Build, Downloads, Series};
use crate::source::{Unpacker, http};
use crate::state::Runs;
use crate::text::tidy_string;
pub use pattern::expanded;
use reading::Reading;

/// How inputs are read.
#[derive(Clone)]
pub struct Options {
    pub reading: &'static crate::extract::Setup,
    pub formats: &'static crate::lockfile::Formats,
    /// The only job to read, of an input that holds several.
    pub job: Option<String>,
    /// The most that one input may hold once it is unpacked.
    pub most_bytes: u64,
    pub use_cache: bool,
}

/// A build that is ready to be read.
pub enum Input {
    Standard,
    Path(PathBuf),
    Remote(Build),
}

impl Input {
    /// For a link, this asks the service what it names.
    pub fn named(argument: &str, options: &Options) -> Result<Input> {
        Ok(match argument {
            "-" => Input::Standard,
            _ if remote::is_url(argument) => Input::Remote(locate(argument, options)?.0),
            _ => match &expanded(argument)?[..] {
                [only] => Input::Path(match options.runs(only)? {
                    Some(runs) => runs.last_green()?.path,
                    None => only.into(),
                }),
                many => bail!(
                    "{argument} matches {} files where one build is wanted; name one, or give their folder",
                    many.len()
                ),
            },
        })
    }

    /// The build that a link names, and the way to those before it.
    pub fn with_series(argument: &str, options: &Options) -> Result<(Input, Box<dyn Series>)> {
        if !remote::is_url(argument) {
            bail!(
                "{argument} is one build; name the others too, or give a build's link to have them found"
            );
        }
        let (build, series) = Input::with_any_series(argument, options)?;
        Ok((build, series?))
    }

    /// As [`Input::with_series`], for a link whose service may not list its builds.
    pub fn with_any_series(
        link: &str,
        options: &Options,
    ) -> Result<(Input, Result<Box<dyn Series>>)> {
        let (build, series) = locate(link, options)?;
        let series = series.with_context(|| format!("cannot find builds before {}", build.page));
        Ok((Input::Remote(build), series))
    }

    /// Its address, if it is on a server.
    pub fn page(&self) -> Option<&str> {
        match self {
            Input::Remote(build) => Some(&build.page),
            Input::Standard | Input::Path(_) => None,
        }
    }

    /// Whether it can be read a second time, as a pipe cannot.
    pub fn is_lasting(&self) -> bool {
        match self {
            Input::Standard => false,
            Input::Path(path) => path.is_file() || path.is_dir(),
            Input::Remote(build) => build.is_lasting(),
        }
    }

    pub fn load(&self, options: &Options) -> Result<Snapshot> {
        let name = match self {
            Input::Standard => "stdin".to_owned(),
            Input::Path(path) => tidy_string(&path.to_string_lossy()),
            Input::Remote(build) => build.name.clone(),
        };
        let called = self.page().unwrap_or(&name).to_owned();
        let failed = || format!("cannot read {called}");
        let mut snapshot = self.read(&name, options).with_context(failed)?;
        snapshot.name = name;
        if let Input::Remote(build) = self {
            snapshot.started = build.started.or(snapshot.started);
            if build.outcome != Outcome::Unknown {
                snapshot.outcome = build.outcome;
            }
        }
        Ok(snapshot)
    }

    fn read(&self, name: &str, options: &Options) -> Result<Snapshot> {
        if let Input::Path(folder) = self
            && folder.is_dir()
            && let Some(environment) = options.formats.read_folder(folder)?
        {
            return Ok(environment);
        }
        if let Input::Path(path) = self
            && path.is_file()
            && let Some(artefact) =
                options.formats.read_artefact(&File::open(path)?, options.most_bytes)?
        {
            return Ok(artefact);
        }
        let unpacker = Unpacker::new(name, options.job.as_deref(), options.most_bytes);
        let mut reading = Reading::new(name, options);
        match self {
            Input::Standard => unpacker.standard_input(&mut |log| reading.add(log)),
            Input::Path(path) => unpacker.path(path, &mut |log| reading.add(log)),
            Input::Remote(build) => {
                let latest = build.open(&options.downloads())?;
                let earlier = build.open_earlier_attempts(&options.downloads())?;
                unpacker.attempts(&latest, earlier, &mut |log| reading.add(log))
            }
        }?;
        unpacker.unread().into_iter().for_each(|sentence| reading.skip(sentence));
        reading.finish()
    }
}

impl Options {
    pub fn read(&self, argument: &str) -> Result<Snapshot> {
        Input::named(argument, self)?.load(self)
    }

    /// The runs that an argument names, if it is a state folder.
    pub fn runs(&self, argument: &str) -> Result<Option<Runs>> {
        Runs::within(argument.as_ref(), self.job.as_deref())
    }

    fn downloads(&self) -> Downloads {
        Downloads { most_bytes: self.most_bytes, use_cache: self.use_cache }
    }
}

fn locate(argument: &str, options: &Options) -> Result<remote::Located> {
    // The text itself is not repeated: in a malformed address, a password cannot be told apart.
    let url = Url::parse(argument).context("a link is malformed; copy it again")?;
    remote::locate(&url, options.job.as_deref(), &options.downloads())
        .with_context(|| format!("cannot read {}", http::printable(&url)))
}
