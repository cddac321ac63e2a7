//! Decides which GPU targets were built, from the several ways in which a log names them.

use std::collections::{BTreeMap, BTreeSet};

use super::project::Project;
use super::run::RunEnd;
use crate::ecosystem::native::readers::{NativeEvent, Target, TargetList};
use crate::ecosystem::native::{CMAKE_CHECK, GPU_TARGET};
use crate::extract::{Ledger, Standing};
use crate::model::{Coverage, Fact, Location, Scope, Value};

type Cited = BTreeMap<Target, Location>;

/// What a project's output says of its targets.
#[derive(Default)]
pub struct Targets {
    /// The list that the project printed.
    pub stated: Option<(TargetList, Location)>,
    compiled: Cited,
    processors: Cited,
}

impl Targets {
    pub fn record(&mut self, event: NativeEvent, at: Location, ledger: &mut Ledger) {
        let (known, target) = match event {
            NativeEvent::CompiledFor(target) => (&mut self.compiled, target),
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
        for (known, more) in
            [(&mut self.compiled, later.compiled), (&mut self.processors, later.processors)]
        {
            more.into_iter().for_each(|(target, at)| _ = known.entry(target).or_insert(at));
        }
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
    let mut built = Cited::new();
    let (mut lists, mut last_list): (Vec<TargetList>, _) = (Vec::new(), None);
    let has_own_list = projects.iter().any(|project| !project.target_lists().is_empty());
    let mut exported = if has_own_list { None } else { exported };
    let nothing = [Project::default()];
    for project in if projects.is_empty() { &nothing } else { projects }.iter().rev() {
        let rejected: BTreeSet<Target> =
            project.checked_targets("false").map(|(target, _)| target).collect();
        let mut own = project.targets.compiled.clone();
        for (list, at) in project.target_lists().into_iter().chain(exported.take()) {
            own.extend(list.targets.iter().map(|target| (target.clone(), at)));
            lists.push(list);
            last_list = last_list.max(Some(at));
        }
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
    let processors: BTreeSet<String> =
        built.keys().map(|target| target.processor().to_owned()).collect();
    let named = projects.iter().flat_map(|project| project.targets.processors.clone());
    built.extend(named.filter(|(target, _)| !processors.contains(target.name())));

    for (target, at) in built {
        let fact = Fact::new(Value::Present, Some(at));
        ledger.state(GPU_TARGET, machine, Standing::Found, target.name().to_owned(), fact);
    }
    if is_whole && let Some(section) = ledger.section(GPU_TARGET, machine, Standing::Found) {
        section.coverage = Coverage::Complete;
        section.trail.open_list_end = last_list;
    }
}
