//! A change of interpreter that no banner tells, but a command, a path or a wheel's name does.

use crate::model::version::agree;
use crate::model::{Change, Fact, Kind, Role, Section, Side, Value};

/// The change of the interpreter under two sections of packages.
pub fn change(old: Option<&Section>, new: Option<&Section>) -> Option<Change> {
    let (old, new) = (old?, new?);
    let (before, after) = (old.runtime.as_deref()?, new.runtime.as_deref()?);
    if agree(before, after) || new.role == Role::Throwaway {
        return None;
    }
    let side = |version, at| Side::Known(Fact::new(Value::is(version), at));
    let tools = Section::new(Kind::TOOL, new.scope.clone(), new.role, new.coverage);
    let (before, after) = (side(before, old.runtime_at), side(after, new.runtime_at));
    Change::new(&tools, new.kind.runtime?, before, after)
}

/// Adds each of `found` that no banner or package tells already. It answers for a banner that only
/// one build prints.
pub fn add_untold(changes: &mut Vec<Change>, mut found: Vec<Change>) {
    let is_same = |one: &Side, other: &Side| {
        one.text().zip(other.text()).is_some_and(|(one, other)| agree(one, other))
    };
    found.retain(|new| {
        let mut namesakes = changes.iter().filter(|told| told.name == new.name);
        !namesakes.any(|told| is_same(&told.old, &new.old) && is_same(&told.new, &new.new))
    });
    for change in &found {
        changes.retain(|banner| {
            (banner.kind, &banner.name, banner.role) != (change.kind, &change.name, Role::Main)
                || !change.is_main()
                || banner.old.fact().and(banner.new.fact()).is_some()
        });
    }
    changes.extend(found);
}
