//! What `show` lists, and in which order.

use std::collections::BTreeSet;

use crate::explain;
use crate::findings::{self, Code, Finding};
use crate::model::{
    Downgrade, Fact, KeyTools, Kind, Origin, Package, PackageSource, Requirer, Role, Scope,
    Section, Snapshot, Value,
};
use crate::report::document::{Block, Build, Document, Form, Line, List, Logs, Tone};
use crate::report::{explanation, gaps, requirers};
use crate::text::{count, name_of};

const TABLE: Form = Form::Table(&["Name", "Value", "Note"]);

pub fn document<'a>(build: &'a Snapshot, key_tools: &KeyTools) -> Document<'a> {
    let mut document = Document::new("show", &build.name, "One build");
    let (logs, outcome) = (Logs::one(build), Some((build.outcome, build.outcome.word())));
    document.push(Block::Build(Build { name: &build.name, outcome, ..Build::default() }));
    if let Some(failure) = explain::failure(build) {
        document.list(List::essential(Form::Sentences, explanation::failing_step(logs, &failure)));
        let error = failure.error.map(|error| explanation::error(logs, "", &error));
        document.list(List::essential(Form::Errors, error));
    }
    document.list(explanation::cuts(build));
    gaps::hints(build, |_| true).into_iter().for_each(|hint| document.say(Tone::Notable.of(hint)));
    document.push(Block::EndOfAnswer);

    let keys = key_tools.of(build);
    let rows = keys.iter().map(|(kind, name, fact)| Line {
        note: "".into(),
        details: requirers::of_program(logs, name),
        ..fact_row(build, *kind, &KeyTools::label(*kind, name), fact)
    });
    document.section("Key tools", "", List::essential(TABLE, rows));
    let mut overview = Document::default();
    overview.section("Environments", "", scopes(build));
    document.on_page(overview, Document::default());
    document.section("Downgrades", build.downgrades.len().to_string(), downgrades(build));
    for section @ &Section { kind, .. } in build.mains() {
        let is_listed = |name: &str| {
            !kind.is_package() && keys.iter().any(|key| (key.0, key.1) == (kind, name))
        };
        let facts = section
            .facts
            .iter()
            .filter(|(name, fact)| !is_listed(name) && (fact.is_present() || kind.is_sought));
        let rows: Vec<Line> = facts.map(|(name, fact)| fact_row(build, kind, name, fact)).collect();
        document.section(kind.title, summary(section, rows.len()), List::new(TABLE, rows));
    }
    let mut hint = Document::default();
    hint.section("Scopes", "--scope NAME shows one", scopes(build));
    document.on_page(other_environments(build), hint);
    document.section("Findings", "", findings(build));
    if matches!(document.blocks.last(), Some(Block::EndOfAnswer)) {
        document.say(match build.origin {
            Origin::Inventory(_) => "It holds nothing that builddrift lists.",
            _ => "The log states nothing about its environment.",
        });
    }
    document
}

/// The sections that are not the main ones, an environment at a time.
fn other_environments(build: &Snapshot) -> Document<'_> {
    let mut others: Vec<&Section> =
        build.sections.iter().filter(|section| section.role != Role::Main).collect();
    others.sort_by_key(|section| (section.role == Role::Throwaway, &section.scope));
    let mut document = Document::default();
    for section @ &Section { kind, .. } in others {
        let facts = section.facts.iter().filter(|(_, fact)| fact.is_present() || kind.is_sought);
        let rows: Vec<Line> = facts.map(|(name, fact)| fact_row(build, kind, name, fact)).collect();
        let is_throwaway = section.role == Role::Throwaway;
        let summary = summary(section, rows.len()) + if is_throwaway { " (throwaway)" } else { "" };
        document.section(kind.title, summary, List::new(TABLE, rows).folded_if(is_throwaway));
    }
    document
}

fn summary(section: &Section, rows: usize) -> String {
    let is_named = section.scope != Scope::default() || section.role != Role::Main;
    if is_named { format!("{rows} in `{}`", section.scope) } else { rows.to_string() }
}

