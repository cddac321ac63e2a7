//! `diff --format markdown`, for a pull request or an issue: the answer first, then the lists.

use super::{Comparison, outline};
use crate::explain::{Confidence, Reason, Suspect};
use crate::model::{KeyTools, Location, Origin};
use crate::report::markdown::{Document, cell, code, prose, text};
use crate::report::outline::{Citation, Part};
use crate::report::releases;

/// A longer table is closed until the reader opens it.
const MOST_OPEN_ROWS: usize = 15;

pub fn render(comparison: &Comparison, key_tools: &KeyTools) -> String {
    let mut report = Report { comparison, document: Document::default() };
    report.outcomes();
    report.conclusion();
    outline::key_tools(comparison, key_tools).iter().for_each(|part| report.part(part));
    report.behaviour();
    outline::changes(comparison, key_tools).iter().for_each(|part| report.part(part));
    report.release_dates();
    report.printed_files();
    let closing = [outline::no_change(comparison), outline::not_compared(comparison)];
    closing.into_iter().flatten().for_each(|line| report.document.paragraph(text(line)));
    report.document.finish()
}

struct Report<'a> {
    comparison: &'a Comparison<'a>,
    document: Document,
}

impl Report<'_> {
    fn outcomes(&mut self) {
        let Comparison { old, new, explanation, .. } = self.comparison;
        let failure = explanation.failure.as_ref();
        let step = failure.filter(|failure| !failure.step.is_empty()).map(|failure| {
            self.cited(format!(" in {}", code(&failure.step)), None, Some(failure.step_at))
        });
        let builds = [("old", old, None), ("new", new, step)].map(|(side, build, step)| {
            let outcome =
                (build.origin == Origin::Log).then(|| format!(", **{}**", build.outcome.word()));
            format!(
                "{side}: {}{}{}",
                code(&build.name),
                outcome.unwrap_or_default(),
                step.unwrap_or_default()
            )
        });
        let commits = explanation.contrast.commit_sentence().map(|commits| self.sentence(&commits));
        self.document.heading(2, "builddrift diff");
        self.document.list(builds.into_iter().chain(commits));
        let errors = failure.into_iter().flat_map(|failure| [&failure.error, &failure.raised_as]);
        for error in errors.flatten() {
            self.document
                .block("text", &format!("{}  ({})", error.text, new.cite_within(error.at)));
        }
    }

    fn conclusion(&mut self) {
        let explanation = self.comparison.explanation;
        if explanation.summary.is_none() && explanation.suspects.is_empty() {
            return;
        }
        self.document.heading(3, explanation.conclusion.title());
        if let Some(summary) = &explanation.summary {
            self.document.paragraph(self.sentence(summary));
        }
        let suspects: Vec<String> =
            explanation.suspects.iter().map(|suspect| self.suspect(suspect)).collect();
        self.document.list(suspects);
    }

    fn suspect(&self, suspect: &Suspect) -> String {
        let title = match suspect.confidence {
            Confidence::Likely => format!("**{}**", cell(suspect.title().trim())),
            Confidence::Possible => format!("possibly {}", cell(suspect.title())),
        };
        let mut lines = vec![self.cited(title, suspect.change.old.at(), suspect.change.new.at())];
        lines.extend(
            suspect.reasons.iter().chain(&suspect.origin).map(|reason| self.sentence(reason)),
        );
        lines.extend(
            suspect.remedy.iter().map(|remedy| format!("try: {}", code(&remedy.to_string()))),
        );
        lines.join("\n  - ")
    }

    fn behaviour(&mut self) {
        for topic in self.comparison.explanation.topics() {
            self.title(topic.title, &topic.summary);
            let lines: Vec<String> = topic.lines.iter().map(|line| self.sentence(line)).collect();
            self.document.list(lines);
        }
    }

    fn part(&mut self, part: &Part) {
        self.title(&part.title, &part.summary);
        let rows = part.rows.iter().map(|row| {
            [&row.name, &row.value, &row.note, &labels(&row.citations)].map(cell).to_vec()
        });
        let table =
            |document: &mut Document| document.table(&["Name", "Change", "Note", "Lines"], rows);
        if part.is_essential || part.rows.len() <= MOST_OPEN_ROWS {
            table(&mut self.document);
        } else {
            self.document.folded(&format!("{} rows", part.rows.len()), table);
        }
    }

    fn release_dates(&mut self) {
        let Some(dates) = self.comparison.dates else { return };
        let plain = releases::plain(dates);
        if !plain.is_empty() {
            self.document.block("text", &plain);
        }
    }

    fn printed_files(&mut self) {
        for file in &self.comparison.explanation.contrast.files {
            self.title(&file.path, &file.summary());
            self.document.block("diff", &file.diff);
        }
    }

    fn title(&mut self, title: &str, summary: &str) {
        self.document.heading(3, cell(title));
        if !summary.is_empty() {
            self.document.paragraph(text(summary));
        }
    }

    fn sentence(&self, reason: &Reason) -> String {
        self.cited(prose(&reason.text), reason.old_at, reason.new_at)
    }

    fn cited(&self, markdown: String, old: Option<Location>, new: Option<Location>) -> String {
        match labels(&outline::citations(self.comparison, old, new)) {
            labels if labels.is_empty() => markdown,
            labels => format!("{markdown} ({})", text(labels)),
        }
    }
}

fn labels(citations: &[Citation]) -> String {
    citations.iter().map(|citation| citation.label.as_str()).collect::<Vec<_>>().join(" ")
}
