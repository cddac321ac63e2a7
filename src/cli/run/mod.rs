//! `builddrift run`. Whatever happens to us, the command's status is the one that we leave with.

mod prove;
mod review;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::output::{self, Format};
use crate::ecosystem;
use crate::watch::{self, CommandLine, Ended};

/// How long the capture, the state and the explanation may hold up a build. They need about a second.
const PATIENCE: Duration = Duration::from_secs(60);

const AFTER_HELP: &str = "\
COMMAND's output, input, signals and terminal behave as without `run`. A green run is remembered, \
and a red one is explained on standard error, against the last green run of its name.

Examples:
  builddrift run -- tox -q
  builddrift run --name nightly --report why.md -- sh -c 'uv sync -U && uv run pytest'
  builddrift run --prove -- pytest
  builddrift history .builddrift

Exit status: that of COMMAND.";

/// Run a build, remember it while it is green, and explain it when it turns red
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Where the runs are kept
    #[arg(long, value_name = "FOLDER", default_value = ".builddrift")]
    state: PathBuf,
    /// What tells this job from others [default: the command]
    #[arg(long)]
    name: Option<String>,
    /// Write the report to this file too: .md, .json, .html or .txt
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(report_file))]
    report: Option<ReportFile>,
    /// If it fails, prove the cause with `bisect`, in a scratch environment
    #[arg(long)]
    prove: bool,
    /// The build. It runs with no shell
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(Clone)]
struct ReportFile {
    path: PathBuf,
    format: Format,
}

fn report_file(path: PathBuf) -> Result<ReportFile, &'static str> {
    let format = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "md" | "markdown" => Format::Markdown,
        "json" => Format::Json,
        "html" | "htm" => Format::Html,
        "txt" => Format::Text,
        _ => return Err("its suffix names the format; end it in .md, .json, .html or .txt"),
    };
    Ok(ReportFile { path, format })
}

pub fn run(mut args: Args) -> ExitCode {
    let mut words = std::mem::take(&mut args.command).into_iter();
    let command =
        CommandLine { program: words.next().unwrap_or_default(), arguments: words.collect() };
    let program = command.program.display().to_string();
    let status = match watch::run(&command, ecosystem::reading()) {
        Ok(ended) => {
            let status = ended.status;
            if let Some(error) = &ended.lost_output {
                warn(format_args!("cannot pass on all of the command's output: {error}"));
            }
            if !ended.was_stopped {
                review_apart(args, command, ended);
            }
            Ok(status)
        }
        Err(watch::Error::Unprepared(error)) => {
            warn(format_args!("cannot watch the command, so it runs by itself: {error}"));
            command.run_alone()
        }
        Err(watch::Error::NotRun(error)) => Err(error),
    };
    match status {
        Ok(status) => watch::leave_with(status),
        Err(error) => {
            output::error(format_args!("cannot run `{program}`: {error}"));
            ExitCode::from(watch::status_of_not_starting(&error))
        }
    }
}

/// On a thread of its own, where a panic or a hang cannot take the command's status with it.
fn review_apart(args: Args, command: CommandLine, ended: Ended) {
    let (has_answer, answered) = mpsc::channel();
    let review = move || review::review(&args, &command, ended, || _ = has_answer.send(()));
    // As much as the main thread has, on which the other commands do this work.
    let Ok(thread) = std::thread::Builder::new().stack_size(8 << 20).spawn(review) else {
        return warn("cannot start a thread to read this run");
    };
    // A proof takes as long as it takes: each of its trials has a limit of its own.
    if answered.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        warn(format_args!("gave up reading this run after {} seconds", PATIENCE.as_secs()));
    } else if thread.join().is_err() {
        warn("reading this run failed, which is a bug; please report it");
    }
}

static WARNING: std::sync::Once = std::sync::Once::new();

/// One fault, such as a full disk, tends to bring others, so only the first is told.
fn warn(message: impl std::fmt::Display) {
    WARNING.call_once(|| output::warning(format_args!("builddrift: {message}")));
}
