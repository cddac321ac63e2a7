//! Decides which GPU targets were built, from the several ways in which a log names them.

use std::collections::{BTreeMap, BTreeSet};

use super::project::Project;
use super::run::RunEnd;
use crate::ecosystem::native::readers::{NativeEvent, Target, TargetList};
use crate::ecosystem::native::{CMAKE_CHECK, GPU_TARGET};
use crate::extract::{Ledger, Standing};
use crate::model::{Coverage, Fact, Location, Scope, TargetCode, Value};

type Cited = BTreeMap<Target, Location>;
type Codes = BTreeMap<Target, TargetCode>;

const MOST_LABELS: usize = 16;

/// What a project's output says of its targets.
#[derive(Default)]
pub struct Targets {
    /// The list that the project printed.
    pub stated: Option<(TargetList, Location)>,
    /// The last list that spoke for the whole project. A label that comes again is a bundled library's.
    kept: Option<(TargetList, Location)>,
    labels: BTreeSet<String>,
    compiled: Cited,
    codes: Codes,
    processors: Cited,
}

impl Targets {
    pub fn record(&mut self, event: NativeEvent, at: Location, ledger: &mut Ledger) {
        let (known, target) = match event {
            NativeEvent::CompiledFor(target, code) => {
                if self.codes.len() < TargetList::MOST {
                    add_codes(&mut self.codes, code.map(|code| (target.clone(), code)));
                }
                (&mut self.compiled, target)
            }
            NativeEvent::TargetsKept { label, list } => {
                if self.labels.len() < MOST_LABELS && self.labels.insert(label) {
                    self.kept = Some((list, at));
                }
                return;
            }
            NativeEvent::ProcessorNamed(target) => (&mut self.processors, target),
            NativeEvent::TargetsStated(list) => {
                // The project speaks first. Later lists are of its parts, or a bundled library's defaults.
                let fits_flags = self.compiled.is_empty()
                    || list.targets.iter().all(|target| self.compiled.contains_key(target));
                if fits_flags {
                    self.stated.get_or_insert((list, at));
                }
                return;
            }
            _ => return,
        };
        if !known.contains_key(&target) && ledger.admit_fact(target.name().len()) {
            known.insert(target, at);
        }
    }

    pub fn has_compiled(&self) -> bool {
        !self.compiled.is_empty() || !self.processors.is_empty()
    }

    /// Adds a later run's. Another list replaces what was built under the one before.
    pub fn absorb(&mut self, later: Targets, conclusion: &RunEnd) {
        // The flags that a configure prints are its list.
        if matches!(conclusion, RunEnd::Wrote(_)) && !later.compiled.is_empty() {
            *self = Targets::default();
        }
        if let Some((list, _)) = &later.stated {
            if self.stated.as_ref().is_some_and(|(earlier, _)| earlier != list) {
                *self = Targets::default();
            }
            self.stated = later.stated;
        }
        self.kept = later.kept.or(self.kept.take());
        add_codes(&mut self.codes, later.codes);
        for (known, more) in
            [(&mut self.compiled, later.compiled), (&mut self.processors, later.processors)]
        {
            more.into_iter().for_each(|(target, at)| _ = known.entry(target).or_insert(at));
        }
    }
}

/// A target with machine code and PTX has machine code.
fn add_codes(known: &mut Codes, more: impl IntoIterator<Item = (Target, TargetCode)>) {
    for (target, code) in more {
        known.entry(target).and_modify(|known| *known = code.max(*known)).or_insert(code);
    }
}

impl Targets {
    /// Narrows the targets that were asked for to those that the configure kept, and returns the rest.
    fn narrow(&self, asked: &mut Cited) -> Cited {
        let Some((list, at)) = &self.kept else { return Cited::new() };
        let stands_for = |kept: &Target, asked: &Target| {
            kept.processor() == asked.processor()
                || kept.specialises(asked)
                || asked.specialises(kept)
        };
        if !list.targets.iter().all(|kept| asked.keys().any(|asked| stands_for(kept, asked))) {
            return Cited::new();
        }
        let is_dropped = |target: &Target| {
            list.targets.iter().any(|kept| kept.is_nvidias() == target.is_nvidias())
                && !list.targets.iter().any(|kept| kept == target || target.specialises(kept))
                && self.compiled.get(target).is_none_or(|compiled| compiled < at)
        };
        let dropped: Cited =
            asked.extract_if(.., |it, _| is_dropped(it)).map(|(it, _)| (it, *at)).collect();
        for kept in &list.targets {
            if !asked.keys().any(|target| target.specialises(kept)) {
                asked.entry(kept.clone()).or_insert(*at);
            }
        }
        dropped
    }
}

