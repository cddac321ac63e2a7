//! The installer reports a conflict that it did not report before.

use super::{Notes, Rule};
use crate::explain::Reason;
use crate::explain::case::Case;
use crate::explain::clue::Role;
use crate::explain::mention;
use crate::explain::owner::Owner;
use crate::model::RemarkKind;

pub fn weigh(case: &Case, notes: &mut Notes) {
    for remark in &case.builds.new.remarks {
        let RemarkKind::Conflict { package, dependency, specifier, installed } = &remark.kind
        else {
            continue;
        };
        let is_same = |kind: &RemarkKind| match kind {
            RemarkKind::Conflict { package: p, dependency: d, .. } => {
                (p, d) == (package, dependency)
            }
            _ => false,
        };
        if case.builds.old.remarks.iter().any(|old| is_same(&old.kind)) {
            continue;
        }
        let Some(id) = case.candidates.named(dependency).or_else(|| case.candidates.named(package))
        else {
            continue;
        };
        let has =
            installed.as_ref().map(|version| format!(", but has {version}")).unwrap_or_default();
        let text =
            format!("the installer reports that {package} requires {dependency}{specifier}{has}");
        let bears = bears_on(case, package) || bears_on(case, dependency);
        let rule = if bears { Rule::Conflict } else { Rule::UnrelatedConflict };
        notes.add(id, rule, Reason::in_new(text, remark.at));
    }
}

/// Many environments live with a conflict. It counts when its package is where things went wrong.
fn bears_on(case: &Case, package: &str) -> bool {
    let id = case.candidates.named(package);
    let clues = case.clues.iter().filter(|clue| matches!(clue.role, Role::Main | Role::Wrapper));
    clues.map(|clue| &clue.symptom).any(|symptom| {
        let raised = case.raising_frame(symptom).map(|(_, owner)| owner);
        let named =
            || mention::find(case, &symptom.message).iter().any(|mention| Some(mention.id) == id);
        raised == Some(Owner::Package(package.to_owned())) || named()
    })
}
