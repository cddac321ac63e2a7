//! With nothing to compare, a package that was released just before the build may be what changed.

use super::{Notes, Rule};
use crate::explain::Reason;
use crate::explain::case::Case;
use crate::model::Change;
use crate::text::count;

const RECENT_DAYS: usize = 14;

pub struct Age {
    days: usize,
    pub sentence: String,
}

pub fn weigh(case: &Case, notes: &mut Notes) {
    for (id, candidate) in case.candidates.known() {
        let change = candidate.change();
        let is_free = change.new.present().is_some_and(|fact| fact.is_pinned() != Some(true));
        if is_free && let Some(age) = of(case, change).filter(|age| age.days <= RECENT_DAYS) {
            notes.add(id, Rule::JustReleased, Reason::plain(age.sentence));
        }
    }
}

/// A log with no date is dated by its newest package.
pub fn of(case: &Case, change: &Change) -> Option<Age> {
    let key = (change.kind, change.name.clone(), change.new.text()?.to_owned());
    let released = *case.research.released.get(&key)?;
    let started = case.builds.new.started;
    let built = started.or(case.research.released.values().max().copied())?;
    let days = usize::try_from(built.duration_since(released).as_hours() / 24).ok()?;
    let when = match started {
        Some(_) => format!("{} before the build", count(days, "day")),
        None if released == built => "the last of this build's packages".to_owned(),
        None => format!("{} before the last of this build's packages", count(days, "day")),
    };
    let sentence = format!("it was released on {}, {when}", released.strftime("%F"));
    Some(Age { days, sentence })
}
