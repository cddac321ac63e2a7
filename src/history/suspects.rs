//! Ranks the changes of the last breakage: by which builds have them, then by the logs' evidence.

use std::collections::BTreeMap;

use anyhow::Result;

use super::candidate::{self, Candidate, is_novel};
use super::{Breakage, History};
use crate::diff::{Diff, Naming};
use crate::explain::{self, Conclusion, Confidence, Experts, Explanation, Reason, Strength};
use crate::model::{Outcome, Snapshot};

/// The suspects, and the two builds whose lines they cite.
pub struct Accusation {
    pub green: usize,
    pub red: usize,
    pub old: Snapshot,
    pub new: Snapshot,
    /// That of the two builds, with the suspects of the whole series.
    pub explanation: Explanation,
    /// For each row that is a suspect, its place among them.
    pub ranks: BTreeMap<usize, usize>,
}

impl Accusation {
    pub fn confidence_in(&self, row: usize) -> Option<Confidence> {
        Some(self.explanation.suspects[*self.ranks.get(&row)?].confidence)
    }
}

/// `whole` gives a build's full snapshot.
pub(super) fn accuse(
    history: &History,
    naming: &Naming,
    experts: &Experts,
    mut whole: impl FnMut(usize) -> Result<Snapshot>,
) -> Result<Option<Accusation>> {
    let Some(breakage) = history.breakage else { return Ok(None) };
    let Some((green, red)) = pair(history, breakage) else { return Ok(None) };
    let (old, new) = (whole(green)?, whole(red)?);
    let diff = Diff::between(&old, &new, naming);
    let explanation = explain::explain(&old, &new, &diff, experts);
    let mut candidates = candidate::find(history, red, &diff, &explanation);
    // What came after the failures began needs evidence of its own.
    candidates.retain(|it| it.has(Strength::Medium) || !it.came_late(history, breakage, red));
    let on_time = |it: &&Candidate| it.separates && !it.came_late(history, breakage, red);
    let leading: Vec<&Candidate> = candidates.iter().filter(on_time).collect();
    let by_logs = candidates.iter().find(|candidate| candidate.is_likely_from_the_logs());
    let likely = by_logs.or_else(|| by_pattern(&leading, history, (green, red), &explanation));
    let likely = likely.map(|candidate| candidate.index);
    if likely.is_none() && explanation.conclusion == Conclusion::NotEnvironment {
        candidates.retain(|candidate| candidate.has(Strength::Medium));
    }
    candidates.sort_by_cached_key(|candidate| (Some(candidate.index) != likely, candidate.rank()));

    let suspects = candidates.iter().enumerate().map(|(rank, it)| {
        let is_likely = Some(it.index) == likely;
        (
            it.suspect(history, if is_likely { Confidence::Likely } else { Confidence::Possible }),
            (it.index, rank),
        )
    });
    let (suspects, ranks): (Vec<_>, _) = suspects.unzip();
    let (conclusion, summary) = match explanation.conclusion {
        _ if likely.is_some() => (Conclusion::LikelyCause, None),
        Conclusion::NotEnvironment => (Conclusion::NotEnvironment, explanation.summary.clone()),
        _ => (Conclusion::Unclear, Some(Reason::plain(doubt(history, red, suspects.len())))),
    };
    let explanation = Explanation { conclusion, summary, suspects, ..explanation };
    Ok(Some(Accusation { green, red, old, new, explanation, ranks }))
}

/// The likely cause that the series shows, where its two builds alone do not.
fn by_pattern<'a>(
    leading: &[&'a Candidate<'a>],
    history: &History,
    (green, red): (usize, usize),
    explanation: &Explanation,
) -> Option<&'a Candidate<'a>> {
    if history.presumes_passes {
        return None;
    }
    let is_open = explanation.conclusion != Conclusion::NotEnvironment;
    let same_commit = history.builds[green].same_commit(&history.builds[red]);
    if let [only] = leading {
        let is_shown =
            only.turns_the_outcome(history) || (is_open && only.is_no_coincidence(same_commit));
        return is_shown.then_some(only);
    }
    // The evidence fitted several changes, and other builds have cleared all but one of them.
    let fitted = explanation.suspects.iter().filter(|it| it.has(Strength::Medium)).count();
    let left: Vec<_> = leading.iter().filter(|it| it.has(Strength::Medium)).collect();
    match left[..] {
        [only] if is_open && fitted > 1 && only.has(Strength::Strong) => Some(only),
        _ => None,
    }
}

fn doubt(history: &History, red: usize, suspects: usize) -> String {
    let name = &history.builds[red].summary.name;
    let changed = history.rows.iter().flat_map(|row| row.moves()).any(|(_, after)| after == red);
    match suspects {
        0 if changed => format!("No change at {name} sets it apart from the builds that passed"),
        0 => format!("The logs show no change in the environment at {name}"),
        1 => "One change came with the failure, but that may be chance".to_owned(),
        _ => {
            format!("{suspects} changes came with the failure, and the logs do not single one out")
        }
    }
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
