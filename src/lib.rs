//! builddrift reads build logs and says what the environment was, what changed, and what to pin.
//!
//! The product is the `builddrift` command and its JSON. This library only starts it.

// In the order that data flows: no module imports one that is listed after it.
mod text;

mod parallel;

mod model;

mod block;

mod source;

mod framing;

mod readers;

mod extract;

mod lockfile;

mod state;

mod load;

mod findings;

mod diff;

mod explain;

mod history;

mod policy;

mod bisect;

mod survey;

mod watch;

mod ecosystem;

mod capture;

mod report;

mod cli;

#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, not(fuzzing)))]
mod fuzzing;

/// Runs the command that the process's arguments name.
///
/// The result is 0 for success, 1 for drift and 2 for an error.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
