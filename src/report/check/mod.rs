//! The reports of `check`, and the wording that they share.

mod advice;
pub mod github;
pub mod json;
pub mod junit;
mod rows;

use super::document::{Block, Document, Form, List, Priority, Tone};
use crate::lockfile::Formats;
use crate::model::{Outcome, Sequel, Snapshot};
use crate::policy::{Status, Subject, Verdict};
use crate::text::{clip, count, name_of};

/// How many characters of the list of jobs are shown.
const JOBS_WIDTH: usize = 200;

/// What the file after `--lock` is, which decides how a change is accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LockFile {
    /// `builddrift lock` wrote it, and may write it again.
    Export,
    /// A log, while the build is a lock.
    Swapped,
    Other,
}

/// Everything that a report on one check says.
pub struct Check<'a> {
    pub lock: Option<&'a Snapshot>,
    pub lock_file: LockFile,
    pub formats: &'a Formats,
    pub build: &'a Snapshot,
    pub verdict: &'a Verdict,
    /// The build, as a command names it.
    pub argument: &'a str,
    /// The flags that chose which part of the build was read, for a command to repeat.
    pub selection: &'a [String],
}

impl<'a> Check<'a> {
    pub fn document(&self) -> Document<'a> {
        let Verdict { warnings, allowed, unused, .. } = self.verdict;
        let tone = if self.verdict.status() == Status::Pass { Tone::Good } else { Tone::Bad };
        let answer = tone.of(self.word()) + ": " + self.headline();
        let title = format!("check: {}", self.word());
        let headline = match self.verdict.status() {
            Status::Pass => "The check passes",
            Status::Drift => "The check fails",
            Status::Unverified => "The build is not verified",
        };
        let mut document = Document::new(&title, &self.build.name, headline);
        document.say(answer);
        let notes = self.notes().into_iter().map(|note| Tone::Muted.of(note));
        document.list(List::essential(Form::Sentences, notes));
        document.list(List::new(Form::Sentences, unused).with(Priority::Warned));
        let (denied, unverified) = self.failures();
        for (title, rows, priority) in [
            ("Fails the check", denied, Priority::Major),
            ("Unverified", unverified, Priority::Major),
            ("Warnings", self.rows(warnings), Priority::Major),
            ("Allowed", self.rows(allowed), Priority::Minor),
        ] {
            document.section(title, "", List::new(rows::TABLE, rows).with(priority));
        }
        for step in self.advice() {
            document.push(Block::Space);
            document.say(step.title);
            document.list(List::new(Form::Commands, step.lines));
        }
        document
    }

    fn word(&self) -> String {
        name_of(self.verdict.status())
    }

    /// The answer, worded to follow [`Check::word`].
    fn headline(&self) -> String {
        let Verdict { violations, warnings, allowed, compared, .. } = self.verdict;
        let build = &self.build.name;
        let lock = self.lock.map_or("the policy", |lock| &lock.name);
        let changes = self.verdict.drift().count();
        let counted = |is_counted: fn(&Subject) -> bool| {
            violations.iter().filter(|it| is_counted(&it.subject)).count()
        };
        let findings = counted(|it| matches!(it, Subject::Finding(_)));
        let unmet = counted(|it| matches!(it, Subject::Unmet(_)));
        match self.verdict.status() {
            Status::Pass if self.lock.is_none() => format!("{build} meets the policy"),
            Status::Pass if warnings.is_empty() && allowed.is_empty() => {
                format!("{build} has no drift from {lock} ({} compared)", count(*compared, "fact"))
            }
            Status::Pass => {
                format!(
                    "{build} has no drift from {lock} that the policy denies ({} compared)",
                    count(*compared, "fact")
                )
            }
            Status::Unverified if self.verdict.selects_nothing => {
                format!("--only selects nothing in {build} or {lock}")
            }
            Status::Unverified => {
                format!("{build} does not show enough to be checked against {lock}")
            }
            Status::Drift => {
                let parts = [
                    (changes, format!("{} from {lock}", count(changes, "change"))),
                    (findings, format!("{} that the policy denies", count(findings, "finding"))),
                    (unmet, count(unmet, "unmet requirement")),
                ];
                let parts: Vec<_> =
                    parts.into_iter().filter(|it| it.0 > 0).map(|it| it.1).collect();
                format!("{build} has {}", parts.join(", and "))
            }
        }
    }

    fn is_cut(&self) -> bool {
        self.build.steps.iter().any(|step| step.sequel == Sequel::Cut)
    }

    /// What was not checked, and why.
    fn notes(&self) -> Vec<String> {
        let Some(lock) = self.lock else { return Vec::new() };
        let mut notes = Vec::new();
        if self.lock_file == LockFile::Swapped {
            notes.push(format!(
                "The arguments look swapped: {} is a lock and {} is a log. The build comes first, and the lock after --lock.",
                self.build.name, lock.name
            ));
        }
        if !self.verdict.jobs.is_empty() {
            notes.push(format!(
                "{} has no jobs, so each of these was checked against it: {}. --job picks one.",
                lock.name,
                clip(&self.verdict.jobs.join(", "), JOBS_WIDTH)
            ));
        }
        if !self.verdict.unlocked_jobs.is_empty() {
            notes.push(format!(
                "Not checked, as {} lacks these jobs: {}. `builddrift lock` with --job adds one.",
                lock.name,
                clip(&self.verdict.unlocked_jobs.join(", "), JOBS_WIDTH)
            ));
        }
        let ending = match self.build.outcome {
            Outcome::Cancelled => Some("was cancelled"),
            Outcome::Failure => Some("failed"),
            Outcome::Success | Outcome::Unknown => None,
        };
        notes
            .extend(ending.map(|ending| {
                format!("The build {ending}; only its environment is checked here.")
            }));
        let cuts = self.build.harmless_cuts.iter();
        notes.extend(cuts.map(|cut| format!("The build was read only in part: {cut}.")));
        if self.is_cut() && self.verdict.status() == Status::Unverified {
            notes.push("The log's last line has no end, so it may be cut short.".to_owned());
        }
        for blind in [self.build, lock] {
            let kinds = self.verdict.skipped.iter().filter(|kind| !blind.can_know(**kind));
            let kinds: Vec<String> = kinds.map(|kind| format!("{}s", kind.noun)).collect();
            if !kinds.is_empty() {
                notes.push(format!(
                    "Skipped, as {} cannot know them: {}.",
                    blind.name,
                    kinds.join(", ")
                ));
            }
        }
        if self.verdict.unlocked > 0 {
            let facts = count(self.verdict.unlocked, "fact");
            notes.push(format!(
                "Not checked: {facts} of the build that {} does not state.",
                lock.name
            ));
        }
        notes
    }
}
