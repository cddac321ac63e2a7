//! A package that cannot be found, or cannot be built.

use super::modules::usual_supplier;
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::explain::expert::{Case, Clue, Notes, Role, Rule, Scene};
use crate::model::{Frame, Identity, Side, Symptom};
use crate::text::pattern;

/// The name and specifier of the requirement that no release meets.
pub fn unmet(text: &str) -> Option<(String, &str)> {
    let unmet = pattern!(concat!(
        r"(?:No matching distribution found for|satisfies the requirement|there (?:is no version|are no versions) of) ",
        r"([A-Za-z0-9][A-Za-z0-9._-]*)(?:\[[^]]*\])?([<>=!~][^ ;]*)?",
    ));
    let found = unmet.captures(text)?;
    Some((python_name(found.get(1)?.as_str()), found.get(2).map_or("", |it| it.as_str())))
}

/// The packages whose build failed in a step.
pub fn unbuilt<'a>(scene: &Scene<'a>) -> impl Iterator<Item = String> + 'a {
    let failed = pattern!(concat!(
        r"(?:Failed building (?:wheel|editable) for |Failed to build [`']?|Could not build wheels for )",
        r"([A-Za-z0-9][A-Za-z0-9._-]*)",
    ));
    scene.step.tail.iter().filter_map(|line| Some(python_name(&failed.captures(&line.text)?[1])))
}

/// Whether a frame is in an environment that was made to build one package.
pub fn is_isolated(frame: &Frame) -> bool {
    ["build-env-", "builds-v"].iter().any(|folder| frame.path.contains(folder))
}

/// The package that raised an error in such an environment.
pub fn builder(error: &Symptom) -> Option<String> {
    let place = error.place().filter(|place| is_isolated(place))?;
    let module = pattern!(r"site-packages[/\\]_?([A-Za-z0-9_]+)").captures(&place.path)?;
    Some(usual_supplier(&module[1]))
}

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let find = |name| case.candidates.find_any(&Identity::Named(name));
    let text = clue.text();
    if let Some((name, specifier)) = unmet(&text)
        && let Some(id) = find(name.clone())
    {
        let old = case.candidate(id).change().old.text();
        match old.filter(|old| PYTHON_PACKAGE.rules.excludes(specifier, old)) {
            Some(old) => {
                let text =
                    format!("no release meets {name}{specifier}, and the old build had {old}");
                notes.cite(id, Rule::RequirementMoved, clue, text);
            }
            // With another Python, the package may only be the first to have no release for it.
            None if case.is_alone() || case.candidates.runtime().is_none() => {
                let text = format!("no release that can be installed meets {name}{specifier}");
                notes.cite(id, Rule::Unsatisfiable, clue, text);
            }
            None => {}
        }
    }
    if let Some(id) = builder(&clue.symptom).and_then(find)
        && let Side::Unknown(_) = case.candidate(id).change().new
    {
        let text = format!(
            "{} arose in its code, in a build environment. That takes the newest release and is not listed; `pip install -v` lists it",
            clue.noun()
        );
        notes.cite(id, Rule::UnlistedBuilder, clue, text);
    }
    if clue.role == Role::Main && !clue.symptom.speaker.is_runtime() {
        for id in case.scene.iter().flat_map(unbuilt).filter_map(find) {
            notes.cite(id, Rule::BeingBuilt, clue, "the error arose while it was being built");
        }
    }
}
