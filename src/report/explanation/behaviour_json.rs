//! The differences in behaviour, in JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::json::SentenceJson;
use crate::explain::contrast::{Presence, StepChange, StepRun, StepStatus};
use crate::explain::{Conclusion, Explanation, Failure};
use crate::model::{Location, LogLine, Outcome, Severity, Snapshot, Totals};
use crate::report::json::{CitationJson, QuoteJson};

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
        let contrast = &explanation.contrast;
        let cite_in = |presence, at| cite(if presence == Presence::New { new } else { old }, at);
        let sentence = |reason| SentenceJson::new(reason, old, new);
        let symptoms = contrast.symptoms.iter().map(|group| SymptomJson {
            change: group.presence,
            severity: group.severity,
            count: group.count,
            first: QuoteJson { text: group.text.clone(), at: cite_in(group.presence, group.at) },
        });
        let tests = contrast.tests.iter().map(|test| TestJson {
            change: test.presence,
            name: test.name.clone(),
            at: cite_in(test.presence, test.at),
        });
        let totals = contrast.totals.iter().map(|change| TotalsJson {
            runner: change.new.runner,
            old: change.old.totals,
            new: change.new.totals,
            old_at: cite(old, change.old.at),
            new_at: cite(new, change.new.at),
        });
        let features = contrast.features.iter().map(|feature| FeatureJson {
            name: feature.name.clone(),
            enabled: feature.enabled,
            reason: feature.reason.clone(),
            old_at: cite(old, feature.old_at),
            new_at: cite(new, feature.new_at),
        });
        let output = contrast.output.iter().map(|change| OutputJson {
            step: change.step.clone(),
            gone: change.gone.iter().map(|line| QuoteJson::new(old, line)).collect(),
            new: change.new.iter().map(|line| QuoteJson::new(new, line)).collect(),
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
            failure: explanation.failure.as_ref().map(|failure| failure_json(failure, new)),
            same_commit: contrast.same_commit(),
            symptoms: symptoms.collect(),
            failed_tests: tests.collect(),
            test_totals: totals.collect(),
            features: features.collect(),
            steps: contrast.steps.iter().map(|step| step_json(step, old, new)).collect(),
            output: output.collect(),
            files: files.collect(),
            not_compared: contrast.not_compared.iter().map(sentence).collect(),
        }
    }
}

fn failure_json(failure: &Failure, build: &Snapshot) -> FailureJson {
    let step = LogLine { at: failure.step_at, text: failure.step.clone() };
    FailureJson {
        step: (!step.text.is_empty()).then(|| QuoteJson::new(build, &step)),
        exit_code: failure.exit_code,
        error: failure.error.as_ref().map(|error| QuoteJson::new(build, error)),
        raised_as: failure.raised_as.as_ref().map(|error| QuoteJson::new(build, error)),
    }
}

fn step_json(step: &StepChange, old: &Snapshot, new: &Snapshot) -> StepJson {
    let run =
        |build, StepRun { outcome, seconds, at }| RunJson { outcome, seconds, at: cite(build, at) };
    StepJson {
        name: step.name.clone(),
        status: step.status,
        old: step.old.map(|it| run(old, it)),
        new: step.new.map(|it| run(new, it)),
        slower: step.slowdown().is_some(),
        removed_arguments: step.removed_arguments.clone(),
        added_arguments: step.added_arguments.clone(),
    }
}

fn cite(build: &Snapshot, at: Location) -> CitationJson {
    CitationJson::new(build, Some(at))
}
