//! The reports of `bisect`.

mod fix;
pub mod json;
mod layout;
mod upstream;

pub use layout::document;
pub use upstream::bug_report;

use crate::bisect::{Conclusion, End, Error, Experiment, Fix, Options, Verdict};
use crate::diff::Diff;
use crate::model::{Origin, Remedy, Snapshot};
use crate::text::{count, tidy_string};

/// Everything that a report on an experiment says.
pub struct Bisection<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
    pub diff: &'a Diff,
    pub options: &'a Options,
    pub experiment: &'a Experiment,
    /// One for each further breakage that a fresh install brought.
    pub further: &'a [Experiment],
    /// Whether the fix's edits were made.
    pub is_written: bool,
}

impl<'a> Bisection<'a> {
    pub fn of(
        [old, new]: [&'a Snapshot; 2],
        diff: &'a Diff,
        options: &'a Options,
        experiment: &'a Experiment,
    ) -> Self {
        Bisection { old, new, diff, options, experiment, further: &[], is_written: false }
    }

    /// The last holds the constraints of all the experiments.
    pub fn fix(&self) -> Option<&'a Fix> {
        self.further.last().unwrap_or(self.experiment).sequel.fix.as_ref()
    }

    /// The conclusion in one sentence, without its capital and full stop.
    pub fn summary(&self) -> String {
        let Experiment { conclusion, plan, trials, .. } = self.experiment;
        let last = trials.last();
        let result = last.map_or("", |trial| trial.result());
        let end = last.map(|trial| &trial.run.end);
        if let (Conclusion::OldDoesNotPass, Some(End::NotStarted(reason))) = (conclusion, end) {
            return reason.clone();
        }
        match conclusion {
            Conclusion::Proved(cause) => {
                let of = count(plan.candidates.len(), "change");
                format!("the command passes with {} of {of} reverted", cause.len())
            }
            Conclusion::NewDoesNotFail if self.options.compare.is_some() && result == "passes" => {
                "the command writes the same in both environments, so the difference is not reproduced".to_owned()
            }
            Conclusion::OldDoesNotPass if let Origin::Inferred { day, .. } = self.old.origin => {
                format!("{day} is not green either: the command {result} with that day's packages")
            }
            Conclusion::Unsteady if self.options.compare.is_some() => {
                "one environment wrote one thing at first, and another later".to_owned()
            }
            Conclusion::NewDoesNotFail => {
                format!(
                    "the command {result} in the new environment, so the failure is not reproduced"
                )
            }
            Conclusion::OldDoesNotPass if plan.candidates.is_empty() => {
                "the command fails, but the old and new environments are the same".to_owned()
            }
            Conclusion::OldDoesNotPass if last.is_some_and(|old| old.verdict == Verdict::Bad) => {
                format!(
                    "the command {result} in the old environment too, so no change that bisect can revert is the cause"
                )
            }
            Conclusion::OldDoesNotPass => {
                format!("the command {result} in the old environment, where it has to pass")
            }
            Conclusion::Unsteady => {
                format!(
                    "the command failed in the new environment at first, and now {result} there"
                )
            }
            Conclusion::Stopped(Error::Interrupted) => {
                format!("interrupted after {}", count(trials.len(), "trial"))
            }
            Conclusion::Stopped(error) => error.to_string(),
        }
    }

    /// What to do next, without a proof.
    pub fn advice(&self) -> Option<String> {
        let Experiment { conclusion, plan, doubt, .. } = self.experiment;
        let advice = match (conclusion, doubt) {
            (Conclusion::Proved(_), _) => return None,
            (Conclusion::Stopped(Error::Installer(refusal)), _) => refusal.next_step?,
            (Conclusion::Stopped(_), _) => return None,
            (Conclusion::Unsteady, _) => {
                "Either it is flaky (use --repeat), or it reuses what an earlier run left behind \
                 (make it start clean)."
            }
            (_, Some(doubt)) => doubt,
            (Conclusion::OldDoesNotPass, _) if self.old.is_inferred() => {
                "Give an earlier day, or add --search-back to try ever earlier ones. If none passes, \
                 look at the project's own source."
            }
            (Conclusion::NewDoesNotFail, _) => {
                "Check that the command and the source are those that failed. For a warning in a \
                 green build use --fail-on, and for a flaky failure --repeat."
            }
            (Conclusion::OldDoesNotPass, _) if plan.departures.is_empty() => {
                "Look at the project's own source, and at what the command needs from this machine."
            }
            (Conclusion::OldDoesNotPass, _) => {
                "Look at the project's own source, and at the packages that are not as in the builds."
            }
        };
        Some(advice.to_owned())
    }

    /// The requirements that were proved to cure the failure.
    fn pins(&self) -> Vec<String> {
        let remedies = self.experiment.cause().into_iter().map(|candidate| &candidate.remedy);
        remedies.filter(|it| matches!(it, Remedy::Pin { .. })).map(Remedy::to_string).collect()
    }

    /// As it could be typed.
    pub fn command(&self) -> String {
        let words: Vec<_> =
            self.options.words().into_iter().map(|it| it.to_string_lossy()).collect();
        let joined = shlex::try_join(words.iter().map(AsRef::as_ref));
        tidy_string(&joined.unwrap_or_else(|_| words.join(" ")))
    }

    /// The two commits, where both are known and differ.
    fn commits(&self) -> Option<(&str, &str)> {
        let (old, new) = (&self.old.commit.as_ref()?.text, &self.new.commit.as_ref()?.text);
        (!old.starts_with(new) && !new.starts_with(old)).then_some((old, new))
    }
}
