//! `builddrift diff`.

use anyhow::Result;

use super::Exit;
use super::input::InputArgs;
use super::output::{self, Format, ScreenArgs};
use super::research::ResearchArgs;
use crate::diff::Diff;
use crate::ecosystem::python::index::release_dates;

use crate::report::diff::{Comparison, NextStep, json::DiffJson};

const EXAMPLES: &str = "Examples:
  builddrift diff last-green.log red.log
  builddrift diff ci.log .venv
  builddrift diff https://github.com/OWNER/REPO/actions/runs/123/job/456";

/// Compare two builds: what changed, and which change explains the new behaviour
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The earlier build: a log, archive, folder, lock, environment or URL, or `-` for standard
    /// input. A link to a CI build or the state folder of `run`, given alone, is compared with the
    /// last build that passed
    old: String,
    /// The later build
    new: Option<String>,
    /// How to write the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Exit with 1 if anything changed
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    research: ResearchArgs,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let index = || super::baseline::index(args.research.index_url(), &args.input);
    let index = args.research.is_online().then(index).transpose()?;
    let (old, new) = match &args.new {
        Some(new) => args.input.load_comparable(&args.old, new)?,
        None => args.input.load_with_last_green(&args.old)?,
    };
    let diff = Diff::between(&old, &new, &crate::ecosystem::naming());
    let explanation = args.research.explain(&old, &new, &diff, index.as_ref())?;
    let dates = index.map(|index| release_dates(&index, &old, &diff));
    dates.iter().flat_map(|dates| &dates.warnings).for_each(output::warning);
    let dates = dates.as_ref();
    let comparison = Comparison {
        old: &old,
        new: &new,
        diff: &diff,
        explanation: &explanation,
        dates,
        next: None,
    };
    let next = args.new.as_ref().and_then(|new| {
        NextStep::after(&comparison, std::slice::from_ref(&args.old), &args.input.naming(new))
    });
    let comparison = Comparison { next: next.as_ref(), ..comparison };
    let key_tools = super::policy::key_tools();
    let document = || comparison.document(&key_tools);
    args.screen.print(args.format, document, || DiffJson::new(&comparison))?;
    Ok(if args.exit_code && diff.known().next().is_some() { Exit::Drift } else { Exit::Success })
}
