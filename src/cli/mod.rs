//! The command line: one file a command.
//!
//! Each has its `Args` and a `run`, which loads builds through [`InputArgs`](input::InputArgs),
//! hands them and the list of ecosystems to an engine, prints the report and returns an [`Exit`].

mod atomic;
mod baseline;
mod bisect;
mod capture;
mod check;
mod day;
mod diff;
mod explain;
mod generate;
mod history;
mod input;
mod job;

mod lock;
mod output;
mod overwrite;
mod policy;
mod relock;
mod research;
mod run;
mod show;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Reads build logs and says what the environment was, what changed, which change explains the
/// new behaviour, and what to pin.
#[derive(Parser)]
#[command(name = "builddrift", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Examples:\n  builddrift explain red.log\n  builddrift diff last-green.log red.log\n\nExit status: 0 success, 1 drift, 2 error.";

#[derive(Subcommand)]
enum Command {
    Explain(explain::Args),
    Run(run::Args),
    Show(show::Args),
    Diff(diff::Args),
    Lock(lock::Args),
    Check(check::Args),
    History(history::Args),
    Bisect(Box<bisect::Args>),
    Capture(capture::Args),
    Completions(generate::Completions),
    Man(generate::Man),
    Schema(generate::SchemaOf),
}

/// How a command that ran to its end exits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success = 0,
    Drift = 1,
    /// The command has already said what went wrong.
    Error = 2,
}

pub fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Explain(args) => explain::run(args),
        Command::Run(args) => return run::run(args),
        Command::Show(args) => show::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Lock(args) => lock::run(args),
        Command::Check(args) => check::run(args),
        Command::History(args) => history::run(args),
        Command::Bisect(args) => bisect::run(*args),
        Command::Capture(args) => capture::run(args),
        Command::Completions(args) => generate::completions(args),
        Command::Man(args) => generate::man(args),
        Command::Schema(args) => generate::schema(args),
    };
    let exit = result.unwrap_or_else(|error| {
        output::error(format_args!("{error:#}"));
        Exit::Error
    });
    ExitCode::from(exit as u8)
}
