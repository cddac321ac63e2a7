//! The reports of `bisect`.

pub mod json;
mod layout;

pub use layout::document;

use crate::bisect::{Conclusion, End, Error, Experiment, Options, Verdict};
use crate::diff::Diff;
use crate::model::{Remedy, Snapshot};
use crate::text::{count, tidy_string};

/// Everything that a report on an experiment says.
pub struct Bisection<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
    pub diff: &'a Diff,
    pub options: &'a Options,
    pub experiment: &'a Experiment,
}

impl Bisection<'_> {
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
            Conclusion::NewDoesNotFail => {
                format!(
                    "the command {result} in the new environment, so the failure is not reproduced"
                )
            }
            Conclusion::OldDoesNotPass if plan.candidates.is_empty() => {
                "the command fails, but the old and new Python environments are the same".to_owned()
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
        let Experiment { conclusion, plan, stray_script, .. } = self.experiment;
        let advice = match (conclusion, stray_script) {
            (Conclusion::Proved(_), _) => return None,
            (Conclusion::Stopped(Error::Installer(refusal)), _) => refusal.next_step?,
            (Conclusion::Stopped(_), _) => return None,
            (Conclusion::Unsteady, _) => {
                "Either it is flaky (use --repeat), or it reuses what an earlier run left behind \
                 (make it start clean)."
            }
            (_, Some(script)) => &format!(
                "{} is not in the rebuilt environment, and may have used another Python.",
                script.display()
            ),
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
    fn command(&self) -> String {
        let words = [&self.options.program].into_iter().chain(&self.options.arguments);
        let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
        let joined = shlex::try_join(words.iter().map(AsRef::as_ref));
        tidy_string(&joined.unwrap_or_else(|_| words.join(" ")))
    }

    /// The two commits, where both are known and differ.
    fn commits(&self) -> Option<(&str, &str)> {
        let (old, new) = (&self.old.commit.as_ref()?.text, &self.new.commit.as_ref()?.text);
        (!old.starts_with(new) && !new.starts_with(old)).then_some((old, new))
    }
}
