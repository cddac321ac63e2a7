//! The course of an experiment, as far as the proof.

use std::time::Duration;

use super::runner::Runner;
use super::search::{self, Found, Ties};
use super::{Candidate, Conclusion, Error, Mix, Purpose, Verdict};

/// Between two runs of the old environment, so that a time in seconds differs.
const CLOCK_TICK: Duration = Duration::from_secs(1);

pub fn prove(runner: &mut Runner) -> Result<Conclusion, Error> {
    let cause = match find(runner)? {
        Found::Cause(cause) => cause,
        Found::NewIsNotBad => return Ok(Conclusion::NewDoesNotFail),
        Found::OldIsNotGood => return Ok(Conclusion::OldDoesNotPass),
    };
    // A command that fails only until it has filled its cache passes whatever is reverted.
    let mut since_proof = runner.trials.iter().skip_while(|trial| trial.reverted != cause);
    let still_fails = since_proof.any(|trial| trial.verdict == Verdict::Bad)
        || runner.trial(Purpose::Recheck, &Mix::new())? == Verdict::Bad;
    // Output that moves with the clock, but slowly, differs whatever is reverted.
    let is_steady = still_fails
        && (runner.output.is_none() || runner.trial(Purpose::Mix, &cause)? == Verdict::Good);
    Ok(if is_steady { Conclusion::Proved(cause) } else { Conclusion::Unsteady })
}

/// Starts again whenever a rebuilder can change the plan in the light of what went wrong.
fn find(runner: &mut Runner) -> Result<Found, Error> {
    loop {
        let found = match try_both_ends(runner) {
            Ok(None) => return search_between(runner),
            Ok(Some(found)) => Ok(found),
            Err(Error::Installer(refusal)) => Err(refusal),
            Err(error) => return Err(error),
        };
        let Runner { rebuilders, plan, scratch, .. } = runner;
        let refusal = found.as_ref().err();
        if !refusal.is_some_and(|why| rebuilders.iter_mut().any(|it| it.give_up(why, plan))) {
            let before = plan.candidates.len();
            for rebuilder in rebuilders {
                plan.candidates.extend(rebuilder.widen(scratch, refusal)?);
            }
            if plan.candidates.len() == before {
                return found.map_err(Error::Installer);
            }
        }
        runner.trials.clear();
        runner.original = None;
        runner.output.iter_mut().for_each(|output| output.forget());
    }
}

/// `None` if the new environment is bad and the old one good.
fn try_both_ends(runner: &mut Runner) -> Result<Option<Found>, Error> {
    let everything = runner.plan.everything();
    let is_compared = runner.output.is_some();
    if is_compared {
        for purpose in [Purpose::Old, Purpose::OldAgain] {
            if runner.trial(purpose, &everything)? != Verdict::Good {
                return Ok(Some(Found::OldIsNotGood));
            }
            std::thread::sleep(CLOCK_TICK);
        }
    }
    if runner.trial(Purpose::New, &Mix::new())? != Verdict::Bad {
        return Ok(Some(Found::NewIsNotBad));
    }
    let is_good = !everything.is_empty()
        && (is_compared || runner.trial(Purpose::Old, &everything)? == Verdict::Good);
    Ok((!is_good).then_some(Found::OldIsNotGood))
}

fn search_between(runner: &mut Runner) -> Result<Found, Error> {
    let Runner { rebuilders, plan, .. } = runner;
    plan.ties = Ties::among(plan.candidates.len(), |one, other| {
        rebuilders.iter().any(|it| it.ties(&plan.candidates[one], &plan.candidates[other]))
    });
    let (things, ties) = (plan.things(), plan.ties.clone());
    let ranked = plan.suspects.iter().filter_map(|suspect| {
        let is_suspected = |it: &Candidate| it.change.thing == *suspect;
        things.iter().position(|thing| plan.members(thing).any(is_suspected))
    });
    search::find_among(&things, &ranked.collect::<Vec<_>>(), &ties, |mix| {
        match runner.trials.iter().find(|trial| trial.reverted == *mix) {
            Some(trial) => Ok(trial.verdict),
            None => runner.trial(Purpose::Mix, mix),
        }
    })
}
