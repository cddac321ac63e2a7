//! Finds the release in which a culprit turned bad.

use pep440_rs::Version;

use super::pin::Pin;
use super::plan::Want;
use crate::bisect::Error;
use crate::bisect::lab::Lab;
use crate::bisect::process;
use crate::bisect::search::{self, Boundary, Mix};
use crate::bisect::trial::Purpose;
use crate::ecosystem::python::index::{File, Index, Release};

/// Where one package turns bad, on the way from its old version to its new one.
#[derive(Debug, Clone)]
pub struct FirstBad {
    pub name: String,
    pub last_good: Version,
    pub first_bad: Version,
    /// When `first_bad` was released.
    pub released: Option<jiff::Timestamp>,
    /// Releases between the two that could not be tested. Any of them may be the first bad one.
    pub untested: Vec<Version>,
}

impl FirstBad {
    /// A requirement that stops short of every release that may be bad.
    pub fn bound(&self) -> String {
        let sign = if self.last_good < self.first_bad { '<' } else { '>' };
        format!("{}{sign}{}", self.name, self.untested.first().unwrap_or(&self.first_bad))
    }
}

/// Moves the candidate `culprit` alone, with the rest of `cause` reverted.
/// `None` for one that was added or removed, and for Python.
pub fn search(
    lab: &mut Lab,
    index: &Index,
    cause: &Mix,
    culprit: usize,
) -> Result<Option<FirstBad>, Error> {
    let rest = cause - &Mix::from([culprit]);
    let (candidate, recipe) = (&lab.plan.candidates[culprit], lab.plan.recipe(&rest));
    let name = candidate.change.name.clone();
    let (Some(Want::Pinned(old)), Some(Want::Pinned(new))) =
        (candidate.old.clone(), recipe.packages.get(&name))
    else {
        return Ok(None);
    };
    let (index, asked) = (index.clone(), name.clone());
    let project = process::unless_interrupted(move || index.project(&asked));
    let project = project.ok_or(Error::Interrupted)??;
    let between = between(project.releases(), old.version(), new.version());
    let python = if recipe.old_python { lab.pythons.for_old() } else { &lab.pythons.new };
    let python = python.version.parse().ok();
    let is_usable = |file: &File| {
        (file.is_wheel() || lab.options.allow_build)
            && python.as_ref().is_none_or(|python| file.admits_python(python))
    };
    let untestable =
        (1..).zip(&between).filter(|(_, release)| !release.files.iter().any(is_usable));
    let untestable = untestable.map(|(at, _)| at).collect();
    let mut series = vec![old.version()];
    series.extend(between.iter().map(|release| &release.version).chain([new.version()]));
    let Boundary { good, bad } = search::boundary(series.len() - 1, untestable, |at| {
        let pin = Pin::new(&name, &series[at].to_string());
        pin.map_or(Ok(search::Verdict::Skip), |pin| lab.trial(Purpose::Release(pin), &rest))
    })?;
    Ok(Some(FirstBad {
        name,
        last_good: series[good].clone(),
        first_bad: series[bad].clone(),
        released: project.release(&series[bad].to_string()).and_then(Release::released),
        untested: series[good + 1..bad].iter().copied().cloned().collect(),
    }))
}

/// The final releases strictly between two versions, from `old` towards `new`.
fn between<'a>(
    releases: impl Iterator<Item = &'a Release>,
    old: &Version,
    new: &Version,
) -> Vec<&'a Release> {
    let (low, high) = if old < new { (old, new) } else { (new, old) };
    let is_between = |version: &Version| low < version && version < high;
    let mut between: Vec<&Release> = releases
        .filter(|release| is_between(&release.version) && !release.version.any_prerelease())
        // An index of builds for several accelerators lists each release once for each.
        .filter(|release| release.version.local() == new.local())
        .collect();
    if new < old {
        between.reverse();
    }
    between
}
