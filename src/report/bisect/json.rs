//! `bisect --format json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Bisection;
use crate::bisect::{
    Candidate, Conclusion, Constraint, Edit, Error, FirstBad, Fix, Plan, Purpose, Trial, Verdict,
};
use crate::model::Change;
use crate::report::json::{BuildJson, ChangeJson, SCHEMA};
use crate::text::tidy_string;

/// An experiment on two builds' environments.
#[derive(Serialize, JsonSchema)]
pub struct BisectJson {
    schema: u32,
    status: Status,
    /// The conclusion in words.
    summary: String,
    /// A smallest set of changes whose reversal makes the command pass. Empty without a proof.
    pub(in crate::report) cause: Vec<ChangeJson>,
    /// The requirements that revert the cause.
    pins: Vec<String>,
    /// With an index, the loosest requirements that keep the failure away, such as `werkzeug<3`.
    constraints: Vec<String>,
    /// With an index, whether those were verified, and where they belong.
    fix: Option<FixJson>,
    /// With an index, where each culprit turns bad.
    first_bad: Vec<FirstBadJson>,
    /// How many environments were tried.
    trials: usize,
    /// Each trial, in order.
    log: Vec<TrialJson>,
    /// After an interruption, the fewest changes whose reversal had passed.
    narrowed_to: Vec<ChangeJson>,
    /// The differences that no trial could revert.
    not_rebuilt: Vec<ChangeJson>,
    /// Packages that were not installed as the inputs have them.
    departures: Vec<DepartureJson>,
    old: BuildJson,
    new: BuildJson,
    command: String,
    /// `uv` or `pip`, or else conda's program. Empty where nothing was installed.
    installer: &'static str,
    /// The version of Python that stood in for the old build's.
    old_python: String,
    /// The version of Python that stood in for the new build's.
    new_python: String,
    /// With `--keep`, the environment's folder.
    kept: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "BisectStatus")]
enum Status {
    Proved,
    NewDoesNotFail,
    OldDoesNotPass,
    /// The new environment failed at first, and not when it was tried again.
    Unsteady,
    /// One of the two environments could not be built.
    NotBuilt,
    Interrupted,
}

