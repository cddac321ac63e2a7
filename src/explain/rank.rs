//! Adds up the evidence, and says what it comes to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::candidate::Id;
use super::case::Case;
use super::contrast::{OutputChange, TotalsChange};
use super::evidence::{self, Evidence, FIT_A_MISTAKE, LEAD, LEAD_OVER_STRONG, Rule, Strength};
use super::{Conclusion, Confidence, Explanation, Reason, Suspect, elsewhere, lineage};
use crate::model::{Kind, Origin, Outcome, Remedy, Speaker};

/// With no better answer, this many are listed even if only their step sets them apart.
const FEWEST_SUSPECTS: usize = 3;
const MOST_SUSPECTS: usize = 5;
const MOST_REASONS: usize = 4;

/// One candidate's evidence: the best of each row of the table, strongest first.
struct Tally {
    id: Id,
    evidence: Vec<Evidence>,
}

/// A candidate's evidence, as the table is fitted to it.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Standing {
    kind: Kind,
    name: String,
    /// Each rule, the percentage of its points that counts, and its strength here.
    evidence: Vec<(Rule, u32, Strength)>,
}

impl Tally {
    fn standing(&self, case: &Case) -> Standing {
        let change = case.candidate(self.id).change();
        let evidence = self.evidence.iter().map(|it| (it.rule, it.percentage(), it.strength()));
        Standing { kind: change.kind, name: change.name.clone(), evidence: evidence.collect() }
    }

    fn worth(&self) -> u32 {
        self.evidence.iter().map(Evidence::worth).sum()
    }

    fn is_strong(&self) -> bool {
        self.has(Strength::Strong)
    }

    fn has(&self, strength: Strength) -> bool {
        self.evidence.iter().any(|evidence| evidence.strength() >= strength)
    }
}

/// All of an explanation but how the builds behaved.
pub fn conclude(case: &Case) -> Explanation {
    if let Some((conclusion, text)) = nothing_to_explain(case) {
        let summary = Some(Reason::plain(text));
        return Explanation { conclusion, summary, ..Explanation::default() };
    }
    let tallies = tallies(evidence::gather(case));
    let standings = tallies.iter().map(|tally| tally.standing(case)).collect();
    let (conclusion, summary, suspects) = judge(case, tallies);
    Explanation { conclusion, summary, suspects, standings, ..Explanation::default() }
}

fn judge(case: &Case, mut tallies: Vec<Tally>) -> (Conclusion, Option<Reason>, Vec<Suspect>) {
    if case.is_alone() {
        // An interpreter or a tool is part of every error, and seldom what moved.
        let is_package = |tally: &Tally| case.candidate(tally.id).change().kind.is_package();
        tallies.retain(|it| it.is_strong() || (is_package(it) && it.has(Strength::Weak)));
    }
    if only_output_differs(case) && !tallies.iter().any(|it| it.has(Strength::Medium)) {
        let text = "Nothing got worse, and the output that differs names no change";
        return (Conclusion::NothingNew, Some(Reason::plain(text)), Vec::new());
    }
    let is_strong = tallies.iter().any(Tally::is_strong);
    let pointer = elsewhere::pointer(case).filter(|pointer| pointer.is_decisive || !is_strong);
    let doubt = doubt(case, &tallies);
    let is_likely = pointer.is_none() && doubt.is_none();
    // Beside a likely cause or a better explanation, only real evidence earns a place.
    let least = |rank| match () {
        () if is_likely || rank >= FEWEST_SUSPECTS => Strength::Medium,
        () if pointer.as_ref().is_some_and(|pointer| pointer.is_decisive) => Strength::Medium,
        () if pointer.is_some() => Strength::Weak,
        () => Strength::TieBreak,
    };
    let earned = tallies.iter().enumerate().filter(|(rank, tally)| tally.has(least(*rank)));
    let listed = earned.map(|(_, tally)| tally).take(MOST_SUSPECTS);
    let mut suspects: Vec<Suspect> = listed.map(|tally| suspect(case, tally)).collect();
    match (pointer, doubt) {
        (Some(pointer), _) => (Conclusion::NotEnvironment, Some(pointer.reason), suspects),
        (None, Some(doubt)) => (Conclusion::Unclear, Some(Reason::plain(doubt)), suspects),
        (None, None) => {
            suspects[0].confidence = Confidence::Likely;
            (Conclusion::LikelyCause, None, suspects)
        }
    }
}

