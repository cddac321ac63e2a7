//! A build still passes, and lost a GPU target or the answer to a check.

use std::collections::BTreeSet;

use super::usage::{self, Requests};
use super::{owners, tools};
use crate::ecosystem::native::names::{CUDA, HIP, HOST_COMPILER, SYSROOT};
use crate::ecosystem::native::{GPU_TARGET, options};
use crate::explain::expert::{Case, Id, Notes, Reason, Rule};
use crate::model::{Change, ChangeKind, Location, LogLine, Nature};
use crate::text::pattern;

/// How many lost checks are followed up.
const MOST_CHECKS: usize = 50;

pub fn weigh(case: &Case, notes: &mut Notes) {
    if case.breakdown.is_some() || !usage::is_native(case) {
        return;
    }
    let requests = Requests::of(case);
    let lost = case.diff.known().filter(|it| it.kind.nature == Nature::Effect && it.is_loss());
    lost.take(MOST_CHECKS).for_each(|check| lost_check(case, &requests, check, notes));
    lost_targets(case, notes);
    for (id, thing) in case.candidates.known() {
        let change = thing.change();
        if change.how == ChangeKind::Removed && requests.has(thing) {
            let text = "the old build asked for it, and the new one lacks it";
            notes.add(id, Rule::NoLongerAskedFor, Reason::new(text, change.old.at(), None));
        }
    }
}

fn lost_check(case: &Case, requests: &Requests, check: &Change, notes: &mut Notes) {
    let reason = |ending: &str| {
        Reason::new(
            format!("the build lost “{}”, {ending}", check.name),
            check.old.at(),
            check.new.at(),
        )
    };
    let how = |id: Id| case.candidate(id).change().how;
    // `HAVE_SYS_RANDOM_H` stands for `sys/random.h`.
    let subject = check.name.strip_prefix("HAVE_").map(str::to_ascii_lowercase).map(|name| {
        name.strip_suffix("_h").map_or(name.clone(), |it| format!("{}.h", it.replacen('_', "/", 1)))
    });
    let subject = subject.as_ref().unwrap_or(&check.name);
    let words = subject.split(|c: char| !c.is_ascii_alphanumeric());
    let named = words.filter(|word| word.len() > 1).filter_map(|word| owners::library(case, word));
    let named: BTreeSet<Id> = named
        .filter(|id| !requests.is_incidental(case, *id) || how(*id) == ChangeKind::Removed)
        .collect();
    for &id in &named {
        let is_sure = how(id) == ChangeKind::Removed && requests.has(case.candidate(id));
        let rule = if is_sure { Rule::SupplierLost } else { Rule::CheckNames };
        notes.add(id, rule, reason("which is named after it"));
    }
    let older_sysroot =
        case.candidates.find(&SYSROOT).filter(|id| how(*id) == ChangeKind::Downgraded);
    match older_sysroot {
        Some(id) if subject.split(' ').any(owners::is_systems) => {
            notes.add(id, Rule::SupplierLost, reason("which comes from the C library"));
        }
        _ if named.is_empty() => {
            let linker = pattern!("(?i-u:link|shared|(?-u:\\b)ld|-Wl,)").is_match(subject);
            let linker = linker.then(|| tools::changed_linker(case, "")).flatten();
            let compiler = linker.or_else(|| case.candidates.find(&HOST_COMPILER));
            for id in compiler.into_iter().chain(older_sysroot) {
                notes.add(id, Rule::RunsCheck, reason("and such checks are compiled with it"));
            }
        }
        _ => {}
    }
}

/// A target, and the line of the old log that names it.
type Lost = (String, Option<Location>);

/// The targets that only the old build names, and those that the new one does.
fn targets(case: &Case) -> (Vec<Lost>, BTreeSet<String>) {
    let in_line = |line: &LogLine| -> Vec<Lost> {
        let found = pattern!("sm_[0-9]{2,3}|gfx[0-9a-f]{3,4}").find_iter(&line.text);
        found.map(|target| (target.as_str().to_owned(), Some(line.at))).collect()
    };
    let stated = case.builds.new.sections_of(GPU_TARGET).flat_map(|section| section.present());
    let printed = case.contrast.output.iter().flat_map(|it| &it.new).flat_map(in_line);
    let kept: BTreeSet<String> =
        stated.map(|(name, _)| name.to_owned()).chain(printed.map(|(name, _)| name)).collect();
    let removed = case.diff.known().filter(|it| it.kind == GPU_TARGET && it.is_loss());
    let gone = case.contrast.output.iter().flat_map(|it| &it.gone).flat_map(in_line);
    let gone = gone.filter(|(name, _)| !kept.is_empty() && !kept.contains(name));
    (removed.map(|it| (it.name.clone(), it.old.at())).chain(gone).collect(), kept)
}

/// Projects choose their targets by the toolkit's version: an older one lacks the newest GPUs, and
/// a newer one drops the oldest.
fn lost_targets(case: &Case, notes: &mut Notes) {
    let (lost, kept) = targets(case);
    let Some((name, at)) = lost.first() else { return };
    let toolkit = if name.starts_with("gfx") { HIP } else { CUDA };
    let Some(id) = case.candidates.find(&toolkit) else { return };
    let lists = |build| -> Vec<&str> {
        let list = pattern!(
            "(?i-u:[a-z_]*(?:arch|gencode|targets|compute)[a-z_]*)=(?:\"[^\"]*\"|'[^']*'|[^ ]*)"
        );
        usage::commands(build).flat_map(|it| list.find_iter(it)).map(|it| it.as_str()).collect()
    };
    let is_asked_for = lists(case.builds.old) != lists(case.builds.new);
    if is_asked_for {
        return;
    }
    let age = |name: &str| {
        let digits = name.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic);
        digits.parse::<u32>().ok()
    };
    let fits = |lost: u32| {
        let mut kept = kept.iter().filter_map(|name| age(name));
        match case.candidate(id).change().how {
            ChangeKind::Downgraded => kept.all(|kept| kept < lost),
            ChangeKind::Upgraded => kept.all(|kept| kept > lost),
            _ => false,
        }
    };
    let is_sure = lost.iter().all(|(name, _)| age(name).is_some_and(fits))
        && case.contrast.same_commit() != Some(false)
        && (usage::is_same_source(case) || !case.diff.known().any(options::is_target_list));
    let rule = if is_sure { Rule::ToolkitTargets } else { Rule::ToolkitMayChoose };
    let text = format!("{name} is no longer built, and the toolkit decides which GPUs can be");
    notes.add(id, rule, Reason::new(text, *at, None));
}