impl Project {
    /// The lists in its options.
    fn requests(&self) -> impl Iterator<Item = (TargetList, Location)> {
        self.options.iter().filter_map(|(name, fact)| {
            Some((TargetList::of_variable(name, fact.value.text()?)?, fact.at?))
        })
    }

    /// Its lists: those asked for, or the one it printed where that is more exact.
    fn target_lists(&self) -> Vec<(TargetList, Location)> {
        let mut requests: Vec<_> =
            self.requests().filter(|(list, _)| *list != TargetList::default()).collect();
        if let Some(stated) = &self.targets.stated
            && (requests.is_empty() || requests.iter().any(|(list, _)| refines(&stated.0, list)))
        {
            requests = vec![stated.clone()];
        }
        requests
    }

    /// The targets whose compiler check ended this way.
    fn checked_targets(&self, result: &str) -> impl Iterator<Item = (Target, Location)> {
        let checks = self.findings.0.iter().filter(move |((kind, _), fact)| {
            *kind == CMAKE_CHECK && fact.value.text() == Some(result)
        });
        checks.filter_map(|((_, name), fact)| Some((Target::checked_by(name)?, fact.at?)))
    }
}

/// Whether the project resolved `native` and the like, or made `sm_120` into `sm_120a`.
fn refines(stated: &TargetList, asked: &TargetList) -> bool {
    let is_replaced = |plain| {
        !stated.targets.contains(plain)
            && stated.targets.iter().any(|target| target.specialises(plain))
    };
    asked.open || asked.targets.iter().any(is_replaced)
}

/// States the targets of one machine: those of all its projects.
pub fn record(
    projects: &[Project],
    exported: Option<(TargetList, Location)>,
    machine: &Scope,
    ledger: &mut Ledger,
) {
    let (mut built, mut dropped, mut codes) = (Cited::new(), Cited::new(), Codes::new());
    let (mut lists, mut last_list): (Vec<TargetList>, _) = (Vec::new(), None);
    let has_own_list = projects.iter().any(|project| !project.target_lists().is_empty());
    let mut exported = if has_own_list { None } else { exported };
    let nothing = [Project::default()];
    for project in if projects.is_empty() { &nothing } else { projects }.iter().rev() {
        let rejected: BTreeSet<Target> =
            project.checked_targets("false").map(|(target, _)| target).collect();
        let (mut own, mut own_codes) = (project.targets.compiled.clone(), Codes::new());
        for (list, at) in project.target_lists().into_iter().chain(exported.take()) {
            own.extend(list.targets.iter().map(|target| (target.clone(), at)));
            add_codes(&mut own_codes, list.codes.clone());
            lists.push(list);
            last_list = last_list.max(Some(at));
        }
        // Compile lines show what a list only asks for.
        own_codes.extend(project.targets.codes.clone());
        add_codes(&mut codes, own_codes);
        dropped.extend(project.targets.narrow(&mut own));
        built.extend(own.into_iter().filter(|(target, _)| !rejected.contains(target)));
    }
    let mut is_whole =
        !lists.is_empty() && lists.iter().all(|list| !list.open && !list.targets.is_empty());
    // Projects check their default targets too, so the checks count only where nothing else speaks.
    if built.is_empty() && lists.is_empty() {
        for project in projects {
            let before = built.len();
            built.extend(project.checked_targets("true"));
            is_whole |= built.len() > before && matches!(project.conclusion, RunEnd::Wrote(_));
        }
    }
    // A compiler that failed the check for every target builds for none.
    for project in projects.iter().filter(|it| matches!(it.conclusion, RunEnd::Wrote(_))) {
        if built.is_empty() && project.checked_targets("true").next().is_none() {
            let rejected = Cited::from_iter(project.checked_targets("false"));
            is_whole |= !rejected.is_empty();
            dropped.extend(rejected);
        }
    }
    let processors: BTreeSet<String> =
        built.keys().map(|target| target.processor().to_owned()).collect();
    let named = projects.iter().flat_map(|project| project.targets.processors.clone());
    built.extend(named.filter(|(target, _)| !processors.contains(target.name())));

    for (target, at) in dropped.into_iter().filter(|(target, _)| !built.contains_key(target)) {
        let fact = Fact::new(Value::Absent, Some(at));
        ledger.state(GPU_TARGET, machine, Standing::Found, target.name().to_owned(), fact);
    }
    for (target, at) in built {
        let mut fact = Fact::new(Value::Present, Some(at));
        fact.package.code = codes.get(&target).copied();
        ledger.state(GPU_TARGET, machine, Standing::Found, target.name().to_owned(), fact);
    }
    if is_whole && let Some(section) = ledger.section(GPU_TARGET, machine, Standing::Found) {
        section.coverage = Coverage::Complete;
        section.trail.open_list_end = last_list;
    }
}
