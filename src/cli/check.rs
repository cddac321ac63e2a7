//! `builddrift check`.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::input::InputArgs;
use super::output::{self, ScreenArgs};
use super::{Exit, policy};
use crate::lockfile::Export;
use crate::model::{Origin, Snapshot};
use crate::policy::file;
use crate::policy::{Allowance, Pattern, Policy, Status};
use crate::report::check::{Check, LockFile, github, json::CheckJson, junit};
use crate::report::json;
use crate::text::tidy_string;

const EXAMPLES: &str = "Examples:
  builddrift check build.log --lock builddrift.lock
  builddrift check .venv --lock uv.lock --allow patch --ignore 'types-*'

Exit status: 0 pass, 1 drift or unverified, 2 error.";

/// Fail when a build has drifted from its lock: the gate for CI
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A log, its URL, a lockfile, an environment's folder, a library or a wheel
    build: String,
    /// What the build should match: any input [default: `lock` in the policy file]
    #[arg(long, value_name = "FILE")]
    lock: Option<String>,
    /// The policy file [default: builddrift.toml, if there is one]
    #[arg(long, visible_alias = "config", value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Let versions move this far, wherever no rule has its own `allow`
    #[arg(long, value_name = "STEP", value_parser = PossibleValuesParser::new(["none", "patch", "minor", "any"]).try_map(Allowance::try_from))]
    allow: Option<Allowance>,
    /// Leave out what matches `name` or `kind/name` (repeatable)
    #[arg(long, value_name = "GLOB")]
    ignore: Vec<Pattern>,
    /// Check only what matches `name` or `kind/name` (repeatable)
    #[arg(long, value_name = "GLOB")]
    only: Vec<Pattern>,
    /// Pass a build that does not show all that the lock holds
    #[arg(long)]
    allow_unverified: bool,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Html,
    /// Annotations, and the step summary when GITHUB_STEP_SUMMARY is set
    Github,
    Junit,
}

pub fn run(args: Args) -> Result<Exit> {
    let (policy, lock) = args.policy_and_lock()?;
    let (lock, build) = match lock {
        Some(lock) => {
            args.input.load_pair(&lock, &args.build).map(|(lock, build)| (Some(lock), build))?
        }
        None if policy.needs_no_lock() => (None, args.input.load(&args.build)?),
        None => bail!(
            "there is nothing to check against; give --lock FILE, or set `lock`, [require] or [findings] in {}. `builddrift lock BUILD -o builddrift.lock` makes a lock from a good build",
            file::NAME
        ),
    };
    let verdict = policy.judge(lock.as_ref(), &build);
    verdict.unused.iter().for_each(output::warning);
    let (argument, selection) = (tidy_string(&args.build), args.input.selection());
    let lock_file = lock.as_ref().map_or(LockFile::Other, |lock| lock_file(lock, &build));
    let check = Check {
        lock: lock.as_ref(),
        lock_file,
        formats: crate::ecosystem::formats(),
        build: &build,
        verdict: &verdict,
        argument: &argument,
        selection: &selection,
    };
    output::print(&match args.format {
        Format::Text => check.document().text(args.screen.screen()),
        Format::Json => json::to_string(&CheckJson::new(&check)),
        Format::Markdown => check.document().markdown(),
        Format::Html => check.document().html()?,
        Format::Junit => junit::render(&check),
        Format::Github => {
            append_step_summary(&check);
            github::render(&check)
        }
    })?;
    Ok(if verdict.status() == Status::Pass { Exit::Success } else { Exit::Drift })
}

impl Args {
    fn policy_and_lock(&self) -> Result<(Policy, Option<String>)> {
        let file = policy::load(self.policy.as_deref())?;
        let named = file.lock.as_ref().map(|lock| lock.display().to_string());
        let mut policy = file.policy(crate::ecosystem::naming());
        policy.allow = self.allow.clone().unwrap_or_default();
        policy.allow_unverified |= self.allow_unverified;
        (policy.ignore, policy.only) = (self.ignore.clone(), self.only.clone());
        Ok((policy, self.lock.clone().or(named)))
    }
}

fn lock_file(lock: &Snapshot, build: &Snapshot) -> LockFile {
    let is_file = |input: &Snapshot| Path::new(&input.name).is_file();
    let is_export = || {
        let mut head = Vec::new();
        let read = File::open(&lock.name).and_then(|file| file.take(100).read_to_end(&mut head));
        read.is_ok() && String::from_utf8_lossy(&head).contains(Export::SIGNATURE)
    };
    match lock.origin {
        Origin::Log if build.origin != Origin::Log && is_file(build) => LockFile::Swapped,
        Origin::Inventory(_) if is_file(lock) && is_export() => LockFile::Export,
        _ => LockFile::Other,
    }
}

/// The verdict stands without its summary, so a failure here only warns.
fn append_step_summary(check: &Check) {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let summary = File::options().create(true).append(true).open(&path);
    if let Err(error) =
        summary.and_then(|mut file| writeln!(file, "\n{}", check.document().markdown()))
    {
        output::warning(format_args!("cannot write the step summary {}: {error}", path.display()));
    }
}
