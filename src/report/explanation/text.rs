//! Suspects and behaviour as text.

use crate::explain::{Conclusion, Confidence, Explanation, Failure, Reason, Strength, Suspect};
use crate::model::{Location, Origin, Snapshot};
use crate::report::outline::{Citation, file_names};
use crate::report::page::{self, BAD, DIM, GOOD, HEADING, Page, styled};
use crate::text::clip;

/// How many characters of a step's name, and of a message in a list, are shown.
const STEP_WIDTH: usize = 70;
const MESSAGE_WIDTH: usize = 200;

/// The top of `diff`: the two outcomes, the error, and the suspects.
pub fn verdict(page: &mut Page, explanation: &Explanation, old: &Snapshot, new: &Snapshot) {
    let logs = Logs { old, new };
    let place = explanation.failure.as_ref().map(|failure| logs.failing_step(failure));
    // Citations say `old` and `new` where the file names would not do.
    let sides = if file_names(old, new).is_some() { ["", ""] } else { ["old  ", "new  "] };
    for (side, (build, place)) in sides.into_iter().zip([(old, None), (new, place)]) {
        if build.origin == Origin::Log {
            let outcome = page::outcome(build.outcome);
            let job = build.chosen_job.as_ref().map(|job| format!(" (job `{}`)", job.name));
            let (job, place) = (job.unwrap_or_default(), place.unwrap_or_default());
            page.line(format!("{side}{}{job}: {outcome}{place}", build.name));
        }
    }
    if let Some(failure) = &explanation.failure {
        for (prefix, error) in [("", &failure.error), ("raised as ", &failure.raised_as)] {
            let Some(error) = error else { continue };
            let text = format!("  {prefix}{}", clip(&error.text, MESSAGE_WIDTH));
            page.line(logs.cited(text, None, Some(error.at)));
        }
    }
    if let Some(commits) = explanation.contrast.commit_sentence() {
        page.line(logs.sentence("", &commits));
    }
    page.end_of_answer();
    conclusion(page, explanation, &logs);
}

/// Warnings, tests, steps and features that differ.
pub fn behaviour(page: &mut Page, explanation: &Explanation, old: &Snapshot, new: &Snapshot) {
    let logs = Logs { old, new };

    for topic in explanation.topics() {
        page.heading(topic.title, &topic.summary);
        page.list(topic.lines.iter().map(|line| {
            logs.cited(format!("  {}", clip(&line.text, MESSAGE_WIDTH)), line.old_at, line.new_at)
        }));
    }
}

/// Text diffs of the configuration that both logs print.
pub fn printed_files(page: &mut Page, explanation: &Explanation, old: &Snapshot, new: &Snapshot) {
    for file in &explanation.contrast.files {
        let summary = Logs { old, new }.cited(file.summary(), Some(file.old_at), Some(file.new_at));
        page.heading(&file.path, &summary);
        page.minor_list(file.diff.lines().map(|line| {
            let style = match line.bytes().next() {
                Some(b'+') => GOOD,
                Some(b'-') => BAD,
                _ => DIM,
            };
            format!("  {}", styled(style, clip(line.trim_end(), MESSAGE_WIDTH)))
        }));
    }
}

fn conclusion(page: &mut Page, explanation: &Explanation, logs: &Logs) {
    if explanation.summary.is_none() && explanation.suspects.is_empty() {
        return;
    }
    page.heading(explanation.conclusion.title(), "");
    if let Some(summary) = &explanation.summary {
        page.line(logs.sentence("  ", summary));
    }
    let (likely, possible): (Vec<_>, Vec<_>) =
        explanation.suspects.iter().partition(|suspect| suspect.confidence == Confidence::Likely);
    likely.iter().for_each(|suspect| logs.write_suspect(page, suspect));
    page.end_of_answer();
    if possible.is_empty() {
        return;
    }
    let is_open = explanation.conclusion == Conclusion::Unclear;
    page.heading(if is_open { "Possible causes" } else { "Less likely" }, "");
    let (first, others) = possible.split_at(usize::from(is_open));
    for suspect in first {
        logs.write_suspect(page, suspect);
        page.end_of_answer();
    }
    page.list(others.iter().map(|suspect| {
        if is_open && suspect.has(Strength::Medium) {
            logs.suspect(suspect).join("\n")
        } else {
            logs.in_brief(suspect)
        }
    }));
}

struct Logs<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
}

impl Logs<'_> {
    /// A short screen keeps the change, its strongest reason and what to try.
    fn write_suspect(&self, page: &mut Page, suspect: &Suspect) {
        let minor = 2..=suspect.reasons.len() + suspect.origin.len();
        for (at, line) in self.suspect(suspect).into_iter().enumerate() {
            if minor.contains(&at) { page.aside(line) } else { page.line(line) }
        }
    }

    fn suspect(&self, suspect: &Suspect) -> Vec<String> {
        let title = format!("  {}", styled(HEADING, suspect.title()));
        let mut lines = vec![self.cited(title, suspect.change.old.at(), suspect.change.new.at())];
        let reasons = suspect.reasons.iter().chain(&suspect.origin);
        lines.extend(reasons.map(|reason| self.sentence("    ", reason)));
        lines.extend(suspect.remedy.iter().map(|remedy| format!("    try: {remedy}")));
        lines
    }

    /// On one line, for a suspect that is not worth trying first.
    fn in_brief(&self, suspect: &Suspect) -> String {
        let title = format!("  {}", styled(HEADING, suspect.title()));
        let reason = suspect.reasons.first();
        let why = reason.map(|reason| format!(": {}", reason.text)).unwrap_or_default();
        let remedy = suspect.remedy.as_ref().map(|remedy| format!("; try: {remedy}"));
        let (old_at, new_at) = match reason.filter(|reason| reason.new_at.is_some()) {
            Some(reason) => (reason.old_at, reason.new_at),
            None => (suspect.change.old.at(), suspect.change.new.at()),
        };
        self.cited(title + &why + &remedy.unwrap_or_default(), old_at, new_at)
    }

    fn failing_step(&self, failure: &Failure) -> String {
        if failure.step.is_empty() {
            return String::new();
        }
        self.cited(
            format!(" in `{}`", clip(&failure.step, STEP_WIDTH)),
            None,
            Some(failure.step_at),
        )
    }

    fn sentence(&self, indent: &str, reason: &Reason) -> String {
        self.cited(format!("{indent}{}", reason.text), reason.old_at, reason.new_at)
    }

    fn cited(&self, text: String, old_at: Option<Location>, new_at: Option<Location>) -> String {
        let citations = Citation::pair(self.old, self.new, [old_at, new_at]);
        let labels: Vec<&str> = citations.iter().map(|citation| citation.label.as_str()).collect();
        if labels.is_empty() { text } else { format!("{text}  {}", styled(DIM, labels.join(" "))) }
    }
}
