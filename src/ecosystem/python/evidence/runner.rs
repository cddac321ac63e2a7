//! What the failing step's program, its plugins and its tests' names say.

use super::dependencies::projects;
use super::missing::Lack;
use super::vocabulary::{VOCABULARY, plugin_host};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::explain::expert::{Case, Clue, Notes, Owner, Reason, Role, Rule, package, program};
use crate::model::PackageSource;
use crate::text::pattern;

/// A test is named after what it tests, and a plugin after what it deals with.
pub fn weigh_names(case: &Case, notes: &mut Notes) {
    let Some((breakdown, clue)) = case.breakdown.zip(case.clues.first()) else { return };
    let words = |text: &str| {
        let words = pattern!("[A-Z]?[a-z0-9]+|[A-Z]+").find_iter(text);
        Vec::from_iter(words.map(|word| word.as_str().to_ascii_lowercase()))
    };
    let mut tests = case.builds.new.behaviour.failed_tests.iter();
    if let Some(test) = tests.find(|test| test.step == breakdown.step) {
        let name = test.name.split('[').next().unwrap_or_default().replace(".py", "");
        // The project's own name stands in the path of many a test.
        let own = words(&projects(case).join(" "));
        let telling = words(&name).into_iter().filter(|word| !own.contains(word));
        let suppliers = telling.filter_map(|word| case.supplier(&word));
        for id in suppliers.filter(|id| case.candidate(*id).change().kind == PYTHON_PACKAGE) {
            let text = "the test that failed is named after it";
            notes.add(id, Rule::TestNamed, Reason::in_new(text, test.at));
        }
    }
    let (programs, said) = (program::of_step(case), words(&clue.symptom.headline()));
    for (id, candidate) in case.candidates.known() {
        let name = &candidate.change().name;
        if let Some(host) = plugin_host(name).filter(|host| programs.iter().any(|it| it == host))
            && let Some((_, topic)) = name.rsplit_once('-')
            && said.iter().any(|word| word == topic)
        {
            let text = format!("it extends {host}, and {} speaks of `{topic}`", clue.noun());
            notes.cite(id, Rule::PluginTopic, clue, text);
        }
    }
}

/// How tests are collected and set up is the runner's doing.
pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    if clue.role != Role::Main || !case.runs_tests() {
        return;
    }
    let set_up = pattern!(r"^'(?:Test\w*|\w+Test(?:s|Case)?)' object has no attribute|^fixture '");
    // An installed module that the log does not list may be the project's.
    let is_others = |frame| match case.owner(frame) {
        Owner::Package(name) => package(case.builds.new, PYTHON_PACKAGE, &name)
            .is_some_and(|it| it.package.source != PackageSource::Project),
        owner => owner != Owner::Project,
    };
    let is_packages = |frame| matches!(case.owner(frame), Owner::Package(_));
    let text = if set_up.is_match(&symptom.message) {
        "the error is about how a test is set up, which it does"
    } else if symptom.frames.first().is_some_and(is_packages)
        && symptom.frames.iter().all(is_others)
        && Lack::in_text(&symptom.message).is_none()
    {
        "it called the code that failed, with none of the project's in between"
    } else {
        return;
    };
    for id in VOCABULARY.test_runners.split(' ').filter_map(|name| case.candidates.named(name)) {
        notes.cite(id, Rule::TestMachinery, clue, text);
    }
}
