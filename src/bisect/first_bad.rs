//! Finds the release in which a culprit turned bad.

use jiff::Timestamp;

use super::runner::Runner;
use super::search::{Boundary, boundary};
use super::{Error, Mix, Purpose};

pub struct Release {
    pub version: String,
    pub released: Option<Timestamp>,
    /// Whether it can be installed here.
    pub is_testable: bool,
}

/// Where one package turns bad, on the way from its old version to its new one.
pub struct FirstBad {
    pub name: String,
    pub last_good: String,
    pub first_bad: String,
    /// When `first_bad` was released.
    pub released: Option<Timestamp>,
    /// Releases between the two that could not be tested. Any of them may be the first bad one.
    pub untested: Vec<String>,
    /// A requirement that stops short of every release that may be bad.
    pub bound: String,
}

/// Moves the candidate `culprit` alone, with the rest of `cause` reverted.
pub fn search(runner: &mut Runner, cause: &Mix, culprit: usize) -> Result<Option<FirstBad>, Error> {
    let (candidate, rest) = (&runner.plan.candidates[culprit], cause - &Mix::from([culprit]));
    let (kind, name) = (candidate.change.kind, candidate.change.name.clone());
    let series =
        runner.rebuilder.releases(candidate, &Vec::from_iter(runner.plan.members(&rest)))?;
    let [old, .., new] = &series[..] else { return Ok(None) };
    let untestable = (0..series.len()).filter(|&at| !series[at].is_testable).collect();
    let version = |at: usize| series[at].version.clone();
    let Boundary { good, bad } = boundary(series.len() - 1, untestable, |at| {
        runner.trial(Purpose::Release { name: name.clone(), version: version(at) }, &rest)
    })?;
    let is_upgrade = kind.rules.order(&old.version, &new.version).is_some_and(|it| it.is_lt());
    Ok(Some(FirstBad {
        bound: format!("{name}{}{}", if is_upgrade { '<' } else { '>' }, version(good + 1)),
        name,
        last_good: version(good),
        first_bad: version(bad),
        released: series[bad].released,
        untested: (good + 1..bad).map(version).collect(),
    }))
}
