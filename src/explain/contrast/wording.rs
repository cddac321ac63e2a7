//! The differences in behaviour as titled sentences, for every format of report.

use super::{Contrast, FileChange, Presence, StepChange, StepStatus, SymptomGroup};
use crate::explain::Reason;
use crate::model::{Location, Severity};
use crate::text::{clip, count};

/// How many characters of a step's name, and of its changed arguments, a sentence quotes.
const NAME_WIDTH: usize = 60;
const ARGUMENTS_WIDTH: usize = 100;

/// One way in which the behaviour differs.
#[derive(Debug, Clone, PartialEq)]
pub struct Topic {
    pub title: &'static str,
    /// Such as `3 new, 1 gone`. May be empty.
    pub summary: String,
    pub lines: Vec<Reason>,
}

impl Contrast {
    /// Only those that differ, the weightiest first. The commits and printed files are apart.
    pub fn topics(&self) -> Vec<Topic> {
        let not_compared = self.not_compared.clone();
        let topics = [
            self.symptom_topic("Errors", Severity::Error),
            self.test_topic(),
            self.symptom_topic("Warnings", Severity::Warning),
            self.feature_topic(),
            self.output_topic(),
            self.step_topic(),
            Topic { title: "Not compared", summary: String::new(), lines: not_compared },
        ];
        topics.into_iter().filter(|topic| !topic.lines.is_empty()).collect()
    }

    /// Whether the source moved, if both logs say.
    pub fn commit_sentence(&self) -> Option<Reason> {
        let (old, new) = self.commits.as_ref()?;
        let short = |commit: &str| commit.chars().take(10).collect::<String>();
        let text = if self.same_commit()? {
            format!("Same commit ({}), so only the environment moved", short(&new.text))
        } else {
            format!("The source changed too: commit {} → {}", short(&old.text), short(&new.text))
        };
        Some(Reason::new(text, Some(old.at), Some(new.at)))
    }

    fn symptom_topic(&self, title: &'static str, severity: Severity) -> Topic {
        let groups = || self.symptoms.iter().filter(move |group| group.severity == severity);
        let total = |presence| groups().filter(|g| g.presence == presence).map(|g| g.count).sum();
        let line = |group: &SymptomGroup| {
            let times = if group.count > 1 { format!(" ×{}", group.count) } else { String::new() };
            let word = if group.presence == Presence::New { "new" } else { "gone" };
            sided(format!("{word}{times}: {}", group.text), group.presence, group.at)
        };
        let summary = tally(&[(total(Presence::New), "new"), (total(Presence::Gone), "gone")]);
        Topic { title, summary, lines: groups().map(line).collect() }
    }

    fn test_topic(&self) -> Topic {
        let totals = self.totals.iter().map(|change| {
            let (old, new) = (&change.old, &change.new);
            let text = format!("{}: {} → {}", new.runner, old.totals, new.totals);
            Reason::new(text, Some(old.at), Some(new.at))
        });
        let tests = self.tests.iter().map(|test| {
            let words =
                if test.presence == Presence::New { "now fails" } else { "no longer fails" };
            sided(format!("{words}: {}", test.name), test.presence, test.at)
        });
        let failing = self.tests.iter().filter(|test| test.presence == Presence::New).count();
        let summary =
            tally(&[(failing, "newly failing"), (self.tests.len() - failing, "no longer failing")]);
        Topic { title: "Tests", summary, lines: totals.chain(tests).collect() }
    }

    fn feature_topic(&self) -> Topic {
        let lines = self.features.iter().map(|feature| {
            let state = if feature.enabled { "off → on" } else { "on → off" };
            let reason = feature.reason.as_ref().map(|reason| format!(" ({reason})"));
            let text = format!("{}: {state}{}", feature.name, reason.unwrap_or_default());
            Reason::new(text, Some(feature.old_at), Some(feature.new_at))
        });
        Topic { title: "Features", summary: String::new(), lines: lines.collect() }
    }

    fn output_topic(&self) -> Topic {
        let lines = self.output.iter().flat_map(|change| {
            let gone = change.gone.iter().map(|line| ("was", Presence::Gone, line));
            let new = change.new.iter().map(|line| ("now", Presence::New, line));
            gone.chain(new).map(|(word, presence, line)| {
                sided(format!("{word}: {}", line.text.trim()), presence, line.at)
            })
        });
        let summary = match self.output.as_slice() {
            [only] if only.step.is_empty() => String::new(),
            [only] => format!("of `{}`", clip(&only.step, NAME_WIDTH)),
            several => format!("of {}", count(several.len(), "step")),
        };
        Topic { title: "Other output", summary, lines: lines.collect() }
    }

    fn step_topic(&self) -> Topic {
        let with = |wanted: fn(&StepChange) -> bool| self.steps.iter().filter(move |s| wanted(s));
        let slower = with(|step| step.slowdown().is_some());
        let changed = with(StepChange::has_new_arguments);
        let added = with(|step| step.status == StepStatus::Added);
        let removed = with(|step| step.status == StepStatus::Removed);
        let summary = tally(&[
            (slower.clone().count(), "much slower"),
            (changed.clone().count(), "with other arguments"),
            (added.clone().count(), "added"),
            (removed.clone().count(), "removed"),
        ]);
        let named =
            |word, step: &StepChange| format!("{word}: {}", clip(&step.name, ARGUMENTS_WIDTH));
        let lines = (slower.map(|step| (step, slowdown(step))))
            .chain(changed.map(|step| (step, arguments(step))))
            .chain(added.map(|step| (step, named("added", step))))
            .chain(removed.map(|step| (step, named("removed", step))))
            .map(|(step, text)| {
                Reason::new(text, step.old.map(|run| run.at), step.new.map(|run| run.at))
            });
        Topic { title: "Steps", summary, lines: lines.collect() }
    }
}

impl FileChange {
    /// `3 lines added, 1 removed`.
    pub fn summary(&self) -> String {
        let lines = |sign| self.diff.lines().filter(|line| line.starts_with(sign)).count();
        format!("{} added, {} removed", count(lines('+'), "line"), lines('-'))
    }
}

fn slowdown(step: &StepChange) -> String {
    let (old, new) = step.slowdown().unwrap_or_default();
    format!("slower: `{}` took {old:.0} s → {new:.0} s", clip(&step.name, NAME_WIDTH))
}

fn arguments(step: &StepChange) -> String {
    let quoted = |words: &[String]| format!("`{}`", clip(&words.join(" "), ARGUMENTS_WIDTH));
    let (removed, added) = (&step.removed_arguments, &step.added_arguments);
    let change = match (removed.is_empty(), added.is_empty()) {
        (true, _) => format!("now with {}", quoted(added)),
        (_, true) => format!("now without {}", quoted(removed)),
        _ => format!("{} → {}", quoted(removed), quoted(added)),
    };
    match &step.changed_program {
        Some(program) => format!("{}: {change}", clip(program, NAME_WIDTH)),
        None => format!("the step that runs {}: {change}", clip(&step.program, NAME_WIDTH)),
    }
}

fn sided(text: String, presence: Presence, at: Location) -> Reason {
    match presence {
        Presence::New => Reason::new(text, None, Some(at)),
        Presence::Gone => Reason::new(text, Some(at), None),
    }
}

fn tally(counts: &[(usize, &str)]) -> String {
    let stated = counts.iter().filter(|(count, _)| *count > 0);
    stated.map(|(count, words)| format!("{count} {words}")).collect::<Vec<_>>().join(", ")
}