#[derive(Serialize, JsonSchema)]
struct FirstBadJson {
    name: String,
    last_good: String,
    /// The first release that was seen to fail.
    version: String,
    /// When that was released, as an RFC 3339 time.
    released: Option<String>,
    /// Releases between the two that could not be tested.
    untested: Vec<String>,
    /// When the last good one was released.
    last_good_released: Option<String>,
    /// A later release from which on it works again.
    works_again: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct FixJson {
    /// Whether the command passed after a fresh install under `constraints`.
    verified: bool,
    /// Whose requirements were installed.
    resolved: Option<String>,
    /// Why it is not verified.
    detail: Option<String>,
    /// Those of `constraints` that bind the environments in which wheels are built.
    build_constraints: Vec<String>,
    /// What else a fresh install brought that fails. `constraints` holds those back too.
    further_causes: Vec<ChangeJson>,
    /// Whether `--fix` made the edits.
    written: bool,
    edits: Vec<EditJson>,
    /// The constraints that have no plain place in the project.
    by_hand: Vec<ByHandJson>,
}

#[derive(Serialize, JsonSchema)]
struct EditJson {
    file: String,
    /// A unified diff.
    diff: String,
}

#[derive(Serialize, JsonSchema)]
struct ByHandJson {
    constraint: String,
    /// Where to add it, in words.
    place: String,
}

#[derive(Serialize, JsonSchema)]
struct TrialJson {
    /// The names of the changes that were reverted.
    reverted: Vec<String>,
    /// In the search for a first bad release, the `name==version` that was tried.
    release: Option<String>,
    result: Verdict,
    exit_code: Option<i32>,
    /// What went wrong, in one line.
    detail: Option<String>,
    seconds: f64,
}

#[derive(Serialize, JsonSchema)]
struct DepartureJson {
    name: String,
    how: String,
}

impl BisectJson {
    pub fn new(bisection: &Bisection) -> Self {
        let &Bisection { old, new, diff, experiment, .. } = bisection;
        let change = |change: &Change| ChangeJson::new(change, old, new);
        let changes = |of: Vec<&Candidate>| of.iter().map(|it| change(&it.change)).collect();
        let plan = &experiment.plan;
        let departures = plan.departures.iter().cloned();
        BisectJson {
            schema: SCHEMA,
            status: match experiment.conclusion {
                Conclusion::Proved(_) => Status::Proved,
                Conclusion::NewDoesNotFail => Status::NewDoesNotFail,
                Conclusion::OldDoesNotPass => Status::OldDoesNotPass,
                Conclusion::Unsteady => Status::Unsteady,
                Conclusion::Stopped(Error::Interrupted) => Status::Interrupted,
                Conclusion::Stopped(_) => Status::NotBuilt,
            },
            summary: bisection.summary(),
            cause: changes(experiment.cause()),
            pins: bisection.pins(),
            constraints: bisection
                .fix()
                .iter()
                .flat_map(|it| &it.constraints)
                .map(ToString::to_string)
                .collect(),
            fix: bisection.fix().map(|fix| FixJson::new(fix, bisection)),
            first_bad: experiment
                .sequel
                .first_bad
                .iter()
                .map(|it| FirstBadJson::new(it, plan))
                .collect(),
            trials: experiment.trials.len(),
            log: experiment.trials.iter().map(|trial| TrialJson::new(trial, plan)).collect(),
            narrowed_to: changes(experiment.narrowed_to()),
            not_rebuilt: plan.not_rebuilt(diff).into_iter().map(change).collect(),
            departures: departures.map(|it| DepartureJson { name: it.name, how: it.how }).collect(),
            old: BuildJson::new(old),
            new: BuildJson::new(new),
            command: bisection.command(),
            installer: plan.installers.last().copied().unwrap_or_default(),
            old_python: plan.runtime.old.clone(),
            new_python: plan.runtime.new.clone(),
            kept: experiment.kept.as_ref().map(|path| path.display().to_string()),
        }
    }
}

impl FirstBadJson {
    fn new(found: &FirstBad, plan: &Plan) -> Self {
        FirstBadJson {
            name: plan.candidates[found.package].change.name.clone(),
            last_good: found.last_good.version.clone(),
            version: found.first_bad.version.clone(),
            released: found.first_bad.released.map(|time| time.to_string()),
            untested: found.untested.clone(),
            last_good_released: found.last_good.released.map(|time| time.to_string()),
            works_again: found.mended.as_ref().map(|it| it.version.clone()),
        }
    }
}

impl FixJson {
    fn new(fix: &Fix, bisection: &Bisection) -> Self {
        let further = bisection.further.iter().flat_map(|it| it.cause());
        let edit = |it: &Edit| EditJson {
            file: it.path.display().to_string(),
            diff: tidy_string(&it.diff()),
        };
        let by_hand = |(it, place): &(Constraint, String)| ByHandJson {
            constraint: it.to_string(),
            place: place.clone(),
        };
        FixJson {
            verified: fix.is_verified(),
            resolved: fix.resolved.as_ref().map(|it| it.of.clone()),
            detail: fix.trial.detail().as_deref().map(tidy_string),
            build_constraints: fix
                .constraints
                .iter()
                .filter(|it| it.is_for_builds)
                .map(ToString::to_string)
                .collect(),
            further_causes: further
                .map(|it| ChangeJson::new(&it.change, bisection.old, bisection.new))
                .collect(),
            written: bisection.is_written && !fix.placement.edits.is_empty(),
            edits: fix.placement.edits.iter().map(edit).collect(),
            by_hand: fix.placement.declined.iter().map(by_hand).collect(),
        }
    }
}

impl TrialJson {
    fn new(trial: &Trial, plan: &Plan) -> Self {
        TrialJson {
            reverted: plan.members(&trial.reverted).map(|it| it.change.name.clone()).collect(),
            release: match &trial.purpose {
                Purpose::Release { package, version } => {
                    Some(format!("{}=={version}", plan.candidates[*package].change.name))
                }
                _ => None,
            },
            result: trial.verdict,
            exit_code: trial.exit_code(),
            detail: trial.detail().as_deref().map(tidy_string),
            seconds: trial.took.as_millis() as f64 / 1000.0,
        }
    }
}
