//! The size of the version step, which only breaks ties, and its direction.

use super::table::step_share;
use super::{Notes, Rule, Strength};

use crate::explain::Reason;
use crate::explain::case::Case;
use crate::explain::owner::Owner;

use crate::model::version::Bump;
use crate::model::{Change, ChangeKind, Nature};

/// From this major version on, a project is taken to raise it as a matter of course.
const LATE_MAJOR: u64 = 10;
/// So many of those steps at once count as a real one.
const MANY_MAJORS: u64 = 5;
/// A first number as high as this is a year.
const YEAR: u64 = 2000;

pub fn weigh(case: &Case, notes: &mut Notes) {
    let mut raisers = case.main_clues().filter_map(|clue| case.raising_frame(&clue.symptom));
    let arose_in_project = raisers.any(|(_, owner)| owner == Owner::Project);
    for (id, candidate) in case.candidates.known().filter(|(_, it)| it.is_known()) {
        let change = candidate.change();
        if change.how == ChangeKind::Downgraded && change.kind.fills_environment {
            let text = "it went back to an older release, which seldom happens by itself";
            notes.add(id, Rule::WentBack, Reason::plain(text));
        }
        let (share, text) = size(change);
        let mut runners = case.vocabularies().flat_map(|it| it.test_runners.split_whitespace());
        let is_plumbing = (runners.any(|runner| change.name.starts_with(runner))
            && (case.is_assertion() || arose_in_project))
            || case.is_listed(|words| words.plumbing, &change.name)
            || (change.kind.is_the_hosts && change.kind.nature != Nature::Versioned);
        let share = if is_plumbing { share * step_share::PLUMBING / 100 } else { share };
        notes.add_share(id, Rule::StepSize, (share, Strength::TieBreak), Reason::plain(text));
    }
}

fn size(change: &Change) -> (u32, &'static str) {
    let [major, next] = [&change.old, &change.new].map(|side| {
        let version = side.text().and_then(|text| text.rsplit(' ').next());
        version.and_then(|it| it.split('.').next()?.parse::<u64>().ok()).unwrap_or(1)
    });
    match change.bump() {
        Some(_) if major >= YEAR => (step_share::PATCH, "it is a later release"),
        Some(Bump::Major) if major >= LATE_MAJOR && next.abs_diff(major) < MANY_MAJORS => {
            (step_share::LATE_MAJOR, "it is a major step")
        }
        Some(Bump::Major) => (step_share::MAJOR, "it is a major step"),
        Some(Bump::Minor) if major == 0 => {
            (step_share::EARLY_MINOR, "it is a minor step before 1.0")
        }
        Some(Bump::Minor) => (step_share::MINOR, "it is a minor step"),
        Some(Bump::Patch) => (step_share::PATCH, "it is a patch step"),
        None if change.how == ChangeKind::Changed => (step_share::EARLY_MINOR, "it changed"),
        None => (step_share::ADDED_OR_REMOVED, "only one of the builds has it"),
    }
}
