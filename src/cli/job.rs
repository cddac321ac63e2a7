//! One job's build, against a lock or a build that has several.

use anyhow::{Result, anyhow};

use crate::model::{ChosenJob, Origin, Scope, Snapshot};
use crate::source;

/// The job of `several` that `build` is: the one that the user names, or else its file's namesake.
pub fn of(build: &Snapshot, wanted: Option<&str>, several: &Snapshot) -> Option<String> {
    let find = |name: &str| source::find_job(name, names(several)).ok();
    if let Some(wanted) = wanted {
        return find(wanted);
    }
    let own = names(build);
    let name = match &own[..] {
        [_, _, ..] => return None,
        [only] => only.clone(),
        [] if !build.origin.is_printed() => build.lone_job.clone()?,
        [] if build.files.is_empty() => source::lone_job(&[&build.name])?,
        [] => source::lone_job(&Vec::from_iter(build.files.iter().map(String::as_str)))?,
    };
    let inner = name.match_indices('/').map(|(slash, _)| &name[slash + 1..]);
    std::iter::once(name.as_str()).chain(inner).find_map(find)
}

/// Lists the jobs of a saved build that does not, if `other` bears out that its scopes are jobs.
/// They may as well be the stages or environments of one job, which `other` then has too.
pub fn recognise(saved: &mut Snapshot, other: &Snapshot, wanted: Option<&str>) {
    let is_unlisted = saved.listed_jobs.is_empty() && saved.lone_job.is_none();
    if saved.origin != Origin::Saved || !is_unlisted || saved.scopes().contains(&Scope::default()) {
        return;
    }
    let theirs = other.jobs();
    let job_of = |scope: &Scope| {
        let is_known = |name: &&str| theirs.has(name) || wanted == Some(name);
        scope.lineage().find(is_known).or(scope.lineage().last()).map(str::to_owned)
    };
    let listed_jobs = saved.scopes().into_iter().filter_map(job_of).collect();
    let guess = Snapshot { listed_jobs, ..Snapshot::default() };
    let jobs = guess.jobs();
    let is_borne_out = if theirs.are_several() {
        theirs.names().any(|job| jobs.has(job))
    } else {
        of(other, wanted, &guess).is_some()
            && other.scopes().into_iter().all(|it| theirs.of(it).is_some() || jobs.of(it).is_none())
    };
    if is_borne_out && jobs.are_several() {
        saved.listed_jobs = names(&guess);
    }
}

/// Keeps one job of a lock that has several. A log's other jobs are never read.
pub fn keep(lock: &mut Snapshot, wanted: &str) -> Result<()> {
    let Some(others) = lock.listed_jobs.len().checked_sub(1) else { return Ok(()) };
    let name = source::find_job(wanted, names(lock)).map_err(|error| {
        anyhow!("cannot read {}: {error}. `builddrift lock` with this --job adds it", lock.name)
    })?;
    *lock = Snapshot {
        chosen_job: Some(ChosenJob { name: name.clone(), others }),
        ..lock.environment_of(&name)
    };
    Ok(())
}

pub fn names(build: &Snapshot) -> Vec<String> {
    build.jobs().names().map(str::to_owned).collect()
}
