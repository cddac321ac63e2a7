//! `builddrift bisect`.

mod experiment;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::civil::Date;

use super::baseline::{self, Baseline};
use super::input::InputArgs;
use super::output::{self, Format, ScreenArgs};
use super::{Exit, atomic};
use crate::bisect::{self, Conclusion, Experiment, Fix, Options};
use crate::diff::Diff;
use crate::ecosystem::RebuildArgs;
use crate::model::Snapshot;
use crate::report::bisect::{Bisection, bug_report, document, json::BisectJson};
use crate::text::{pattern, shell, tidy_string};
use crate::{ecosystem, explain};
pub use experiment::experiment;

/// `--search-back` tries these many weeks before the day that it is given.
const WEEKS_BACK: [i32; 7] = [2, 4, 8, 16, 32, 64, 128];

const AFTER_HELP: &str = "\
Only this and `run --prove` install what a log names. Installers and CMake get only checked names, \
versions and plain values. COMMAND then runs that code as you, so use it only on builds whose \
packages you would install yourself.

COMMAND's exit status is read as by `git bisect run`: 0 is good, 125 is skip, others are bad. It \
finds the trial's CMake options in $BUILDDRIFT_CMAKE_INIT, and an empty folder in $BUILDDRIFT_BUILD_DIR.

Examples:
  builddrift bisect last-green.log red.log --project . --fix -- pytest -x
  builddrift bisect --since 2025-03-01 red.log --format markdown -- python app.py
  builddrift bisect old.log new.log --compare result.csv -- python report.py
  builddrift bisect old.log new.log -- sh -c \\
    'cmake -C \"$BUILDDRIFT_CMAKE_INIT\" -B \"$BUILDDRIFT_BUILD_DIR\" && cmake --build \"$BUILDDRIFT_BUILD_DIR\"'

Exit status: 0 with a proof, 2 without, or if Ctrl-C cuts --fix short.";

/// Rebuild two builds' environments, prove which change breaks a command, and fix it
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
    since: Option<Date>,
    /// If the command fails on that day too, try ever earlier ones
    #[arg(long, requires = "since")]
    search_back: bool,
    /// Go on to the first bad release and the loosest constraint, and verify that. This asks the index
    #[arg(long)]
    online: bool,
    /// As --online, and write the constraint into the project's requirements
    #[arg(long)]
    fix: bool,
    /// What to run in the current folder, with each environment active
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// Count a run as bad if a line of its output matches
    #[arg(long, value_name = "REGEX")]
    fail_on: Option<regex::Regex>,
    /// Count a run as bad if this file or folder, which it writes, is not as in the old environment
    #[arg(long, value_name = "PATH")]
    compare: Option<PathBuf>,
    /// Count an environment as good only if the command passes N times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Stop a run after this long, and count it as failed: 90, 90s, 5m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    rebuild: RebuildArgs,
    /// Keep the final environment: after a proof, the new one with the cause reverted
    #[arg(long)]
    keep: bool,
    /// The form of the report. Markdown is a bug report for the culprit's maintainers
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (options, mut rebuild) = (args.options()?, args.rebuild.clone());
    let index = || baseline::index(args.rebuild.index_url(), &args.input);
    if options.is_online {
        rebuild = rebuild.online(index()?);
    }
    let Some(since) = args.since else {
        let (old, new) =
            args.input.load_comparable(&args.old, args.new.as_deref().unwrap_or_default())?;
        return args.report(
            Round::between(old, &new, &rebuild, &options)?,
            &new,
            &rebuild,
            &options,
        );
    };
    let new = args.input.load(&args.old)?;
    let on = |day| {
        Round::between(Baseline::inferred(&index()?, &new, day)?.snapshot, &new, &rebuild, &options)
    };
    let mut round = on(since)?;
    for weeks in WEEKS_BACK.into_iter().filter(|_| args.search_back) {
        if matches!(round.experiment.conclusion, Conclusion::OldDoesNotPass) {
            let day = since.saturating_sub(jiff::Span::new().weeks(weeks));
            output::note(format_args!(
                "it does not pass with the packages {}; trying {day}",
                round.old.name
            ));
            round = on(day)?;
        }
    }
    args.report(round, &new, &rebuild, &options)
}

/// An experiment, and what it started from.
struct Round {
    old: Snapshot,
    diff: Diff,
    experiment: Experiment,
}

