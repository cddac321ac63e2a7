//! The project's failing code reaches the change.

use std::collections::{BTreeSet, VecDeque};

use super::modules::{installed_module, is_standard};
use super::vocabulary::VOCABULARY;
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::source::{Nearness, Project, Start, Use};
use crate::explain::expert::{Case, Notes, Reason, Rule, Witness};
use crate::model::{Frame, Snapshot};
use crate::text::{lists, pattern, tidy_string};

/// Tests that fail together mostly fail for one reason.
const MOST_TESTS: usize = 10;

impl Witness for Project {
    fn weigh(&self, case: &Case, notes: &mut Notes) {
        let Some(breakdown) = case.breakdown else { return };
        let frames = case.main_clues().flat_map(|clue| clue.symptom.frames.iter().rev());
        let tests = case.builds.new.behaviour.failed_tests.iter();
        let tests = tests.filter(|test| test.step == breakdown.step).take(MOST_TESTS);
        let starts = frames.filter_map(|frame| self.frame(frame));
        let mut starts: Vec<Start> =
            starts.chain(tests.filter_map(|it| self.test(&it.name))).collect();
        if starts.is_empty() && case.runs_tests() {
            starts = self.test_files();
        }
        let mut reached = VecDeque::new();
        let mut said = BTreeSet::new();
        for Use { nearness, module, place } in self.reach(&starts) {
            let Some(package) = case.modules.suppliers(&module).first() else { continue };
            // Every test imports its runner, but not its private parts.
            let is_routine = lists(VOCABULARY.test_runners, package)
                && !module.starts_with('_')
                && pattern!(r"(?:^|/)(?:conf)?test(?:s|ing)?[_./]|_tests?\.py").is_match(&place);
            if is_standard(&module) || is_routine {
                continue;
            }
            if !reached.contains(&package.as_str()) {
                reached.push_back(package.as_str());
            }
            let (rule, text) = match nearness {
                Nearness::OnLine => (Rule::ImportedOnLine, "the failing line uses"),
                Nearness::Called => (Rule::UsedByFailingCode, "the failing code uses"),
                Nearness::Imported => (Rule::Imported, "the failing code imports"),
            };
            if let Some(id) = case.candidates.named(package).filter(|id| said.insert(*id)) {
                notes.add(
                    id,
                    rule,
                    Reason::plain(tidy_string(&format!("{text} `{module}` ({place})"))),
                );
            }
        }
        weigh_requirements(case, reached, notes);
    }
}

fn weigh_requirements(case: &Case, imported: VecDeque<&str>, notes: &mut Notes) {
    let mut seen: BTreeSet<&str> = imported.iter().copied().collect();
    let mut pending: VecDeque<(&str, &str)> = imported.into_iter().map(|it| (it, it)).collect();
    while let Some((package, import)) = pending.pop_front() {
        for required in case.required_by(PYTHON_PACKAGE, package) {
            let is_aside =
                lists(VOCABULARY.plumbing, required) || lists(VOCABULARY.test_runners, required);
            if is_aside || !seen.insert(required) {
                continue;
            }
            pending.push_back((required, import));
            if let Some(id) = case.candidates.named(required) {
                let text = format!("the failing code imports {import}, which needs it");
                notes.add(id, Rule::BehindImport, Reason::plain(text));
            }
        }
    }
}

impl Project {
    /// Whether the build's failure shows this very source: a line that it quotes, or a test.
    pub fn was_built_by(&self, build: &Snapshot) -> bool {
        let errors = build.behaviour.symptoms.iter().filter(|symptom| symptom.is_error());
        let mut frames = errors.flat_map(|error| &error.frames).filter(|it| !it.source.is_empty());
        let has_test = |name| self.test(name).is_some_and(|start| self.has(&start));
        frames.any(|frame| self.frame(frame).is_some())
            || build.behaviour.failed_tests.iter().take(MOST_TESTS).any(|test| has_test(&test.name))
    }

    /// `None` also where the file has changed since, and has another line there.
    fn frame(&self, frame: &Frame) -> Option<Start> {
        let file = match installed_module(&frame.path) {
            Some(module) => self.of_module(&module)?,
            None => self.at_path(&frame.path)?,
        };
        let line = usize::try_from(frame.line?).ok()?;
        let quoted = frame.source.lines().next().unwrap_or_default().trim();
        let is_same = |text: &str| quoted.is_empty() || quoted == text;
        self.line(file, line).is_some_and(is_same).then_some(Start::Line { file, line })
    }

    /// As pytest names one, `tests/test_pen.py::Pens::test_ink[red]`, or as unittest does.
    fn test(&self, name: &str) -> Option<Start> {
        let name = name.split('[').next()?;
        if let Some((path, rest)) = name.split_once("::") {
            let name = rest.rsplit([':', '.']).next()?.to_owned();
            return Some(Start::Test { file: self.at_path(path)?, name });
        }
        let named = pattern!(r"^(?:(\w+) \()?([\w.]+)").captures(name)?;
        let dotted = named.get(2)?.as_str();
        let mut ends = dotted.rmatch_indices('.').map(|(end, _)| &dotted[..end]);
        let file = self.at_path(name).or_else(|| ends.find_map(|module| self.of_module(module)))?;
        let name = named.get(1).map(|it| it.as_str()).or(dotted.rsplit('.').next())?.to_owned();
        Some(Start::Test { file, name })
    }
}
