//! Writing over a lock: one job or scope replaces its own part, and no job is lost without a word.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::input::InputArgs;
use super::{job, output};
use crate::load::{Input, Options};
use crate::lockfile::own;
use crate::model::{Origin, Role, Snapshot};
use crate::text::{clip, tidy_string};

/// How many characters of a list of jobs are shown.
const JOBS_WIDTH: usize = 400;

/// Narrows `build` to `--scope`, and returns all that the lock at `path` is to hold.
pub fn updated(path: &Path, build: &mut Snapshot, input: &InputArgs) -> Result<Snapshot> {
    let mut lock = existing(path, input)?;
    job::recognise(&mut lock, build, input.job());
    let is_matrix = lock.jobs().are_several();
    if is_matrix && input.job().is_none() && input.scope().is_some() {
        return with_scope(lock, build, input);
    }
    let named = job::of(build, input.job(), &lock).or_else(|| input.job().map(tidy_string));
    if let [only] = &job::names(build)[..]
        && named.is_some()
    {
        *build = Snapshot { cuts: build.cuts.clone(), ..build.environment_of(only) };
    }
    match named {
        Some(job) if is_matrix || lock.lone_job.as_ref().is_some_and(|first| *first != job) => {
            let old = if is_matrix { lock.environment_of(&job) } else { Snapshot::default() };
            lock.put_job(&job, &with_scope(old, build, input)?);
            output::note(format_args!("locking the job `{job}`; {} keeps its others", lock.name));
            Ok(lock)
        }
        None if is_matrix && !build.jobs().are_several() => bail!(
            "{} holds several jobs, and {} is one; give --job to say which, or delete the lock to start again. Its jobs are: {}",
            lock.name,
            build.name,
            listed(&lock.listed_jobs)
        ),
        lone_job => {
            let gone = gone_with(&lock, build);
            let new = with_scope(lock, build, input)?;
            if !gone.is_empty() && input.scope().is_none() {
                output::warning(format_args!(
                    "{} no longer holds these, as {} lacks them: {}",
                    path.display(),
                    build.name,
                    listed(&gone)
                ));
            }
            Ok(Snapshot { lone_job: lone_job.or(new.lone_job), ..new })
        }
    }
}

/// The lock that is there, or an empty one. A damaged lock can be replaced, but not updated.
fn existing(path: &Path, input: &InputArgs) -> Result<Snapshot> {
    let options = Options { job: None, ..input.options() };
    if !path.is_file() {
        return Ok(Snapshot::default());
    }
    let is_lock = || std::fs::read_to_string(path).is_ok_and(|it| it.contains(own::VERSION_KEY));
    match Input::Path(path.to_owned()).load(&options) {
        Ok(lock) if lock.origin == Origin::Saved => Ok(lock),
        Err(error) if input.job().or(input.scope()).is_some() && is_lock() => {
            Err(error).context("only a part of the lock is to change, so mend or delete it first")
        }
        _ => Ok(Snapshot::default()),
    }
}

/// `build` alone, unless `--scope` names a part of `lock` or a new part of a matrix.
fn with_scope(mut lock: Snapshot, build: &mut Snapshot, input: &InputArgs) -> Result<Snapshot> {
    let of_matrix = |name| build.scope_named(name).filter(|it| lock.jobs().of(it).is_some());
    let scope = input.scope().and_then(|name| lock.scope_named(name).or_else(|| of_matrix(name)));
    input.narrow([&mut *build, &mut lock.clone()])?;
    match scope {
        Some(scope) => lock.put_scope(&scope, build),
        None if lock.jobs().are_several() && input.scope().is_some() => {
            bail!("{} holds several jobs; give --job to say whose scope this is", lock.name)
        }
        None => lock = build.clone(),
    }
    Ok(lock)
}

/// The jobs of `lock` that `build` lacks. An early lock lists none, and names them in its scopes.
fn gone_with(lock: &Snapshot, build: &Snapshot) -> Vec<String> {
    let mut names = job::names(lock);
    if names.is_empty() {
        let nested = lock.sections.iter().filter(|it| {
            it.kind.is_package() && it.role != Role::Throwaway && !it.scope.is_top_level()
        });
        let outer = nested.filter_map(|section| section.scope.lineage().last());
        names.extend(BTreeSet::from_iter(outer).into_iter().map(str::to_owned));
    }
    let (jobs, scopes) = (build.jobs(), build.scopes());
    names.retain(|name| {
        !jobs.has(name) && !scopes.iter().any(|it| it.lineage().any(|it| it == name))
    });
    names
}

fn listed(jobs: &[String]) -> String {
    clip(&jobs.join(", "), JOBS_WIDTH).to_string()
}
