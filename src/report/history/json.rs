//! `history --format json`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::explain::Conclusion;
use crate::history::{Cause, History, Row, Standing};
use crate::model::{Gap, Kind, Value};
use crate::report::explanation::json::SuspectJson;
use crate::report::json::{BuildJson, CitationJson, SCHEMA};

/// When each thing changed in a series of builds. A number for a build is an index into `builds`.
#[derive(Serialize, JsonSchema)]
pub struct HistoryJson {
    schema: u32,
    /// Oldest first.
    builds: Vec<SeriesBuildJson>,
    order: Order,
    /// Whether builds whose outcome is `unknown` count as passed, since no log states a pass.
    presumes_passes: bool,
    /// The last run of failed builds.
    breakage: Option<BreakageJson>,
    /// The two builds that `suspects` cite as old and new.
    compared: Option<ComparedJson>,
    /// The changes that may have caused the breakage, best first.
    suspects: Vec<SuspectJson>,
    /// Each failed build that has the environment of a passing one.
    same_environment: Vec<SameEnvironmentJson>,
    /// One entry for each fact that changed.
    timeline: Vec<RowJson>,
}

#[derive(Serialize, JsonSchema)]
struct SeriesBuildJson {
    #[serde(flatten)]
    build: BuildJson,
    /// Its address, if it was read from a server.
    url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Order {
    /// By the builds' own dates.
    Date,
    /// As given, since some build has no date.
    Given,
}

#[derive(Serialize, JsonSchema)]
struct BreakageJson {
    first_failed: usize,
    last_failed: usize,
    /// The last build to pass before it.
    passed_before: Option<usize>,
    /// The first build to pass after it.
    passed_after: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct ComparedJson {
    /// A build that passed.
    old: usize,
    /// A build that failed.
    new: usize,
    /// What the series comes to.
    conclusion: Conclusion,
}

#[derive(Serialize, JsonSchema)]
struct SameEnvironmentJson {
    failed: usize,
    passed: usize,
    points_to: Cause,
    /// Why the logs show only part of the environment, if they do.
    gap: Option<Gap>,
}

#[derive(Serialize, JsonSchema)]
struct RowJson {
    kind: Kind,
    name: String,
    /// `null` for the main scope.
    scope: Option<String>,
    /// Every scope with the same values in the same builds.
    scopes: Vec<String>,
    standing: Standing,
    /// Together they cover every build, in order.
    spans: Vec<SpanJson>,
}

/// Consecutive builds that say the same of a fact. The line is in the first of them.
#[derive(Serialize, JsonSchema)]
struct SpanJson {
    first: usize,
    last: usize,
    state: State,
    value: Option<String>,
    /// Its commit, source or build, where other builds have the same value with another.
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<String>,
    #[serde(flatten)]
    at: CitationJson,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum State {
    Present,
    Absent,
    /// These builds do not show it.
    Unknown,
}

impl HistoryJson {
    pub fn new(history: &History) -> Self {
        let builds = history.builds.iter().map(|build| SeriesBuildJson {
            build: BuildJson::new(&build.summary),
            url: build.page.clone(),
        });
        let suspects = history.accusation.iter().flat_map(|case| {
            let suspects = case.explanation.suspects.iter();
            suspects.map(|suspect| SuspectJson::new(suspect, &case.old, &case.new))
        });
        let alike = history.same_environment.iter();
        HistoryJson {
            schema: SCHEMA,
            builds: builds.collect(),
            order: if history.by_date { Order::Date } else { Order::Given },
            presumes_passes: history.presumes_passes,
            breakage: history.breakage.map(|breakage| BreakageJson {
                first_failed: breakage.first_red,
                last_failed: breakage.last_red,
                passed_before: breakage.last_green,
                passed_after: breakage.mended,
            }),
            compared: history.accusation.as_ref().map(|case| ComparedJson {
                old: case.green,
                new: case.red,
                conclusion: case.explanation.conclusion,
            }),
            suspects: suspects.collect(),
            same_environment: alike
                .map(|same| SameEnvironmentJson {
                    failed: same.red,
                    passed: same.green,
                    points_to: same.cause,
                    gap: same.gap,
                })
                .collect(),
            timeline: history.rows.iter().map(|row| RowJson::new(row, history)).collect(),
        }
    }
}

impl RowJson {
    fn new(row: &Row, history: &History) -> Self {
        let spans = row.spans().into_iter().map(|span| {
            let value = row.variant(span.first).map(|variant| &variant.value);
            let at = span.cell.and_then(|cell| cell.at);
            SpanJson {
                first: span.first,
                last: span.last,
                state: match value {
                    None => State::Unknown,
                    Some(Value::Absent) => State::Absent,
                    Some(_) => State::Present,
                },
                value: value.and_then(Value::stated),
                variant: row.variant(span.first).and_then(|variant| variant.make.clone()),
                at: CitationJson::new(&history.builds[span.first].summary, at),
            }
        });
        RowJson {
            kind: row.kind,
            name: row.name.clone(),
            scope: row.scope().map(ToString::to_string),
            scopes: row.scopes.iter().map(ToString::to_string).collect(),
            standing: row.standing(),
            spans: spans.collect(),
        }
    }
}
