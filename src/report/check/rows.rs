//! What was judged, as the rows that every format but JSON lists.

use std::collections::BTreeMap;

use super::Check;

use crate::model::{Change, ChangeKind, Gap, Kind, Location, Scope, Side};
use crate::policy::{Allowance, Judged, Subject};
use crate::text::{clip, count};

/// How many of the facts that a build does not show are named in one row.
const MOST_NAMES: usize = 8;

pub const ALLOWED: &str = "Allowed";

pub struct Row {
    /// The kind of fact or the finding's code, as a rule would name it.
    pub group: &'static str,
    pub name: String,
    pub detail: String,
    pub citation: String,
    /// What the policy allows, and its reason.
    pub rule: String,
    pub is_unverified: bool,
    /// The heavier rows are the last to fold.
    pub weight: u8,
}

impl Row {
    pub fn cells(&self) -> [&str; 5] {
        [self.group, &self.name, &self.detail, &self.citation, &self.rule]
    }

    pub fn sentence(&self) -> String {
        let mut sentence =
            format!("{} {}", self.group, self.name).trim_end().to_owned() + ": " + &self.detail;
        for aside in [&self.citation, &self.rule].into_iter().filter(|aside| !aside.is_empty()) {
            sentence.extend(["; ", aside]);
        }
        sentence
    }
}

impl Check<'_> {
    /// The report's lists that are not empty, each with its title.
    pub(super) fn lists(&self) -> Vec<(&'static str, Vec<Row>)> {
        let failures = self.rows(&self.verdict.violations).into_iter();
        let (unverified, denied) = failures.partition(|row| row.is_unverified);
        let lists = [
            ("Fails the check", denied),
            ("Unverified", unverified),
            ("Warnings", self.rows(&self.verdict.warnings)),
            (ALLOWED, self.rows(&self.verdict.allowed)),
        ];
        lists.into_iter().filter(|(_, rows)| !rows.is_empty()).collect()
    }

    /// A build that stopped early lacks a hundred packages for one reason, so they share a row.
    pub(super) fn rows(&self, all: &[Judged]) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut unshown: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for judged in all {
            match &judged.subject {
                Subject::Unverified(change) => {
                    let gap = if let Side::Unknown(gap) = change.new { gap } else { None };
                    unshown
                        .entry((change.kind, change.scope(), gap))
                        .or_default()
                        .push(&change.name);
                }
                _ => rows.push(self.row(judged)),
            }
        }
        rows.extend(
            unshown
                .into_iter()
                .map(|((kind, scope, gap), names)| unshown_row(kind, scope, gap, &names)),
        );
        rows
    }

    pub(super) fn row(&self, judged: &Judged) -> Row {
        let cite =
            |at: Option<Location>| at.map(|at| self.build.cite_within(at)).unwrap_or_default();
        let (group, name, detail, citation) = match &judged.subject {
            Subject::Drift(change) | Subject::Unverified(change) => (
                change.kind.name,
                scoped(&change.name, change.scope()),
                detail(change),
                cite(change.new.at()),
            ),
            Subject::Finding(finding) => (
                finding.code.name(),
                finding.subject.clone(),
                finding.message.clone(),
                cite(finding.at),
            ),
            Subject::Blind(why) => ("build", String::new(), why.clone(), String::new()),
        };
        let has_limit =
            matches!(judged.subject, Subject::Drift(_)) && judged.allowance != Allowance::None;
        let limit = has_limit.then(|| format!("allowed: {}", judged.allowance));
        let rule = limit.into_iter().chain(judged.reason.clone()).collect::<Vec<_>>().join("; ");
        let is_unverified = matches!(judged.subject, Subject::Unverified(_) | Subject::Blind(_));
        let weight = match &judged.subject {
            Subject::Drift(change) => change.weight(),
            _ => u8::MAX,
        };
        Row { group, name, detail, citation, rule, is_unverified, weight }
    }
}

fn detail(change: &Change) -> String {
    match (change.bump(), change.how) {
        (Some(bump), ChangeKind::Upgraded) => format!("{} ({})", change.transition(), bump.name()),
        (Some(bump), ChangeKind::Downgraded) => {
            format!("{} ({} downgrade)", change.transition(), bump.name())
        }
        _ => change.transition(),
    }
}

fn scoped(name: &str, scope: Option<&Scope>) -> String {
    scope.map_or_else(|| name.to_owned(), |scope| format!("{name} in {scope}"))
}

fn unshown_row(kind: Kind, scope: Option<&Scope>, gap: Option<Gap>, names: &[&str]) -> Row {
    let because = gap.map(|gap| format!(", because {}", gap.reason())).unwrap_or_default();
    let (name, listed) = match names {
        [only] => ((*only).to_owned(), String::new()),
        _ => {
            let first: Vec<_> = names.iter().take(MOST_NAMES).map(|name| clip(name, 60)).collect();
            let more = if names.len() > MOST_NAMES { ", …" } else { "" };
            (count(names.len(), kind.noun), format!(": {}{more}", first.join(", ")))
        }
    };
    Row {
        group: kind.name,
        name: scoped(&name, scope),
        detail: format!("not shown by the build{because}{listed}"),
        citation: String::new(),
        rule: String::new(),
        is_unverified: true,
        weight: 0,
    }
}
