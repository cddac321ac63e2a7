//! What an experiment can revert, and where it departs from the builds.

use super::{Error, Mix, Purpose};
use crate::diff::Diff;
use crate::model::{Change, Identity, Kind, Remedy};

/// A trial whose changes' names take more room than this is labelled with their count.
const WIDEST_NAMES: usize = 32;

#[derive(Default)]
pub struct Plan {
    /// Halving reverts from the front.
    pub candidates: Vec<Candidate>,
    pub departures: Vec<Departure>,
    /// The program that builds the environments.
    pub installer: &'static str,
    pub runtime: Runtime,
    /// Why no trial can be made.
    pub obstacle: Option<Error>,
}

/// A change that a trial can revert, and how it does.
pub struct Candidate {
    pub change: Change,
    pub remedy: Remedy,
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
            for Candidate { change, .. } in &mut self.candidates {
                if thing.changes.iter().any(|it| it.kind == change.kind && it.name == change.name) {
                    change.thing = thing.identity.clone();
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

    /// What a trial tries, in a few words.
    pub fn label(&self, purpose: &Purpose, reverted: &Mix) -> String {
        let names: Vec<&str> = self.members(reverted).map(|c| c.change.name.as_str()).collect();
        match purpose {
            Purpose::New => "the new environment".to_owned(),
            Purpose::Old => "the old environment".to_owned(),
            Purpose::Recheck => "the new environment again".to_owned(),
            Purpose::Release { name, version } => format!("{name} {version}"),
            Purpose::Mix if names.len() == 1 || names.join(", ").len() <= WIDEST_NAMES => {
                format!("revert {}", names.join(", "))
            }
            Purpose::Mix => format!("revert {} changes", names.len()),
        }
    }

    /// The differences that no trial could revert. A banner follows its package, and an
    /// interpreter is replaced whole.
    pub fn not_rebuilt<'a>(&self, diff: &'a Diff) -> Vec<&'a Change> {
        let stands_for = |own: &Change, change: &Change| {
            let is_runtime =
                matches!(change.thing, Identity::Runtime(_)) && change.name == own.name;
            let follows = change.kind == Kind::TOOL || is_runtime;
            let is_itself = (own.kind, &own.name) == (change.kind, &change.name)
                && (change.is_main() || change.scopes == own.scopes);
            is_itself || (follows && own.thing == change.thing)
        };
        let is_rebuilt = |change| self.candidates.iter().any(|it| stands_for(&it.change, change));
        diff.known().filter(|change| !is_rebuilt(change)).collect()
    }
}
