//! A pass is earned: the build showed each install through to its end, and all of it was read.

use crate::diff::pairs;
use crate::model::{Coverage, Gap, Origin, Role, Scope, Section, Snapshot};

/// A sentence for each part of the input that was not read, and may hold facts.
pub fn unread(build: &Snapshot) -> impl Iterator<Item = String> {
    let cuts = build.cuts.iter().filter(|cut| !build.harmless_cuts.contains(cut));
    cuts.map(|cut| format!("not all of {} was read: {cut}", build.name))
}

/// A sentence for each environment that may have left the lock unseen. `is_guarded` says whether
/// any change to a section of the lock would fail the check.
pub fn unseen(
    lock: &Snapshot,
    build: &Snapshot,
    job: Option<&str>,
    is_guarded: impl Fn(&Section) -> bool,
) -> Vec<String> {
    let mut sentences = Vec::new();
    for kind in lock.kinds().into_iter().filter(|kind| build.can_know(*kind)) {
        for (locked, built) in pairs(kind, lock, build) {
            let Some(built) = built.filter(|it| it.role != Role::Throwaway) else { continue };
            let is_unseen = match locked {
                Some(locked) => falls_short(built, locked, build.origin) && is_guarded(locked),
                // The build stopped in an install that the lock knows nothing of.
                None => {
                    built.gap == Some(Gap::Unfinished) && lock.sections_of(kind).any(&is_guarded)
                }
            };
            if is_unseen {
                sentences.push(sentence(built, job));
            }
        }
    }
    sentences
}

/// A gap that the lock has too, and that leaves every stated fact standing, is the build's way.
fn falls_short(built: &Section, locked: &Section, origin: Origin) -> bool {
    let may_hide_additions = built.coverage == Coverage::Partial
        && locked.coverage != Coverage::Partial
        && origin == Origin::Log;
    match built.gap {
        _ if built.trail.is_unsettled => true,
        // These tell of what came before the log, and of no install within it.
        Some(Gap::Preexisting | Gap::Cached) => false,
        Some(Gap::Quiet) if built.kind.is_package() => may_hide_additions,
        None => false,
        gap => gap != locked.gap,
    }
}

fn sentence(section: &Section, job: Option<&str>) -> String {
    let scope = match job.map(Scope::named) {
        Some(job) if section.scope == Scope::default() => job,
        Some(job) => job.child(section.scope.name()),
        None => section.scope.clone(),
    };
    let is_named = job.is_some() || section.role != Role::Main;
    let place = if is_named { format!(" of `{scope}`") } else { String::new() };
    let reason = section.gap.map_or("the log does not list them all", Gap::reason);
    let way = section.way_to_list().map(|way| format!("; {way}")).unwrap_or_default();
    format!("the {}s{place} may differ unseen, because {reason}{way}", section.kind.noun)
}
