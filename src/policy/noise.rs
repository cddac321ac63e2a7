//! Differences that are never drift, and the one that a plain diff would miss.

use std::collections::BTreeSet;

use crate::model::version::{abbreviates, agree};
use crate::model::{Change, ChangeKind, Fact, Identity, Kind, Origin, Side, Snapshot, Value};

/// A banner that repeats a package's version is judged once, as the package.
pub fn is_noise(change: &Change, build: &Snapshot) -> bool {
    if change.kind != Kind::TOOL {
        return change.kind.rules.is_noise(change, build);
    }
    change.repeats_package
        || change.old.text().zip(change.new.text()).is_some_and(|(old, new)| agree(old, new))
        || is_beyond_knowing(change, build)
}

/// The changes of interpreter that only the paths of its packages show, as when a log has no banner.
pub fn runtime_changes(changes: &[Change], lock: &Snapshot, build: &Snapshot) -> Vec<Change> {
    let of_kinds = (&lock.kinds() | &build.kinds()).into_iter().filter_map(|kind| kind.runtime);
    let names: BTreeSet<_> = of_kinds.chain(changes.iter().filter_map(runtime_of)).collect();
    let change = |name: &'static str| {
        let (old, new) = (lock.runtime(name)?, build.runtime(name)?);
        let is_told = changes.iter().any(|it| it.name == name && it.how != ChangeKind::Unknown);
        if is_told || agree(old, new) || !lock.can_know(Kind::TOOL) || !build.can_know(Kind::TOOL) {
            return None;
        }
        let side = |text| Side::Known(Fact::new(Value::is(text), None));
        let change = Change::of_machine(Kind::TOOL, name, side(old), side(new))?;
        Some(Change { thing: Identity::Runtime(name), ..change })
    };
    names.into_iter().filter_map(change).collect()
}

fn runtime_of(change: &Change) -> Option<&'static str> {
    if let Identity::Runtime(name) = change.thing { Some(name) } else { None }
}

/// An environment's folder knows its interpreter and no other tool, and [`runtime_changes`] speaks
/// for the interpreter, unless the build shows less of its version than the lock holds.
fn is_beyond_knowing(change: &Change, build: &Snapshot) -> bool {
    let is_runtime = runtime_of(change) == Some(&change.name)
        && change.is_main()
        && build.runtime(&change.name).is_some_and(|shown| {
            change.old.text().is_none_or(|locked| !abbreviates(shown, locked))
        });
    change.new.fact().is_none() && (is_runtime || matches!(build.origin, Origin::Inventory(_)))
}
