//! Two snapshots → changes.
//!
//! [`Diff::between`] is the one way to compare two builds. It pairs their scopes, leaves unknown
//! what only one of them got far enough to show, and says through a [`Naming`] which changes are
//! one [`Thing`](crate::model::Thing).

mod jobs;
mod pairing;
mod reach;
mod runtime;
mod stop;
mod things;
mod unplaced;

use std::collections::{BTreeMap, BTreeSet};

pub use jobs::{Compared, choose_job};
pub use pairing::pairs;
use reach::{Reach, View};
pub use things::{Identify, Naming};

use crate::model::{
    Basis, Change, ChangeKind, Coverage, Fact, Gap, Kind, PackageSource, Role, Section, Side,
    Snapshot, Value,
};

/// How two builds' environments differ.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Diff {
    /// Sorted by kind, then main scope first, then name. Includes what could not be compared.
    pub changes: Vec<Change>,
    /// How many facts of each kind are the same in the main scope.
    pub unchanged: BTreeMap<Kind, usize>,
    /// The project's own packages whose version moved, which is no drift.
    pub own_versions: Vec<Change>,
    /// Kinds that one input shows and the other cannot know, as a virtualenv knows no compiler.
    pub skipped: Vec<Kind>,
}

impl Diff {
    pub fn between(old: &Snapshot, new: &Snapshot, naming: &Naming) -> Diff {
        Diff::within(&[Reach::of_old(old, new), Reach::of_new(new, old)], old, new, naming)
    }

    /// The same, but a log that stands for a lock means all that it shows, wherever it ends.
    pub fn from_lock(lock: &Snapshot, build: &Snapshot, naming: &Naming) -> Diff {
        Diff::within(&[Reach::default(), Reach::of_new(build, lock)], lock, build, naming)
    }

    fn within(reaches: &[Reach; 2], old: &Snapshot, new: &Snapshot, naming: &Naming) -> Diff {
        let portable = |build: &Snapshot| Snapshot {
            origin: build.origin,
            sections: build.portable_sections(),
            listed_jobs: build.jobs().names().map(str::to_owned).collect(),
            ..Snapshot::default()
        };
        let (portable_old, portable_new) = (portable(old), portable(new));
        let mut diff = Diff::default();
        let mut runtimes = Vec::new();
        for kind in &old.kinds() | &new.kinds() {
            let pairs = pairs(kind, &portable_old, &portable_new);
            if old.can_know(Kind::TOOL) && new.can_know(Kind::TOOL) {
                runtimes.extend(pairs.iter().filter_map(|(old, new)| runtime::change(*old, *new)));
            }
            if old.can_know(kind) && new.can_know(kind) {
                pairs.into_iter().for_each(|(old, new)| diff.compare(old, new, reaches));
            } else if !pairs.is_empty() {
                diff.skipped.push(kind);
            }
        }
        unplaced::forget_unplaced(&mut diff.changes, old, new);
        diff.own_versions.retain(|change| change.how != ChangeKind::Unknown);
        runtime::add_untold(&mut diff.changes, runtimes);
        diff.changes = merge_scopes(diff.changes);
        diff.own_versions = merge_scopes(diff.own_versions);
        naming.identify(&mut diff.changes, old, new);
        diff
    }

    /// The changes that both inputs bear out.
    pub fn known(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.how != ChangeKind::Unknown)
    }

    /// The facts that only one input shows.
    pub fn unknown(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.how == ChangeKind::Unknown)
    }

    /// The changes to a name, in the main scope first.
    pub fn of(&self, kind: Kind, name: &str) -> impl Iterator<Item = &Change> {
        [true, false].into_iter().flat_map(move |is_main| {
            let start = self
                .changes
                .partition_point(|it| (it.kind, !it.is_main(), &*it.name) < (kind, !is_main, name));
            let rest = self.changes[start..].iter();
            rest.take_while(move |it| (it.kind, it.is_main(), &*it.name) == (kind, is_main, name))
        })
    }

    /// The change to a name in the main scope.
    pub fn of_main(&self, kind: Kind, name: &str) -> Option<&Change> {
        self.of(kind, name).find(|change| change.is_main())
    }

    fn compare(&mut self, old: Option<&Section>, new: Option<&Section>, reaches: &[Reach; 2]) {
        let Some(section) = new.or(old) else { return };
        let limits = old
            .zip(new)
            .map(|(old, new)| (old, new, reaches[0].limit(old, new), reaches[1].limit(new, old)));
        let is_main = section.role == Role::Main;
        let statements = [old, new].into_iter().flatten().flat_map(Section::statements);
        let names: BTreeSet<&String> = statements.map(|(name, _)| name).collect();
        for name in names {
            let (mut old_side, mut new_side) =
                (side_against(old, new, name), side_against(new, old, name));
            if is_optional(old, new, name) || is_optional(new, old, name) {
                continue;
            }
            if let Some((old, new, of_old, of_new)) = &limits {
                of_new.apply(name, View::of(new, &mut new_side), View::of(old, &mut old_side));
                of_old.apply(name, View::of(old, &mut old_side), View::of(new, &mut new_side));
            }
            let is_present = new_side.present().is_some();
            match Change::new(section, name, old_side, new_side) {
                // A lock omits the project's own version on purpose.
                Some(change) if change.is_own_package() && change.how == ChangeKind::Unknown => {}
                Some(change) if change.is_own_package() => self.own_versions.push(change),
                Some(change) => self.changes.push(change),
                None if is_main && is_present => {
                    *self.unchanged.entry(section.kind).or_default() += 1
                }
                None => {}
            }
        }
    }
}

