//! Ties clues to changes. A rule only writes to [`Notes`], so it cannot read what others found.
//! `table` says what each finding is worth, and which give way to which.

mod conflict;
mod deprecation;
mod frames;
mod named;
pub mod program;
pub mod release_age;
mod source_line;
mod step_size;
mod table;

pub use deprecation::is_deprecation;
pub use table::{FIT_A_MISTAKE, LEAD, LEAD_OVER_STRONG, Rule, Strength};

use super::Reason;
use super::candidate::Id;
use super::case::Case;
use super::clue::Clue;
use table::{SILENCES, Silence, Whose};

/// Says what one clue shows.
pub type OfClue = fn(&Case, &Clue, &mut Notes);
/// Says what the two builds show as a whole.
pub type OfCase = fn(&Case, &mut Notes);

const OF_CLUE: &[OfClue] = &[named::weigh, source_line::weigh, deprecation::weigh, frames::weigh];
const OF_CASE: &[OfCase] = &[conflict::weigh, program::weigh, release_age::weigh, step_size::weigh];

/// One reason to suspect one change.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub id: Id,
    pub rule: Rule,
    /// The percentage of the rule's points that it keeps, and how strong it can be.
    share: (u32, Strength),
    reason: Reason,
}

impl Evidence {
    /// In hundredths of a point.
    pub fn worth(&self) -> u32 {
        self.rule.row().points * self.percentage()
    }

    pub fn percentage(&self) -> u32 {
        self.share.0
    }

    pub fn strength(&self) -> Strength {
        self.rule.row().strength.min(self.share.1)
    }

    pub fn reason(&self) -> Reason {
        Reason { strength: Some(self.strength()), rule: Some(self.rule), ..self.reason.clone() }
    }
}

/// Clue by clue, and within a clue in the order of the table.
pub fn gather(case: &Case) -> Vec<Evidence> {
    let mut all = Vec::new();
    for (rank, clue) in case.clues.iter().enumerate() {
        let mut notes = Notes(Vec::new());
        let experts = case.experts.iter().flat_map(|expert| expert.clue_rules());
        for weigh in OF_CLUE.iter().chain(experts) {
            weigh(case, clue, &mut notes);
        }
        // Witnesses speak of the first clue, and may silence what it gave.
        if rank == 0 {
            case.research.witnesses.iter().for_each(|witness| witness.weigh(case, &mut notes));
        }
        all.extend(notes.settle());
    }
    let mut notes = Notes(Vec::new());
    for weigh in OF_CASE.iter().chain(case.experts.iter().flat_map(|expert| expert.case_rules())) {
        weigh(case, &mut notes);
    }

    all.extend(notes.settle());
    all
}

/// Where rules write their findings.
pub struct Notes(Vec<Evidence>);

impl Notes {
    /// Evidence that holds whichever clue is looked at.
    pub fn add(&mut self, id: Id, rule: Rule, reason: Reason) {
        self.add_share(id, rule, (100, Strength::Strong), reason);
    }

    /// Evidence from a clue's own line.
    pub fn cite(&mut self, id: Id, rule: Rule, clue: &Clue, text: impl Into<String>) {
        self.add_for(id, rule, clue, Reason::in_new(text, clue.symptom.at));
    }

    /// Evidence that counts as much as its clue does.
    pub fn add_for(&mut self, id: Id, rule: Rule, clue: &Clue, reason: Reason) {
        self.add_share(id, rule, table::share(clue.role), reason);
    }

    fn add_share(&mut self, id: Id, rule: Rule, share: (u32, Strength), reason: Reason) {
        self.0.push(Evidence { id, rule, share, reason });
    }

    fn settle(mut self) -> Vec<Evidence> {
        SILENCES.iter().for_each(|silence| self.apply(silence));
        self.0.sort_by_key(|evidence| evidence.rule);
        self.0
    }

    fn apply(&mut self, silence: &Silence) {
        let has = |sets: &[&[Rule]], rule| sets.iter().any(|set| set.contains(&rule));
        let louder: Vec<Id> =
            self.0.iter().filter(|it| has(silence.by, it.rule)).map(|it| it.id).collect();
        self.0.retain_mut(|evidence| {
            let gives_way = match silence.whose {
                Whose::Anyones => !louder.is_empty(),
                Whose::Own => louder.contains(&evidence.id),
                Whose::Others => !louder.is_empty() && !louder.contains(&evidence.id),
            };
            if !gives_way || !has(silence.of, evidence.rule) {
                return true;
            }
            evidence.rule = silence.leaves.unwrap_or(evidence.rule);
            silence.leaves.is_some()
        });
    }
}
