//! Changes and symptoms → suspects.
//!
//! A [`Contrast`] says how two builds behaved differently, and a [`Failure`] where the new one
//! stopped. The symptoms to be explained are clues, and the things that changed are candidates;
//! together they make a [`Case`]. Each [`Rule`] of evidence ties a clue to a candidate, and each
//! ecosystem's [`Expert`] says whose files and names are whose, and brings rules of its own.
//! `rank` adds the evidence up to an [`Explanation`] with its [`Suspect`]s.
//!
//! So for `No module named 'yaml'`, Python's expert knows that `pyyaml` supplies the module, the
//! rule `missing-module` finds that candidate gone, and with no rival it is the likely cause.

mod candidate;
mod case;
mod clue;
pub mod contrast;
mod elsewhere;
mod evidence;
pub mod expert;
mod failure;

pub mod lineage;
pub mod mention;
mod owner;
pub mod programs;
mod rank;
mod research;
mod unlisted;

use schemars::JsonSchema;
use serde::Serialize;

use crate::diff::Diff;
use crate::model::{Change, Location, Origin, Remedy, Snapshot, Symptom};
use case::Case;
pub use contrast::Contrast;
pub use evidence::{Rule, Strength};
pub use expert::{Expert, Experts};
pub use failure::Failure;
pub use lineage::Link;
pub use research::Research;

/// How two builds behaved differently, and which changes may be why.
#[derive(Debug, Clone, Default)]
pub struct Explanation {
    /// Where and how the new build failed, if it did.
    pub failure: Option<Failure>,
    pub conclusion: Conclusion,
    /// The conclusion in plain words. There is none for a likely cause, which speaks for itself.
    pub summary: Option<Reason>,
    /// Best first, one for each thing.
    pub suspects: Vec<Suspect>,
    /// Every candidate, best first, whether or not it is a suspect.
    pub standings: Vec<rank::Standing>,
    pub contrast: Contrast,
}

/// What the two logs come to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    /// The first suspect is the likely cause.
    LikelyCause,
    /// The behaviour changed, and the logs do not settle why.
    Unclear,
    /// The error points at the project's source or data, the network or the machine.
    NotEnvironment,
    /// Nothing got worse in the steps that both builds ran.
    NothingNew,
    /// An input shows no behaviour, or a build stopped too early to tell.
    #[default]
    NotCompared,
}

/// A change that may explain the new behaviour.
#[derive(Debug, Clone)]
pub struct Suspect {
    pub change: Change,
    pub confidence: Confidence,
    /// Strongest first.
    pub reasons: Vec<Reason>,
    /// The requirements that lead from what the project asked for to this package.
    pub path: Vec<Link>,
    /// How it got there, and which other change made it move.
    pub origin: Vec<Reason>,
    /// The pin or flag to try. There is none without evidence.
    pub remedy: Option<Remedy>,
    /// What the build was compared with, and so how well the old side is known.
    pub baseline: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    Likely,
    Possible,
}

/// A statement in plain words, with the lines that bear it out.
#[derive(Debug, Clone, PartialEq)]
pub struct Reason {
    pub text: String,
    pub old_at: Option<Location>,
    pub new_at: Option<Location>,
    /// How much it counts, if it is evidence against a change.
    pub strength: Option<Strength>,
    /// The rule that found it, if it is evidence against a change.
    pub rule: Option<Rule>,
}

impl Reason {
    pub fn new(
        text: impl Into<String>,
        old_at: Option<Location>,
        new_at: Option<Location>,
    ) -> Self {
        Reason { text: text.into(), old_at, new_at, strength: None, rule: None }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Reason::new(text, None, None)
    }

    pub fn in_new(text: impl Into<String>, at: Location) -> Self {
        Reason::new(text, None, Some(at))
    }
}

impl Suspect {
    /// Whether one of its reasons is at least this strong.
    pub fn has(&self, strength: Strength) -> bool {
        self.reasons.iter().any(|reason| reason.strength >= Some(strength))
    }

    /// `docutils 0.16 → 0.18`, with the kind where the name alone does not show it.
    pub fn title(&self) -> String {
        let change = &self.change;
        let scope = change.scope().map(|scope| format!(" (in {scope})")).unwrap_or_default();
        let state = match (self.baseline, change.new.stated()) {
            (Origin::Inferred { .. }, _) if change.old.fact().is_some() => {
                format!("{} (inferred)", change.transition())
            }
            (Origin::Nothing, _)
                if change.new.present().is_some() && change.new.text().is_none() =>
            {
                "(version not shown)".to_owned()
            }
            (_, Some(version)) if change.old.fact().is_none() && self.baseline != Origin::Log => {
                version
            }
            (_, None) if change.old.fact().is_none() && change.new.present().is_none() => {
                "(not listed)".to_owned()
            }
            _ => change.transition(),
        };
        format!("{} {state}{scope}", change.label())
    }
}

impl Conclusion {
    /// The heading over the summary and the suspects.
    pub fn title(self) -> &'static str {
        match self {
            Conclusion::LikelyCause => "Likely cause",
            Conclusion::Unclear => "No clear cause",
            Conclusion::NotEnvironment => "Probably not the environment",
            Conclusion::NothingNew => "Nothing to explain",
            Conclusion::NotCompared => "Behaviour not compared",
        }
    }
}

/// Where and how one build failed, with no other to compare it with.
pub fn failure(build: &Snapshot) -> Option<Failure> {
    let nothing = Snapshot::default();
    Some(failure::Breakdown::of(&contrast::Builds::new(&nothing, build)?)?.failure)
}

/// `old` may be any input. What is no log has no behaviour, so only a failure is explained from it.
pub fn explain(old: &Snapshot, new: &Snapshot, diff: &Diff, experts: &Experts) -> Explanation {
    explain_with(old, new, diff, &Research::default(), experts)
}

/// As [`explain`], with more to go on than the two inputs.
pub fn explain_with(
    old: &Snapshot,
    new: &Snapshot,
    diff: &Diff,
    research: &Research,
    experts: &Experts,
) -> Explanation {
    let Some(builds) = contrast::Builds::new(old, new) else { return Explanation::default() };
    let breakdown = failure::Breakdown::of(&builds);
    let contrast = match (old.origin, &breakdown) {
        (Origin::Log, _) => Contrast::of(&builds),
        (_, Some(_)) => Contrast::default(),
        (_, None) => return Explanation::default(),
    };
    let widened = unlisted::widen(diff, &builds, breakdown.as_ref(), experts);
    let case = Case::new(&builds, &widened, &contrast, breakdown.as_ref(), research, experts);
    let ranked = rank::conclude(&case);
    let failure = breakdown.map(|breakdown| breakdown.failure);
    Explanation { failure, contrast, ..ranked }
}

/// Whether two runs printed the same warning or error, though with other paths and numbers.
pub fn same_symptom(one: &Symptom, other: &Symptom) -> bool {
    contrast::identity(one) == contrast::identity(other)
}
