//! `builddrift lock`.

use std::path::PathBuf;

use anyhow::Result;

use super::input::InputArgs;
use super::{Exit, output};
use crate::lockfile;

/// Export a build's environment as a lockfile
#[derive(clap::Args)]
pub struct Args {
    build: String,
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let text = lockfile::native::write(&args.input.load(&args.build)?);
    match args.output {
        Some(path) => std::fs::write(path, text)?,
        None => output::print(&text)?,
    }
    Ok(Exit::Success)
}