fn nothing_to_explain(case: &Case) -> Option<(Conclusion, &'static str)> {
    let (old, new, contrast) = (case.builds.old, case.builds.new, case.contrast);
    if case.breakdown.is_some_and(|breakdown| breakdown.is_old) {
        return Some((Conclusion::NothingNew, "Both builds fail with the same error"));
    }
    let differs = is_worse(case) || !case.clues.is_empty() || !contrast.output.is_empty();
    let is_weighty = case.breakdown.is_some() || case.main_clues().next().is_some();
    Some(match (old.outcome, new.outcome) {
        (Outcome::Cancelled, _) if !is_weighty => (
            Conclusion::NotCompared,
            "The old build was cancelled, so its later steps cannot be compared",
        ),
        (_, Outcome::Cancelled) if !is_weighty => (
            Conclusion::NotCompared,
            "The new build was cancelled, so its later steps cannot be compared",
        ),
        (Outcome::Failure, Outcome::Unknown) if !is_weighty => (
            Conclusion::NothingNew,
            "The new log does not show the old build's failure. To see which change explains it, swap the two builds",
        ),
        (Outcome::Failure, Outcome::Success) => (
            Conclusion::NothingNew,
            "The old build's failure is gone. To see which change explains it, swap the two builds",
        ),
        _ if differs => return None,
        _ => {
            (Conclusion::NothingNew, "No error or warning is new in the steps that both builds ran")
        }
    })
}

fn is_worse(case: &Case) -> bool {
    case.breakdown.is_some()
        || case.builds.new.outcome == Outcome::Failure
        || case.main_clues().next().is_some()
        || !case.contrast.features.is_empty()
        || case.contrast.totals.iter().any(TotalsChange::is_loss)
        || case.contrast.steps.iter().any(|step| step.slowdown().is_some())
        || case.diff.known().any(|change| change.is_loss())
}

/// Lines come and go in any two runs. One that says the same with another value is a changed result.
fn only_output_differs(case: &Case) -> bool {
    !is_worse(case) && !case.contrast.output.iter().any(OutputChange::alters_a_line)
}

fn tallies(mut all: Vec<Evidence>) -> Vec<Tally> {
    all.sort_by_key(|evidence| Reverse(evidence.worth()));
    let mut counted = BTreeSet::new();
    let mut by_candidate: BTreeMap<Id, Vec<Evidence>> = BTreeMap::new();
    for evidence in
        all.into_iter().filter(|evidence| counted.insert((evidence.id, evidence.rule.row().rules)))
    {
        by_candidate.entry(evidence.id).or_default().push(evidence);
    }
    let mut tallies: Vec<Tally> =
        by_candidate.into_iter().map(|(id, evidence)| Tally { id, evidence }).collect();
    tallies.sort_by_key(|tally| Reverse(tally.worth()));
    tallies
}

