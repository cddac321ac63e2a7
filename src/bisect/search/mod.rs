//! The searches, as pure functions of the verdicts that they are given.

mod boundary;
#[cfg(test)]
mod tests;
mod ties;

use std::collections::{BTreeMap, BTreeSet};

pub use boundary::{Boundary, boundary};
pub use ties::Ties;

/// How many suspects are tried alone. Each wrong one costs a trial.
const MOST_SUSPECTS: usize = 3;
/// With more doubtful changes than this, their pairs are too many to try.
const MOST_PAIRED: usize = 5;

/// The changes that a trial reverts, by number.
pub type Mix = BTreeSet<usize>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Good,
    /// It fails as the new environment does.
    Bad,
    /// It says nothing of that failure.
    Skip,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    /// This mix was seen to be good, and with any one change fewer was seen not to be.
    Cause(Mix),
    NewIsNotBad,
    OldIsNotGood,
}

/// Searches over things, each a set of changes, and then drops the changes that were not needed.
/// `suspects` are places in `things`.
pub fn find_among<E>(
    things: &[Mix],
    suspects: &[usize],
    ties: &Ties,
    trial: impl FnMut(&Mix) -> Result<Verdict, E>,
) -> Result<Found, E> {
    let mut search = Search { trial, ties: ties.clone(), seen: BTreeMap::new() };
    let changes =
        |mix: &Mix| ties.around(mix.iter().flat_map(|&thing| &things[thing]).copied().collect());
    match find(things.len(), suspects, |mix| search.verdict(&changes(mix)))? {
        Found::Cause(cause) => search.minimise(changes(&cause)).map(Found::Cause),
        other => Ok(other),
    }
}

/// Finds a smallest mix of `changes` changes that is good. No mix is tried twice.
///
/// Only a good verdict ever shrinks the answer, so a wrong `Bad` or `Skip` cannot make it false.
fn find<E>(
    changes: usize,
    suspects: &[usize],
    trial: impl FnMut(&Mix) -> Result<Verdict, E>,
) -> Result<Found, E> {
    let mut search = Search { trial, ties: Ties::default(), seen: BTreeMap::new() };
    let everything: Mix = (0..changes).collect();
    if search.verdict(&Mix::new())? != Verdict::Bad {
        return Ok(Found::NewIsNotBad);
    }
    if search.verdict(&everything)? != Verdict::Good {
        return Ok(Found::OldIsNotGood);
    }
    let alone = suspects.iter().take(MOST_SUSPECTS).map(|&suspect| Mix::from([suspect]));
    let good = match search.first_good(alone)? {
        Some(suspect) => suspect,
        None => search.gather(everything)?,
    };
    search.minimise(good).map(Found::Cause)
}

struct Search<Trial> {
    trial: Trial,
    ties: Ties,
    seen: BTreeMap<Mix, Verdict>,
}

impl<E, Trial: FnMut(&Mix) -> Result<Verdict, E>> Search<Trial> {
    fn verdict(&mut self, mix: &Mix) -> Result<Verdict, E> {
        if let Some(verdict) = self.seen.get(mix) {
            return Ok(*verdict);
        }
        let verdict = (self.trial)(mix)?;
        self.seen.insert(mix.clone(), verdict);
        Ok(verdict)
    }

    fn first_good(&mut self, mixes: impl IntoIterator<Item = Mix>) -> Result<Option<Mix>, E> {
        for mix in mixes {
            if self.verdict(&mix)? == Verdict::Good {
                return Ok(Some(mix));
            }
        }
        Ok(None)
    }

    /// Picks needed changes out of a good mix, one at a time, until they are good by themselves.
    fn gather(&mut self, mut good: Mix) -> Result<Mix, E> {
        let mut needed = Mix::new();
        while self.verdict(&needed)? != Verdict::Good {
            let mut short = needed.clone();
            // Packages of one family sort together and break together, so try the neighbour first.
            if !needed.is_empty()
                && let Some(&neighbour) = good.difference(&needed).last()
            {
                self.narrow(&good - &Mix::from([neighbour]), &mut short, &mut good)?;
            }
            while good.len() - short.len() > 1 {
                self.halve(&mut short, &mut good)?;
            }
            needed.extend(good.difference(&short));
        }
        Ok(needed)
    }

    /// Halves the gap between a mix that falls short and a good one that contains it.
    fn halve(&mut self, short: &mut Mix, good: &mut Mix) -> Result<(), E> {
        let open: Vec<usize> = good.difference(short).copied().collect();
        let (front, back) = open.split_at(open.len() / 2);
        let with = |half: &[usize]| short.iter().chain(half).copied().collect::<Mix>();
        let (mut mix, other) = (with(front), with(back));
        // Where `short` is itself a skip, a skip is just what falling short looks like.
        if self.verdict(&mix)? == Verdict::Skip
            && self.verdict(short)? == Verdict::Bad
            && self.verdict(&other)? != Verdict::Skip
        {
            mix = other;
        }
        self.narrow(mix, short, good)
    }

    fn narrow(&mut self, mix: Mix, short: &mut Mix, good: &mut Mix) -> Result<(), E> {
        match self.verdict(&mix)? {
            Verdict::Good => *good = mix,
            Verdict::Bad | Verdict::Skip => *short = mix,
        }
        Ok(())
    }

    fn minimise(&mut self, mut good: Mix) -> Result<Mix, E> {
        while let Some(smaller) = self.shrink(&good)? {
            good = smaller;
        }
        Ok(good)
    }

    /// Drops one change, or else several that may be there only because they need each other.
    fn shrink(&mut self, good: &Mix) -> Result<Option<Mix>, E> {
        let ties = self.ties.clone();
        let without = |change: usize| ties.without(good, change);
        if let Some(smaller) = self.first_good(good.iter().copied().map(without))? {
            return Ok(Some(smaller));
        }
        let is_doubtful = |change: &usize| self.seen.get(&without(*change)) == Some(&Verdict::Skip);
        let doubtful: Mix = good.iter().copied().filter(is_doubtful).collect();
        let mut groups = vec![doubtful.clone()];
        groups.extend(doubtful.iter().map(|&kept| &doubtful - &Mix::from([kept])));
        if doubtful.len() <= MOST_PAIRED {
            for &first in &doubtful {
                groups
                    .extend(doubtful.range(first + 1..).map(|&second| Mix::from([first, second])));
            }
        }
        let rest = |group: &Mix| group.iter().fold(good.clone(), |mix, &it| ties.without(&mix, it));
        let smaller = groups.iter().filter(|group| group.len() > 1).map(rest);
        let hopeful: Vec<Mix> = smaller.filter(|mix| !self.is_within_a_bad_mix(mix)).collect();
        self.first_good(hopeful)
    }

    fn is_within_a_bad_mix(&self, mix: &Mix) -> bool {
        self.seen.iter().any(|(seen, verdict)| *verdict == Verdict::Bad && mix.is_subset(seen))
    }
}
