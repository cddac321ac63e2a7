//! The error is about how tests are collected and set up, which is the test runner's doing.

use super::missing::Lack;
use super::vocabulary::VOCABULARY;
use crate::explain::expert::{Case, Clue, Notes, Owner, Role, Rule};
use crate::text::pattern;

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    if clue.role != Role::Main || !case.runs_tests() {
        return;
    }
    let set_up = pattern!(r"^'(?:Test\w*|\w+Test(?:s|Case)?)' object has no attribute|^fixture '");
    let is_packages = |frame| matches!(case.owner(frame), Owner::Package(_));
    let text = if set_up.is_match(&symptom.message) {
        "the error is about how a test is set up, which it does"
    } else if symptom.frames.first().is_some_and(is_packages)
        && symptom.frames.iter().all(|frame| case.owner(frame) != Owner::Project)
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
