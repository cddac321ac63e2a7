//! What to do about a failed check: the pins that restore the old state, and the command that accepts the new.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Check, LockFile};
use crate::report::gaps;
use crate::text::shell::quoted;

use crate::model::{Change, Coverage, Gap, Origin, Remedy, Section, Snapshot};
use crate::policy::{Subject, file};

/// A sentence, and the lines to copy.
pub struct Advice {
    pub title: String,
    pub lines: Vec<String>,
}

impl Check<'_> {
    pub(super) fn advice(&self) -> Vec<Advice> {
        let violations = &self.verdict.violations;
        let mut steps = Vec::new();
        let mut say = |title: String, lines| steps.push(Advice { title, lines });
        if violations.iter().any(|judged| matches!(judged.subject, Subject::Finding(_))) {
            let title = format!(
                "To accept a finding, lower its level under [findings] in {}, or pass --ignore CODE/NAME.",
                file::NAME
            );
            say(title, Vec::new());
        }
        if violations.iter().any(|judged| matches!(judged.subject, Subject::Unproven(_))) {
            let title = "To verify a requirement, check the whole log of a fresh configure, or for a GPU target the file that was built. To pass without, add --allow-unverified.";
            say(title.to_owned(), Vec::new());
        }
        let missing = &self.verdict.missing_jobs;
        if !missing.is_empty() {
            let title = "To check one job alone, give its name with --job. If a job is gone for good, lock the logs of all the others again.";
            say(title.to_owned(), Vec::new());
        }
        if !self.verdict.selects_nothing
            && violations
                .iter()
                .filter(|it| matches!(it.subject, Subject::Unverified(_) | Subject::Blind(_)))
                .count()
                > missing.len()
        {
            let title = "To verify it, check a whole log of an install that is neither quiet nor cached, or the environment's folder. To pass without, add --allow-unverified.";
            say(title.to_owned(), Vec::new());
            let is_missed = |section: &Section| {
                violations.iter().any(|judged| {
                    matches!(&judged.subject, Subject::Unverified(change) if change.kind == section.kind)
                })
            };
            for hint in
                gaps::hints(self.build, |it| it.gap != Some(Gap::Unfinished) && is_missed(it))
            {
                say(hint, Vec::new());
            }
        }
        for (title, lines) in self.pins() {
            say(title, lines);
        }
        if let Some(command) = self.accept_command() {
            let is_new_file = self.lock.is_some_and(|lock| self.rewrite(lock).is_none());
            let loses_kinds = self.verdict.skipped.iter().any(|kind| !self.build.can_know(*kind));
            let then = match (is_new_file, loses_kinds) {
                (true, _) => ", and check against that lock",
                (false, true) => " (on the build's log instead, to keep the skipped kinds)",
                (false, false) => "",
            };
            let when = if self.verdict.drift().next().is_some() {
                "accept the new environment"
            } else {
                "drop from the lock what is gone for good"
            };
            let input = if self.argument == "-" { " on the same input" } else { "" };
            say(format!("To {when}, run this{input}{then}:"), vec![command]);
        }
        steps
    }

    /// What would undo each change, under the sentence that says where it goes.
    pub(super) fn pins(&self) -> Vec<(String, Vec<String>)> {
        let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for change in self.verdict.drift() {
            let (order, action, line) = undo(change);
            groups.entry((change.scope(), order, action)).or_default().push(line);
        }
        let titled = groups.into_iter().map(|((scope, _, action), lines)| {
            let place = scope.map(|scope| format!(" in {scope}")).unwrap_or_default();
            (format!("To restore the locked environment{place}, {action}:"), lines)
        });
        titled.collect()
    }

    /// `None` where a new lock would mend nothing, or would be made from a build that stopped short.
    pub(super) fn accept_command(&self) -> Option<String> {
        let lock = if self.lock_file == LockFile::Swapped { return None } else { self.lock? };
        let is_gone = self
            .verdict
            .violations
            .iter()
            .any(|judged| matches!(judged.subject, Subject::Unverified(_)));
        let is_whole = !self.is_cut()
            && self.build.sections.iter().all(|section| section.gap.is_none())
            && (lock.with_findings().is_none() || self.build.with_findings().is_some());
        let may_drop = is_gone && is_whole && self.verdict.missing_jobs.is_empty();
        (self.verdict.drift().next().is_some() || may_drop).then(|| {
            self.rewrite(lock).unwrap_or_else(|| self.command("lock", &["-o", "builddrift.lock"]))
        })
    }

    /// The command that brings this very lock up to date.
    fn rewrite(&self, lock: &Snapshot) -> Option<String> {
        let path = Path::new(&lock.name);
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        match (lock.origin, self.formats.target_of(path)) {
            (Origin::Log | Origin::Capture, _) => None,
            // One job's JSON would replace the other jobs'.
            (Origin::Saved, _)
                if is_json
                    && (lock.chosen_job.is_some() || !self.verdict.missing_jobs.is_empty()) =>
            {
                None
            }
            (Origin::Saved, _) if is_json => Some(format!(
                "{} > {}",
                self.command("show", &["--format", "json"]),
                quoted(&lock.name)
            )),
            (Origin::Saved, Some(target)) if target.is_own() => {
                self.relock(lock, &["-o", &lock.name])
            }
            (Origin::Saved, _) => self.relock(lock, &["--format", "toml", "-o", &lock.name]),
            _ if path.ends_with("uv.lock") => self.uv_command(),
            // One build's export would drop the other platforms' packages.
            _ if lock.sections.iter().any(|section| section.coverage == Coverage::Superset) => None,
            // An export would replace what its author wrote, and holds one job only.
            _ if self.lock_file != LockFile::Export || !self.verdict.jobs.is_empty() => None,
            (_, Some(target)) if !target.is_own() => {
                Some(self.command("lock", &["-o", &lock.name]))
            }
            _ => None,
        }
    }

    /// Where the build lacks some of the lock's jobs, each that drifted is locked alone.
    fn relock(&self, lock: &Snapshot, flags: &[&str]) -> Option<String> {
        let is_part = lock.jobs().are_several()
            && !(self.build.jobs().are_several() && self.verdict.missing_jobs.is_empty());
        if !is_part || self.verdict.drifted_jobs.is_empty() {
            return Some(self.command("lock", flags));
        }
        let jobs = self.verdict.drifted_jobs.iter();
        let commands = jobs.map(|job| self.command("lock", &[&["--job", job], flags].concat()));
        commands.reduce(|all, command| format!("{all} && {command}"))
    }

    /// uv can move a locked package's version. Any other change needs an edit of the project.
    fn uv_command(&self) -> Option<String> {
        let flag = |change: &Change| {
            if change.old.present().is_none() || change.variants().is_some() {
                return None;
            }
            Some(format!(" -P {}", quoted(&format!("{}=={}", change.name, change.new.text()?))))
        };
        let flags: String = self.verdict.drift().map(flag).collect::<Option<_>>()?;
        (!flags.is_empty()).then(|| format!("uv lock{flags}"))
    }

    fn command(&self, command: &str, flags: &[&str]) -> String {
        let selection = self.selection.iter().map(String::as_str);
        let words = ["builddrift", command, self.argument]
            .into_iter()
            .chain(selection)
            .chain(flags.iter().copied());
        words.map(quoted).collect::<Vec<_>>().join(" ")
    }
}

/// A place in the advice, what to do, and the line that does it for this change.
fn undo(change: &Change) -> (u8, String, String) {
    let remedy = change.remedy();
    let (order, action) = match &remedy {
        Remedy::Pin { installer: None, .. } => (0, "pin".to_owned()),
        Remedy::Pin { installer: Some(name), .. } => (1, format!("pin for {name}")),
        Remedy::Configure(_) => (2, "configure with".to_owned()),
        Remedy::Run(_) => (3, "run".to_owned()),
        Remedy::Restore(_) | Remedy::Drop(_) => (4, "do this".to_owned()),
    };
    (order, action, remedy.to_string())
}
