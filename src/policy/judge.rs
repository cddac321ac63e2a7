//! Applies a policy to a build.

use std::collections::BTreeSet;

use super::jobs::within;
use super::pattern::codes;
use super::{Allowance, Judged, Level, Pattern, Policy, Rule, Subject, Verdict, earned, noise};
use crate::diff::Diff;
use crate::findings::{self, Code, Finding};
use crate::model::{Change, ChangeKind, Kind, Role, Section, Side, Snapshot, Value};
use crate::text::tidy_string;

impl Policy {
    /// With no lock, only the build's findings and what is required of it are judged.
    pub fn judge(&self, lock: Option<&Snapshot>, build: &Snapshot) -> Verdict {
        let mut verdict = Verdict::default();
        if let Some(lock) = lock {
            self.judge_jobs(&mut verdict, lock, build);
        }
        self.judge_requirements(&mut verdict, build);
        let found = findings::of(build);
        verdict.unused = self.unused(lock.into_iter().chain([build]).collect(), &found);
        found.into_iter().for_each(|finding| self.judge_finding(&mut verdict, finding, build));
        verdict.selects_nothing = lock.is_some_and(|lock| self.selects_nothing([lock, build]));
        for why in earned::unread(build) {
            self.record(&mut verdict, Subject::Blind(why), Level::Deny, None);
        }
        if verdict.violations.is_empty()
            && let Some(why) = self.blindness(&verdict, lock, build)
        {
            self.record(&mut verdict, Subject::Blind(why), Level::Deny, None);
        }
        verdict
    }

    pub(super) fn judge_changes(
        &self,
        verdict: &mut Verdict,
        lock: &Snapshot,
        build: &Snapshot,
        job: Option<&str>,
    ) {
        let Diff { mut changes, skipped, .. } = Diff::from_lock(lock, build, &self.naming);
        verdict.skipped = skipped;
        let (locked, built) = (names(lock), names(build));
        verdict.compared +=
            locked.intersection(&built).filter(|(kind, name)| self.selects(*kind, name)).count();
        changes.splice(0..0, noise::runtime_changes(&changes, lock, build));
        let judged = verdict.violations.len();
        for change in changes {
            if self.covers(&change) && !noise::is_noise(&change, build) {
                self.judge_change(verdict, within(job, change));
            }
        }
        if verdict.violations.len() == judged {
            for why in earned::unseen(lock, build, job, |section| self.guards(section)) {
                self.record(verdict, Subject::Blind(why), Level::Deny, None);
            }
        }
    }

    fn covers(&self, Change { kind, name, .. }: &Change) -> bool {
        self.selects(*kind, name) && !self.ignore.iter().any(|glob| glob.matches(*kind, name))
    }

    /// Whether it would fail the check if one of these facts changed.
    fn guards(&self, locked: &Section) -> bool {
        locked.present().any(|(name, fact)| {
            let change = Change::new(locked, name, Side::Known(fact.clone()), Side::Unknown(None));
            let mut trial = Verdict::default();
            if let Some(change) = change.filter(|it| self.covers(it) && !it.is_own_package()) {
                self.judge_change(&mut trial, change);
            }
            !trial.violations.is_empty() || !trial.warnings.is_empty()
        })
    }

    fn judge_change(&self, verdict: &mut Verdict, change: Change) {
        let rule = self.rules.iter().rfind(|rule| rule.pattern.matches(change.kind, &change.name));
        let level = rule.and_then(|rule| rule.level).unwrap_or_else(|| self.default_level(&change));
        if change.how != ChangeKind::Unknown {
            return self.record(verdict, Subject::Drift(change), level, rule);
        }
        let is_locked = match change.old.value() {
            Some(Value::Present) => change.new.fact().is_none(),
            old => old.is_some(),
        };
        // Whether pip makes a build environment at all depends on its cache of wheels.
        let would_fail = level == Level::Deny
            && *self.allowance(rule) != Allowance::Any
            && change.role != Role::Throwaway;
        if !is_locked {
            verdict.unlocked += usize::from(level == Level::Deny);
        } else if would_fail {
            self.record(verdict, Subject::Unverified(change), level, rule);
        }
    }

    /// What the CI host moves by itself only warns.
    fn default_level(&self, change: &Change) -> Level {
        let is_pinned = |side: &Side| side.fact().and_then(|fact| fact.is_pinned()) == Some(true);
        let breaks_pin = is_pinned(&change.old) && change.new.fact().is_some();
        let is_loose_seed = change.kind.seeds.contains(&change.name.as_str())
            && !is_pinned(&change.new)
            && !breaks_pin;
        let is_the_hosts = change.kind.is_the_hosts || is_loose_seed;
        if is_the_hosts && !self.key_tools.includes(change.kind, &change.name) {
            Level::Warn
        } else {
            Level::Deny
        }
    }

