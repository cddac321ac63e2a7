//! From a proven cause to constraints under which a fresh install passes.

mod constraint;
mod edit;

pub use constraint::{Bound, Constraint};
pub use edit::{Edit, Placement};

use super::first_bad::{self, FirstBad};
use super::runner::Runner;
use super::{End, Error, Mix, Purpose, Resolved, Trial, Verdict};
use crate::model::{ChangeKind, Role};

pub struct Fix {
    pub constraints: Vec<Constraint>,
    /// The run after a fresh install under them.
    pub trial: Trial,
    pub resolved: Option<Resolved>,
    pub placement: Placement,
}

impl Fix {
    pub fn is_verified(&self) -> bool {
        self.trial.verdict == Verdict::Good
    }
}

/// Tries the loosest constraints first: an upgrade, then the culprits' bounds, then those of the
/// whole cause. An installer by itself holds back what a culprit's old release asks for.
pub fn find(runner: &mut Runner, cause: &Mix, found: &[FirstBad]) -> Result<Option<Fix>, Error> {
    let culprits = runner.plan.culprits(&runner.trials, cause);
    let (mut bounds, mut upgrades) = (Vec::new(), Vec::new());
    for &culprit in &culprits {
        let turn = found.iter().find(|it| it.package == culprit);
        let bound = constraint(runner, cause, culprit, turn.cloned())?;
        let upgrade = turn.and_then(|it| it.mended.clone()).zip(bound.clone());
        let upgrade = upgrade.map(|(release, it)| it.with(Bound::From, &release.version));
        upgrades.extend(upgrade.or(bound.clone()));
        bounds.extend(bound);
    }
    let mut fix = None;
    if upgrades != bounds {
        fix = verify(runner, cause, &upgrades)?;
    }
    if !fix.as_ref().is_some_and(Fix::is_verified) {
        fix = verify(runner, cause, &bounds)?;
    }
    if fix.as_ref().is_some_and(|fix| !may_lack_a_bound(runner, cause, fix)) {
        return Ok(fix);
    }
    let before = bounds.len();
    for member in runner.plan.in_order(&runner.trials, cause) {
        if !culprits.contains(&member) && runner.plan.leads(cause, member) {
            let turn = runner.search_releases(cause, member, first_bad::search)?;
            bounds.extend(constraint(runner, cause, member, turn)?);
        }
    }
    if bounds.len() == before { Ok(fix) } else { verify(runner, cause, &bounds) }
}

/// Whether it failed as the command did with only a part of the cause reverted.
fn may_lack_a_bound(runner: &Runner, cause: &Mix, fix: &Fix) -> bool {
    let mut partial = cause.iter().filter_map(|&it| runner.plan.without(&runner.trials, cause, it));
    matches!(fix.trial.run.end, End::NotBuilt(_))
        || !fix.is_verified() && partial.any(|trial| fix.trial.run.fails_like(&trial.run))
}

fn verify(runner: &mut Runner, cause: &Mix, own: &[Constraint]) -> Result<Option<Fix>, Error> {
    if own.is_empty() {
        return Ok(None);
    }
    let held = runner.options.held.iter().filter(|it| !own.iter().any(|own| own.replaces(it)));
    let mut constraints: Vec<Constraint> = held.cloned().collect();
    // Several changes of a cause may lead to one package, which brought them all.
    for constraint in own {
        match constraints.iter_mut().find(|it| it.replaces(constraint)) {
            Some(other) if constraint.is_below(other) => *other = constraint.clone(),
            Some(_) => {}
            None => constraints.push(constraint.clone()),
        }
    }
    runner.trial(Purpose::Resolved(constraints.clone()), cause)?;
    let Some(trial) = runner.trials.last().cloned() else { return Ok(None) };
    let resolved = runner.rebuilders.iter().rev().find_map(|it| it.resolved());
    Ok(Some(Fix { placement: runner.place(&constraints), constraints, trial, resolved }))
}

/// What keeps one change of the cause away, if a requirement can.
fn constraint(
    runner: &mut Runner,
    cause: &Mix,
    member: usize,
    turn: Option<FirstBad>,
) -> Result<Option<Constraint>, Error> {
    let change = runner.plan.candidates[member].change.clone();
    if !change.kind.is_package() {
        return Ok(None);
    }
    let error = runner.plan.without(&runner.trials, cause, member).and_then(Trial::detail);
    let error = error.map(|error| format!(": {error}")).unwrap_or_default();
    let (name, old) = (&change.name, change.old.text().map(str::to_owned));
    let plain = Constraint {
        kind: change.kind,
        name: name.clone(),
        bound: Bound::Exactly(old.clone().unwrap_or_default()),
        works: old.clone().unwrap_or_default(),
        is_for_builds: change.role == Role::Throwaway,
        reason: format!("{name} {} breaks the build{error}", change.transition()),
    };
    if let Some(turn) = turn {
        let reason = format!("{name} {} breaks the build{error}", turn.first_bad.version);
        return Ok(Some(Constraint { reason, ..plain.short_of(&turn) }));
    }
    let (verb, rest) = match change.how {
        ChangeKind::Removed => ("no longer brings", runner.plan.ties.without(cause, member)),
        ChangeKind::Added => ("brings", cause.clone()),
        _ => return Ok(old.map(|_| plain)),
    };
    let reason = format!("the build needs {name}, which nothing else brings any more{error}");
    let requirement = old.map(|_| Constraint { bound: Bound::Any, reason, ..plain.clone() });
    let candidate = &runner.plan.candidates[member];
    let bringer = runner.rebuilders.iter().find_map(|it| it.bringer(candidate));
    let is_it =
        |it: &super::Candidate| bringer.as_ref().is_some_and(|name| it.is(change.kind, name));
    let bringer = runner.plan.candidates.iter().position(is_it);
    // Its old release brings it back, and that is to be held anyway.
    if bringer.is_some_and(|it| runner.plan.culprits(&runner.trials, cause).contains(&it)) {
        return Ok(None);
    }
    // A constraints file installs nothing, so a requirement needs a place in the project.
    let has_place = |it: &Constraint| runner.place(std::slice::from_ref(it)).declined.is_empty();
    let Some(bringer) = bringer.filter(|_| !requirement.as_ref().is_some_and(has_place)) else {
        return Ok(requirement);
    };
    let search = |runner: &mut Runner, _: &Mix, _| first_bad::search(runner, &rest, bringer);
    let Some(turn) = runner.search_releases(cause, member, search)? else { return Ok(requirement) };
    let bringer = runner.plan.candidates[bringer].change.name.clone();
    let reason = format!("{bringer} {} {verb} {name}{error}", turn.first_bad.version);
    Ok(Some(Constraint { name: bringer, reason, ..plain.short_of(&turn) }))
}
