//! What is to be explained: the new symptoms, each with how much it matters.

use std::collections::HashSet;

use super::contrast::{Builds, Contrast, new_lines};
use super::evidence::is_deprecation;
use super::failure::{Breakdown, is_echo};
use super::programs;
use crate::diff::Diff;
use crate::model::{LogLine, Severity, Speaker, Symptom};
use crate::text::pattern;

/// How many clues of each role are weighed.
const MOST_CLUES: usize = 30;

#[derive(Debug, Clone)]
pub struct Clue {
    pub symptom: Symptom,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The first real error, or with no error a new warning.
    Main,
    /// An exception that was raised because of the main one.
    Wrapper,
    /// Another error of its own.
    Further,
    /// A line of other output.
    Output,
    /// Something new that is not why the build failed.
    Aside,
}

impl Clue {
    /// `the error`, in a sentence.
    pub fn noun(&self) -> &'static str {
        match (self.role, self.symptom.severity) {
            (Role::Output, _) => "a new line of output",
            (Role::Main | Role::Wrapper, Severity::Error) => "the error",
            (_, Severity::Error) => "another new error",
            (_, Severity::Warning) => "a new warning",
        }
    }

    /// Its message and the lines that continue it.
    pub fn text(&self) -> String {
        self.symptom.lines().collect::<Vec<_>>().join("\n")
    }
}

pub fn gather(
    builds: &Builds,
    diff: &Diff,
    contrast: &Contrast,
    breakdown: Option<&Breakdown>,
) -> Vec<Clue> {
    let mut clues = Clues::default();
    match breakdown {
        Some(breakdown) if breakdown.is_old => {}
        Some(breakdown) => clues.of_failure(builds, breakdown),
        None => clues.of_passing(builds, diff, contrast),
    }
    clues.0
}

#[derive(Default)]
struct Clues(Vec<Clue>);

impl Clues {
    fn of_failure(&mut self, builds: &Builds, breakdown: &Breakdown) {
        let warnings = || builds.forward.only_here().filter(|symptom| !symptom.is_error());
        let Some((first, wrappers)) = breakdown.chain.split_first() else {
            let error = breakdown.failure.error.as_ref();
            let at = error.map(|error| error.at);
            let failed_on_warnings = builds.forward.unshared.iter().any(|s| Some(s.at) == at);
            let (here, elsewhere): (Vec<_>, Vec<_>) =
                warnings().partition(|s| failed_on_warnings && s.steps.contains(&breakdown.step));
            self.add(Role::Main, here);
            let others = new_lines(builds, breakdown.step)
                .into_iter()
                .rev()
                .filter(|line| Some(line.at) != at);
            self.add_lines(error.filter(|_| !failed_on_warnings).into_iter().chain(others));
            self.add(Role::Further, breakdown.further.iter().copied());
            return self.add(Role::Aside, elsewhere);
        };
        self.add(Role::Main, [first]);
        self.add(Role::Wrapper, wrappers);
        // One mistake makes a compiler misread all that follows.
        let role = if first.speaker == Speaker::Compiler { Role::Aside } else { Role::Further };
        self.add(role, breakdown.further.iter().copied());
        // A program that gives up in its own words has often said why just before.
        let leads_up = |warning: &&Symptom| {
            let is_alike = first.speaker == Speaker::Other && warning.speaker == Speaker::Other;
            is_alike && warning.steps.contains(&breakdown.step) && warning.frames.is_empty()
        };
        let (related, unrelated): (Vec<_>, Vec<_>) = warnings().partition(leads_up);
        self.add(Role::Further, related);
        // No reader knows which lines belong to this error.
        if !builds.new.behaviour.symptoms.iter().any(|symptom| symptom.at == first.at) {
            let lines = new_lines(builds, breakdown.step).into_iter().rev();
            self.add_lines(lines.filter(|line| line.at != first.at));
        }
        self.add(Role::Aside, unrelated);
    }

    fn of_passing(&mut self, builds: &Builds, diff: &Diff, contrast: &Contrast) {
        let is_work = |symptom: &&Symptom| {
            let mut steps = symptom.steps.iter().filter_map(|id| builds.new.steps.get(*id));
            steps.any(|step| step.name.is_empty() || programs::is_work(step))
        };
        let symptoms = builds.forward.only_here().filter(|symptom| !is_echo(symptom));
        // Beside something that the build lost, a notice about the future or about style is a trifle.
        let lacks = pattern!(r"(?i-u:not found|disabled|[:.] +(?:no|off)$|^(?:-- )?no )");
        let mut lines = contrast.output.iter().flat_map(|change| &change.new);
        let has_loss = lines.any(|line| lacks.is_match(&line.text))
            || contrast.features.iter().any(|feature| !feature.enabled)
            || diff.known().any(|change| change.is_loss());
        let is_trifle = |it: &Symptom| {
            let is_notice = is_deprecation(it)
                || it.speaker == Speaker::Compiler
                || it.message.starts_with("Policy ");
            has_loss && is_notice && !it.speaker.is_runtime()
        };
        let (work, setup): (Vec<_>, Vec<_>) =
            symptoms.partition(|it| is_work(it) && !is_trifle(it));
        let (wrappers, own): (Vec<_>, Vec<_>) = work.into_iter().partition(|s| s.chain.is_some());
        self.add(Role::Main, own);
        self.add(Role::Wrapper, wrappers);
        self.add_lines(contrast.output.iter().flat_map(|change| &change.new));
        self.add(Role::Aside, setup);
    }

    fn add<'a>(&mut self, role: Role, symptoms: impl IntoIterator<Item = &'a Symptom>) {
        let mut seen = HashSet::new();
        let distinct = symptoms.into_iter().filter(|s| seen.insert((&s.label, &s.message)));
        self.0.extend(distinct.take(MOST_CLUES).map(|s| Clue { symptom: s.clone(), role }));
    }

    fn add_lines<'a>(&mut self, lines: impl Iterator<Item = &'a LogLine>) {
        let symptom = |line: &LogLine| Symptom {
            severity: Severity::Warning,
            speaker: Speaker::Other,
            label: String::new(),
            message: line.text.trim().to_owned(),
            detail: Vec::new(),
            frames: Vec::new(),
            chain: None,
            at: line.at,
            steps: Vec::new(),
        };
        let clues = lines.map(|line| Clue { symptom: symptom(line), role: Role::Output });
        self.0.extend(clues.take(MOST_CLUES));
    }
}
