//! `builddrift history`.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};

use super::Exit;
use super::input::{self, InputArgs};
use super::output::{self, Format, ScreenArgs};
use crate::ecosystem;
use crate::history::{History, THREADS};
use crate::load::{Input, Options, expanded};
use crate::model::{Origin, Snapshot};
use crate::parallel::in_parallel;
use crate::report::history::{document, json::HistoryJson};

use crate::source::remote;

/// Follow many builds: when each thing changed, and which changes go with the failures
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  builddrift history logs/*.log\n  \
    builddrift history https://github.com/OWNER/REPO/actions/runs/1/job/2 --last 20")]
pub struct Args {
    /// The builds, oldest first unless every log has a date: logs, archives, folders or links.
    /// Or the state folder of `run`
    #[arg(value_name = "BUILD", required = true)]
    builds: Vec<String>,
    /// Read this many builds, ending with the one linked, of the same job and branch
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=1000))]
    last: Option<u16>,
    /// What to print
    #[arg(long, default_value = "text", value_parser = output::one_of(["text", "json", "html"]))]
    format: Format,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let history = args.history()?;
    history.builds.iter().for_each(|build| input::warn_of_cuts(&build.summary));
    args.screen.print(args.format, || document(&history), || HistoryJson::new(&history))?;
    Ok(Exit::Success)
}

impl Args {
    fn history(&self) -> Result<History> {
        let options = self.input.options();
        let inputs = self.inputs(&options)?;
        let has_scope = AtomicBool::new(false);
        let (naming, experts) = (ecosystem::naming(), ecosystem::experts());
        let history = History::read(&inputs, &naming, &experts, |input| {
            let mut snapshot = self.load(input, &options)?;
            if let Some(snapshot) = &mut snapshot {
                match self.input.narrow([&mut *snapshot]) {
                    Ok(()) => has_scope.store(true, Ordering::Relaxed),
                    // A build that stopped before making the environment says nothing of it.
                    Err(_) if snapshot.origin == Origin::Log => snapshot.sections.clear(),
                    Err(_) => {}
                }
            }
            Ok(snapshot)
        })?;
        if history.builds.len() < 2 {
            bail!("fewer than two of these builds still have a log; name saved logs or locks");
        }
        if !has_scope.into_inner() {
            bail!("no build has the scope that --scope names; `show` lists the scopes of one");
        }
        Ok(history)
    }

    fn inputs(&self, options: &Options) -> Result<Vec<Input>> {
        if let [folder] = &self.builds[..]
            && let Some(runs) = options.runs(folder)?
        {
            let runs = runs.list();
            if runs.len() < 2 {
                bail!("{folder} holds one run, and a history needs two; `builddrift run` adds one");
            }
            let first = self.last.map_or(0, |last| runs.len().saturating_sub(last.into()));
            return Ok(runs.into_iter().skip(first).map(|run| Input::Path(run.path)).collect());
        }
        let builds = self.builds.iter().map(|build| expanded(build)).collect::<Result<Vec<_>>>()?;
        match (builds.concat().as_slice(), self.last) {
            ([link], Some(last)) => series(link, last.into(), options),
            (_, Some(_)) => bail!("--last takes one build's link; give one, or leave --last out"),
            ([only], None) if remote::is_url(only) => {
                bail!("one build has no history; add --last 20 to read those before it")
            }
            ([only], None) => {
                bail!("{only} is one build; name each build of the series, as in `logs/*.log`")
            }
            (builds, None) => {
                input::read_standard_input_once(builds.iter().map(String::as_str))?;
                in_parallel(builds, THREADS, |build| Input::named(build, options))
            }
        }
    }

    /// A service lists builds for longer than it keeps their logs.
    fn load(&self, input: &Input, options: &Options) -> Result<Option<Snapshot>> {
        match input.load(options) {
            Err(error) if self.last.is_some() && remote::is_gone(&error) => {
                let page = input.page().unwrap_or_default();
                output::warning(format_args!("{page} is left out: its log is gone"));
                Ok(None)
            }
            loaded => loaded.map(Some),
        }
    }
}

/// The linked build and those before it, oldest first.
fn series(link: &str, count: usize, options: &Options) -> Result<Vec<Input>> {
    let (linked, series) = Input::with_series(link, options)?;
    let failed = || format!("cannot find builds before {}", linked.page().unwrap_or_default());
    let earlier = series.last(count - 1).with_context(failed)?;
    let which = series.describe(series.branch());
    if earlier.is_empty() {
        bail!("{}: it is the first {which}; name the other builds", failed());
    }
    output::note(format_args!("reading the last {} builds {which}", earlier.len() + 1));
    Ok(earlier.into_iter().rev().map(Input::Remote).chain([linked]).collect())
}
