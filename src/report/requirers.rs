//! Who required a package, and under what specifier.

use super::document::{Line, Logs, Phrase, Tone};
use crate::model::{Change, Fact, Requirement, Requirer};

/// A page lists no more for one package in one build.
const MOST_REQUIRERS: usize = 40;

pub fn of_change<'a>(logs: Logs<'a>, change: &Change) -> Vec<Line<'a>> {
    of(logs, &change.name, [change.old.present(), change.new.present()])
}

/// For a tool, which a banner may name and a package bring.
pub fn of_program<'a>(logs: Logs<'a>, name: &str) -> Vec<Line<'a>> {
    let suppliers = logs.new.mains().map(|it| it.kind).filter(|kind| kind.supplies_programs());
    let facts = suppliers.map(|kind| [logs.old, Some(logs.new)].map(|it| it?.fact(kind, name)));
    facts.map(|facts| of(logs, name, facts)).find(|lines| !lines.is_empty()).unwrap_or_default()
}

/// From the package's facts in the old build and the new.
pub fn of<'a>(logs: Logs<'a>, name: &str, facts: [Option<&Fact>; 2]) -> Vec<Line<'a>> {
    listed(logs, name, facts.map(|fact| fact.map(|fact| fact.package.required_by.as_slice())))
}

/// A line for each requirement of the old build and the new. One that both have is one line.
pub fn listed<'a>(logs: Logs<'a>, name: &str, sides: [Option<&[Requirement]>; 2]) -> Vec<Line<'a>> {
    let old = sides[0].filter(|_| logs.old.is_some()).unwrap_or_default();
    let new = sides[1].unwrap_or_default();
    let mut lines = Vec::new();
    let mut said: Vec<&Requirement> = Vec::new();
    for requirement in old.iter().take(MOST_REQUIRERS).chain(new.iter().take(MOST_REQUIRERS)) {
        let is_same = |other: &&Requirement| {
            (&other.by, &other.specifier) == (&requirement.by, &requirement.specifier)
        };
        if said.iter().any(is_same) {
            continue;
        }
        said.push(requirement);
        let [before, after] = [old, new].map(|all| all.iter().find(is_same));
        // A log names only some requirers, so its silence does not mean that one is gone.
        let side = match (before, after) {
            (Some(_), None) => " in the old build",
            (None, Some(_)) if logs.old.is_some() => " in the new build",
            _ => "",
        };
        let sentence = sentence(name, requirement) + Tone::Muted.of(side);
        let line = logs.line(sentence, before.and_then(|it| it.at), after.and_then(|it| it.at));
        lines.push(line.about(name));
    }
    if old.len().max(new.len()) > MOST_REQUIRERS {
        lines.push(Tone::Muted.of("… and more").into());
    }
    lines
}

fn sentence(name: &str, Requirement { by, specifier, .. }: &Requirement) -> Phrase {
    match by {
        Requirer::Package(by) | Requirer::File(by) => {
            format!("required by `{by}` as `{name}{specifier}`").into()
        }
        Requirer::Unstated => {
            format!("required as `{name}{specifier}` (the log does not say by what)").into()
        }
        by => format!("required by {by} as `{name}{specifier}`").into(),
    }
}
