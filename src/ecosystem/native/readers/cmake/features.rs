//! Sentences in which a project says that it switched a feature on or off.

use crate::model::RemarkKind;
use crate::text::{after_any, clip, contains_any, pattern, starts_with_any};

const LONGEST_REASON: usize = 400;
const ON: bool = true;
const OFF: bool = false;
/// After these words, `disabling X` is something that the user might do.
const ADVISING: &[&str] =
    &["by", "consider", "try", "or", "when", "if", "not", "recommend", "suggest", "for"];

/// A status line: `Matrix kernels: OFF`, `Fault injection enabled` or `No MPI found, disabling MPI`.
pub fn in_status(text: &str) -> Option<RemarkKind> {
    let readers = [switch, in_message, announcement, part];
    readers.iter().find_map(|read| read(text))
}

/// A warning, whose other words are the reason.
pub fn in_message(text: &str) -> Option<RemarkKind> {
    if !contains_any(text, &["isabl", "ing with", "ing off", "OFF"]) {
        return None;
    }
    let parts = pattern!(concat!(
        r"(?:^|[ (])(?:(?:[Dd]isabling|[Tt]urning off|[Nn]ot (?:compiling|building) with",
        r"|(?:[Cc]ompiling|[Bb]uilding) without) (?:the |support for )?",
        r"(?<name>[A-Za-z][A-Za-z0-9_+/-]*(?: [A-Za-z0-9_+/-]+){0,3}?)",
        r"(?:$|[.,;:!)]| \(| - | (?:because|since|as|due to|for|on|in) )",
        r"|(?:^|Setting |[.,;] +(?:so )?(?:[Ss]etting|[Ff]orcing|[Tt]urning) )(?<variable>[A-Z][A-Z0-9_]+)(?: to |=| )OFF",
        r"|(?<subject>[A-Za-z][A-Za-z0-9_+-]*)(?: support)? (?:will be|has been|is being) disabled)"
    ))
    .captures(text)?;
    let name = ["name", "variable", "subject"].iter().find_map(|group| parts.name(group))?;
    let phrase = parts.get(0)?;
    let before = text[..phrase.start()].trim_end_matches(" so");
    let last_word = before.rsplit(' ').next().unwrap_or_default().to_ascii_lowercase();
    if ADVISING.contains(&last_word.as_str()) {
        return None;
    }
    let keeps_word = [" for ", " on ", " in "].iter().any(|word| phrase.as_str().ends_with(word));
    let after = text[if keeps_word { name.end() } else { phrase.end() }..]
        .split(". ")
        .next()
        .unwrap_or_default();
    // What follows a full stop is advice on silencing the warning.
    let after = if phrase.as_str().ends_with('.') { "" } else { after };
    let reason = [before, after].map(trimmed).into_iter().find(|reason| !reason.is_empty());
    feature(name.as_str(), OFF, reason)
}

/// An item under a heading that says which way its features went: `* zstd, faster compression`.
pub fn in_list(item: &str, enabled: bool) -> Option<RemarkKind> {
    feature(item.split([',', '(']).next()?, enabled, None)
}

/// `NAME: OFF (reason)`, or a summary's `Name ..... OFF`
fn switch(text: &str) -> Option<RemarkKind> {
    let dotted = || text.split_once("...").map(|(name, rest)| (name, rest.trim_start_matches('.')));
    let (name, rest) = text.split_once(':').or_else(dotted).or_else(|| text.split_once(" = "))?;
    let rest = rest.trim_start();
    let (state, reason) = rest.split_once([' ', ',']).unwrap_or((rest, ""));
    let names_switch = || pattern!("(?:^|_)(?:USE|WITH|ENABLE|HAVE)_|^BUILD_").is_match(name);
    let enabled = match state {
        // Under any other name, a number may be a count.
        "1" | "0" if names_switch() && !name.contains("NUM") => state == "1",
        state => state_of(state)?,
    };
    let is_explained = reason.is_empty() || reason.starts_with(['(', '-', ' ']);
    let is_check = starts_with_any(name, &["Check", "Looking ", "Performing ", "Testing "]);
    (is_explained && !is_check).then(|| feature(name, enabled, Some(trimmed(reason))))?
}

/// Whether a summary's word says that a feature is on.
pub fn state_of(word: &str) -> Option<bool> {
    let is = |words: [&str; 4]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    let enabled = is(["on", "enabled", "yes", "true"]);
    (enabled || is(["off", "disabled", "no", "false"])).then_some(enabled)
}

/// `Building NAME for archs: 9.0`, or `Not building NAME as no compatible archs found`
fn part(text: &str) -> Option<RemarkKind> {
    if let Some(rest) = text.strip_prefix("Building ") {
        return feature(rest.split_once(" for arch")?.0, ON, None);
    }
    let rest = after_any(text, &["Not building ", "Skipping building "])?;
    let mut parts = pattern!(" (?:as|because|since|due to|-) |[:,] ").splitn(rest, 2);
    feature(parts.next()?, OFF, parts.next().map(trimmed))
}

/// `Enabling NAME`, or `NAME disabled - reason`
fn announcement(text: &str) -> Option<RemarkKind> {
    if let Some(name) = text.strip_prefix("Enabling ") {
        return feature(name, ON, None);
    }
    let (enabled, (name, rest)) = [(ON, " enabled"), (OFF, " disabled")]
        .into_iter()
        .find_map(|(enabled, word)| Some((enabled, text.split_once(word)?)))?;
    let rest = rest.trim_start();
    let reason = after_any(rest, &["because ", "since ", "due to "]);
    let reason = reason.or((!rest.starts_with(char::is_alphanumeric)).then_some(rest))?;
    let name = name.trim_end_matches(" is").trim_end_matches(" are");
    match name.strip_suffix(" is not").or(name.strip_suffix(" not")) {
        Some(name) => feature(name, !enabled, Some(trimmed(reason))),
        None => feature(name, enabled, Some(trimmed(reason))),
    }
}

fn feature(name: &str, enabled: bool, reason: Option<&str>) -> Option<RemarkKind> {
    let name = name.trim().trim_end_matches(['.', ' ']);
    let name = [" build", " support"].iter().fold(name, |name, noun| name.trim_end_matches(noun));
    let is_name = (1..=60).contains(&name.len())
        && name.split(' ').count() <= 6
        && !name.contains(['(', ',', ';', ':', '\\'])
        && !name.contains(" /")
        && !["it", "this", "them", "which", "and", "support", "feature"]
            .contains(&name.to_ascii_lowercase().as_str());
    let reason = reason.filter(|reason| !reason.is_empty());
    is_name.then(|| RemarkKind::Feature {
        name: name.to_owned(),
        enabled,
        reason: reason.map(|reason| clip(reason, LONGEST_REASON).into_owned()),
    })
}

fn trimmed(reason: &str) -> &str {
    let reason = reason
        .trim_start_matches([' ', '-', ':', ',', '.'])
        .trim_end_matches([' ', ',', ';', '.', ':']);
    let reason = reason.trim_end_matches(" -");
    if reason.starts_with('(') || !reason.contains('(') {
        reason.trim_matches(['(', ')'])
    } else {
        reason
    }
}
