//! `builddrift show`.

use anyhow::Result;

use super::Exit;
use super::input::InputArgs;
use super::output::{self, ScreenArgs};
use crate::report::{json, show};

/// Show what one build was: outcome, key tools, packages, toolchain and findings
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  builddrift show build.log\n  builddrift show tox.log --scope py312 --format json"
)]
pub struct Args {
    /// A log, archive, folder, lock, environment or URL, or `-` for standard input
    build: String,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Html,
}

pub fn run(args: Args) -> Result<Exit> {
    let build = args.input.load(&args.build)?;
    let key_tools = super::policy::key_tools();
    let document = || show::document(&build, &key_tools);
    output::print(&match args.format {
        Format::Text => document().text(args.screen.screen()),
        Format::Html => document().html()?,
        Format::Json => json::to_string(&show::json::ShowJson::new(&build)),
    })?;
    Ok(Exit::Success)
}
