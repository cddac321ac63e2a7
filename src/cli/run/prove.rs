//! `run --prove`: `bisect` between the last green run and this one, with the same command.

use std::time::Duration;

use crate::bisect::Options;
use crate::cli::{bisect, output};
use crate::ecosystem::python::rebuild::{trial_command, unfit_for_trials};
use crate::ecosystem::{self, RebuildArgs};
use crate::model::{Origin, Snapshot};
use crate::report::bisect::{Bisection, document};
use crate::report::diff::Comparison;
use crate::watch::{CommandLine, Mask};

/// A trial may take this many times as long as the slower of the two runs, and a minute more.
const SLOWEST_TRIAL: f64 = 10.0;

/// Why there can be no proof.
pub fn obstacle(command: &CommandLine, baseline: &Snapshot) -> Option<String> {
    if baseline.origin == Origin::Nothing {
        return Some("there is no green run to compare with yet".to_owned());
    }
    let why = unfit_for_trials(&command.typed())?;
    Some(format!(
        "it needs a command that installs nothing and takes its Python from PATH, and {why}. \
         Run the `bisect` command above"
    ))
}

/// What failed, without the installs around it.
pub fn failed_step(comparison: &Comparison) -> Option<String> {
    let failed = comparison.explanation.failure.as_ref()?.step_at;
    trial_command(comparison.new.steps.iter().find(|step| step.at == failed)?)
}

pub fn prove(
    command: &CommandLine,
    comparison: &Comparison,
    mask: &Mask,
    report: impl FnOnce(&Bisection),
) {
    let Comparison { old, new, diff, explanation, .. } = *comparison;
    let steps = old.steps.iter().chain(&new.steps);
    let slower = steps.filter_map(|step| step.seconds).fold(0.0, f64::max);
    let options = Options {
        timeout: Duration::try_from_secs_f64(SLOWEST_TRIAL * slower + 60.0).ok(),
        ..Options::of(command.program.clone(), command.arguments.clone(), ecosystem::reading())
    };
    match bisect::experiment(
        [old, new],
        diff,
        &explanation.suspects,
        &RebuildArgs::like(new),
        &options,
    ) {
        Ok(mut experiment) => {
            for trial in &mut experiment.trials {
                trial.run.transcript.mask(|line| mask.values(line));
            }
            let arguments =
                options.arguments.iter().map(|it| mask.values(&it.to_string_lossy()).into());
            let options = Options { arguments: arguments.collect(), ..options };
            let bisection = Bisection::of([old, new], diff, &options, &experiment);
            output::print_aside(&document(&bisection, Vec::new()));
            bisect::conclude(&bisection);
            report(&bisection);
        }
        Err(error) => output::signed(format_args!("--prove is skipped: {error:#}")),
    }
}
