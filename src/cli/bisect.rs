//! `builddrift bisect`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::Exit;
use super::input::InputArgs;
use super::output::{self, ScreenArgs};
use crate::bisect::{self, Conclusion, Installer, Options, Progress, Pythons};
use crate::diff::Diff;
use crate::ecosystem::python::index::Index;
use crate::ecosystem::python::version_in;
use crate::explain;
use crate::model::Snapshot;
use crate::report::bisect::{Bisection, document, json::BisectJson};
use crate::report::json;

const AFTER_HELP: &str = "\
This is the one command that installs what a log names. It passes only name==version pins to uv or \
pip, which use the index that they are set up for. COMMAND then runs that code as you, so use it \
only on builds whose packages you would install yourself.

COMMAND's exit status is read as by `git bisect run`: 0 is good, 125 is skip, others are bad.

Examples:
  builddrift bisect last-green.log red.log -- pytest -x tests/test_db.py
  builddrift bisect old.log new.log --fail-on DeprecationWarning -- python -m app

Exit status: 0 with a proof, 2 without.";

/// Rebuild two builds' Python environments, and prove which change breaks a command
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The build that passed: a log or a lock
    old: String,
    /// The build that failed
    new: String,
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
    /// Go on to find the culprit's first bad release among those that this index lists
    #[arg(long, value_name = "URL")]
    index_url: Option<String>,
    /// The Python to use where the logged one is not installed: a path or a version
    #[arg(long, value_name = "PYTHON")]
    python: Option<String>,
    /// What builds the environments [default: uv if it is on PATH, else pip]
    #[arg(long)]
    installer: Option<Installer>,
    /// Build packages that have no wheel, which runs their code
    #[arg(long)]
    allow_build: bool,
    /// Install the project in this folder, editable and without its dependencies
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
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
    let (old, new) = args.input.load_comparable(&args.old, &args.new)?;
    let diff = Diff::between(&old, &new, &crate::ecosystem::naming());
    let suspects = explain::explain(&old, &new, &diff, &crate::ecosystem::experts()).suspects;
    let pythons = Pythons::choose(&old, &new, args.python.as_deref())?;
    warn_of_pythons(&pythons, &old, &new, args.python.as_deref());
    warn_of_index(options.installer);
    ctrlc::set_handler(bisect::interrupt).context("cannot listen for Ctrl-C")?;
    let spinner = ProgressBar::new_spinner();
    let progress = |progress: Progress| show(&spinner, progress);
    let experiment = bisect::run((&old, &new), pythons, &suspects, &options, &progress);
    spinner.finish_and_clear();
    let experiment = experiment?;
    let bisection =
        Bisection { old: &old, new: &new, diff: &diff, options: &options, experiment: &experiment };
    output::print(&match args.format {
        Format::Text => document(&bisection).text(args.screen.screen()),
        Format::Json => json::to_string(&BisectJson::new(&bisection)),
    })?;
    if let Some(setback) = &experiment.setback {
        output::warning(format_args!(
            "the proof stands, but what follows it is unfinished: {setback}"
        ));
    }
    if matches!(experiment.conclusion, Conclusion::Proved(_)) {
        return Ok(Exit::Success);
    }
    let advice = bisection.advice().map(|advice| format!("\n{advice}")).unwrap_or_default();
    output::error(format_args!("no proof: {}{advice}", bisection.summary()));
    Ok(Exit::Error)
}

impl Args {
    fn options(&self) -> Result<Options> {
        let (program, arguments) = self.command.split_first().context("give a command after --")?;
        if let Some(folder) = &self.project {
            ensure!(folder.is_dir(), "--project {} is not a folder", folder.display());
        }
        Ok(Options {
            program: program.clone(),
            arguments: arguments.to_vec(),
            fail_on: self.fail_on.clone(),
            repeat: self.repeat,
            timeout: self.timeout,
            installer: self.installer.unwrap_or_else(Installer::on_path),
            allow_build: self.allow_build,
            project: self.project.as_ref().map(std::path::absolute).transpose()?,
            index: self.index_url.as_deref().map(Index::new).transpose()?,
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

fn warn_of_pythons(pythons: &Pythons, old: &Snapshot, new: &Snapshot, asked: Option<&str>) {
    let mut builds = vec![(old, pythons.for_old()), (new, &pythons.new)];
    builds.dedup_by_key(|(build, _)| version_in(build));
    for (build, used) in builds {
        if let Some(logged) = version_in(build).filter(|logged| !used.is(logged)) {
            let (name, used) = (&build.name, &used.version);
            output::warning(format_args!("{name} ran on Python {logged}; bisect uses {used}"));
        }
    }
    if let Some(asked) = asked.filter(|_| pythons.ignores_fallback) {
        output::note(format_args!("--python {asked} is not used: the logged Python is installed"));
    }
}

/// A private name must not be looked up on the public index by surprise.
fn warn_of_index(installer: Installer) {
    let any_set = |names: &[&str]| names.iter().any(|name| std::env::var_os(name).is_some());
    if installer == Installer::Uv
        && any_set(&["PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"])
        && !any_set(&["UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL"])
    {
        output::warning("uv does not read pip's index variables; --installer pip uses them");
    }
}
