//! Ties clues to changes, one file for each kind of evidence. `weights` says what each is worth.

mod classes;
mod conflict;
mod dependencies;
mod features;
mod foretold;
mod frames;
mod interpreter;
pub mod missing;
mod named;
mod options;
mod program;
mod source_line;
mod step_size;
mod toolchain;
mod weights;

pub use weights::{LEAD, Sign, Strength};

use super::Reason;
use super::candidate::Id;
use super::case::Case;
use super::clue::Clue;

/// What each clue says.
const OF_A_CLUE: &[fn(&Case, &Clue, &mut Notes)] = &[
    missing::weigh,
    classes::weigh,
    named::weigh,
    source_line::weigh,
    foretold::weigh,
    options::weigh,
    toolchain::weigh,
    interpreter::weigh,
    frames::weigh,
    dependencies::weigh,
];

/// What the two builds say as a whole.
const OF_THE_CASE: &[fn(&Case, &mut Notes)] =
    &[conflict::weigh, features::weigh, program::weigh, step_size::weigh];

/// One reason to suspect one change.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub id: Id,
    pub sign: Sign,
    /// In hundredths of a point.
    pub worth: u32,
    pub strength: Strength,
    pub reason: Reason,
}

/// The evidence so far.
#[derive(Default)]
pub struct Notes {
    all: Vec<Evidence>,
    /// Where the evidence from the present clue begins.
    first_of_clue: usize,
}

pub fn gather(case: &Case) -> Vec<Evidence> {
    let mut notes = Notes::default();
    for clue in &case.clues {
        notes.first_of_clue = notes.all.len();
        OF_A_CLUE.iter().for_each(|weigh| weigh(case, clue, &mut notes));
    }
    OF_THE_CASE.iter().for_each(|weigh| weigh(case, &mut notes));
    notes.all
}

impl Notes {
    /// Evidence that holds whichever clue is looked at.
    fn add(&mut self, id: Id, sign: Sign, reason: Reason) {
        self.add_share(id, sign, (100, Strength::Strong), reason);
    }

    /// Evidence from a clue's own line.
    fn cite(&mut self, id: Id, sign: Sign, clue: &Clue, text: String) {
        self.add_for(id, sign, clue, Reason::in_new(text, clue.symptom.at));
    }

    fn add_for(&mut self, id: Id, sign: Sign, clue: &Clue, reason: Reason) {
        self.add_share(id, sign, weights::share(clue.role), reason);
    }

    fn add_share(&mut self, id: Id, sign: Sign, (share, at_most): (u32, Strength), reason: Reason) {
        let (strength, points) = sign.weight();
        let strength = strength.min(at_most);
        let reason = Reason { strength: Some(strength), ..reason };
        self.all.push(Evidence { id, sign, worth: points * share, strength, reason });
    }

    fn clue_gave_to(&self, id: Id, signs: &[Sign]) -> bool {
        self.all[self.first_of_clue..].iter().any(|e| e.id == id && signs.contains(&e.sign))
    }

    /// Whether the present clue has already given one of these signs, to anything.
    fn clue_gave(&self, signs: &[Sign]) -> bool {
        self.all[self.first_of_clue..].iter().any(|evidence| signs.contains(&evidence.sign))
    }
}
