//! Tests and features whose results differ.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Presence;
use super::builds::{Builds, View};
use crate::model::{Location, RemarkKind, Snapshot, TestRun};

/// A test that fails in one build only.
#[derive(Debug, Clone, PartialEq)]
pub struct TestChange {
    /// Whether the failure is new or gone.
    pub presence: Presence,
    pub name: String,
    pub at: Location,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TotalsChange {
    pub old: TestRun,
    pub new: TestRun,
}

/// A feature that the build system switched on or off.
#[derive(Debug, Clone, PartialEq)]
pub struct FeatureChange {
    pub name: String,
    pub enabled: bool,
    /// What the build system said of it.
    pub reason: Option<String>,
    pub old_at: Location,
    pub new_at: Location,
}

impl TotalsChange {
    /// Whether fewer tests passed.
    pub fn is_loss(&self) -> bool {
        self.new.totals.passed < self.old.totals.passed
    }
}

pub fn tests(builds: &Builds) -> Vec<TestChange> {
    let only = |view: &View, presence| {
        let shared: HashSet<&String> =
            view.other.behaviour.failed_tests.iter().map(|test| &test.name).collect();
        let tests = view.this.behaviour.failed_tests.iter();
        tests
            .filter(|test| !shared.contains(&test.name) && view.is_comparable(test.step))
            .map(|test| TestChange { presence, name: test.name.clone(), at: test.at })
            .collect::<Vec<_>>()
    };
    [only(&builds.forward, Presence::New), only(&builds.backward, Presence::Gone)].concat()
}

/// The runs of one step are paired in order.
pub fn totals(builds: &Builds) -> Vec<TotalsChange> {
    let mut old_runs: HashMap<_, Vec<&TestRun>> = HashMap::new();
    for run in builds.old.behaviour.test_runs.iter().rev() {
        old_runs.entry((run.step, run.runner)).or_default().push(run);
    }
    let changed = builds.new.behaviour.test_runs.iter().filter_map(|new| {
        let old = old_runs.get_mut(&(builds.forward.twin_id(new.step)?, new.runner))?.pop()?;
        (old.totals != new.totals).then(|| TotalsChange { old: old.clone(), new: new.clone() })
    });
    changed.collect()
}

pub fn features(builds: &Builds) -> Vec<FeatureChange> {
    let old = feature_states(builds.old);
    let flipped = feature_states(builds.new).into_iter().filter_map(|(name, state)| {
        let ((was_enabled, _, old_at), (enabled, reason, new_at)) = (*old.get(name)?, state);
        let (name, reason) = (name.to_owned(), reason.map(str::to_owned));
        (was_enabled != enabled).then_some(FeatureChange { name, enabled, reason, old_at, new_at })
    });
    flipped.collect()
}

/// The last word on each feature.
fn feature_states(build: &Snapshot) -> BTreeMap<&str, (bool, Option<&str>, Location)> {
    let states = build.remarks.iter().filter_map(|remark| match &remark.kind {
        RemarkKind::Feature { name, enabled, reason } => {
            Some((name.as_str(), (*enabled, reason.as_deref(), remark.at)))
        }
        _ => None,
    });
    states.collect()
}
