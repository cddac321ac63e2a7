//! `builddrift diff`.

use anyhow::Result;

use super::Exit;
use super::input::InputArgs;
use super::output::{self, ScreenArgs};
use crate::diff::Diff;
use crate::explain;
use crate::report::diff::{Comparison, json::DiffJson};
use crate::report::{explanation, json, page::Page};

/// Compare two builds: what changed, and which change explains the new behaviour
#[derive(clap::Args)]
pub struct Args {
    old: String,
    new: Option<String>,
    #[arg(long)]
    format: Option<String>,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (old, new) = match &args.new {
        Some(new) => args.input.load_pair(&args.old, new)?,
        None => args.input.load_with_last_green(&args.old)?,
    };
    let diff = Diff::between(&old, &new);
    let explanation = explain::explain(&old, &new, &diff);
    let comparison = Comparison { old: &old, new: &new, diff: &diff, explanation: &explanation };
    if args.format.is_some() {
        output::print(&json::to_string(&DiffJson::new(&comparison)))?;
    } else {
        let mut page = Page::new(args.screen.screen());
        explanation::text::verdict(&mut page, &explanation, &old, &new);
        explanation::text::behaviour(&mut page, &explanation, &old, &new);
        explanation::text::printed_files(&mut page, &explanation, &old, &new);
        output::print(&page.finish())?;
    }
    Ok(Exit::Success)
}
