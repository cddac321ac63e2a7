//! Follows each fact through the series. `diff` pairs the scopes, and has the say on every step.

use std::collections::{BTreeMap, BTreeSet};

use super::build::{Build, Said};
use crate::diff::{self, Diff, Naming};
use crate::model::{ChangeKind, Kind, Scope, Side, Value, Variants};

/// What each build says of one name in one environment.
pub struct Course<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub scope: Scope,
    pub is_main: bool,
    pub said: Vec<Option<Said<'a>>>,
    /// The last build whose step `diff` bore out.
    confirmed: usize,
    /// Whether it has a step that does more than repeat a package's.
    is_news: bool,
}

/// The facts that changed, by kind, with the main scope first.
pub fn changed<'a>(builds: &'a [Build], naming: &Naming) -> Vec<Course<'a>> {
    let kinds: BTreeSet<Kind> = builds.iter().flat_map(|build| build.summary.kinds()).collect();
    let mut courses: Vec<_> = kinds.into_iter().flat_map(|kind| of_kind(kind, builds)).collect();
    for after in 1..builds.len() {
        // A step that `diff` strikes out may uncover one from an earlier build.
        while let Some(before) = courses.iter().filter_map(|it| it.open_step(after)).max() {
            let diff = Diff::between(&builds[before].snapshot(), &builds[after].snapshot(), naming);
            for course in courses.iter_mut().filter(|it| it.open_step(after) == Some(before)) {
                course.rewind(&diff, builds, [before, after]);
                course.settle(&diff, before, after);
            }
        }
    }
    courses.retain(|course| course.is_news);
    courses.sort_by_key(|course| (course.kind, !course.is_main));
    courses
}

/// Each build's scopes go by the names of their partners in the latest build that has the kind.
fn of_kind(kind: Kind, builds: &[Build]) -> Vec<Course<'_>> {
    let latest = builds.iter().rfind(|build| build.summary.kinds().contains(&kind));
    let latest = latest.map(Build::snapshot).unwrap_or_default();
    let mut scopes: BTreeMap<Scope, Vec<Option<usize>>> = BTreeMap::new();
    for (index, build) in builds.iter().map(Build::snapshot).enumerate() {
        for (own, partner) in diff::pairs(kind, &build, &latest) {
            let Some(own) = own else { continue };
            let scope = partner.unwrap_or(own).scope.clone();
            let section =
                &mut scopes.entry(scope).or_insert_with(|| vec![None; builds.len()])[index];
            *section = section.or(build.sections.iter().position(|it| std::ptr::eq(it, own)));
        }
    }
    let mut courses = Vec::new();
    for (scope, sections) in scopes {
        let is_main = latest.main(kind).is_some_and(|main| main.scope == scope);
        let sections = || builds.iter().zip(&sections);
        let values = sections().filter_map(|(build, section)| Some(build.values((*section)?)));
        let mut names = BTreeSet::new();
        // One at a time: collecting would first list every build's names.
        values.flatten().for_each(|(name, _)| _ = names.insert(name));
        for name in names {
            let said = sections().map(|(build, section)| build.look_up((*section)?, name));
            let said = versions_if_any(said.collect());
            let scope = scope.clone();
            let course = Course { kind, name, scope, is_main, said, confirmed: 0, is_news: false };
            if (1..builds.len()).any(|build| course.open_step(build).is_some()) {
                courses.push(course);
            }
        }
    }
    courses
}

/// Beside stated versions, being there says nothing of which one it was.
fn versions_if_any(mut said: Vec<Option<Said>>) -> Vec<Option<Said>> {
    if said.iter().flatten().any(|(fact, _)| !fact.value.alternatives().is_empty()) {
        said.iter_mut().for_each(|said| _ = said.take_if(|(fact, _)| fact.value == Value::Present));
    }
    said
}

impl<'a> Course<'a> {
    fn value(&self, build: usize) -> Option<&Value> {
        Some(&self.said[build]?.0.value)
    }

    /// The last build before `after` to show the fact, if it differs and `diff` is yet to be asked.
    fn open_step(&self, after: usize) -> Option<usize> {
        let (new, _) = self.said[after]?;
        let before = self.said[..after].iter().rposition(Option::is_some)?;
        let (old, _) = self.said[before]?;
        let differs = ChangeKind::between(self.kind, Some(&old.value), Some(&new.value)).is_some()
            || Variants::between(self.kind, old, new).is_some();
        (differs && self.confirmed < after).then_some(before)
    }

    /// Where `diff` takes a build back to the point at which the other stopped, so does the course,
    /// in every build that went the same way.
    fn rewind(&mut self, diff: &Diff, builds: &'a [Build], pair: [usize; 2]) {
        let (kind, name) = (self.kind, self.name);
        let mut known = diff.of(kind, name).filter(|it| it.how != ChangeKind::Unknown);
        let Some(change) = known.find(|it| it.scopes.contains(&self.scope)) else { return };
        for (side, build) in [&change.old, &change.new].into_iter().zip(pair) {
            let Some((then, (last, _))) = side.value().zip(self.said[build]) else { continue };
            if *then == last.value || builds[build].earlier(kind, name, then).is_none() {
                continue;
            }
            for (said, build) in self.said.iter_mut().zip(builds) {
                if said.is_some_and(|(fact, _)| fact.value == last.value) {
                    *said = build.earlier(kind, name, then).or(*said);
                }
            }
        }
    }

    /// Keeps the step if `diff` has it. Otherwise one of the two builds does not show the fact.
    fn settle(&mut self, diff: &Diff, before: usize, after: usize) {
        let fits = |side: &Side, build| side.fact().is_none() || side.value() == self.value(build);
        let changes = diff
            .of(self.kind, self.name)
            .filter(|it| fits(&it.old, before) && fits(&it.new, after));
        match changes.min_by_key(|change| change.how) {
            Some(change) if change.how != ChangeKind::Unknown => {
                self.confirmed = after;
                self.is_news |= !change.repeats_package;
            }
            Some(change) if change.old.fact().is_none() => self.said[before] = None,
            None if self.value(before) == Some(&Value::Absent) => self.said[before] = None,
            _ => self.said[after] = None,
        }
    }
}
