//! Runs a command as if nothing were in front of it, and keeps its output as a log.
//!
//! [`run`] gives the command a stand-in for each of our own outputs, and relays what it prints while
//! a `Recording` keeps a bounded part. The result is an [`Ended`] command, whose [`Ended::log`] every
//! other command can read. `system` has what differs by platform: signals and terminals.

mod log;
mod mask;
mod recording;
mod relay;
mod sieve;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod system;

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

pub use log::{is_whole, read};
pub use mask::Mask;
pub use system::{leave_with, status_code};

use crate::extract::Setup;
use crate::text::shell;
use recording::Recording;
use relay::Relays;

/// A program and its arguments.
#[derive(Clone)]
pub struct CommandLine {
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

/// A command that has run.
pub struct Ended {
    pub status: ExitStatus,
    /// Whether it was told to stop, so that its status says nothing of the build.
    pub was_stopped: bool,
    took: Duration,
    /// Why some of its output did not arrive.
    pub lost_output: Option<io::Error>,
    started: jiff::Timestamp,
    script: String,
    recording: Option<Recording>,
}

pub enum Error {
    /// Nothing was started, and the command can still be run by itself.
    Unprepared(io::Error),
    NotRun(io::Error),
}

pub fn run(line: &CommandLine, reading: &'static Setup) -> Result<Ended, Error> {
    let (mut relays, outputs) =
        Relays::start(Recording::new(reading)).map_err(Error::Unprepared)?;
    let signals = system::Signals::listen(relays.take_terminals()).map_err(Error::Unprepared)?;
    let (started, clock) = (jiff::Timestamp::now(), Instant::now());
    let child = system::spawn(line, &outputs).map_err(Error::NotRun)?;
    // While we hold their writing ends, the outputs cannot finish.
    drop(outputs);
    let (status, was_stopped) = signals.pass_on_to(child).map_err(Error::NotRun)?;
    let took = clock.elapsed();
    let (recording, lost_output) = relays.finish();
    Ok(Ended { status, was_stopped, took, lost_output, started, script: line.script(), recording })
}

/// The status that a shell gives for a command that it cannot start.
pub fn status_of_not_starting(error: &io::Error) -> u8 {
    if error.kind() == ErrorKind::NotFound { 127 } else { 126 }
}

impl CommandLine {
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    pub fn words(&self) -> Vec<String> {
        let words = [&self.program].into_iter().chain(&self.arguments);
        words.map(|word| word.to_string_lossy().into_owned()).collect()
    }

    /// As it could be typed.
    pub fn typed(&self) -> String {
        shell::joined(&self.words())
    }

    /// What it runs: for `sh -c SCRIPT`, the script.
    pub fn script(&self) -> String {
        shell::inline_script(&self.words()).map_or_else(|| self.typed(), |it| it.trim().to_owned())
    }

    /// Runs it with nothing in between.
    pub fn run_alone(&self) -> io::Result<ExitStatus> {
        system::become_or_wait(self.command())
    }
}
