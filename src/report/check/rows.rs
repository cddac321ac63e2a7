//! What was judged, as the rows that every format but JSON lists.

use std::collections::BTreeMap;

use super::Check;

use crate::model::{Change, ChangeKind, Gap, Kind, Scope, Side};
use crate::policy::{Allowance, Judged, Subject};
use crate::report::document::{Form, Line, Logs, Tone};
use crate::report::requirers;
use crate::text::{clip, count, name_of};

/// How many of the facts that a build does not show are named in one row.
const MOST_NAMES: usize = 8;

/// The first cell is the kind of fact or the finding's code, as a rule would name it.
pub const TABLE: Form = Form::Table(&["Kind", "Name", "Lock → build", "Rule"]);

/// A row, for a format that has no tables.
pub fn sentence(row: &Line) -> String {
    let subject = format!("{} {}", row.cell(0), row.cell(1));
    let mut sentence = format!("{}: {}", subject.trim_end(), row.cell(2));
    for aside in [row.labels(), row.note.to_string()].iter().filter(|aside| !aside.is_empty()) {
        sentence.extend(["; ", aside]);
    }
    sentence
}

impl<'a> Check<'a> {
    /// What the policy denies, and what could not be verified.
    pub(super) fn failures(&self) -> (Vec<Line<'a>>, Vec<Line<'a>>) {
        let (unverified, denied): (Vec<_>, Vec<_>) =
            self.verdict.violations.iter().partition(|it| it.subject.is_unverified());
        (self.rows(denied), self.rows(unverified))
    }

    /// A build that stopped early lacks a hundred packages for one reason, so they share a row.
    pub(super) fn rows(&self, all: impl IntoIterator<Item = &'a Judged>) -> Vec<Line<'a>> {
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

    pub(super) fn row(&self, judged: &Judged) -> Line<'a> {
        let (group, name, detail, at) = match &judged.subject {
            Subject::Drift(it) | Subject::Unverified(it) => {
                (it.kind.to_string(), scoped(&it.name, it.scope()), detail(it), it.new.at())
            }
            Subject::Finding(it) => {
                (name_of(it.code), it.subject.clone(), it.message.clone(), it.at)
            }
            Subject::Unmet(it) | Subject::Unproven(it) => {
                (it.key.to_owned(), it.name.clone(), it.detail.clone(), it.at)
            }
            Subject::Blind(why) => ("build".to_owned(), String::new(), why.clone(), None),
        };
        let drift = if let Subject::Drift(change) = &judged.subject { Some(change) } else { None };
        let has_limit = drift.is_some() && judged.allowance != Allowance::None;
        let limit = has_limit.then(|| format!("allowed: {}", judged.allowance));
        let rule = limit.into_iter().chain(judged.reason.clone()).collect::<Vec<_>>().join("; ");
        let logs = Logs::one(self.build);
        let citations = logs.cite(drift.map_or(&name, |change| &change.name), None, at);
        let details = drift.map(|change| requirers::of_change(logs, change)).unwrap_or_default();
        let row = Line::row([Tone::Muted.of(group), name.into(), detail.into()], rule);
        Line { citations, details, weight: drift.map_or(u8::MAX, Change::weight), ..row }
    }
}

fn detail(change: &Change) -> String {
    let transition = change.transition();
    match (change.bump().map(name_of), change.how) {
        (Some(bump), ChangeKind::Upgraded) => format!("{transition} ({bump})"),
        (Some(bump), ChangeKind::Downgraded) => format!("{transition} ({bump} downgrade)"),
        _ => transition,
    }
}

fn scoped(name: &str, scope: Option<&Scope>) -> String {
    scope.map_or_else(|| name.to_owned(), |scope| format!("{name} in {scope}"))
}

fn unshown_row<'a>(
    kind: Kind,
    scope: Option<&Scope>,
    gap: Option<Gap>,
    names: &[&str],
) -> Line<'a> {
    let because = gap.map(|gap| format!(", because {}", gap.reason())).unwrap_or_default();
    let (name, listed) = match names {
        [only] => ((*only).to_owned(), String::new()),
        _ => {
            let first: Vec<_> = names.iter().take(MOST_NAMES).map(|name| clip(name, 60)).collect();
            let more = if names.len() > MOST_NAMES { ", …" } else { "" };
            (count(names.len(), kind.noun), format!(": {}{more}", first.join(", ")))
        }
    };
    let detail = format!("not shown by the build{because}{listed}");
    Line::row([Tone::Muted.of(kind.name), scoped(&name, scope).into(), detail.into()], "")
}