impl Round {
    fn between(
        old: Snapshot,
        new: &Snapshot,
        rebuild: &RebuildArgs,
        options: &Options,
    ) -> Result<Round> {
        let diff = Diff::between(&old, new, &ecosystem::naming());
        let suspects = explain::explain(&old, new, &diff, &ecosystem::experts()).suspects;
        let experiment = experiment([&old, new], &diff, &suspects, rebuild, options)?;
        Ok(Round { old, diff, experiment })
    }
}

/// Says what is missing from the proof.
pub fn conclude(bisection: &Bisection) -> Exit {
    let experiment = bisection.experiment;
    if let Some(setback) = &experiment.sequel.setback {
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
    fn report(
        &self,
        round: Round,
        new: &Snapshot,
        rebuild: &RebuildArgs,
        options: &Options,
    ) -> Result<Exit> {
        let Round { old, diff, experiment } = &round;
        let further = experiment::further(experiment, [old, new], rebuild, options);
        let mut bisection =
            Bisection { further: &further, ..Bisection::of([old, new], diff, options, experiment) };
        let fix = bisection.fix().filter(|fix| self.fix && fix.is_verified());
        let written = fix.filter(|_| !bisect::process::is_interrupted()).map(write);
        bisection.is_written = matches!(written, Some(Ok(())));
        let script = || {
            let is_python =
                pattern!(r"^python[0-9.]* +(?:-c |[^ -])").is_match(&bisection.command());
            let sources = bisect::fetch_sources(
                Path::new("."),
                &bisection.command(),
                self.compare.as_deref(),
                is_python && !rebuild.installs_project(),
            );
            let result = self.compare.iter().map(|path| {
                let path = shell::quoted(&path.to_string_lossy());
                format!("# It passes, but {path} is not what it writes with the good version.")
            });
            let run = [bisection.command()].into_iter().chain(result).collect();
            [sources, experiment.sequel.recipe.clone(), run].concat()
        };
        let is_proved = !experiment.cause().is_empty();
        let document = || match self.format {
            Format::Markdown if is_proved => bug_report(&bisection, script()),
            Format::Html if is_proved => document(&bisection, script()),
            _ => document(&bisection, Vec::new()),
        };
        self.screen.print(self.format, document, || BisectJson::new(&bisection))?;
        written.transpose()?;
        if self.fix && is_proved && !bisection.fix().is_some_and(Fix::is_verified) {
            output::warning("--fix changed nothing, since no constraint was verified");
        }
        // A bug report has no place for what happened to the project.
        if matches!(self.format, Format::Markdown)
            && let Some(fix) = bisection.fix().filter(|_| bisection.is_written)
        {
            for edit in &fix.placement.edits {
                output::note(format_args!(
                    "--fix made this change:\n{}",
                    tidy_string(&edit.diff())
                ));
            }
            for (constraint, place) in &fix.placement.declined {
                output::note(format_args!("add `{constraint}` {place}"));
            }
        }
        let exit = conclude(&bisection);
        let is_cut_short = self.fix && !bisection.is_written && bisect::process::is_interrupted();
        Ok(if is_cut_short { Exit::Error } else { exit })
    }

    fn options(&self) -> Result<Options> {
        let (program, arguments) = self.command.split_first().context("give a command after --")?;
        Ok(Options {
            fail_on: self.fail_on.clone(),
            compare: self.compare.clone(),
            repeat: self.repeat,
            timeout: self.timeout,
            keep: self.keep,
            is_online: self.online
                || self.fix
                || self.since.is_some()
                || self.rebuild.index_url().is_some(),
            ..Options::of(program.clone(), arguments.to_vec(), ecosystem::reading())
        })
    }
}

fn write(fix: &Fix) -> Result<()> {
    for edit in &fix.placement.edits {
        let name = edit.path.display();
        ensure!(
            edit.is_current(),
            "{name} changed while bisect ran; make the change above by hand"
        );
        atomic::write(&edit.path, edit.encoded())
            .with_context(|| format!("cannot write {name}; make the change above by hand"))?;
    }
    Ok(())
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let with_unit = || text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let positive = seconds.or_else(with_unit).filter(|duration| !duration.is_zero());
    positive.ok_or("expected a time above zero, such as 90, 90s or 5m")
}
