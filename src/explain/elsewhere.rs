//! Recognises an error that points away from the environment.

use super::Reason;
use super::case::Case;
use super::clue::{Clue, Role};
use super::owner::Owner;
use crate::model::Symptom;
use crate::text::pattern;

/// What an error points at instead.
pub struct Pointer {
    pub reason: Reason,
    /// Whether it holds even against strong evidence. Otherwise it holds only where there is none.
    pub is_decisive: bool,
}

impl Pointer {
    pub fn at(clue: &Clue, what: &str) -> Pointer {
        let subject = if clue.symptom.is_error() { "The error" } else { "The new warning" };
        let reason = Reason::in_new(format!("{subject} points at {what}"), clue.symptom.at);
        Pointer { reason, is_decisive: false }
    }

    /// `None` unless the clue arose in one of the project's files.
    pub fn at_own_source(case: &Case, clue: &Clue, what: &str) -> Option<Pointer> {
        let (frame, Owner::Project) = case.raising_frame(&clue.symptom)? else { return None };
        let what = format!("the project's own source: {what} in {}", frame.file_name());
        Some(Pointer::at(clue, &what))
    }

    fn decisive(self) -> Pointer {
        Pointer { is_decisive: true, ..self }
    }
}

pub fn pointer(case: &Case) -> Option<Pointer> {
    let clues = || case.clues.iter().filter(|clue| matches!(clue.role, Role::Main | Role::Wrapper));
    let first = case.clues.first().filter(|clue| clue.role != Role::Aside)?;
    // A passing build's many warnings are not all excused by one of them.
    let outside = if first.symptom.is_error() {
        clues().find_map(machine)
    } else if case.main_clues().all(|clue| machine(clue).is_some()) {
        machine(first)
    } else {
        None
    };
    let source_may_differ = case.contrast.same_commit() != Some(true) && first.role == Role::Main;
    if outside.is_none() && source_may_differ { project(case, first) } else { outside }
}

fn machine(clue: &Clue) -> Option<Pointer> {
    let network = pattern!(concat!(
        r"(?i-u:connection (?:refused|reset|timed out|aborted)|name or service not known",
        r"|failure in name resolution|could not resolve host|network is unreachable|read timed out",
        r"|no route to host|failed to establish a new connection|address already in use",
        r"|connect call failed|connection attempts failed|nodename nor servname|too many requests",
        r"|service unavailable|bad gateway|gateway time-?out",
        r"|failed to reach any of the inventories)",
        r"|(?:Connect|Read)Timeout|gaierror|HTTP Error 5[0-9]{2}|5[0-9]{2} Server Error"
    ));
    let resources = pattern!(concat!(
        r"No space left on device|Disk quota exceeded|Read-only file system|Input/output error",
        r"|Cannot allocate memory|[Oo]ut of memory|^MemoryError|^Killed$|Killed signal",
        r"|Too many open files",
        r"|File too large|Permission denied|disk is full"
    ));
    let text = clue.symptom.headline();
    if network.is_match(&text) {
        return Some(Pointer::at(clue, "the network or a server").decisive());
    }
    let found = resources.find(&text)?;
    Some(Pointer::at(clue, &format!("the machine (“{}”)", found.as_str())).decisive())
}

fn project(case: &Case, clue: &Clue) -> Option<Pointer> {
    let misspelt = misspelling(&clue.symptom).and_then(|(wrong, right)| {
        let what = format!("`{wrong}` looks like a misspelling of `{right}`");
        Pointer::at_own_source(case, clue, &what).map(Pointer::decisive)
    });
    misspelt.or_else(|| case.experts.iter().find_map(|expert| expert.mistake(case, clue)))
}

/// The name that a compiler or Python does not know, and the one that it offers, if a slip of
/// the fingers lies between them. Renamed interfaces differ in case, an ending or whole words.
fn misspelling(symptom: &Symptom) -> Option<(String, String)> {
    let text = symptom.lines().collect::<Vec<_>>().join(" ");
    let (complaint, offer) = text.split_once("id you mean")?;
    let names = |text| {
        let quoted = pattern!("['‘]([A-Za-z0-9_:]+)['’]").captures_iter(text);
        quoted.filter_map(|found| Some(found.get(1)?.as_str().rsplit(':').next()?.to_owned()))
    };
    let right = names(offer).next()?;
    let wrong = names(complaint).find(|wrong| is_slip(wrong.as_bytes(), right.as_bytes()))?;
    Some((wrong, right))
}

/// Two letters swapped, or one inner letter dropped, added or replaced.
fn is_slip(a: &[u8], b: &[u8]) -> bool {
    let head = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[head..], &b[head..]);
    let tail = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[..a.len() - tail], &b[..b.len() - tail]);
    let are_letters = a.iter().chain(b).all(u8::is_ascii_alphabetic) && !a.eq_ignore_ascii_case(b);
    let is_swap = matches!((a, b), ([a1, a2], [b1, b2]) if a1 == b2 && a2 == b1);
    are_letters && head > 0 && (is_swap || (tail > 0 && a.len() <= 1 && b.len() <= 1))
}
