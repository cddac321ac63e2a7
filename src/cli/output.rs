//! Data goes to standard output, all else to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::report::{Document, Screen, Tone, inert, json};
use crate::text::tidy_string;

/// The options of every command that prints a text report.
#[derive(clap::Args)]
pub struct ScreenArgs {
    /// Unfold long lists on a terminal
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
}

/// For a command that offers only some of the formats.
pub fn one_of<const N: usize>(names: [&'static str; N]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(names).try_map(|name| Format::from_str(&name, false))
}

impl Format {
    pub fn render<'a, Json: serde::Serialize>(
        self,
        screen: Screen,
        document: impl Fn() -> Document<'a>,
        json: impl Fn() -> Json,
    ) -> Result<String> {
        Ok(match self {
            Format::Text => document().text(screen),
            Format::Json => json::to_string(&json()),
            Format::Markdown => document().markdown(),
            Format::Html => document().html()?,
        })
    }
}

impl ScreenArgs {
    pub fn print<'a, Json: serde::Serialize>(
        &self,
        format: Format,
        document: impl Fn() -> Document<'a>,
        json: impl Fn() -> Json,
    ) -> Result<()> {
        print(&format.render(self.screen(), document, json)?)
    }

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

/// Writes a report where standard output is another program's.
pub fn print_aside(document: &Document) {
    let size = terminal_size::terminal_size_of(std::io::stderr());
    let screen = Screen { width: size.map(|(width, _)| width.0.into()), height: None };
    let _ = write!(anstream::stderr(), "\n{}", document.text(screen));
}

/// A line that stands among another program's.
pub fn signed(message: impl Display) {
    say(Tone::Muted, "builddrift", message);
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
