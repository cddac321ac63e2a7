//! Data goes to standard output, all else to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};

use crate::report::{Screen, Tone, inert};
use crate::text::tidy_string;

/// The options of every command that prints a text report.
#[derive(clap::Args)]
pub struct ScreenArgs {
    /// Unfold long lists on a terminal
    #[arg(long)]
    all: bool,
}

impl ScreenArgs {
    pub fn screen(&self) -> Screen {
        let stdout = std::io::stdout();
        if !stdout.is_terminal() {
            return Screen::default();
        }
        let size = terminal_size::terminal_size_of(stdout);
        let (width, height) =
            size.map_or((80, 24), |(width, height)| (width.0.into(), height.0.into()));
        Screen { width: Some(width), height: (!self.all).then_some(height) }
    }
}

/// Writes a report, in colour only on a terminal. A closed pipe is no error: the reader has had enough.
pub fn print(report: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(report.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn note(message: impl Display) {
    say(Tone::Strong, "note", message);
}

pub fn warning(message: impl Display) {
    say(Tone::Notable, "warning", message);
}

pub fn error(message: impl Display) {
    say(Tone::Bad, "error", message);
}

fn say(tone: Tone, label: &str, message: impl Display) {
    let lines: Vec<String> = tidy_string(&message.to_string()).lines().map(inert).collect();
    // With standard error gone, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{}: {}", tone.of(label).styled(), lines.join("\n"));
}
