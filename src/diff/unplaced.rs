//! A configure that fails never names its folders, so its paths get no placeholders. That is no drift.

use crate::model::{Change, ChangeKind, Gap, RootKind, Side, Snapshot};

/// Makes an option unknown where its two values may be one path, placed in only one of the builds.
pub fn forget_unplaced(changes: &mut Vec<Change>, old: &Snapshot, new: &Snapshot) {
    changes.retain(|change| !is_only_unplaced_origin(change, old, new));
    for change in changes.iter_mut().filter(|change| change.kind.holds_paths) {
        let Some((old_text, new_text)) = change.old.text().zip(change.new.text()) else { continue };
        let unplaced = if may_spell(old_text, new_text, new) {
            &mut change.new
        } else if may_spell(new_text, old_text, old) {
            &mut change.old
        } else {
            continue;
        };
        *unplaced = Side::Unknown(Some(Gap::Unfinished));
        change.how = ChangeKind::Unknown;
    }
}

fn is_only_unplaced_origin(change: &Change, old: &Snapshot, new: &Snapshot) -> bool {
    let [was, is] = [&change.old, &change.new].map(|it| it.fact()?.package.origin.as_deref());
    change.old.value() == change.new.value()
        && was.zip(is).is_some_and(|(was, is)| may_spell(was, is, new) || may_spell(is, was, old))
}

/// Whether `text` is `placed` with some folder for each placeholder that `build` has no root for.
fn may_spell(placed: &str, text: &str, build: &Snapshot) -> bool {
    let mut pattern = regex::escape(placed);
    let mut is_open = false;
    for kind in [RootKind::Source, RootKind::Build] {
        let has_root = build.roots.0.iter().any(|root| root.kind == kind);
        // A lock's paths were placed when it was written.
        if !has_root && placed.contains(kind.placeholder()) && !text.contains(kind.placeholder()) {
            pattern = pattern.replace(kind.placeholder(), r"(?:/|[A-Za-z]:|<)[^;]*");
            is_open = true;
        }
    }
    is_open && regex::Regex::new(&format!("^{pattern}$")).is_ok_and(|shape| shape.is_match(text))
}
