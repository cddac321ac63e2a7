//! What an experiment can revert, and where it departs from the builds.

use super::search::Ties;
use super::{Choice, Error, Mix, Purpose, Trial, Verdict};
use crate::diff::Diff;
use crate::model::{Change, Identity, Kind, Remedy, Role};

/// A trial whose changes' names take more room than this is labelled with their count.
const WIDEST_NAMES: usize = 32;

#[derive(Default)]
pub struct Plan {
    /// Halving reverts from the front.
    pub candidates: Vec<Candidate>,
    pub ties: Ties,
    /// The things that are suspected, the likeliest first.
    pub suspects: Vec<Identity>,
    pub departures: Vec<Departure>,
    /// The programs that build the environments, the one for packages on top last.
    pub installers: Vec<&'static str>,
    pub runtime: Runtime,
    /// Why no trial can be made.
    pub obstacle: Option<Error>,
}

/// A change that a trial can revert, and how it does.
pub struct Candidate {
    pub change: Change,
    pub remedy: Remedy,
}

impl Candidate {
    /// Of the changes to the environment that the command runs in.
    pub fn is(&self, kind: Kind, name: &str) -> bool {
        (self.change.kind, &*self.change.name) == (kind, name)
            && self.change.role != Role::Throwaway
    }
}

/// Where the rebuilt environments depart from the inputs, for one package.
#[derive(Clone)]
pub struct Departure {
    pub name: String,
    pub how: String,
}

/// The interpreter under the trials, and its versions that stand in for the two builds'.
#[derive(Default)]
pub struct Runtime {
    pub name: &'static str,
    pub old: String,
    pub new: String,
}

impl Plan {
    /// Tells each candidate which of the diff's things it is part of.
    pub(super) fn identify(&mut self, diff: &Diff) {
        for thing in diff.things() {
            for candidate in &mut self.candidates {
                if thing.changes.iter().any(|it| candidate.is(it.kind, &it.name)) {
                    candidate.change.thing = thing.identity.clone();
                }
            }
        }
    }

    /// The candidates of each thing, in the order of its first.
    pub(super) fn things(&self) -> Vec<Mix> {
        let mut things: Vec<Mix> = Vec::new();
        for (at, Candidate { change, .. }) in self.candidates.iter().enumerate() {
            let is_same = |it: &Candidate| it.change.thing == change.thing;
            match things.iter_mut().find(|thing| self.members(thing).any(is_same)) {
                Some(thing) => _ = thing.insert(at),
                None => things.push(Mix::from([at])),
            }
        }
        things
    }

    pub fn members<'a>(&'a self, mix: &Mix) -> impl Iterator<Item = &'a Candidate> {
        mix.iter().map(|&at| &self.candidates[at])
    }

    pub fn everything(&self) -> Mix {
        (0..self.candidates.len()).collect()
    }

    pub(super) fn choice<'a>(&'a self, purpose: &'a Purpose, reverted: &Mix) -> Choice<'a> {
        Choice {
            reverted: self.members(reverted).collect(),
            kept: self.members(&(&self.everything() - reverted)).collect(),
            release: match purpose {
                Purpose::Release { package, version } => {
                    Some((&self.candidates[*package], version))
                }
                _ => None,
            },
            constraints: if let Purpose::Resolved(constraints) = purpose {
                constraints
            } else {
                &[]
            },
        }
    }

    /// The trial that reverts all of `cause` but one change, which shows why that one is needed.
    pub fn without<'a>(
        &self,
        trials: &'a [Trial],
        cause: &Mix,
        change: usize,
    ) -> Option<&'a Trial> {
        let rest = self.ties.without(cause, change);
        trials.iter().find(|trial| trial.reverted == rest)
    }

    /// Whether a change is in the cause for its own sake, or stands for those that it is tied to.
    pub fn leads(&self, cause: &Mix, change: usize) -> bool {
        cause.iter().filter(|&&other| self.ties.needs(other, change)).all(|&other| {
            self.ties.needs(change, other) && self.standing(change) <= self.standing(other)
        })
    }

    /// Orders changes that no trial can tell apart.
    fn standing(&self, at: usize) -> impl Ord {
        let change = &self.candidates[at].change;
        let suspicion = self.suspects.iter().position(|thing| *thing == change.thing);
        (suspicion.is_none(), suspicion, change.rank_in_thing(), at)
    }

    /// The changes that bring the failure back, and are not in the cause only to suit another.
    /// Where every part of the cause fails in its own way, that is the likeliest.
    pub fn culprits(&self, trials: &[Trial], cause: &Mix) -> Vec<usize> {
        let mut leaders: Vec<usize> =
            cause.iter().copied().filter(|&it| self.leads(cause, it)).collect();
        leaders.sort_by_key(|&it| self.standing(it));
        let brings_it_back = |change: &usize| {
            self.without(trials, cause, *change).is_some_and(|trial| trial.verdict == Verdict::Bad)
        };
        let sure: Vec<usize> = leaders.iter().copied().filter(brings_it_back).collect();
        if sure.is_empty() { leaders.into_iter().take(1).collect() } else { sure }
    }

    /// The culprits, and then what had to move with them.
    pub fn in_order(&self, trials: &[Trial], cause: &Mix) -> Vec<usize> {
        let mut members = self.culprits(trials, cause);
        let mut others: Vec<usize> =
            cause.iter().copied().filter(|it| !members.contains(it)).collect();
        others.sort_by_key(|&it| !self.leads(cause, it));
        members.extend(others);
        members
    }

    /// What a trial tries, in a few words.
    pub fn label(&self, purpose: &Purpose, reverted: &Mix) -> String {
        let names: Vec<&str> = self.members(reverted).map(|c| c.change.name.as_str()).collect();
        match purpose {
            Purpose::New => "the new environment".to_owned(),
            Purpose::Old => "the old environment".to_owned(),
            Purpose::OldAgain => "the old environment again".to_owned(),
            Purpose::Recheck => "the new environment again".to_owned(),
            Purpose::Release { package, version } => {
                format!("{} {version}", self.candidates[*package].change.name)
            }
            Purpose::Resolved(constraints) => match &constraints[..] {
                [only] => format!("a fresh install with {only}"),
                all => format!("a fresh install with {} constraints", all.len()),
            },
            Purpose::Mix if names.len() == 1 || names.join(", ").len() <= WIDEST_NAMES => {
                format!("revert {}", names.join(", "))
            }
            Purpose::Mix => format!("revert {} changes", names.len()),
        }
    }

    /// The differences that no trial could revert. What a build comes upon follows its package or
    /// option, and an interpreter is replaced whole.
    pub fn not_rebuilt<'a>(&self, diff: &'a Diff) -> Vec<&'a Change> {
        let stands_for = |own: &Change, change: &Change| {
            let is_runtime =
                matches!(change.thing, Identity::Runtime(_)) && change.name == own.name;
            let follows = !change.kind.is_package() || is_runtime;
            let is_itself = (own.kind, &own.name) == (change.kind, &change.name)
                && (change.is_main() || change.scopes == own.scopes);
            is_itself || (follows && own.thing == change.thing)
        };
        let is_rebuilt = |change| self.candidates.iter().any(|it| stands_for(&it.change, change));
        diff.known().filter(|change| !is_rebuilt(change)).collect()
    }
}
