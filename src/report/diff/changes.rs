//! The lists of `diff`: key tools, the changes by kind, downgrades, and what could not be compared.

use std::collections::{BTreeMap, BTreeSet};

use super::Comparison;

use crate::model::version::Bump;
use crate::model::{Change, ChangeKind, Downgrade, Gap, KeyTools, Kind, Scope, Side, Snapshot};
use crate::report::document::{Document, Form, Line, List, Priority, Tone};
use crate::report::requirers;

use crate::text::{self, count, name_of};

pub const TABLE: Form = Form::Table(&["Name", "Change", "Note"]);

/// The key tools that either build shows, changed or not.
pub fn key_tools<'a>(comparison: &Comparison<'a>, key_tools: &KeyTools) -> List<'a> {
    let Comparison { old, new, .. } = comparison;
    let shown = key_tools.of(new).into_iter().chain(key_tools.of(old));
    // A tool that is key by its name can be of any kind that supplies programs.
    let keys: BTreeSet<_> = shown
        .map(|(kind, name, _)| {
            (kind.is_key.then_some(kind), key_tools.0.iter().position(|key| key == name), name)
        })
        .collect();
    let suppliers = &old.kinds() | &new.kinds();
    let suppliers: Vec<Kind> = suppliers.into_iter().filter(|it| it.supplies_programs()).collect();
    let rows = keys.into_iter().filter_map(|(kind, _, name)| {
        let kinds = if kind.is_some() { kind.as_slice() } else { &suppliers };
        let mut row = key_row(comparison, kinds, name)?;
        row.cells[0] = KeyTools::label(kinds[0], name).into();
        if row.details.is_empty() {
            row.details = requirers::of_program(comparison.logs(), name);
        }
        Some(row)
    });
    List::essential(TABLE, rows)
}

/// A tool can be known as a banner in one build and as a package in both. What both show comes first.
fn key_row<'a>(comparison: &Comparison<'a>, kinds: &[Kind], name: &str) -> Option<Line<'a>> {
    let Comparison { old, new, diff, .. } = comparison;
    let changes = || kinds.iter().filter_map(|kind| diff.of_main(*kind, name));
    let same = kinds.iter().find_map(|kind| {
        let value = new.fact(*kind, name).or(old.fact(*kind, name))?.value.stated()?;
        let is_compared = !diff.skipped.contains(kind) && diff.of_main(*kind, name).is_none();
        is_compared.then(|| Line::row([name.into(), Tone::Muted.of(value + " (same)")], ""))
    });
    let known = changes().find(|change| change.how != ChangeKind::Unknown);
    let row = |change| row(comparison, change);
    known.map(row).or(same).or_else(|| changes().next().map(row))
}

/// A table for each kind that changed, then the downgrades. Key tools are not repeated.
pub fn by_kind<'a>(document: &mut Document<'a>, comparison: &Comparison<'a>, key_tools: &KeyTools) {
    let Comparison { old, new, diff, .. } = comparison;
    let is_key = |it: &Change| {
        !it.kind.is_package() && it.is_main() && key_tools.includes(it.kind, &it.name)
    };
    let changes: Vec<&Change> = diff.known().filter(|change| !is_key(change)).collect();
    for changes in changes.chunk_by(|a, b| a.kind == b.kind) {
        let (kind, rows) = (changes[0].kind, changes.iter().map(|change| row(comparison, change)));
        document.section(
            kind.title,
            tally(changes, diff.unchanged.get(&kind)),
            List::new(TABLE, rows),
        );
    }
    let (old, new) = (old.downgrades.len(), new.downgrades.len());
    let summary = format!("{old} in the old build, {new} in the new; only differences are listed");
    let downgrades = List::new(TABLE, downgrades(comparison, key_tools)).with(Priority::Minor);
    document.section("Downgrades during the install", summary, downgrades);
    let own = diff.own_versions.iter().map(|change| row(comparison, change));
    document.section("The project itself", "not drift", List::new(TABLE, own));
}

/// What to say in place of an empty list of changes.
pub fn no_change(comparison: &Comparison) -> Option<String> {
    let same: usize = comparison.diff.unchanged.values().sum();
    comparison.diff.known().next().is_none().then(|| match same {
        0 => "The two show no fact in common, so nothing could be compared.".to_owned(),
        1 => "No change in the one fact that both show.".to_owned(),
        _ => format!("No change in the {same} facts that both show."),
    })
}

