//! What `show` lists, and in which order.

use std::collections::{BTreeMap, BTreeSet};

use crate::ecosystem::native::{CMAKE_PACKAGE, COMPILER};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::explain;
use crate::findings::{self, Code, Finding};
use crate::model::{
    Fact, Gap, KeyTools, Kind, PackageSource, Requirer, Role, Scope, Section, Snapshot, Value,
};
use crate::report::outline::{Citation, Part, Row, Tone};
use crate::text::{clip, count};

/// The parts of the report. Those with nothing to list are left out.
pub fn parts<'a>(build: &'a Snapshot, key_tools: &KeyTools) -> Vec<Part<'a>> {
    let keys = key_tools.of(build);
    let rows = keys.iter().map(|(kind, name, fact)| {
        let name = if *kind == COMPILER { format!("{name} compiler") } else { (*name).to_owned() };
        Row { note: String::new(), ..fact_row(build, *kind, &name, fact) }
    });
    let mut parts = vec![
        Part { is_essential: true, ..Part::new("Key tools", "", rows.collect()) },
        downgrades(build),
    ];
    let listed: BTreeSet<(Kind, &str)> = keys.iter().map(|key| (key.0, key.1)).collect();
    for section in crate::ecosystem::kinds().into_iter().filter_map(|kind| build.main(kind)) {
        let is_listed =
            |name: &str| !section.kind.is_package() && listed.contains(&(section.kind, name));
        let facts = section.facts.iter().filter(|(name, fact)| {
            !is_listed(name) && (fact.is_present() || section.kind == CMAKE_PACKAGE)
        });
        let rows: Vec<Row> =
            facts.map(|(name, fact)| fact_row(build, section.kind, name, fact)).collect();
        parts.push(Part::new(section.kind.title, summary(section, rows.len()), rows));
    }
    parts.extend([scopes(build), findings(build)]);
    parts.retain(|part| !part.rows.is_empty());
    parts
}

/// The step that failed, and its first real error.
pub fn failure(build: &Snapshot) -> Vec<Row<'_>> {
    let Some(failure) = explain::failure(build) else { return Vec::new() };
    let row = |note, tone, at| Row {
        note,
        tone,
        citations: Citation::within(build, Some(at)),
        ..Row::default()
    };
    let step = (!failure.step.is_empty())
        .then(|| row(format!("in `{}`", clip(&failure.step, 70)), Tone::Plain, failure.step_at));
    let error = failure
        .error
        .map(|error| row(clip(&error.text, 200).into_owned(), Tone::Notable, error.at));
    step.into_iter().chain(error).collect()
}

/// A sentence for each kind of which the log shows only part, with the line that would complete it.
pub fn hints(build: &Snapshot) -> Vec<String> {
    let lasting = build
        .sections
        .iter()
        .filter(|section| section.role != Role::Throwaway && section.kind.is_package());
    let mut gaps: BTreeMap<(Kind, Gap), Vec<&str>> = BTreeMap::new();
    for section in lasting {
        section.gap.into_iter().for_each(|gap| {
            gaps.entry((section.kind, gap)).or_default().push(section.scope.name())
        });
    }
    let sentence = |((kind, gap), scopes): ((Kind, Gap), Vec<&str>)| {
        let place = match scopes[..] {
            _ if build.sections_of(kind).count() == 1 => String::new(),
            [scope] => format!(" of `{scope}`"),
            _ => format!(" of {}", count(scopes.len(), "environment")),
        };
        let command = kind.listing_command.unwrap_or_default();
        let remedy = if gap == Gap::Unfinished {
            String::new()
        } else {
            format!(" To list them all, run {command} after the install.")
        };
        format!(
            "The {}s{place} are only partly known, because {}.{remedy}",
            kind.noun,
            gap.reason()
        )
    };
    gaps.into_iter().map(sentence).collect()
}

fn summary(section: &Section, rows: usize) -> String {
    let is_named = section.scope != Scope::default();
    if is_named { format!("{rows} in `{}`", section.scope) } else { rows.to_string() }
}