/// Why the first suspect is not `likely`, if it is not.
fn doubt(case: &Case, tallies: &[Tally]) -> Option<&'static str> {
    if case.is_alone() {
        return Some(match tallies.first() {
            Some(first) if first.has(Strength::Medium) => {
                "With nothing to compare, no change is known. The error points at these"
            }
            _ => "With nothing to compare, no change is known, and the error names no package",
        });
    }
    let Some(first) = tallies.first() else {
        if case.builds.old.is_inferred() {
            return Some(
                "That day would have given the same packages: try an earlier one, or look at the source",
            );
        }
        if case
            .diff
            .known()
            .any(|change| case.scene.iter().any(|it| it.rules_out(case.experts, change)))
        {
            return Some(
                "No change that the logs show bears on this error: look at the source, or at what they omit",
            );
        }
        return Some(
            "Nothing that both logs show has changed: look at the source, or at what they omit",
        );
    };

    if !first.has(Strength::Medium)
        && case.is_assertion()
        && case.contrast.same_commit() != Some(true)
    {
        return Some(
            "The logs cannot tell: the failed assertion names no change. Look at the source first",
        );
    }
    if !first.has(Strength::Medium) {
        return Some(
            "The logs cannot tell: nothing that is new in them points plainly at a change",
        );
    }
    if !first.is_strong() {
        return Some("The logs cannot tell: the evidence for each of these is indirect");
    }
    if may_be_a_mistake(case, first) {
        return Some(
            "The source changed too, and a mistake in it would give the same error: look there first",
        );
    }
    let rival = tallies.get(1);
    let lead = if rival.is_some_and(Tally::is_strong) { LEAD_OVER_STRONG } else { LEAD };
    if first.worth() < rival.map_or(0, Tally::worth) + lead * 100 {
        return Some("The logs cannot tell: the evidence fits more than one change");
    }
    let is_untried = case.breakdown.is_some_and(|breakdown| {
        let forward = &case.builds.forward;
        let is_noisy = |twin| case.builds.old.behaviour.cut_steps.contains(&twin);
        !forward.is_comparable(breakdown.step)
            && !forward.twin_id(breakdown.step).is_some_and(is_noisy)
    });
    (is_untried && case.builds.old.origin == Origin::Log).then_some(
        "The old build did not get through the step that failed, so it may never have worked",
    )
}

/// Whether new code that misuses the suspect, or the language, would leave the same evidence.
fn may_be_a_mistake(case: &Case, first: &Tally) -> bool {
    let is_about_source = case.main_clues().any(|clue| {
        let speakers = [Speaker::Compiler, Speaker::Linker, Speaker::BuildSystem];
        clue.symptom.is_error() && speakers.contains(&clue.symptom.speaker)
    });
    let is_gone = case.candidate(first.id).change().new.present().is_none();
    let mut strong = first.evidence.iter().filter(|it| it.strength() == Strength::Strong);
    case.contrast.same_commit() == Some(false)
        && is_about_source
        && !is_gone
        && strong.all(|it| FIT_A_MISTAKE.contains(&it.rule))
}

fn suspect(case: &Case, tally: &Tally) -> Suspect {
    let candidate = case.candidate(tally.id);
    // Lesser reasons add nothing to read beside a real one.
    let least = if tally.has(Strength::Medium) { tally.evidence[0].worth() / 10 } else { 0 };
    let mut said = BTreeSet::new();
    let mut ordered: Vec<&Evidence> = tally.evidence.iter().collect();
    ordered.sort_by_key(|evidence| Reverse(evidence.strength()));
    let shown = ordered.into_iter().filter(|evidence| {
        let is_filler = evidence.rule == Rule::StepSize
            && (tally.has(Strength::Medium)
                || (tally.has(Strength::Weak) && candidate.change().bump().is_none()));
        evidence.worth() >= least && !is_filler && said.insert(evidence.reason().text)
    });
    let reasons = shown.take(MOST_REASONS).map(Evidence::reason).collect();
    let path = lineage::path(case, candidate.change());
    let mut origin = lineage::origin(case, candidate.change(), &path);
    origin.retain(|sentence| !said.contains(&sentence.text));
    Suspect {
        change: candidate.change().clone(),
        confidence: Confidence::Possible,
        reasons,
        origin,
        path,
        remedy: remedy(case, tally),
        baseline: case.builds.old.origin,
    }
}

/// Weak evidence is no reason to pin. With no baseline, the evidence must be strong, and must say
/// that this release has too little rather than that it wants too much.
fn remedy(case: &Case, tally: &Tally) -> Option<Remedy> {
    let candidate = case.candidate(tally.id);
    if !case.is_alone() {
        return tally.has(Strength::Medium).then(|| case.diff.remedy(candidate))?;
    }
    let change = candidate.change();
    let fact = change.new.present().filter(|fact| fact.is_pinned() != Some(true))?;
    let blames = |it: &Evidence| it.strength() == Strength::Strong && it.rule != Rule::NeedsMissing;
    let hold_back = || change.kind.rules.hold_back(&change.name, fact.value.text()?);
    tally.evidence.iter().any(blames).then(hold_back)?
}
