//! The differences in behaviour, in JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::json::SentenceJson;
use crate::explain::contrast::{Presence, StepChange, StepRun, StepStatus};
use crate::explain::{Conclusion, Contrast, Explanation, Failure};
use crate::model::{Location, LogLine, Outcome, Severity, Snapshot, Totals};
use crate::report::json::CitationJson;

/// How two builds behaved differently.
#[derive(Serialize, JsonSchema)]
pub struct BehaviourJson {
    conclusion: Conclusion,
    /// The conclusion in words. `null` for a likely cause, and for inputs that are not logs.
    summary: Option<SentenceJson>,
    /// `null` unless the new build failed.
    failure: Option<FailureJson>,
    /// `null` unless both logs state their commit.
    same_commit: Option<bool>,
    /// Errors and warnings that are new or gone, grouped.
    symptoms: Vec<SymptomJson>,
    /// Tests that fail in one build only.
    failed_tests: Vec<TestJson>,
    /// Test runs whose totals differ.
    test_totals: Vec<TotalsJson>,
    /// Features that were switched on or off.
    features: Vec<FeatureJson>,
    /// Every named step of either build.
    steps: Vec<StepJson>,
    /// Other lines that only one build printed.
    output: Vec<OutputJson>,
    /// Files that both builds print, with other contents.
    files: Vec<FileJson>,
    /// What could not be compared, and why.
    not_compared: Vec<SentenceJson>,
}

#[derive(Serialize, JsonSchema)]
struct FailureJson {
    /// `null` where the log shows no steps.
    step: Option<QuoteJson>,
    exit_code: Option<i32>,
    /// The first real error.
    error: Option<QuoteJson>,
    /// The exception that it was finally raised as, if that is another.
    raised_as: Option<QuoteJson>,
}

/// Text from a log, and its line.
#[derive(Serialize, JsonSchema)]
struct QuoteJson {
    text: String,
    #[serde(flatten)]
    at: CitationJson,
}

/// The first of a group: in the new log if it is new, and in the old if it is gone.
#[derive(Serialize, JsonSchema)]
struct SymptomJson {
    change: Presence,
    severity: Severity,
    /// How many distinct messages and places the group holds.
    count: usize,
    #[serde(flatten)]
    first: QuoteJson,
}

#[derive(Serialize, JsonSchema)]
struct TestJson {
    /// Whether its failure is new or gone.
    change: Presence,
    name: String,
    #[serde(flatten)]
    at: CitationJson,
}

#[derive(Serialize, JsonSchema)]
struct TotalsJson {
    /// `pytest`, `ctest` or `unittest`.
    runner: &'static str,
    old: Totals,
    new: Totals,
    old_at: CitationJson,
    new_at: CitationJson,
}

#[derive(Serialize, JsonSchema)]
struct FeatureJson {
    name: String,
    /// In the new build.
    enabled: bool,
    /// What the build system said of it.
    reason: Option<String>,
    old_at: CitationJson,
    new_at: CitationJson,
}

#[derive(Serialize, JsonSchema)]
struct StepJson {
    name: String,
    status: StepStatus,
    old: Option<RunJson>,
    new: Option<RunJson>,
    /// Whether it took at least twice as long, and 30 seconds more.
    slower: bool,
    removed_arguments: Vec<String>,
    added_arguments: Vec<String>,
}

/// One build's run of a step.
#[derive(Serialize, JsonSchema)]
struct RunJson {
    outcome: Outcome,
    seconds: Option<f64>,
    #[serde(flatten)]
    at: CitationJson,
}

#[derive(Serialize, JsonSchema)]
struct OutputJson {
    step: String,
    gone: Vec<QuoteJson>,
    new: Vec<QuoteJson>,
}

#[derive(Serialize, JsonSchema)]
struct FileJson {
    path: String,
    /// A unified diff, without file headers.
    diff: String,
    old_at: CitationJson,
    new_at: CitationJson,
}

