//! A deprecation warning in the old log shares a symbol or a place with the new error.

use super::{Notes, Rule, frames, named, source_line};
use crate::explain::Reason;
use crate::explain::candidate::Id;
use crate::explain::case::Case;
use crate::explain::clue::Clue;
use crate::explain::mention::{self, Form, Mention};
use crate::explain::owner::Owner;
use crate::model::{Speaker, Symptom};
use crate::text::{clip, lists, pattern};
use std::collections::BTreeSet;

/// How many of the old log's deprecations are held against the error.
const MOST_WARNINGS: usize = 200;
const COMMON_NAMES: &str =
    "str int list dict tuple bool None NoneType self get __init__ type object";

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let is_first =
        case.main_clues().next().is_some_and(|first| first.symptom.at == clue.symptom.at);
    if !is_first || case.breakdown.is_none() && !clue.symptom.is_error() {
        return;
    }
    let gone = case.builds.backward.unshared.iter().filter(|symptom| is_deprecation(symptom));
    for warning in gone.take(MOST_WARNINGS) {
        let quoted = format!("“{}”", clip(&warning.lines().collect::<Vec<_>>().join(" "), 110));
        let cited = |text| Reason::new(text, Some(warning.at), Some(clue.symptom.at));
        let issuers = issuers(case, warning);
        let Some(shared) = shared(warning, &clue.symptom) else {
            for id in issuers.iter().filter(|id| is_due(case, warning, **id)) {
                let text = format!("the old build warned of a removal in this version: {quoted}");
                notes.add(*id, Rule::RemovalDue, Reason::new(text, Some(warning.at), None));
            }
            continue;
        };
        let text = format!("the old build warned {shared}: {quoted}");
        for id in &issuers {
            notes.add(*id, Rule::WarnedBefore, cited(text.clone()));
        }
        if issuers.is_empty() {
            for id in hinted(case, warning) {
                notes.add(id, Rule::MayHaveWarned, cited(text.clone()));
            }
        }
    }
}

pub fn is_deprecation(symptom: &Symptom) -> bool {
    let deprecates = pattern!(
        "(?i-u:deprecat|will be removed|removedin|movedin|futurewarning|future (?:release|version))"
    );
    // Python and compilers can be told to treat a warning as an error.
    let is_warning = !symptom.is_error()
        || symptom.class().ends_with("Warning")
        || symptom.message.contains("-Werror");
    is_warning
        && symptom.lines().chain([symptom.label.as_str()]).any(|line| deprecates.is_match(line))
}

/// What a warning has in common with an error, worded to follow "warned".
fn shared(warning: &Symptom, error: &Symptom) -> Option<String> {
    let same_place = warning.place().is_some_and(|warned| {
        error.frames.iter().rev().take(3).any(|frame| {
            let same_source = !frame.source.is_empty() && frame.source == warned.source;
            frame.file_name() == warned.file_name() && (frame.line == warned.line || same_source)
        })
    });
    if same_place {
        return Some("at the line that now fails".to_owned());
    }
    let warned: BTreeSet<&str> = warning.lines().flat_map(words).collect();
    let is_identifier = |word: &&str| word.trim_matches('_').contains('_');
    if let Some(name) =
        words(&error.message).filter(is_identifier).find(|name| warned.contains(name))
    {
        return Some(format!("about `{name}`"));
    }
    // The project's own class, in a warning about how a package treats that class.
    let class = pattern!(r"^'((?:[A-Z][a-z0-9]+){2,})' object").captures(&error.message);
    if let Some(class) =
        class.filter(|it| warning.lines().any(|line| line.contains(&format!("::{}::", &it[1]))))
    {
        return Some(format!("about `{}`", &class[1]));
    }
    let quoted = pattern!(r"['`‘]([A-Za-z0-9_.]+)['`’]|([A-Za-z0-9_]+)\(\)");
    // The last name in a message is the one that it complains of: `'Engine' has no 'execute'`.
    let found = quoted.captures_iter(&error.message).last()?;
    let symbol = found.iter().skip(1).flatten().next()?.as_str().rsplit('.').next()?;
    let is_plain_word = symbol.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_code = |line: &str| {
        [
            format!("'{symbol}'"),
            format!("`{symbol}`"),
            format!(".{symbol}"),
            format!("{symbol}("),
            format!("\"{symbol}\""),
        ]
        .iter()
        .any(|form| line.contains(form))
    };
    let is_shared = warned.contains(symbol) && (!is_plain_word || warning.lines().any(is_code));
    (is_shared && !lists(COMMON_NAMES, symbol)).then(|| format!("about `{symbol}`"))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}

/// The changes that a warning comes from, by the best sign that it gives.
fn issuers(case: &Case, warning: &Symptom) -> Vec<Id> {
    let tool = case.experts.iter().find_map(|expert| expert.issuer(case, warning));
    let named = |lines: Vec<&str>, forms: &[Form]| -> Vec<Id> {
        let mentions = lines.into_iter().flat_map(|line| mention::find(case, line));
        let ids: BTreeSet<Id> =
            mentions.filter(|m| forms.contains(&m.form)).map(|m| m.id).collect();
        ids.into_iter().collect()
    };
    let signs = [
        tool.into_iter().collect(),
        frames::issuer(case, warning).into_iter().collect(),
        named(vec![&warning.label], &[Form::Exact, Form::Part]),
        named(warning.lines().collect(), &[Form::Exact, Form::Advice]),
        called(case, warning),
        announced_class(case, warning),
    ];
    signs.into_iter().find(|ids| !ids.is_empty()).unwrap_or_default()
}

/// The package whose call the warning is about, of all that its source line uses.
fn called(case: &Case, warning: &Symptom) -> Vec<Id> {
    let mentions = warning.place().into_iter().flat_map(|place| mention::find(case, &place.source));
    let is_called = |mention: &Mention| {
        mention.form == Form::Exact && source_line::is_subject(warning, mention)
    };
    mentions.filter(is_called).map(|mention| mention.id).collect()
}

/// A package that both has a class that the warning speaks of, and reaches the version it gives.
fn announced_class(case: &Case, warning: &Symptom) -> Vec<Id> {
    let source = warning.place().map(|place| place.source.as_str());
    let mentions = warning.lines().chain(source).flat_map(|line| mention::find(case, line));
    mentions.map(|mention| mention.id).filter(|id| is_due(case, warning, *id)).collect()
}

/// Whose warning it may be, when it does not say.
fn hinted(case: &Case, warning: &Symptom) -> Vec<Id> {
    let announced = named::announced(case, &warning.lines().collect::<Vec<_>>().join(" "));
    let place = warning.place().map(|place| case.owner(place));
    let in_package = match place {
        Some(Owner::Package(name)) => case.candidates.named(&name),
        _ => None,
    };
    let is_at_run_time = warning.speaker == Speaker::RuntimeWarning;
    let runtime = if is_at_run_time { case.candidates.runtime() } else { None };
    if announced.is_empty() { in_package.or(runtime).into_iter().collect() } else { announced }
}

/// Whether a change reaches the version in which the warning said that something would go.
fn is_due(case: &Case, warning: &Symptom, id: Id) -> bool {
    let in_category = pattern!("In[A-Za-z]*([0-9])([0-9]?)Warning").captures(&warning.label);
    let major_then_minor = in_category.map(|found| format!("{}.{}", &found[1], &found[2]));
    major_then_minor
        .is_some_and(|version| case.candidate(id).reaches(version.trim_end_matches('.')))
        || named::announced(case, &warning.lines().collect::<Vec<_>>().join(" ")).contains(&id)
}