fn fact_row<'a>(build: &'a Snapshot, kind: Kind, name: &str, fact: &Fact) -> Line<'a> {
    let value = match &fact.value {
        Value::Absent => Tone::Notable.of("not found"),
        Value::Present if kind.is_sought => "found".into(),
        value => value.stated().unwrap_or_default().into(),
    };
    let note = match &fact.package.source {
        PackageSource::Project => "the project itself".to_owned(),
        PackageSource::Local => "not from an index".to_owned(),
        PackageSource::Url(url) => url.clone(),
        PackageSource::Commit(commit) => format!("commit {commit}"),
        PackageSource::Index => {
            let Package { build, origin, code, .. } = &fact.package;
            let code = code.map(|code| code.words().to_owned());
            build
                .clone()
                .or_else(|| origin.clone())
                .or(code)
                .unwrap_or_else(|| origin_in_brief(fact))
        }
    };
    let row =
        Line::row([name.into(), value], note).citing(Logs::one(build).cite(name, None, fact.at));
    let details = requirers::of(Logs::one(build), name, [None, Some(fact)]);
    Line { details, weight: u8::from(!fact.is_present()), ..row }
}

/// `pinned by requirements.txt`, or `via sphinx, myst-parser`.
fn origin_in_brief(fact: &Fact) -> String {
    let traced =
        fact.package.required_by.iter().filter(|requirement| requirement.by != Requirer::Unstated);
    if let Some(pin) = traced.clone().find(|requirement| requirement.is_pin()) {
        return format!("pinned by {}", pin.by);
    }
    let names: Vec<String> = traced.take(3).map(|requirement| requirement.by.to_string()).collect();
    if names.is_empty() { String::new() } else { format!("via {}", names.join(", ")) }
}

fn downgrades(build: &Snapshot) -> List<'_> {
    let main = build.with_findings().map(|section| &section.scope);
    let rows = build.downgrades.iter().map(|downgrade| {
        let cause = downgrade.forced_by.as_ref().map(|forced| format!("pinned by {}", forced.by));
        let place = (main != Some(&downgrade.scope)).then(|| format!("in `{}`", downgrade.scope));
        let forced = downgrade
            .forced_by
            .as_ref()
            .filter(|forced| !forced.is_pin() || forced.by == Requirer::Unstated);
        let cause =
            forced.map(|forced| format!("for {}", forced.phrase(&downgrade.name))).or(cause);
        let Downgrade { name, from, to, at, .. } = downgrade;
        let note = cause.into_iter().chain(place).collect::<Vec<_>>().join(" ");
        let logs = Logs::one(build);
        Line {
            citations: logs.cite(name, None, Some(*at)),
            details: requirers::listed(logs, name, [None, Some(downgrade.forced_by.as_slice())]),
            ..Line::row([name, &format!("{from} → {to}")], note)
        }
    });
    List::new(TABLE, rows)
}

/// The scopes among which there is a choice.
fn scopes(build: &Snapshot) -> List<'_> {
    let has_peers = |section: &&Section| {
        section.role != Role::Main || build.sections_of(section.kind).nth(1).is_some()
    };
    let scopes: BTreeSet<&Scope> =
        build.sections.iter().filter(has_peers).map(|section| &section.scope).collect();
    let row = |scope: &Scope| {
        let sections = build.sections.iter().filter(|section| section.scope == *scope);
        let contents = sections.map(|section| {
            let role = match section.role {
                Role::Main if build.sections_of(section.kind).nth(1).is_some() => " (main)",
                Role::Throwaway => " (throwaway)",
                _ => "",
            };
            format!("{}{role}", count(section.present().count(), section.kind.noun))
        });
        Line::row([scope.to_string(), String::new()], contents.collect::<Vec<_>>().join(", "))
    };
    List::new(TABLE, scopes.into_iter().map(row))
}

/// Downgrades have their own list, and an environment with few pins gets one line and not fifty.
fn findings(build: &Snapshot) -> List<'_> {
    const MOST_SPELT_OUT: usize = 5;
    let all = findings::of(build);
    let row = |finding: &Finding, note: String| {
        Line::row([name_of(finding.code), String::new()], note).citing(Logs::one(build).cite(
            &finding.subject,
            None,
            finding.at,
        ))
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
    List::new(TABLE, rows)
}
