//! Decides which scope of one build is compared with which of the other.

use crate::model::{Fact, Kind, Origin, Role, Section, Snapshot, UnnamedScope};

pub type Pair<'a> = (Option<&'a Section>, Option<&'a Section>);

/// Pairs sections by name, and failing that main with main. The rest stand alone.
pub fn pairs<'a>(kind: Kind, old: &'a Snapshot, new: &'a Snapshot) -> Vec<Pair<'a>> {
    // Another tool's lockfile has one environment with no name, and means the build's main one.
    let by_name = ![old, new].iter().any(|input| matches!(input.origin, Origin::Inventory(_)));
    let (mut old, mut new): (Vec<_>, Vec<_>) =
        (old.sections_of(kind).collect(), new.sections_of(kind).collect());
    let mut pairs = Vec::new();
    if by_name {
        old.retain(|section| {
            let namesake = take(&mut new, |other| {
                other.scope == section.scope && !is_mistaken(section, other)
            });
            pairs.extend(namesake.map(|namesake| (Some(*section), Some(namesake))));
            namesake.is_none()
        });
    }
    if kind.unnamed_scope == UnnamedScope::IfAlone && pairs.is_empty() {
        pairs.extend(take_likeliest(&mut old, &mut new));
        pairs.extend(take_likeliest(&mut new, &mut old).map(|(new, old)| (old, new)));
    }
    let is_main = |section: &Section| section.role == Role::Main;
    let mains = (take(&mut old, is_main), take(&mut new, is_main));
    if mains != (None, None) {
        pairs.push(mains);
    }
    pairs.extend(old.into_iter().map(|section| (Some(section), None)));
    pairs.extend(new.into_iter().map(|section| (None, Some(section))));
    pairs
}

/// An environment whose folder a log never shows has the machine's name, and may really be a
/// virtualenv. A main one that shares few packages with its namesake is taken for that.
fn is_mistaken(one: &Section, other: &Section) -> bool {
    one.kind.unnamed_scope == UnnamedScope::TakesTheMachines
        && one.role != other.role
        && !one.facts.is_empty()
        && !other.facts.is_empty()
        && 4 * one.facts.keys().filter(|name| other.facts.contains_key(*name)).count()
            < one.facts.len().max(other.facts.len())
}

/// A build with one CMake folder does not name it, so it is paired with the most similar of the other's.
fn take_likeliest<'a>(
    sole: &mut Vec<&'a Section>,
    several: &mut Vec<&'a Section>,
) -> Option<Pair<'a>> {
    let [only] = sole[..] else { return None };
    let shared = |other: &Section| {
        let agrees = |(name, fact): &(&String, &Fact)| {
            other.facts.get(*name).is_some_and(|same| same.value == fact.value)
        };
        only.facts.iter().filter(agrees).count()
    };
    let likeliest =
        *several.iter().max_by_key(|other| (shared(other), other.role == Role::Main))?;
    Some((sole.pop(), take(several, |other| other.scope == likeliest.scope)))
}

fn take<'a>(
    sections: &mut Vec<&'a Section>,
    wanted: impl Fn(&Section) -> bool,
) -> Option<&'a Section> {
    let at = sections.iter().position(|section| wanted(section))?;
    Some(sections.remove(at))
}
