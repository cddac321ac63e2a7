//! The last run of failures, which is the one that people ask about.

use crate::model::Outcome;

/// Failed builds with no passing one between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Breakage {
    pub first_red: usize,
    pub last_red: usize,
    /// The last build to pass before it.
    pub last_green: Option<usize>,
    /// The first build to pass after it.
    pub mended: Option<usize>,
}

impl Breakage {
    pub(super) fn last(outcomes: &[Outcome]) -> Option<Breakage> {
        let is = |outcome| move |build: &usize| outcomes[*build] == outcome;
        let last_red = (0..outcomes.len()).rfind(is(Outcome::Failure))?;
        let last_green = (0..last_red).rfind(is(Outcome::Success));
        let first_red = (last_green.unwrap_or(0)..=last_red).find(is(Outcome::Failure))?;
        let mended = (last_red..outcomes.len()).find(is(Outcome::Success));
        Some(Breakage { first_red, last_red, last_green, mended })
    }
}
