//! The lists of `diff`: key tools, the changes by kind, downgrades, and what could not be compared.

use std::collections::{BTreeMap, BTreeSet};

use super::Comparison;
use crate::ecosystem::conda::CONDA_PACKAGE;
use crate::ecosystem::native::COMPILER;
use crate::ecosystem::python::PYTHON_PACKAGE;

use crate::model::version::Bump;
use crate::model::{Change, ChangeKind, Downgrade, Gap, KeyTools, Kind, Location, Side, Snapshot};
use crate::report::outline::{Citation, Part, Row, Tone};
use crate::text::count;

/// The key tools that either build shows, changed or not.
pub fn key_tools<'a>(comparison: &Comparison<'a>, key_tools: &KeyTools) -> Option<Part<'a>> {
    let (old, new) = (key_tools.of(comparison.old), key_tools.of(comparison.new));
    let mut keys: Vec<(bool, &str)> =
        new.iter().chain(&old).map(|(kind, name, _)| (*kind == COMPILER, *name)).collect();
    keys.sort_by_key(|(is_compiler, name)| {
        (*is_compiler, key_tools.0.iter().position(|key| key == name), *name)
    });
    keys.dedup();
    let rows = keys.into_iter().filter_map(|(is_compiler, name)| {
        let kinds: &[Kind] =
            if is_compiler { &[COMPILER] } else { &[Kind::TOOL, PYTHON_PACKAGE, CONDA_PACKAGE] };
        let row = key_row(comparison, kinds, name)?;
        Some(Row { name: if is_compiler { format!("{name} compiler") } else { row.name }, ..row })
    });
    let part = Part { is_essential: true, ..Part::new("Key tools", "", rows.collect()) };
    Some(part).filter(|part| !part.rows.is_empty())
}

/// A tool can be known as a banner in one build and as a package in both. What both show comes first.
fn key_row<'a>(comparison: &Comparison<'a>, kinds: &[Kind], name: &str) -> Option<Row<'a>> {
    let changes = || kinds.iter().filter_map(|kind| comparison.diff.of_main(*kind, name));
    let same = kinds.iter().find_map(|kind| {
        let value = comparison
            .new
            .fact(*kind, name)
            .or(comparison.old.fact(*kind, name))?
            .value
            .stated()?;
        let is_compared =
            !comparison.diff.skipped.contains(kind) && changes().all(|change| change.kind != *kind);
        is_compared.then(|| Row {
            name: name.to_owned(),
            value: format!("{value} (same)"),
            tone: Tone::Muted,
            ..Row::default()
        })
    });
    let known = changes().find(|change| change.how != ChangeKind::Unknown);
    known
        .map(|change| row(comparison, change))
        .or(same)
        .or_else(|| Some(row(comparison, changes().next()?)))
}

/// A part for each kind that changed, then the downgrades. Key tools and compilers are not repeated.
pub fn changes<'a>(comparison: &Comparison<'a>, key_tools: &KeyTools) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    for kind in crate::ecosystem::kinds() {
        let is_key = |change: &Change| {
            !kind.is_package() && change.is_main() && key_tools.includes(kind, &change.name)
        };
        let changes: Vec<&Change> = comparison
            .diff
            .known()
            .filter(|change| change.kind == kind && !is_key(change))
            .collect();
        let rows = changes.iter().map(|change| row(comparison, change)).collect();
        parts.push(Part::new(
            kind.title,
            tally(&changes, comparison.diff.unchanged.get(&kind)),
            rows,
        ));
    }
    let own = comparison.diff.own_versions.iter();
    parts.push(downgrades(comparison, key_tools));
    parts.push(Part::new(
        "The project itself",
        "not drift",
        own.map(|change| row(comparison, change)).collect(),
    ));
    parts.retain(|part| !part.rows.is_empty());
    parts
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