    fn judge_finding(&self, verdict: &mut Verdict, finding: Finding, build: &Snapshot) {
        let kind = build.with_findings().map_or(Kind::TOOL, |section| section.kind);
        let matches =
            |glob: &Pattern| glob.matches_finding(&finding) || glob.matches(kind, &finding.subject);
        if self.ignore.iter().any(matches)
            || !(self.only.is_empty() || self.only.iter().any(matches))
        {
            return;
        }
        let rule = self.rules.iter().rfind(|rule| rule.pattern.matches_finding(&finding));
        let of_code = || codes(&finding).find_map(|code| self.findings.get(&code).copied());
        let level = rule.and_then(|rule| rule.level).or_else(of_code);
        self.record(verdict, Subject::Finding(finding), level.unwrap_or(Level::Ignore), rule);
    }

    pub(super) fn record(
        &self,
        verdict: &mut Verdict,
        subject: Subject,
        level: Level,
        rule: Option<&Rule>,
    ) {
        let allowance = self.allowance(rule).clone();
        let list = match (&subject, level) {
            (_, Level::Ignore) => return,
            (Subject::Drift(change), _) if allowance.permits(change) => &mut verdict.allowed,
            _ if self.allow_unverified && subject.is_unverified() => &mut verdict.warnings,
            (_, Level::Warn) => &mut verdict.warnings,
            (_, Level::Deny) => &mut verdict.violations,
        };
        list.push(Judged {
            subject,
            allowance,
            reason: rule.and_then(|rule| rule.reason.as_deref().map(tidy_string)),
        });
    }

    fn allowance<'a>(&'a self, rule: Option<&'a Rule>) -> &'a Allowance {
        rule.and_then(|rule| rule.allow.as_ref()).unwrap_or(&self.allow)
    }

    fn selects(&self, kind: Kind, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|glob| glob.matches(kind, name))
    }

    fn selects_nothing(&self, inputs: [&Snapshot; 2]) -> bool {
        let mut known = inputs.into_iter().flat_map(names);
        !self.only.is_empty() && !known.any(|(kind, name)| self.selects(kind, &name))
    }

    /// Why a check that found nothing wrong has not earned a pass.
    fn blindness(
        &self,
        verdict: &Verdict,
        lock: Option<&Snapshot>,
        build: &Snapshot,
    ) -> Option<String> {
        let denies_installs = self
            .findings
            .iter()
            .any(|(code, level)| *level == Level::Deny && *code != Code::FeatureDisabled);
        let saw_nothing =
            verdict.compared == 0 && verdict.allowed.is_empty() && verdict.warnings.is_empty();
        match lock {
            Some(_) if saw_nothing && verdict.selects_nothing => {
                let globs: Vec<String> = self.only.iter().map(|glob| format!("`{glob}`")).collect();
                Some(format!("--only {} matches nothing; check its spelling", globs.join(", ")))
            }
            Some(lock) if saw_nothing => {
                let selected = if self.only.is_empty() { "" } else { " and --only selects" };
                Some(format!("{} shows nothing that {} holds{selected}", build.name, lock.name))
            }
            None if denies_installs && build.with_findings().is_none() => {
                Some(format!("{} shows no install of packages to judge", build.name))
            }
            _ => None,
        }
    }

    /// A glob that matches nothing is most likely misspelt.
    fn unused(&self, snapshots: Vec<&Snapshot>, found: &[Finding]) -> Vec<String> {
        let known: Vec<(Kind, String)> = snapshots.into_iter().flat_map(names).collect();
        let is_used = |glob: &Pattern| {
            known.iter().any(|(kind, name)| glob.matches(*kind, name))
                || found.iter().any(|finding| glob.matches_finding(finding))
        };
        let rules = self.rules.iter().map(|rule| ("the rule", &rule.pattern));
        let flags = [("--ignore", &self.ignore), ("--only", &self.only)];
        let flags =
            flags.into_iter().flat_map(|(flag, globs)| globs.iter().map(move |glob| (flag, glob)));
        let unused = rules.chain(flags).filter(|(_, glob)| !is_used(glob));
        unused
            .map(|(what, glob)| format!("{what} `{glob}` matches nothing in the lock or the build"))
            .collect()
    }
}

fn names(snapshot: &Snapshot) -> BTreeSet<(Kind, String)> {
    let sections = snapshot.portable_sections().into_iter();
    sections
        .flat_map(|section| section.facts.into_keys().map(move |name| (section.kind, name)))
        .collect()
}
