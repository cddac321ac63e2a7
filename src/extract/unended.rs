//! A last line with no end may be cut short. Its final value is no fact unless another line confirms
//! it, and a list that runs up to it may go on. All else on the line counts.

use std::collections::BTreeMap;

use crate::model::{
    Coverage, Excerpts, Fact, Gap, Location, Outcome, PackageSource, Section, Sequel, Snapshot,
    Step, Value,
};
use crate::text::hyphenated;

/// How each such line ends. An input has at most one for each of its files.
pub type Lines = BTreeMap<Location, String>;

pub fn doubt(build: &mut Snapshot, lines: &Lines) {
    if lines.is_empty() {
        return;
    }
    for section in &mut build.sections {
        let cited = section.facts.iter().filter_map(|(name, fact)| {
            Some((name.clone(), lines.get(&fact.at?)?.to_ascii_lowercase()))
        });
        for (name, line) in cited.collect::<Vec<_>>() {
            doubt_fact(section, &name, &line, &build.excerpts);
        }
        if section.trail.open_list_end.is_some_and(|end| runs_into_cut(end, lines, &build.steps)) {
            clip(section);
        }
    }
    let sections = &build.sections;
    build.downgrades.retain(|it| {
        let holds = |section: &Section| {
            section.facts.get(&it.name).is_some_and(|fact| fact.value.text() == Some(&it.to))
        };
        !lines.contains_key(&it.at) || sections.iter().any(holds)
    });
}

fn doubt_fact(section: &mut Section, name: &str, line: &str, excerpts: &Excerpts) {
    let is_package = section.kind.is_package();
    let Some(fact) = section.facts.get_mut(name) else { return };
    fact.package.build.take_if(|build| is_final(build, line));
    fact.package.origin.take_if(|origin| is_final(origin, line.trim_end()));
    // A row that stops before its channel reads as one of the default channel.
    fact.package
        .channel
        .take_if(|it| !line.contains(&it.to_ascii_lowercase()) || is_final(it, line));
    let is_cut = match (&fact.package.source, fact.value.text()) {
        (PackageSource::Url(place) | PackageSource::Commit(place), _) if is_final(place, line) => {
            true
        }
        (_, Some(value)) if is_package => {
            let is_restated =
                section.trail.of(name).last().is_some_and(|it| it.value == fact.value);
            if is_final(value, line) && !is_restated && !is_confirmed(name, fact, excerpts) {
                fact.value = Value::Present;
            }
            false
        }
        (_, Some(value)) => {
            // Such a value may have more words.
            is_final(value, line.trim_end())
                && section.trail.of(name).iter().all(|it| it.value != fact.value)
        }
        (_, None) => is_final(&hyphenated(name), &hyphenated(line)),
    };
    if is_cut {
        section.facts.remove(name);
        if section.coverage != Coverage::Partial {
            clip(section);
        }
    }
}

fn clip(section: &mut Section) {
    (section.coverage, section.gap) = (Coverage::Partial, section.gap.or(Some(Gap::Clipped)));
}

/// Whether nothing after the last word of `value` shows that word to be over.
fn is_final(value: &str, line: &str) -> bool {
    let word = value.rsplit([' ', '/']).next().unwrap_or(value).to_ascii_lowercase();
    line.rsplit_once(&word).is_some_and(|(_, rest)| {
        rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+_~:".contains(&byte))
    })
}

/// Whether an earlier line has the package with its version, as the name of its file does.
fn is_confirmed(name: &str, fact: &Fact, excerpts: &Excerpts) -> bool {
    let (Some(at), Some(version)) = (fact.at, fact.value.text()) else { return false };
    let earlier = excerpts.0.range(Location { line: 0, ..at }..at).map(|(_, text)| text);
    earlier.flat_map(|text| text.split([' ', '/', '\\'])).any(|word| {
        word.match_indices(version).any(|(start, _)| {
            let (before, after) = (&word[..start], &word[start + version.len()..]);
            let is_over = ["-", ".tar", ".zip"].iter().any(|end| after.starts_with(end));
            let file = before.strip_suffix('-').is_some_and(|it| is_over && hyphenated(it) == name);
            let pin = before.strip_suffix("==").is_some_and(|it| hyphenated(it) == name);
            file || (pin && after.is_empty())
        })
    })
}

/// Whether the cut is on a list's last line, or on one that may have been its next.
fn runs_into_cut(end: Location, lines: &Lines, steps: &[Step]) -> bool {
    let step = steps[..steps.partition_point(|step| step.at <= end)].last();
    let goes_on = step.is_some_and(|step| {
        step.sequel == Sequel::Cut && (step.outcome == Outcome::Unknown || step.exit_code.is_some())
    });
    let is_prompt = |text: &String| text.trim_end().ends_with(['$', '#', '%', '>']);
    lines.contains_key(&end)
        || (goes_on && lines.get(&end.plus(1)).is_some_and(|next| !is_prompt(next)))
}
