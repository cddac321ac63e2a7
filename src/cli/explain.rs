//! `builddrift explain`.

use anyhow::Result;
use jiff::civil::Date;

use super::baseline::{self, Baseline, LastGreen};
use super::input::InputArgs;
use super::output::{self, Format, ScreenArgs};
use super::research::{ResearchArgs, or_offline};
use super::{Exit, day, policy};
use crate::diff::Diff;
use crate::ecosystem::{self, python::index};
use crate::explain;
use crate::model::Snapshot;
use crate::report::diff::{Comparison, NextStep};
use crate::report::explain::{Answer, json::ExplainJson};
use crate::source::remote;

const AFTER_HELP: &str = "\
It compares with the best that there is: --baseline, --since, the last build that passed before a \
link's, the lock that builddrift.toml names, or nothing. Only a link, --since, --online and \
--index-url contact anything.

Examples:
  builddrift explain red.log
  builddrift explain red.log --since '3 weeks ago'
  builddrift explain red.log --baseline requirements.lock
  builddrift explain https://github.com/OWNER/REPO/actions/runs/123/job/456

Exit status: 0 with any answer, 2 for an input that cannot be read.";

/// Say why a build is red: the error, the suspects, and what to try
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The build that failed: a log, archive, folder, link or pasted text, or `-` for standard input
    build: String,
    /// What it had when it worked: a log, a lock, a freeze or an environment
    #[arg(long, value_name = "INPUT", conflicts_with = "since")]
    baseline: Option<String>,
    /// A day on which it worked, such as 2025-03-01 or '3 weeks ago'. This asks the index
    #[arg(long, value_name = "DATE", value_parser = day::parse)]
    since: Option<Date>,
    #[command(flatten)]
    research: ResearchArgs,
    /// How to write the report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    args.research.index_url().map(index::Index::new).transpose()?;
    let args = args.within_state()?;
    let (baseline, build) = args.load()?;
    let baseline = baseline.or_nothing_for(&build);
    let old = &baseline.snapshot;
    let diff = Diff::between(old, &build, &ecosystem::naming());
    // An index that could not give the day is not asked again.
    let has_failed = args.since.is_some() && !old.is_inferred();
    let index =
        if args.research.is_online() && !has_failed { or_offline(args.index()) } else { None };
    let explanation = args.research.explain(old, &build, &diff, index.as_ref())?;
    let comparison = Comparison {
        old,
        new: &build,
        diff: &diff,
        explanation: &explanation,
        dates: None,
        next: None,
    };
    let next = NextStep::after(&comparison, &baseline.arguments, &args.input.naming(&args.build));
    let answer = Answer(Comparison { next: next.as_ref(), ..comparison });
    args.screen.print(args.format, || answer.document(), || ExplainJson::new(&answer))?;
    Ok(Exit::Success)
}

impl Args {
    /// In a state folder, the build is the latest run and the baseline the last green one before it.
    fn within_state(self) -> Result<Args> {
        let Some(runs) = self.input.options().runs(&self.build)? else { return Ok(self) };
        let (green, latest) = runs.latest()?;
        let baseline = match (self.baseline, self.since) {
            (None, None) => green.map(|green| green.argument()),
            (named, _) => named,
        };
        Ok(Args { build: latest.argument(), baseline, ..self })
    }

    fn load(&self) -> Result<(Baseline, Snapshot)> {
        if let Some(baseline) = &self.baseline {
            return Baseline::named(baseline, &self.build, &self.input);
        }
        let (green, build) = match self.since {
            Some(day) => (LastGreen::Day(day), self.input.load(&self.build)?),
            None if remote::is_url(&self.build) => {
                baseline::with_last_green(&self.build, &self.input)?
            }
            None => match policy::lock() {
                Some(lock) => return Baseline::named(&lock, &self.build, &self.input),
                None => (LastGreen::Unknown, self.input.load(&self.build)?),
            },
        };
        let baseline = match green {
            LastGreen::Log(baseline) => Some(*baseline),
            // A build that shows no failure has nothing that the index could explain.
            LastGreen::Day(day) if explain::failure(&build).is_some() => {
                or_offline(self.index().and_then(|index| Baseline::inferred(&index, &build, day)))
            }
            LastGreen::Day(_) | LastGreen::Unknown => None,
        };
        let locked = || {
            let lock = policy::lock()?;
            let snapshot =
                self.input.load(&lock).inspect_err(|it| output::warning(format_args!("{it:#}")));
            Some(Baseline { snapshot: snapshot.ok()?, arguments: vec![lock] })
        };
        Ok((baseline.or_else(locked).unwrap_or_else(Baseline::nothing), build))
    }

    fn index(&self) -> Result<index::Index> {
        baseline::index(self.research.index_url(), &self.input)
    }
}
