//! Recognises an error that points away from the environment.

use super::Reason;
use super::case::Case;
use super::clue::{Clue, Role};
use super::evidence::missing::Lack;
use super::knowledge::lists;
use super::owner::{Owner, is_standard};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::model::{Coverage, Speaker, Symptom};
use crate::text::pattern;

/// What an error points at instead.
pub struct Pointer {
    pub reason: Reason,
    /// Whether it holds even against strong evidence. Otherwise it holds only where there is none.
    pub is_decisive: bool,
}

const PARSE_ERRORS: &str = "TemplateSyntaxError JSONDecodeError TOMLDecodeError ScannerError \
    ParserError ParsingError MissingSectionHeaderError XMLSyntaxError";

pub fn pointer(case: &Case) -> Option<Pointer> {
    let clues = || case.clues.iter().filter(|clue| matches!(clue.role, Role::Main | Role::Wrapper));
    let first = case.clues.first().filter(|clue| clue.role != Role::Aside)?;
    // A passing build's many warnings are not all excused by one of them.
    let outside = if first.symptom.is_error() {
        clues().find_map(machine)
    } else {
        machine(first).filter(|_| case.main_clues().all(|clue| machine(clue).is_some()))
    };
    let source_may_differ = case.contrast.same_commit() != Some(true) && first.role == Role::Main;
    outside.or_else(|| project(case, first).filter(|_| source_may_differ))
}

fn pointed(clue: &Clue, at_what: &str, is_decisive: bool) -> Option<Pointer> {
    let subject = if clue.symptom.is_error() { "The error" } else { "The new warning" };
    let reason = Reason::in_new(format!("{subject} points at {at_what}"), clue.symptom.at);
    Some(Pointer { reason, is_decisive })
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
        return pointed(clue, "the network or a server", true);
    }
    let found = resources.find(&text)?;
    pointed(clue, &format!("the machine (“{}”)", found.as_str()), true)
}

fn project(case: &Case, clue: &Clue) -> Option<Pointer> {
    let symptom = &clue.symptom;
    let place = case.raising_frame(symptom).filter(|(_, owner)| *owner == Owner::Project);
    let file = place.map(|(frame, _)| frame.file_name());
    let own = |what: &str, is_decisive| {
        pointed(clue, &format!("the project's own source: {what} in {}", file?), is_decisive)
    };
    if let Some((wrong, right)) = misspelling(symptom).filter(|_| file.is_some()) {
        return own(&format!("`{wrong}` looks like a misspelling of `{right}`"), true);
    }
    match (symptom.speaker, symptom.class()) {
        (Speaker::Exception, "SyntaxError" | "IndentationError" | "TabError") => {
            own("a syntax error", false)
        }
        (Speaker::Exception, "NameError" | "UnboundLocalError") => own("an undefined name", false),
        (Speaker::Exception, "ZeroDivisionError") => own("a division by zero", false),
        (Speaker::Exception, class) if lists(PARSE_ERRORS, class) => {
            pointed(clue, "a template or data file that does not parse", false)
        }
        (Speaker::Exception, "FileNotFoundError") if !symptom.message.contains("-packages") => {
            pointed(clue, "a file that is missing", false)
        }
        (Speaker::Compiler, _)
            if pattern!("^expected ['‘]?[;,)}]|missing terminating").is_match(&symptom.message) =>
        {
            own("a syntax error", false)
        }
        (Speaker::BuildSystem, _)
            if pattern!("^Parse error|^Cannot find source file").is_match(&symptom.message) =>
        {
            own("a mistake", false)
        }
        (Speaker::Other, _) if is_broken_document(symptom) => own("a broken reference", false),
        _ => own_module(case, clue),
    }
}

fn is_broken_document(symptom: &Symptom) -> bool {
    let broken = pattern!(concat!(
        "^undefined label|^unknown document|nonexisting document|isn't included in any toctree",
        "|not readable",
    ));
    broken.is_match(&symptom.message)
}

/// A module that no package of either build supplies is the project's, or was never installed.
fn own_module(case: &Case, clue: &Clue) -> Option<Pointer> {
    let lack = Lack::in_text(&clue.text())?;
    let lists_all = case.builds.old.main(PYTHON_PACKAGE)?.coverage != Coverage::Partial;
    let is_foreign = is_standard(&lack.module) || !case.owners.of_module(&lack.module).is_empty();
    let raised_in = case.raising_frame(&clue.symptom);
    let top = lack.module.split('.').next()?;
    let package_wants_it = raised_in.is_some_and(|(frame, owner)| {
        owner != Owner::Project && (lack.symbol.is_some() || frame.source.contains(top))
    });
    let text = format!(
        "the project's own source: no package in either log is known to supply `{}`",
        lack.module
    );
    (lists_all && !is_foreign && !package_wants_it).then(|| pointed(clue, &text, false))?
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