fn fact_row<'a>(build: &'a Snapshot, kind: Kind, name: &str, fact: &Fact) -> Row<'a> {
    let (value, tone) = match &fact.value {
        Value::Absent => ("not found".to_owned(), Tone::Notable),
        Value::Present if kind == CMAKE_PACKAGE => ("found".to_owned(), Tone::Plain),
        value => (value.stated().unwrap_or_default(), Tone::Plain),
    };
    let note = match &fact.package.source {
        PackageSource::Project => "the project itself".to_owned(),
        PackageSource::Local => "not from an index".to_owned(),
        PackageSource::Url(url) => url.clone(),
        PackageSource::Index => fact.package.build.clone().unwrap_or_else(|| requirers(fact)),
    };
    Row {
        name: name.to_owned(),
        value,
        note,
        tone,
        weight: 0,
        citations: Citation::within(build, fact.at),
    }
}

/// `pinned by requirements.txt`, or `via sphinx, myst-parser`.
fn requirers(fact: &Fact) -> String {
    let traced =
        fact.package.required_by.iter().filter(|requirement| requirement.by != Requirer::Unstated);
    if let Some(pin) = traced.clone().find(|requirement| requirement.is_pin()) {
        return format!("pinned by {}", pin.by);
    }
    let names: Vec<String> = traced.take(3).map(|requirement| requirement.by.to_string()).collect();
    if names.is_empty() { String::new() } else { format!("via {}", names.join(", ")) }
}

fn downgrades(build: &Snapshot) -> Part<'_> {
    let main = build.main(PYTHON_PACKAGE).map(|section| &section.scope);
    let rows = build.downgrades.iter().map(|downgrade| {
        let cause = downgrade.forced_by.as_ref().map(|forced| format!("pinned by {}", forced.by));
        let place = (main != Some(&downgrade.scope)).then(|| format!("in `{}`", downgrade.scope));
        let forced = downgrade
            .forced_by
            .as_ref()
            .filter(|forced| !forced.is_pin() || forced.by == Requirer::Unstated);
        let cause =
            forced.map(|forced| format!("for {}", forced.phrase(&downgrade.name))).or(cause);
        Row {
            name: downgrade.name.clone(),
            value: format!("{} → {}", downgrade.from, downgrade.to),
            note: cause.into_iter().chain(place).collect::<Vec<_>>().join(" "),
            citations: Citation::within(build, Some(downgrade.at)),
            ..Row::default()
        }
    });
    Part::new("Downgrades", build.downgrades.len().to_string(), rows.collect())
}

/// The scopes among which there is a choice.
fn scopes(build: &Snapshot) -> Part<'_> {
    let has_peers = |section: &&Section| {
        section.role != Role::Main || build.sections_of(section.kind).nth(1).is_some()
    };
    let scopes: BTreeSet<&Scope> =
        build.sections.iter().filter(has_peers).map(|section| &section.scope).collect();
    let row = |scope: &Scope| {
        let sections =
            crate::ecosystem::kinds().into_iter().filter_map(|kind| build.section(kind, scope));
        let contents = sections.map(|section| {
            let role = match section.role {
                Role::Main if build.sections_of(section.kind).nth(1).is_some() => " (main)",
                Role::Throwaway => " (throwaway)",
                _ => "",
            };
            format!("{}{role}", count(section.present().count(), section.kind.noun))
        });
        Row {
            name: scope.to_string(),
            note: contents.collect::<Vec<_>>().join(", "),
            ..Row::default()
        }
    };
    Part::new("Scopes", "--scope NAME shows one", scopes.into_iter().map(row).collect())
}

/// Downgrades have their own list, and an environment with few pins gets one line and not fifty.
fn findings(build: &Snapshot) -> Part<'_> {
    const MOST_SPELT_OUT: usize = 5;
    let all = findings::of(build);
    let row = |finding: &Finding, note: String| Row {
        name: finding.code.name().to_owned(),
        note,
        citations: Citation::within(build, finding.at),
        ..Row::default()
    };
    let mut rows = Vec::new();
    for group in all.chunk_by(|a, b| a.code == b.code) {
        let subjects =
            || group.iter().map(|finding| finding.subject.as_str()).collect::<Vec<_>>().join(", ");
        match group[0].code {
            Code::Downgrade if group.len() > 1 => rows
                .push(row(&group[0], format!("{}, listed above", count(group.len(), "package")))),
            Code::Unpinned if group.len() > MOST_SPELT_OUT => rows.push(row(
                &group[0],
                format!("no requirement pins {} packages: {}", group.len(), subjects()),
            )),
            _ => rows.extend(group.iter().map(|finding| row(finding, finding.message.clone()))),
        }
    }
    Part::new("Findings", "", rows)
}