impl BehaviourJson {
    pub fn new(explanation: &Explanation, old: &Snapshot, new: &Snapshot) -> Self {
        let (contrast, logs) = (&explanation.contrast, Logs { old, new });
        let sentence = |reason| SentenceJson::new(reason, old, new);
        let output = contrast.output.iter().map(|change| OutputJson {
            step: change.step.clone(),
            gone: change.gone.iter().map(|line| quote(old, line)).collect(),
            new: change.new.iter().map(|line| quote(new, line)).collect(),
        });
        let files = contrast.files.iter().map(|file| FileJson {
            path: file.path.clone(),
            diff: file.diff.clone(),
            old_at: cite(old, file.old_at),
            new_at: cite(new, file.new_at),
        });
        BehaviourJson {
            conclusion: explanation.conclusion,
            summary: explanation.summary.as_ref().map(sentence),
            failure: explanation.failure.as_ref().map(|failure| logs.failure(failure)),
            same_commit: contrast.same_commit(),
            symptoms: logs.symptoms(contrast),
            failed_tests: logs.failed_tests(contrast),
            test_totals: logs.test_totals(contrast),
            features: logs.features(contrast),
            steps: contrast.steps.iter().map(|step| logs.step(step)).collect(),
            output: output.collect(),
            files: files.collect(),
            not_compared: contrast.not_compared.iter().map(sentence).collect(),
        }
    }
}

struct Logs<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
}

impl Logs<'_> {
    fn with(&self, presence: Presence) -> &Snapshot {
        if presence == Presence::New { self.new } else { self.old }
    }

    fn failure(&self, failure: &Failure) -> FailureJson {
        let step = LogLine { at: failure.step_at, text: failure.step.clone() };
        FailureJson {
            step: (!step.text.is_empty()).then(|| quote(self.new, &step)),
            exit_code: failure.exit_code,
            error: failure.error.as_ref().map(|error| quote(self.new, error)),
            raised_as: failure.raised_as.as_ref().map(|error| quote(self.new, error)),
        }
    }

    fn symptoms(&self, contrast: &Contrast) -> Vec<SymptomJson> {
        let symptoms = contrast.symptoms.iter().map(|group| SymptomJson {
            change: group.presence,
            severity: group.severity,
            count: group.count,
            first: QuoteJson {
                text: group.text.clone(),
                at: cite(self.with(group.presence), group.at),
            },
        });
        symptoms.collect()
    }

    fn failed_tests(&self, contrast: &Contrast) -> Vec<TestJson> {
        let tests = contrast.tests.iter().map(|test| TestJson {
            change: test.presence,
            name: test.name.clone(),
            at: cite(self.with(test.presence), test.at),
        });
        tests.collect()
    }

    fn test_totals(&self, contrast: &Contrast) -> Vec<TotalsJson> {
        let totals = contrast.totals.iter().map(|change| TotalsJson {
            runner: change.new.runner,
            old: change.old.totals,
            new: change.new.totals,
            old_at: cite(self.old, change.old.at),
            new_at: cite(self.new, change.new.at),
        });
        totals.collect()
    }

    fn features(&self, contrast: &Contrast) -> Vec<FeatureJson> {
        let features = contrast.features.iter().map(|feature| FeatureJson {
            name: feature.name.clone(),
            enabled: feature.enabled,
            reason: feature.reason.clone(),
            old_at: cite(self.old, feature.old_at),
            new_at: cite(self.new, feature.new_at),
        });
        features.collect()
    }

    fn step(&self, step: &StepChange) -> StepJson {
        let run = |build, run: StepRun| RunJson {
            outcome: run.outcome,
            seconds: run.seconds,
            at: cite(build, run.at),
        };
        StepJson {
            name: step.name.clone(),
            status: step.status,
            old: step.old.map(|old| run(self.old, old)),
            new: step.new.map(|new| run(self.new, new)),
            slower: step.slowdown().is_some(),
            removed_arguments: step.removed_arguments.clone(),
            added_arguments: step.added_arguments.clone(),
        }
    }
}

fn cite(build: &Snapshot, at: Location) -> CitationJson {
    CitationJson::new(build, Some(at))
}

fn quote(build: &Snapshot, line: &LogLine) -> QuoteJson {
    QuoteJson { text: line.text.clone(), at: cite(build, line.at) }
}
