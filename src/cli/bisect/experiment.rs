//! Runs experiments, with their progress on standard error.

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;

use crate::bisect::{self, Conclusion, End, Error, Experiment, Options, Progress};
use crate::cli::output;
use crate::diff::Diff;
use crate::ecosystem::{self, RebuildArgs};
use crate::explain::Suspect;
use crate::model::{Role, Section, Snapshot};

/// A fresh install may bring so many further breakages, one behind the other.
const MOST_FURTHER: usize = 5;

pub fn experiment(
    builds: [&Snapshot; 2],
    diff: &Diff,
    suspects: &[Suspect],
    rebuild: &RebuildArgs,
    options: &Options,
) -> Result<Experiment> {
    static HANDLER: OnceLock<Result<(), ctrlc::Error>> = OnceLock::new();
    let setup = ecosystem::plan_trials(rebuild, builds)?;
    if options.held.is_empty() {
        setup.warnings.iter().for_each(output::warning);
        setup.note.iter().for_each(output::note);
    }
    let handler = HANDLER.get_or_init(|| ctrlc::set_handler(bisect::process::interrupt));
    handler.as_ref().map_err(|error| anyhow!("cannot listen for Ctrl-C: {error}"))?;
    let spinner = ProgressBar::new_spinner();
    let ended = bisect::run(setup, diff, suspects, options, &|progress| show(&spinner, progress));
    spinner.finish_and_clear();
    let ended = ended?;
    if let Conclusion::Stopped(error @ Error::Installer(refusal)) = &ended.conclusion
        && let Some(rebuild) = rebuild.after(refusal, &ended.plan)
    {
        let why = refusal.output.join("\n");
        output::warning(format_args!("{error}, so the trials do without them:\n{why}"));
        return experiment(builds, diff, suspects, &rebuild, options);
    }
    Ok(ended)
}

/// While a fresh install under the constraints still fails, proves why, and adds to them.
pub fn further(
    first: &Experiment,
    [old, new]: [&Snapshot; 2],
    rebuild: &RebuildArgs,
    options: &Options,
) -> Vec<Experiment> {
    let mut all: Vec<Experiment> = Vec::new();
    while all.len() < MOST_FURTHER
        && let Some(fix) = all.last().unwrap_or(first).sequel.fix.as_ref()
        && !fix.is_verified()
        && !matches!(fix.trial.run.end, End::NotBuilt(_))
        && let Some(packages) = fix.resolved.as_ref().and_then(|it| it.packages.clone())
    {
        let fresh = with_packages(new, packages);
        let diff = Diff::between(old, &fresh, &ecosystem::naming());
        let options = Options { held: fix.constraints.clone(), keep: false, ..options.clone() };
        let next = experiment([old, &fresh], &diff, &[], rebuild, &options);
        let next = next.inspect_err(|error| output::warning(format_args!("{error:#}")));
        // With the same constraints again, another round would only repeat this one.
        let is_news = |it: &Experiment| {
            it.sequel.fix.as_ref().is_some_and(|it| it.constraints != options.held)
        };
        let Some(next) = next.ok().filter(is_news) else { break };
        all.push(next);
    }
    all
}

fn with_packages(build: &Snapshot, packages: Section) -> Snapshot {
    let mut fresh = Snapshot { name: "a fresh install".to_owned(), ..build.clone() };
    let scope = build.main(packages.kind).map(|it| it.scope.clone()).unwrap_or_default();
    fresh.sections.retain(|it| it.kind != packages.kind);
    let at = fresh.sections.partition_point(|it| it.kind < packages.kind);
    fresh.sections.insert(at, Section { scope, role: Role::Main, ..packages });
    fresh
}

/// Draws only on a terminal.
fn show(spinner: &ProgressBar, progress: Progress) {
    if spinner.is_hidden() {
        return;
    }
    let message = spinner.message();
    let trial = message.rsplit_once(": ").map_or("", |(trial, _)| trial);
    match progress {
        Progress::Installing { number, label } => {
            spinner.set_message(format!("trial {number}, {label}: installing"));
            spinner.enable_steady_tick(Duration::from_millis(100));
        }
        Progress::Running => spinner.set_message(format!("{trial}: running")),
        Progress::Finished(finished) => spinner.println(format!("{trial}: {}", finished.result())),
    }
}
