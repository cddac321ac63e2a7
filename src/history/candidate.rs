//! A change that no passing build has, and what speaks for and against it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Breakage, History, Row};
use crate::diff::Diff;
use crate::explain::{Confidence, Explanation, Reason, Strength, Suspect};
use crate::model::{Change, ChangeKind, Kind, Outcome, Remedy, version};

/// A change whose new value no passing build has.
pub struct Candidate<'a> {
    pub index: usize,
    pub row: &'a Row,
    change: &'a Change,
    remedy: Option<Remedy>,
    /// Its rank and evidence from comparing the two builds.
    evidence: Option<(usize, &'a Suspect)>,
    /// Whether it is in every failed build that shows the fact, flaky ones apart.
    pub separates: bool,
}

/// Whether `red` has a value that no passing build has, though one shows the fact.
pub fn is_novel(row: &Row, red: usize) -> bool {
    row.variant(red).is_some_and(|variant| variant.passed == 0)
        && row.variants.iter().any(|variant| variant.passed > 0)
}

/// One for each thing: a package, and not also its banner or its copy in another scope.
pub fn find<'a>(
    history: &'a History,
    red: usize,
    diff: &'a Diff,
    explanation: &'a Explanation,
) -> Vec<Candidate<'a>> {
    let excused: BTreeSet<usize> = history.same_environment.iter().map(|it| it.red).collect();
    let reds =
        (0..history.builds.len()).filter(|build| history.outcome(*build) == Outcome::Failure);
    let reds: Vec<usize> = reds.filter(|build| !excused.contains(build)).collect();
    let mut novel = BTreeMap::new();
    for (index, row) in history.rows.iter().enumerate().filter(|(_, row)| is_novel(row, red)) {
        let value = row.variant(red).map(|variant| &variant.value);
        novel.entry((row.kind, &row.name, value)).or_insert(index);
    }
    let row_of = |it: &'a Change| novel.get(&(it.kind, &it.name, it.new.value())).copied();
    let candidates = diff.things().into_iter().filter_map(|thing| {
        let mut suspects = explanation.suspects.iter().enumerate();
        let evidence = suspects
            .find(|(_, it)| it.change.thing == *thing.identity && row_of(&it.change).is_some());
        let known = thing.changes.iter().copied().filter(|it| it.how != ChangeKind::Unknown);
        let mut changes = evidence.map(|(_, suspect)| &suspect.change).into_iter().chain(known);
        let (index, change) = changes.find_map(|change| Some((row_of(change)?, change)))?;
        let row = &history.rows[index];
        let separates = reds.iter().filter_map(|red| row.variant(*red)).all(|it| it.passed == 0);
        let remedy =
            if change == thing.change() { diff.remedy(&thing) } else { Some(change.remedy()) };
        Some(Candidate { index, row, change, remedy, evidence, separates })
    });
    candidates.collect()
}

impl Candidate<'_> {
    /// Whether the build was failing already, with a value that also passes.
    pub fn came_late(&self, history: &History, breakage: Breakage, red: usize) -> bool {
        let before =
            (breakage.first_red..red).filter(|build| history.outcome(*build) == Outcome::Failure);
        before.filter_map(|build| self.row.variant(build)).any(|variant| variant.passed > 0)
    }

    /// Whether the outcome turned with the fact more than once, as when it was put back.
    pub fn turns_the_outcome(&self, history: &History) -> bool {
        let turns = |(a, b): &(usize, usize)| {
            matches!(
                (history.outcome(*a), history.outcome(*b)),
                (Outcome::Success, Outcome::Failure) | (Outcome::Failure, Outcome::Success)
            )
        };
        self.row.moves().filter(turns).count() > 1
    }

    /// Coming with the failure is too little if the source changed then too, if the fact changes
    /// all the time, or if there are only two builds.
    pub fn is_no_coincidence(&self, same_commit: Option<bool>) -> bool {
        let (passed, failed) = self.tally();
        passed + failed > 2
            && (self.has(Strength::Medium) || (same_commit != Some(false) && !self.is_routine()))
    }

    /// Whether comparing the two builds gave evidence of this strength.
    pub fn has(&self, strength: Strength) -> bool {
        self.evidence.is_some_and(|(_, suspect)| suspect.has(strength))
    }

    pub fn is_likely_from_the_logs(&self) -> bool {
        self.evidence.is_some_and(|(_, suspect)| suspect.confidence == Confidence::Likely)
    }

    /// The best sorts first.
    pub fn rank(&self) -> impl Ord + use<> {
        let by_logs = self.evidence.map_or(usize::MAX, |(rank, _)| rank);
        let by_evidence = if self.has(Strength::Medium) { by_logs } else { usize::MAX };
        let step = Reverse(self.change.bump());
        let by_row = (!self.row.is_main, step, self.row.kind == Kind::TOOL, self.index);
        (!self.separates, by_evidence, self.is_routine(), by_logs, by_row)
    }

    /// Whether the fact took as large a step before, and did no harm.
    fn is_routine(&self) -> bool {
        let passing = || self.row.variants.iter().filter(|variant| variant.passed > 0);
        let step = self.change.bump();
        passing().zip(passing().skip(1)).any(|(before, after)| {
            let versions = before.value.text().zip(after.value.text());
            let harmless = versions.and_then(|(old, new)| version::bump(self.row.kind, old, new));
            harmless.is_some() == step.is_some() && harmless >= step
        })
    }

    /// How many passing builds show the fact, and how many failed ones have the change.
    fn tally(&self) -> (usize, usize) {
        let variants = || self.row.variants.iter();
        let failed = variants().filter(|variant| variant.passed == 0).map(|variant| variant.failed);
        (variants().map(|variant| variant.passed).sum(), failed.sum())
    }

    pub fn suspect(&self, history: &History, confidence: Confidence) -> Suspect {
        let mut suspect = match self.evidence {
            Some((_, suspect)) => {
                // The series is evidence enough for a pin that the two logs alone do not earn.
                let remedy =
                    if confidence == Confidence::Likely { &self.remedy } else { &suspect.remedy };
                Suspect { confidence, remedy: remedy.clone(), ..suspect.clone() }
            }
            None => Suspect {
                path: Vec::new(),
                origin: Vec::new(),
                change: self.change.clone(),
                confidence,
                reasons: Vec::new(),
                remedy: if confidence == Confidence::Likely { self.remedy.clone() } else { None },
                baseline: crate::model::Origin::Log,
            },
        };
        suspect.reasons.insert(0, Reason::plain(self.pattern(history)));
        suspect
    }

    fn pattern(&self, history: &History) -> String {
        let (passed, failed) = self.tally();
        let reds = match (failed, history.count(Outcome::Failure)) {
            (1, 1) => "the failed build".to_owned(),
            (failed, all) if failed == all => format!("all {all} failed builds"),
            (failed, all) => format!("{failed} of the {all} failed builds"),
        };
        let show = if passed < history.count(Outcome::Success) { " that show it" } else { "" };
        match passed {
            1 => format!("in {reds}, and not in the passing one{}", show.replace("show", "shows")),
            _ => format!("in {reds}, and in none of the {passed} passing ones{show}"),
        }
    }
}
