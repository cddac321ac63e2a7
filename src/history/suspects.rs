//! Ranks the changes of the last breakage: by which builds have them, then by the logs' evidence.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::Result;

use super::{Breakage, History, Row};
use crate::diff::{Change, Diff};
use crate::explain::{self, Confidence, Explanation, Reason, Suspect};
use crate::snapshot::{Kind, Outcome, Snapshot, version};

/// The suspects, and the two builds whose lines they cite.
pub struct Accusation {
    pub green: usize,
    pub red: usize,
    pub old: Snapshot,
    pub new: Snapshot,
    /// That of the two builds, with the suspects of the whole series.
    pub explanation: Explanation,
    /// The row of each suspect.
    pub rows: Vec<usize>,
}

/// A change whose new value no passing build has.
struct Candidate<'a> {
    index: usize,
    row: &'a Row,
    change: &'a Change,
    /// Its rank and evidence from comparing the two builds.
    evidence: Option<(usize, &'a Suspect)>,
    /// Whether it is in every failed build that shows the fact, flaky ones apart.
    separates: bool,
}

/// `whole` gives a build's full snapshot.
pub(super) fn accuse(
    history: &History,
    mut whole: impl FnMut(usize) -> Result<Snapshot>,
) -> Result<Option<Accusation>> {
    let Some(breakage) = history.breakage else { return Ok(None) };
    let Some((green, red)) = pair(history, breakage) else { return Ok(None) };
    let (old, new) = (whole(green)?, whole(red)?);
    let diff = Diff::between(&old, &new);
    let explanation = explain::explain(&old, &new, &diff);
    let mut candidates = candidates(history, red, &diff, &explanation);
    // What came after the failures began needs evidence of its own.
    candidates.retain(|it| it.evidence.is_some() || !it.came_late(history, breakage, red));
    let is_sole = candidates.iter().filter(|candidate| candidate.separates).count() == 1;
    let mut ranked: Vec<_> = candidates
        .iter()
        .map(|candidate| {
            let by_pattern = is_sole
                && candidate.separates
                && !candidate.came_late(history, breakage, red)
                && candidate.is_no_coincidence(history, green, red);
            (candidate.suspect(history, by_pattern), candidate)
        })
        .collect();
    ranked.sort_by_key(|(suspect, it)| {
        let rank = it.evidence.map_or(usize::MAX, |(rank, _)| rank);
        let is_likely = suspect.confidence == Confidence::Likely;
        (
            !is_likely,
            !it.separates,
            rank,
            it.is_routine(),
            !it.row.is_main,
            Reverse(it.change.bump()),
        )
    });
    let (suspects, rows) = ranked.into_iter().map(|(suspect, it)| (suspect, it.index)).unzip();
    let explanation = Explanation { suspects, ..explanation };
    Ok(Some(Accusation { green, red, old, new, explanation, rows }))
}

/// The passing and the failed build to compare: the last and the first, unless one shows too little.
fn pair(history: &History, breakage: Breakage) -> Option<(usize, usize)> {
    let ended = |outcome| move |build: &usize| history.outcome(*build) == outcome;
    let novel = |red| history.rows.iter().filter(move |row| is_novel(row, red));
    let mut reds = (breakage.first_red..=breakage.last_red).filter(ended(Outcome::Failure));
    let red = reds.find(|red| novel(*red).next().is_some()).unwrap_or(breakage.first_red);
    let nearest = breakage.last_green.or(breakage.mended)?;
    let shows = |green: usize| novel(red).any(|row| row.differs(green, red));
    let greens = (0..history.builds.len()).filter(ended(Outcome::Success));
    let green =
        greens.min_by_key(|green| (!shows(*green), *green > red, green.abs_diff(nearest)))?;
    Some((green, red))
}

/// Whether `red` has a value that no passing build has, though one shows the fact.
fn is_novel(row: &Row, red: usize) -> bool {
    row.variant(red).is_some_and(|variant| variant.passed == 0)
        && row.variants.iter().any(|variant| variant.passed > 0)
}

fn candidates<'a>(
    history: &'a History,
    red: usize,
    diff: &'a Diff,
    explanation: &'a Explanation,
) -> Vec<Candidate<'a>> {
    let excused: BTreeSet<usize> = history.twins.iter().map(|twin| twin.red).collect();
    let reds =
        (0..history.builds.len()).filter(|build| history.outcome(*build) == Outcome::Failure);
    let reds: Vec<usize> = reds.filter(|build| !excused.contains(build)).collect();
    let novel = history.rows.iter().enumerate().filter(|(_, row)| is_novel(row, red));
    let mut candidates: Vec<Candidate> = novel
        .filter_map(|(index, row)| {
            let value = &row.variant(red)?.value;
            let is_same = |change: &Change| {
                (change.kind, &change.name) == (row.kind, &row.name)
                    && change.new.value() == Some(value)
            };
            let mut suspects = explanation.suspects.iter().enumerate();
            let evidence = suspects.find(|(_, suspect)| is_same(&suspect.change));
            let change = evidence.map(|(_, suspect)| &suspect.change);
            let change = change.or_else(|| diff.known().find(|change| is_same(change)))?;
            let separates =
                reds.iter().filter_map(|red| row.variant(*red)).all(|it| it.passed == 0);
            Some(Candidate { index, row, change, evidence, separates })
        })
        .collect();
    // One suspect for each thing: a package, not also its banner or its copy in another scope.
    candidates
        .sort_by_key(|it| (it.evidence.is_none(), it.row.kind == Kind::Tool, !it.row.is_main));
    let mut named = BTreeSet::new();
    candidates.retain(|candidate| named.insert(candidate.row.name.to_lowercase()));
    candidates
}

impl Candidate<'_> {
    /// Whether the build was failing already, with a value that also passes.
    fn came_late(&self, history: &History, breakage: Breakage, red: usize) -> bool {
        let before =
            (breakage.first_red..red).filter(|build| history.outcome(*build) == Outcome::Failure);
        before.filter_map(|build| self.row.variant(build)).any(|variant| variant.passed > 0)
    }

    /// Coming at the same time is too little if the source changed then too, if the fact changes
    /// all the time, or if there are only two builds.
    fn is_no_coincidence(&self, history: &History, green: usize, red: usize) -> bool {
        let turns = |(a, b): &(usize, usize)| {
            matches!(
                (history.outcome(*a), history.outcome(*b)),
                (Outcome::Success, Outcome::Failure) | (Outcome::Failure, Outcome::Success)
            )
        };
        let (passed, failed) = self.tally();
        let same_commit = history.builds[green].same_commit(&history.builds[red]);
        self.row.moves().filter(turns).count() > 1
            || (passed + failed > 2
                && (self.evidence.is_some() || (same_commit != Some(false) && !self.is_routine())))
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

    fn suspect(&self, history: &History, by_pattern: bool) -> Suspect {
        let mut suspect = match self.evidence {
            Some((_, suspect)) => suspect.clone(),
            None => Suspect {
                path: Vec::new(),
                origin: Vec::new(),
                change: self.change.clone(),
                confidence: Confidence::Possible,
                reasons: Vec::new(),
                remedy: None,
            },
        };
        if by_pattern {
            suspect.confidence = Confidence::Likely;
        }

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
