//! Decides which scope of one build is compared with which of the other.

use std::collections::BTreeMap;

use crate::model::{Fact, Jobs, Kind, Origin, Role, Section, Snapshot, UnnamedScope};

pub type Pair<'a> = (Option<&'a Section>, Option<&'a Section>);

/// Pairs sections by name, and failing that main with main, or within a job that both builds have.
/// The rest stand alone.
pub fn pairs<'a>(kind: Kind, old: &'a Snapshot, new: &'a Snapshot) -> Vec<Pair<'a>> {
    // Another tool's lockfile has one environment with no name, and means the build's main one.
    let is_nameless = |input: &Snapshot| {
        matches!(input.origin, Origin::Inventory(_)) && input.sections_of(kind).nth(1).is_none()
    };
    let by_name = !is_nameless(old) && !is_nameless(new);
    let jobs = [old, new].map(Snapshot::jobs);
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
    let share_jobs =
        jobs.iter().all(Jobs::are_several) && jobs[0].names().any(|job| jobs[1].has(job));
    if share_jobs {
        pairs.extend(take_within_jobs(&mut old, &mut new, &jobs));
    } else if kind.unnamed_scope == UnnamedScope::IfAlone && pairs.is_empty() {
        pairs.extend(take_likeliest(&mut old, &mut new));
        pairs.extend(take_likeliest(&mut new, &mut old).map(|(new, old)| (old, new)));
    }
    let is_main = |section: &Section| section.role == Role::Main && !share_jobs;
    let mains = (take(&mut old, is_main), take(&mut new, is_main));
    if mains != (None, None) {
        pairs.push(mains);
    }
    pairs.extend(old.into_iter().map(|section| (Some(section), None)));
    pairs.extend(new.into_iter().map(|section| (None, Some(section))));
    let (of_old, of_new): (Vec<_>, Vec<_>) = pairs.iter().filter_map(|(a, b)| a.zip(*b)).unzip();
    let completed = |(old, new): Pair<'a>| {
        (old.or_else(|| repeated(new?, &of_old)), new.or_else(|| repeated(old?, &of_new)))
    };
    pairs.into_iter().map(completed).collect()
}

/// An install that one build runs twice is compared both times with the other build's one.
fn repeated<'a>(section: &Section, paired: &[&'a Section]) -> Option<&'a Section> {
    let is_alike = |other: &&Section| {
        let shared = section.facts.keys().filter(|name| other.facts.contains_key(*name)).count();
        2 * shared > section.facts.len().max(other.facts.len())
    };
    if section.trail.is_repeat { paired.iter().copied().find(is_alike) } else { None }
}

/// Pairs the environments of one job that have other names, where each build has one left.
fn take_within_jobs<'a>(
    old: &mut Vec<&'a Section>,
    new: &mut Vec<&'a Section>,
    jobs: &[Jobs; 2],
) -> Vec<Pair<'a>> {
    let mut left: BTreeMap<&str, [Vec<&Section>; 2]> = BTreeMap::new();
    for (side, sections) in [&*old, &*new].into_iter().enumerate() {
        for section in sections.iter().filter(|section| section.role != Role::Throwaway) {
            if let Some(job) = jobs[side].of(&section.scope) {
                left.entry(job).or_default()[side].push(section);
            }
        }
    }
    let pair = |[before, after]: [Vec<&Section>; 2]| {
        let ([before], [after]) = (&before[..], &after[..]) else { return None };
        Some((take(old, |it| it.scope == before.scope), take(new, |it| it.scope == after.scope)))
    };
    left.into_values().filter_map(pair).collect()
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
