//! Finds the best that a build can be compared with.

use anyhow::{Context, Result};
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::input::InputArgs;
use super::output;
use crate::ecosystem::python::index::{self, Index};
use crate::load::Input;
use crate::model::{Origin, Snapshot};
use crate::source::remote;

/// What a build is compared with.
pub struct Baseline {
    pub snapshot: Snapshot,
    /// The arguments that name it to `bisect`.
    pub arguments: Vec<String>,
}

impl Baseline {
    pub fn nothing() -> Baseline {
        let snapshot =
            Snapshot { name: "nothing".into(), origin: Origin::Nothing, ..Snapshot::default() };
        Baseline { snapshot, arguments: Vec::new() }
    }

    /// A list says nothing of a build that shows none of its packages, and the error alone says more.
    pub fn or_nothing_for(self, build: &Snapshot) -> Baseline {
        let shows_any =
            |kind| build.sections_of(kind).any(|section| section.present().next().is_some());
        let kinds = self.snapshot.kinds();
        let mut packages = kinds.iter().copied().filter(|kind| kind.is_package()).peekable();
        if self.snapshot.origin == Origin::Log
            || packages.peek().is_none()
            || packages.any(shows_any)
        {
            return self;
        }
        output::note(format_args!(
            "{} lists no packages to compare with {}",
            build.name, self.snapshot.name
        ));
        Baseline::nothing()
    }

    /// With the build, of which it may pick one job.
    pub fn named(argument: &str, build: &str, input: &InputArgs) -> Result<(Baseline, Snapshot)> {
        let (snapshot, build) = input.load_comparable(argument, build)?;
        Ok((Baseline { snapshot, arguments: vec![argument.to_owned()] }, build))
    }

    pub fn inferred(index: &Index, build: &Snapshot, day: Date) -> Result<Baseline> {
        let inference = index::infer(index, build, day)
            .with_context(|| format!("cannot infer the packages of {day}"))?;
        inference.warnings.iter().for_each(output::warning);
        let arguments = vec!["--since".to_owned(), day.to_string()];
        Ok(Baseline { snapshot: inference.snapshot, arguments })
    }
}

/// What is left of the last build that passed before a link's.
pub enum LastGreen {
    Log(Box<Baseline>),
    /// Its log has expired.
    Day(Date),
    Unknown,
}

/// Reads a link's build, and looks for the last one that passed. Only the first must succeed.
pub fn with_last_green(link: &str, input: &InputArgs) -> Result<(LastGreen, Snapshot)> {
    let options = input.options();
    let (build, series) = Input::with_any_series(link, &options)?;
    let build = input.finish(build.load(&options)?)?;
    let found = match series.and_then(|series| series.last_green()) {
        Ok(found) => found,
        Err(error) => {
            output::note(format_args!("there is no earlier build to compare with: {error:#}"));
            return Ok((LastGreen::Unknown, build));
        }
    };
    let (page, started) = (found.build.page.clone(), found.build.started);
    let green = match (Input::Remote(found.build).load(&options), started) {
        (Ok(green), _) => {
            output::note(format_args!("comparing with {page}, {}", found.reason));
            let snapshot = input.finish(green)?;
            LastGreen::Log(Box::new(Baseline { snapshot, arguments: vec![page] }))
        }
        (Err(error), Some(started)) if remote::is_gone(&error) => {
            output::note(format_args!(
                "the log of {page}, {}, is gone; using its date",
                found.reason
            ));
            LastGreen::Day(started.to_zoned_datetime(TimeZone::UTC).date())
        }
        (Err(error), _) => {
            output::warning(format_args!("{error:#}"));
            LastGreen::Unknown
        }
    };
    Ok((green, build))
}

/// The index that is named, or else the one that pip or uv is set up to use.
pub fn index(url: Option<&str>, input: &InputArgs) -> Result<Index> {
    let index = url.map_or_else(Index::configured, Index::new)?;
    Ok(if input.uses_cache() { index.cached() } else { index })
}
