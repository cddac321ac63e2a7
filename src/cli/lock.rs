//! `builddrift lock`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::input::InputArgs;
use super::{Exit, atomic, output, overwrite, relock};
use crate::ecosystem::formats;
use crate::lockfile::{Request, Target, own};
use crate::model::{Outcome, Role, Snapshot};

const EXAMPLES: &str = "Examples:
  builddrift lock build.log -o builddrift.lock
  builddrift lock build.log --job test-3.12 -o builddrift.lock
  builddrift lock build.log -o requirements.txt
  builddrift lock build.log -o pylock.toml --index-url https://pypi.org/simple";

/// Export a build's environment as a lockfile
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A log, its URL, a lockfile or an environment's folder
    build: String,
    /// Write to this file, whose name also chooses the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format [default: by the name of the file, or else toml]
    #[arg(long, value_parser = target_names())]
    format: Option<String>,
    /// The package index, for pylock [default: pip's or uv's index variable]
    #[arg(long, value_name = "URL")]
    index_url: Option<String>,
    #[command(flatten)]
    input: InputArgs,
}

fn target_names() -> PossibleValuesParser {
    formats().targets().map(|target| PossibleValue::new(target.name).help(target.help)).into()
}

pub fn run(args: Args) -> Result<Exit> {
    let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let named = formats().targets().find(|target| Some(target.name) == args.format.as_deref());
    let target = match (named, path) {
        (Some(target), _) => target,
        (None, None) => &own::TARGET,
        (None, Some(path)) => formats().target_of(path).with_context(|| {
            format!("{} is not the name of a lock that builddrift writes; choose another, such as builddrift.lock, or give --format", path.display())
        })?,
    };
    let mut snapshot = args.input.read(&args.build)?;
    if let Some(path) = path {
        overwrite::refuse_input(path, &args.build, &snapshot, &args.input.options())?;
    }
    let whole = match path {
        Some(path) if target.is_own() => Some(relock::updated(path, &mut snapshot, &args.input)?),
        _ => args.input.narrow([&mut snapshot]).map(|()| None)?,
    };
    let export = (target.write)(&Request {
        build: &snapshot,
        file_name: path.and_then(Path::file_name).map(|name| name.to_string_lossy().to_lowercase()),
        index_url: args.index_url.as_deref(),
    })?;
    if export.entries > 0 || snapshot.kinds().into_iter().any(target.holds) {
        export.warnings.iter().for_each(output::warning);
    }
    if export.entries == 0 {
        bail!(
            "nothing to export: {} shows no {}; `builddrift show` lists what it does show",
            snapshot.name,
            target.needs
        );
    }
    if snapshot.outcome == Outcome::Failure {
        output::warning(format_args!(
            "{} is a build that failed; to lock an environment that works, give one that passed",
            snapshot.name
        ));
    }
    if !target.is_own() {
        note_other_scopes(&snapshot, target);
    }
    match path {
        Some(path) => {
            let text = whole.map_or(export.text, |lock| own::write(&lock).text);
            atomic::write(path, &text)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        None => output::print(&export.text)?,
    }
    Ok(Exit::Success)
}

fn note_other_scopes(snapshot: &Snapshot, target: &Target) {
    let others =
        snapshot.sections.iter().filter(|it| (target.holds)(it.kind) && it.role == Role::Other);
    let others: BTreeSet<String> = others.map(|section| format!("`{}`", section.scope)).collect();
    if !others.is_empty() {
        output::note(format_args!(
            "this is the main environment; --scope picks another: {}",
            Vec::from_iter(others).join(", ")
        ));
    }
}
