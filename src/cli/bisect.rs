//! `builddrift bisect`.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use super::Exit;
use super::baseline::{self, Baseline};
use super::input::InputArgs;
use super::output::{self, ScreenArgs};
use crate::bisect::{self, Conclusion, Options, Progress};
use crate::diff::Diff;
use crate::model::Snapshot;
use crate::report::bisect::{Bisection, document, json::BisectJson};
use crate::report::json;
use crate::{ecosystem, explain};

const AFTER_HELP: &str = "\
Only this and `run --prove` install what a log names. It passes only name==version pins to uv or \
pip, which use the index that they are set up for. COMMAND then runs that code as you, so use it \
only on builds whose packages you would install yourself.

COMMAND's exit status is read as by `git bisect run`: 0 is good, 125 is skip, others are bad.

Examples:
  builddrift bisect last-green.log red.log -- pytest -x tests/test_db.py
  builddrift bisect old.log new.log --fail-on DeprecationWarning -- python -m app
  builddrift bisect --since 2025-03-01 red.log -- pytest

Exit status: 0 with a proof, 2 without.";

/// Rebuild two builds' Python environments, and prove which change breaks a command
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The build that passed: a log or a lock. With --since, leave it out
    old: String,
    /// The build that failed
    #[arg(required_unless_present = "since", conflicts_with = "since")]
    new: Option<String>,
    /// Take the old packages from a day on which it worked, such as 2025-03-01. This asks the index
    #[arg(long, value_name = "DATE", value_parser = super::day::parse)]
    since: Option<jiff::civil::Date>,
    /// What to run in the current folder, with each environment active
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// Count a run as bad if a line of its output matches
    #[arg(long, value_name = "REGEX")]
    fail_on: Option<regex::Regex>,
    /// Count an environment as good only if the command passes N times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Stop a run after this long, and count it as failed: 90, 90s, 5m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    rebuild: ecosystem::RebuildArgs,
    /// Keep the final environment: after a proof, the new one with the cause reverted
    #[arg(long)]
    keep: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: Args) -> Result<Exit> {
    let options = args.options()?;
    let (old, new) = args.load()?;
    let diff = Diff::between(&old, &new, &ecosystem::naming());
    let suspects = explain::explain(&old, &new, &diff, &ecosystem::experts()).suspects;
    let experiment = experiment(&old, &new, &diff, &suspects, args.rebuild, &options)?;
    let bisection =
        Bisection { old: &old, new: &new, diff: &diff, options: &options, experiment: &experiment };
    output::print(&match args.format {
        Format::Text => document(&bisection).text(args.screen.screen()),
        Format::Json => json::to_string(&BisectJson::new(&bisection)),
    })?;
    Ok(conclude(&bisection))
}

/// Runs the trials, with their progress on standard error.
pub fn experiment(
    old: &Snapshot,
    new: &Snapshot,
    diff: &Diff,
    suspects: &[explain::Suspect],
    rebuild: ecosystem::RebuildArgs,
    options: &Options,
) -> Result<bisect::Experiment> {
    let setup = ecosystem::plan_trials(rebuild, old, new)?;
    setup.warnings.iter().for_each(output::warning);
    setup.note.iter().for_each(output::note);
    ctrlc::set_handler(bisect::process::interrupt).context("cannot listen for Ctrl-C")?;
    let spinner = ProgressBar::new_spinner();
    let progress = |progress: Progress| show(&spinner, progress);
    let experiment = bisect::run(setup, diff, suspects, options, &progress);
    spinner.finish_and_clear();
    Ok(experiment?)
}

/// Says what is missing from the proof.
pub fn conclude(bisection: &Bisection) -> Exit {
    let experiment = bisection.experiment;
    if let Some(setback) = &experiment.setback {
        output::warning(format_args!(
            "the proof stands, but what follows it is unfinished: {setback}"
        ));
    }
    if matches!(experiment.conclusion, Conclusion::Proved(_)) {
        return Exit::Success;
    }
    let advice = bisection.advice().map(|advice| format!("\n{advice}")).unwrap_or_default();
    output::error(format_args!("no proof: {}{advice}", bisection.summary()));
    Exit::Error
}

impl Args {
    fn load(&self) -> Result<(Snapshot, Snapshot)> {
        let Some(day) = self.since else {
            return self.input.load_comparable(&self.old, self.new.as_deref().unwrap_or_default());
        };
        let new = self.input.load(&self.old)?;
        let index = baseline::index(self.rebuild.index_url(), &self.input)?;
        Ok((Baseline::inferred(&index, &new, day)?.snapshot, new))
    }

    fn options(&self) -> Result<Options> {
        let (program, arguments) = self.command.split_first().context("give a command after --")?;
        Ok(Options {
            program: program.clone(),
            arguments: arguments.to_vec(),
            fail_on: self.fail_on.clone(),
            repeat: self.repeat,
            timeout: self.timeout,
            reading: ecosystem::reading(),
            keep: self.keep,
        })
    }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let positive = seconds.or_else(with_unit).filter(|duration| !duration.is_zero());
    positive.ok_or("expected a time above zero, such as 90, 90s or 5m")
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
