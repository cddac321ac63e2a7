//! `builddrift show`.

use anyhow::Result;

use super::input::InputArgs;
use super::{Exit, output};
use crate::report::{json, show};

/// Show what one build was: outcome, key tools, packages, toolchain and findings
#[derive(clap::Args)]
pub struct Args {
    build: String,
    #[arg(long)]
    format: Option<String>,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let snapshot = args.input.load(&args.build)?;
    output::print(&json::to_string(&show::json::ShowJson::new(&snapshot)))?;
    Ok(Exit::Success)
}
