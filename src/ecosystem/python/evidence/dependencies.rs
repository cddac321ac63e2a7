//! The change is a dependency of the package that crashed, or of the project.

use std::collections::BTreeSet;

use super::vocabulary::{VOCABULARY, plugin_host};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::explain::expert::lineage::{path, requirements};
use crate::explain::expert::{Case, Clue, Id, Notes, Owner, Reason, Role, Rule};
use crate::model::{PackageSource, Requirement, Requirer};
use crate::text::lists;

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    if clue.role != Role::Main || !(clue.symptom.speaker.is_runtime() || case.runs_tests()) {
        return;
    }
    let own = projects(case);
    for project in &own {
        for id in namesakes(case, project) {
            let text = format!("the project, {project}, is named after it");
            notes.add(id, Rule::ProjectNamesake, Reason::plain(text));
        }
    }
    // A plugin that reports a failure in its own way shows none of its frames, but its class.
    let of_class = || {
        let (module, _) = clue.symptom.label.rsplit_once('.')?;
        case.modules.suppliers(module).first().cloned()
    };
    let crashed = match case.raising_frame(&clue.symptom) {
        Some((_, Owner::Package(crashed))) => Some(crashed),
        _ => of_class(),
    };
    match crashed.filter(|it| !own.contains(&it.as_str())) {
        Some(crashed) => weigh_dependencies(case, clue, &crashed, notes),
        None => weigh_requested(case, &own, notes),
    }
}

/// The names under which the project itself was installed.
pub fn projects<'a>(case: &Case<'a>) -> Vec<&'a str> {
    let installed =
        case.builds.new.sections_of(PYTHON_PACKAGE).flat_map(|section| section.present());
    let own = installed.filter(|(_, fact)| fact.package.source == PackageSource::Project);
    own.map(|(name, _)| name).collect()
}

/// The changes that a package is named after, as an extension is.
fn namesakes(case: &Case, package: &str) -> BTreeSet<Id> {
    let words = package.split('-').chain(plugin_host(package)).filter(|word| *word != package);
    let ids = words.filter_map(|word| case.candidates.named(word));
    ids.filter(|id| case.candidate(*id).change().kind == PYTHON_PACKAGE).collect()
}

fn weigh_dependencies(case: &Case, clue: &Clue, crashed: &str, notes: &mut Notes) {
    let crasher = Requirer::Package(crashed.to_owned());
    let required = case.required_by(PYTHON_PACKAGE, crashed);
    let hosts = namesakes(case, crashed);
    let whose = format!("{crashed}, in whose code {} arose", clue.noun());
    for (id, candidate) in case.candidates.known() {
        let change = candidate.change();
        let direct = requirements(change).iter().find(|requirement| requirement.by == crasher);
        let is_host = hosts.contains(&id);
        let rule = if lists(VOCABULARY.plumbing, &change.name) {
            Rule::DistantDependency
        } else {
            Rule::Dependency
        };
        if let Some(requirement) = direct {
            let at = change.new.present().and(requirement.at);
            notes.add(id, rule, Reason::new(format!("it is required by {whose}"), None, at));
        } else if required.contains(change.name.as_str()) {
            notes.add(id, rule, Reason::plain(format!("it is required by {whose}")));
        } else if is_host {
            notes.add(id, Rule::PluginHost, Reason::plain(format!("it is extended by {whose}")));
        } else if path(case, change).iter().any(|link| link.by == crasher) {
            let text = format!("it is an indirect dependency of {whose}");
            notes.add(id, Rule::DistantDependency, Reason::plain(text));
        }
    }
}

/// The project's own code calls what the project asked for, rather than what that brought along.
fn weigh_requested(case: &Case, own: &[&str], notes: &mut Notes) {
    let is_projects = |requirement: &&Requirement| match &requirement.by {
        Requirer::Package(name) => own.contains(&name.as_str()),
        by => matches!(by, Requirer::File(_) | Requirer::CommandLine),
    };
    for (id, candidate) in case.candidates.known() {
        let change = candidate.change();
        let is_tool = lists(VOCABULARY.plumbing, &change.name) || change.name.starts_with("pytest");
        if is_tool || change.kind != PYTHON_PACKAGE || change.new.present().is_none() {
            continue;
        }
        let was_a_root = change.old.present().is_some_and(|it| it.package.required_by.is_empty());
        if let Some(asked) = requirements(change).iter().find(is_projects) {
            let text = "the project asks for it by name, so its own code may call it";
            notes.add(id, Rule::Requested, Reason::new(text, None, asked.at));
        } else if case.builds.old.is_inferred() && was_a_root && requirements(change).is_empty() {
            let text = "no other package required it on that day, so the project may call it";
            notes.add(id, Rule::Requested, Reason::plain(text));
        }
    }
}
