//! The change is the backend that builds a package.

use super::vocabulary::{BUILD_BACKENDS, PACKAGERS};
use crate::explain::expert::{Case, Clue, Notes, Rule, program};
use crate::text::{lists, pattern};

/// A complaint about a built package is about what its backend wrote or accepts.
pub fn weigh_complaint(case: &Case, clue: &Clue, notes: &mut Notes) {
    let mut backends =
        BUILD_BACKENDS.split(' ').filter_map(|name| case.candidates.named(name)).peekable();
    let topic = || {
        pattern!(concat!(
            r"[Mm]etadata|setup command|setup\.cfg|pyproject\.toml|bdist_|sdist|egg.info|\.whl",
            r"|\.tar\.gz|invalid command",
        ))
    };
    if backends.peek().is_some() && topic().is_match(&clue.text()) {
        for id in backends {
            let text = format!(
                "{} is about a built package, and this is the backend that builds it",
                clue.noun()
            );
            notes.cite(id, Rule::BuildBackend, clue, text);
        }
    }
}

pub fn weigh_program(case: &Case, notes: &mut Notes) {
    for packager in program::of_step(case).iter().filter(|program| lists(PACKAGERS, program)) {
        BUILD_BACKENDS.split(' ').for_each(|it| program::note_part(case, packager, it, notes));
    }
}
