//! Finds the release in which a package turned bad, and any in which it turned good again.

use std::cmp::Ordering;

use jiff::Timestamp;

use super::runner::Runner;
use super::search::{Boundary, boundary};
use super::{Error, Mix, Purpose, Verdict};

#[derive(Clone, Default)]
pub struct Release {
    pub version: String,
    pub released: Option<Timestamp>,
    /// Whether it can be installed here.
    pub is_testable: bool,
    /// An installer passes over a pre-release, unless it is asked for by name.
    pub is_final: bool,
    pub is_yanked: bool,
}

/// Where one package turns bad, on the way from its old version to its new one.
#[derive(Clone)]
pub struct FirstBad {
    /// Its place among the candidates.
    pub package: usize,
    pub last_good: Release,
    pub first_bad: Release,
    /// Releases between the two that could not be tested. Any of them may be the first bad one.
    pub untested: Vec<String>,
    pub is_upgrade: bool,
    /// A release after the new build's from which on it works again.
    pub mended: Option<Release>,
}

impl FirstBad {
    /// The nearest release to the last good one that may be bad.
    pub fn edge(&self) -> &str {
        self.untested.first().unwrap_or(&self.first_bad.version)
    }
}

/// Moves one package, with the changes in `rest` reverted. `None` unless both builds have it.
pub fn search(runner: &mut Runner, rest: &Mix, package: usize) -> Result<Option<FirstBad>, Error> {
    let listed = runner.releases(package, rest)?;
    let change = &runner.plan.candidates[package].change;
    let order = change.kind.rules;
    let Some((old, new)) = change.old.text().zip(change.new.text()) else { return Ok(None) };
    let Some(way) = order.order(old, new).filter(|it| it.is_ne() && !listed.is_empty()) else {
        return Ok(None);
    };
    let is_on_the_way = |from: &str, to: &str| order.order(from, to) == Some(way);
    let named = |version: &str| {
        let is_it = |it: &&Release| order.order(&it.version, version) == Some(Ordering::Equal);
        let known = listed.iter().find(is_it).cloned().unwrap_or_default();
        Release { version: version.to_owned(), ..known }
    };
    let mut finals: Vec<Release> = listed.iter().filter(|it| it.is_final).cloned().collect();
    if way.is_gt() {
        finals.reverse();
    }
    let between = finals
        .iter()
        .filter(|it| is_on_the_way(old, &it.version) && is_on_the_way(&it.version, new));
    let series = [vec![named(old)], between.cloned().collect(), vec![named(new)]].concat();
    finals.retain(|it| {
        way.is_lt() && is_on_the_way(new, &it.version) && it.is_testable && !it.is_yanked
    });
    let later = [vec![named(new)], finals].concat();

    let mut try_release = |release: &Release| {
        runner.trial(Purpose::Release { package, version: release.version.clone() }, rest)
    };
    let untestable = (0..series.len()).filter(|&at| !series[at].is_testable).collect();
    let Boundary { good, bad } =
        boundary(series.len() - 1, untestable, |at| try_release(&series[at]))?;
    Ok(Some(FirstBad {
        package,
        last_good: series[good].clone(),
        first_bad: series[bad].clone(),
        untested: series[good + 1..bad].iter().map(|it| it.version.clone()).collect(),
        is_upgrade: way.is_lt(),
        mended: mended(&later, try_release)?,
    }))
}

/// `series` starts at a bad release. Its last must be good, as that is what an installer will take.
fn mended(
    series: &[Release],
    mut trial: impl FnMut(&Release) -> Result<Verdict, Error>,
) -> Result<Option<Release>, Error> {
    let [_, .., latest] = series else { return Ok(None) };
    if trial(latest)? != Verdict::Good {
        return Ok(None);
    }
    let turned = |verdict| if verdict == Verdict::Good { Verdict::Bad } else { Verdict::Good };
    let turn = boundary(series.len() - 1, Mix::new(), |at| trial(&series[at]).map(turned))?;
    Ok(Some(series[turn.bad].clone()))
}