/// One line on what could not be compared, and why.
pub fn not_compared(comparison: &Comparison) -> Option<String> {
    let mut groups: BTreeMap<(&str, Option<Gap>), BTreeMap<Kind, usize>> = BTreeMap::new();
    for change in comparison.diff.unknown() {
        let key = match (&change.old, &change.new) {
            (Side::Unknown(gap), _) => ("the old build does not show", *gap),
            (_, Side::Unknown(gap)) => ("the new build does not show", *gap),
            _ => ("one build shows without a value", None),
        };
        *groups.entry(key).or_default().entry(change.kind).or_default() += 1;
    }
    let clauses = groups.into_iter().map(|((who, gap), kinds)| {
        let what: Vec<String> =
            kinds.into_iter().map(|(kind, number)| count(number, kind.noun)).collect();
        let why = gap.map(|gap| format!(", because {}", gap.reason())).unwrap_or_default();
        format!("{} that {who}{why}", what.join(", "))
    });
    let skipped: Vec<String> =
        comparison.diff.skipped.iter().map(|kind| format!("{}s", kind.noun)).collect();
    let skipped = (!skipped.is_empty())
        .then(|| format!("{}, which one input cannot know", skipped.join(", ")));
    let jobs = [comparison.old, comparison.new].into_iter().filter_map(|build| {
        let job = build.chosen_job.as_ref()?;
        let others = count(job.others, "other job");
        Some(format!("{others} of {} besides `{}` (--job picks one)", build.name, job.name))
    });
    let clauses: Vec<String> = jobs.chain(clauses).chain(skipped).collect();
    (!clauses.is_empty()).then(|| format!("Not compared: {}.", clauses.join("; ")))
}

pub fn row<'a>(comparison: &Comparison<'a>, change: &Change) -> Line<'a> {
    let is_step = matches!(change.how, ChangeKind::Upgraded | ChangeKind::Downgraded);
    let bump = if is_step { change.bump() } else { None };
    let direction = (change.how == ChangeKind::Downgraded).then(|| "downgrade".to_owned());
    let place = place(change.scope(), change.scopes.len());
    let words: Vec<String> = [bump.map(name_of), direction, place].into_iter().flatten().collect();
    let tone = match change.how {
        ChangeKind::Unknown => Tone::Muted,
        ChangeKind::Downgraded | ChangeKind::Removed => Tone::Notable,
        _ if bump == Some(Bump::Major) => Tone::Notable,
        _ => Tone::Plain,
    };
    let row = Line::row([(&change.name).into(), tone.of(change.transition())], words.join(" "));
    let details = requirers::of_change(comparison.logs(), change);
    Line { details, weight: change.weight() + u8::from(tone == Tone::Notable), ..row }
        .citing(comparison.logs().cite(&change.name, change.old.at(), change.new.at()))
}

/// Where a row holds, given the first of its scopes unless that is the main one.
pub fn place(first: Option<&Scope>, scopes: usize) -> Option<String> {
    match (first, scopes) {
        (None, 1) => None,
        (Some(scope), 1) => Some(format!("in `{scope}`")),
        (_, scopes) => Some(format!("in {scopes} scopes")),
    }
}

/// `16 upgraded, 1 added, 12 unchanged`.
fn tally(changes: &[&Change], unchanged: Option<&usize>) -> String {
    let mut counts: BTreeMap<ChangeKind, usize> = BTreeMap::new();
    changes.iter().for_each(|change| *counts.entry(change.how).or_default() += 1);
    let counts = counts.into_iter().map(|(how, number)| (number, name_of(how)));
    text::tally(counts.chain(unchanged.map(|number| (*number, "unchanged".to_owned()))))
}

/// The downgrades within each log that the other does not have. Only logs have any.
fn downgrades<'a>(comparison: &Comparison<'a>, key_tools: &KeyTools) -> Vec<Line<'a>> {
    let builds = [comparison.old, comparison.new];
    let shows_installs = |build: &Snapshot| {
        !build.steps.is_empty() && build.with_findings().is_some_and(|main| main.gap.is_none())
    };
    if !builds.into_iter().all(shows_installs) {
        return Vec::new();
    }
    let [old, new] = builds.map(|build| -> BTreeMap<&String, &Downgrade> {
        build.downgrades.iter().map(|downgrade| (&downgrade.name, downgrade)).collect()
    });
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).copied().collect();
    let span = |downgrade: &Downgrade| format!("{} → {}", downgrade.from, downgrade.to);
    let rows = names.into_iter().filter_map(|name| {
        let (before, after) = (old.get(name).copied(), new.get(name).copied());
        let note = match (before.map(span), after.map(span)) {
            (before, after) if before == after => return None,
            // The list of packages already says where the others ended up.
            (Some(_), Some(_)) if !key_tools.0.contains(name) => return None,
            (Some(before), Some(_)) => format!("was {before}"),
            (Some(_), None) => "only in the old build".to_owned(),
            (None, _) => "only in the new build".to_owned(),
        };
        let citations = comparison.logs().cite(name, before.map(|it| it.at), after.map(|it| it.at));
        let forced = [before, after].map(|it| it.map(|it| it.forced_by.as_slice()));
        let details = requirers::listed(comparison.logs(), name, forced);
        Some(Line { citations, details, ..Line::row([name, &span(after.or(before)?)], note) })
    });
    rows.collect()
}
