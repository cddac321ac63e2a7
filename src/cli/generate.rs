//! `builddrift completions`, `man` and `schema`: files made from the program's own definitions.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;
use schemars::{JsonSchema, Schema, generate::SchemaSettings};

use super::{Cli, Exit, output};
use crate::policy::file::PolicyFile;
use crate::report::{bisect, check, diff, history, json, show};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  builddrift completions bash > ~/.local/share/bash-completion/completions/builddrift"
)]
pub struct Completions {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  builddrift man | man -l -\n  builddrift man --out-dir ~/.local/share/man/man1"
)]
pub struct Man {
    /// Write builddrift.1 and a page for each command into this folder
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
}

/// Print the JSON Schema of a command's JSON, or of the policy file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  builddrift schema policy > builddrift.schema.json")]
pub struct SchemaOf {
    /// Whose schema to print
    subject: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    Explain,
    Show,
    Diff,
    Check,
    History,
    Bisect,
    Run,
    Policy,
}

pub fn completions(args: Completions) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "builddrift", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Exit::Success)
}

pub fn man(args: Man) -> Result<Exit> {
    if let Some(folder) = args.out_dir {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .with_context(|| {
                format!("cannot write man pages into {}; give another --out-dir", folder.display())
            })?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page)?;
        output::print(&String::from_utf8(page)?)?;
    }
    Ok(Exit::Success)
}

pub fn schema(args: SchemaOf) -> Result<Exit> {
    output::print(&json::to_string(&match args.subject {
        Subject::Show => of_output::<show::json::ShowJson>(),
        Subject::Explain => of_output::<crate::report::explain::json::ExplainJson>(),
        Subject::Diff => of_output::<diff::json::DiffJson>(),
        Subject::Check => of_output::<check::json::CheckJson>(),
        Subject::History => of_output::<history::json::HistoryJson>(),
        Subject::Bisect => of_output::<bisect::json::BisectJson>(),
        Subject::Run => of_output::<crate::report::run::RunJson>(),
        Subject::Policy => schemars::schema_for!(PolicyFile),
    }))?;
    Ok(Exit::Success)
}

/// What is written, rather than what would be read: a field that may be `null` is still required.
fn of_output<Report: JsonSchema>() -> Schema {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Report>()
}
