//! Decides which changes are one thing, for every command.

use std::collections::{BTreeMap, BTreeSet};

use super::Diff;
use crate::model::{Change, Identity, Kind, Nature, PackageSource, Remedy, Side, Snapshot, Thing};

/// What a change is a change to, if this ecosystem knows. It is also given all the changes.
pub type Identify = fn(&Change, &[Change]) -> Option<Identity>;

/// Each ecosystem's [`Identify`]. The first to answer decides.
#[derive(Debug, Default)]
pub struct Naming(pub Vec<Identify>);

impl Naming {
    pub(super) fn identify(&self, changes: &mut [Change], old: &Snapshot, new: &Snapshot) {
        for at in 0..changes.len() {
            if let Some(thing) = self.0.iter().find_map(|identify| identify(&changes[at], changes))
            {
                changes[at].thing = thing;
            }
            changes[at].repeats_package = repeats_package(&changes[at], old, new);
        }
    }
}

fn repeats_package(banner: &Change, old: &Snapshot, new: &Snapshot) -> bool {
    let name = if let Identity::Named(name) = &banner.thing { name } else { &banner.name };
    let repeats = |kind, side: &Side, build: &Snapshot| {
        let mut packages = build.sections_of(kind).filter_map(|section| section.facts.get(name));
        packages.any(|it| {
            Some(&it.value) == side.value() || it.package.source == PackageSource::Project
        })
    };
    banner.kind == Kind::TOOL
        && old.kinds().into_iter().filter(|kind| kind.fills_environment).any(|kind| {
            new.can_know(kind)
                && repeats(kind, &banner.old, old)
                && (banner.new.fact().is_none() || repeats(kind, &banner.new, new))
        })
}

impl Diff {
    /// The things that changed, or that only one build shows, in the order of their identities.
    /// A check that flipped is an effect and a list of targets is its targets, so neither is one.
    pub fn things(&self) -> Vec<Thing<'_>> {
        let kinds: BTreeSet<Kind> = self.known().map(|change| change.kind).collect();
        let mut things: BTreeMap<&Identity, Vec<&Change>> = BTreeMap::new();
        for change in &self.changes {
            let is_list = kinds.iter().any(|kind| kind.rules.is_listed_in(change));
            if change.kind.nature != Nature::Effect && !is_list {
                things.entry(&change.thing).or_default().push(change);
            }
        }
        for changes in things.values_mut() {
            changes.sort_by_key(|change| change.rank_in_thing());
        }
        things.into_iter().map(|(identity, changes)| Thing { identity, changes }).collect()
    }

    /// How to put a thing back: through the setting that chose it, if one changed too.
    pub fn remedy(&self, thing: &Thing) -> Option<Remedy> {
        let change = thing.change();
        let list = self.known().find(|other| change.kind.rules.is_listed_in(other));
        let own = thing.changes.iter().copied().find(|it| it.kind.nature == Nature::Setting);
        let is_new_and_unsure = change.old.present().is_none() && !thing.is_known();
        list.or(own).or((!is_new_and_unsure).then_some(change)).map(Change::remedy)
    }
}
