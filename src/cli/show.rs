//! `builddrift show`.

use anyhow::Result;

use super::Exit;
use super::input::InputArgs;
use super::output::{self, Format, ScreenArgs};
use crate::report::show::{self, json::ShowJson};

/// Show what one build was: outcome, key tools, packages, toolchain and findings
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  builddrift show build.log\n  builddrift show tox.log --scope py312 --format json"
)]
pub struct Args {
    /// A log, archive, folder, lock, environment or URL, or `-` for standard input
    build: String,
    /// How to write the report
    #[arg(long, default_value = "text", value_parser = output::one_of(["text", "json", "html"]))]
    format: Format,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let build = args.input.load(&args.build)?;
    let key_tools = super::policy::key_tools();
    let document = || show::document(&build, &key_tools);
    args.screen.print(args.format, document, || ShowJson::new(&build))?;
    Ok(Exit::Success)
}