pub fn citations<'a>(
    comparison: &Comparison<'a>,
    old: Option<Location>,
    new: Option<Location>,
) -> Vec<Citation<'a>> {
    Citation::pair(comparison.old, comparison.new, [old, new])
}

fn row<'a>(comparison: &Comparison<'a>, change: &Change) -> Row<'a> {
    let bump = change
        .bump()
        .filter(|_| matches!(change.how, ChangeKind::Upgraded | ChangeKind::Downgraded));
    let direction = (change.how == ChangeKind::Downgraded).then_some("downgrade");
    let place = match (change.scope(), change.scopes.len()) {
        (None, 1) => None,
        (Some(scope), 1) => Some(format!("in `{scope}`")),
        (_, scopes) => Some(format!("in {scopes} scopes")),
    };
    let words: Vec<&str> =
        [bump.map(Bump::name), direction, place.as_deref()].into_iter().flatten().collect();
    let tone = match change.how {
        ChangeKind::Unknown => Tone::Muted,
        ChangeKind::Downgraded | ChangeKind::Removed => Tone::Notable,
        _ if bump == Some(Bump::Major) => Tone::Notable,
        _ => Tone::Plain,
    };
    Row {
        name: change.name.clone(),
        value: change.transition(),
        note: words.join(" "),
        tone,
        weight: change.weight(),
        citations: citations(comparison, change.old.at(), change.new.at()),
    }
}

/// `16 upgraded, 1 added, 12 unchanged`.
fn tally(changes: &[&Change], unchanged: Option<&usize>) -> String {
    let mut counts: BTreeMap<ChangeKind, usize> = BTreeMap::new();
    changes.iter().for_each(|change| *counts.entry(change.how).or_default() += 1);
    let counts = counts.into_iter().map(|(how, number)| format!("{number} {}", how.word()));
    counts
        .chain(unchanged.map(|number| format!("{number} unchanged")))
        .collect::<Vec<_>>()
        .join(", ")
}

/// The downgrades within each log that the other does not have. Only logs have any.
fn downgrades<'a>(comparison: &Comparison<'a>, key_tools: &KeyTools) -> Part<'a> {
    let by_name = |build: &'a Snapshot| -> BTreeMap<&'a str, &'a Downgrade> {
        build.downgrades.iter().map(|downgrade| (downgrade.name.as_str(), downgrade)).collect()
    };
    let (old, new) = (by_name(comparison.old), by_name(comparison.new));
    let shows_installs = |build: &Snapshot| {
        !build.steps.is_empty() && build.main(PYTHON_PACKAGE).is_some_and(|main| main.gap.is_none())
    };
    let are_comparable = shows_installs(comparison.old) && shows_installs(comparison.new);
    let names: BTreeSet<&str> =
        old.keys().chain(new.keys()).copied().filter(|_| are_comparable).collect();
    let span = |downgrade: &Downgrade| format!("{} → {}", downgrade.from, downgrade.to);
    let rows = names.into_iter().filter_map(|name| {
        let (before, after) = (old.get(name).copied(), new.get(name).copied());
        let note = match (before.map(span), after.map(span)) {
            (before, after) if before == after => return None,
            // The list of packages already says where the others ended up.
            (Some(_), Some(_)) if !key_tools.includes(PYTHON_PACKAGE, name) => return None,
            (Some(before), Some(_)) => format!("was {before}"),
            (Some(_), None) => "only in the old build".to_owned(),
            (None, _) => "only in the new build".to_owned(),
        };
        let citations = citations(
            comparison,
            before.map(|downgrade| downgrade.at),
            after.map(|downgrade| downgrade.at),
        );
        Some(Row {
            name: name.to_owned(),
            value: span(after.or(before)?),
            note,
            citations,
            ..Row::default()
        })
    });
    let summary = format!(
        "{} in the old build, {} in the new; only differences are listed",
        comparison.old.downgrades.len(),
        comparison.new.downgrades.len()
    );
    Part { is_minor: true, ..Part::new("Downgrades during the install", summary, rows.collect()) }
}