/// The new build's main section of a kind, and the old build's that it is compared with.
pub fn main_pair<'a>(kind: Kind, old: &'a Snapshot, new: &'a Snapshot) -> pairing::Pair<'a> {
    let main = new.main(kind);
    let pair = pairs(kind, old, new).into_iter().find(|pair| pair.1 == main);
    (pair.and_then(|pair| pair.0).or(old.main(kind)), main)
}

/// What a section says of a name.
pub fn side(section: Option<&Section>, name: &str) -> Side {
    let Some(section) = section else { return Side::Unknown(None) };
    match section.facts.get(name) {
        Some(fact) => Side::Known(fact.clone()),
        None if section.coverage == Coverage::Partial || section.kind.seeds.contains(&name) => {
            Side::Unknown(section.gap)
        }
        None => Side::Known(Fact::new(Value::Absent, None)),
    }
}

/// A package that only a listing shows may have come with the machine, in both builds. And a partial
/// section that shows only some of the other's values may have had the rest too.
fn side_against(section: Option<&Section>, other: Option<&Section>, name: &str) -> Side {
    let (Some(this), Some(other)) = (section, other) else { return side(section, name) };
    let is_bystander = (this.basis, other.basis) == (Basis::Needs, Basis::Listing)
        && !this.facts.contains_key(name)
        && other.facts.get(name).is_some_and(|fact| fact.package.required_by.is_empty());
    // So may one that a banner names, in an environment whose installs did not bring it.
    let is_bundled = other.coverage == Coverage::Complete
        && other.trail.only_mentioned.contains(name)
        && !this.facts.contains_key(name);
    let values = this.facts.get(name).zip(other.facts.get(name));
    let may_grow = this.gap.is_some()
        && values
            .is_some_and(|(part, whole)| this.kind.rules.may_grow_into(&part.value, &whole.value));
    if is_bystander || is_bundled {
        Side::Unknown(Some(Gap::Preexisting))
    } else if may_grow || this.coverage == Coverage::Partial && shows_part(this, other, name) {
        Side::Unknown(this.gap)
    } else {
        side(section, name)
    }
}

/// Whether `section` has only some of the values that `other` has under a name.
fn shows_part(section: &Section, other: &Section, name: &str) -> bool {
    let [part, whole] = [section, other].map(|it| it.facts.get(name)?.value.text());
    part.zip(whole).is_some_and(|(part, whole)| section.kind.rules.is_part_of(part, whole))
}

/// Whether it is no change that `other` lacks a name: a lock for many platforms lists packages that
/// one build need not have.
fn is_optional(section: Option<&Section>, other: Option<&Section>, name: &str) -> bool {
    let (Some(section), Some(other)) = (section, other) else { return false };

    let is_from_path = |fact: &Fact| fact.package.source == PackageSource::Local;
    if other.lists_paths
        && !other.facts.contains_key(name)
        && section.facts.get(name).is_some_and(is_from_path)
    {
        return true;
    }
    let lists_more = section.coverage == Coverage::Superset && other.coverage == Coverage::Complete;
    if lists_more && shows_part(other, section, name) {
        return true;
    }
    other.facts.get(name).is_none_or(|fact| !fact.is_present())
        && (lists_more
            || section.facts.get(name).is_some_and(|fact| section.kind.rules.is_optional(fact)))
}

/// Reports a change that many scopes share once, under the main scope if that is among them.
fn merge_scopes(mut changes: Vec<Change>) -> Vec<Change> {
    changes.sort_by_key(|change| !change.is_main());
    let mut merged: BTreeMap<_, Change> = BTreeMap::new();
    for change in changes {
        let key = (
            change.kind,
            change.name.clone(),
            change.old.value().cloned(),
            change.new.value().cloned(),
            change.variants(),
        );
        match merged.get_mut(&key) {
            Some(first) => first.absorb(change),
            None => _ = merged.insert(key, change),
        }
    }
    let mut changes: Vec<Change> = merged.into_values().collect();
    changes.sort_by_key(|change| (change.kind, !change.is_main()));
    changes
}
