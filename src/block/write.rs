//! Listings → a block.

use super::words::{quoted, spelt};
use super::{ABSENT, FORMAT, INDEX, LONGEST_LINE, PRESENT};
use crate::model::{Coverage, Fact, Listing, Nature, Section, Value};
use crate::text::{count, name_of, tidy_option, tidy_string};

/// The block, with credentials masked.
pub fn write(listings: &[Listing]) -> String {
    let mut lines = vec![format!("builddrift capture {FORMAT} begins")];
    for (number, listing @ Listing { section, .. }) in (1..).zip(listings) {
        let rows = section
            .facts
            .iter()
            .map(|(name, fact)| format!("{number}/{};", row(section, name, fact).join(" ")));
        let rows: Vec<String> = rows.filter(|row| row.len() <= LONGEST_LINE).collect();
        let coverage =
            if rows.len() == section.facts.len() { section.coverage } else { Coverage::Partial };
        let details = details(listing, coverage);
        lines.push(format!("list {number} {} rows={}{details};", section.kind, rows.len()));
        lines.extend(rows);
    }
    lines.push(format!("builddrift capture of {} ends\n", count(listings.len(), "list")));
    lines.join("\n")
}

fn details(listing: &Listing, coverage: Coverage) -> String {
    let stated = [
        ("coverage", (coverage != Coverage::Partial).then(|| name_of(coverage))),
        ("gap", listing.section.gap.map(name_of)),
        ("runtime", listing.section.runtime.clone()),
        ("in", listing.folder.clone()),
        ("source", listing.source.clone()),
    ];
    let flags = [("active", listing.is_active), ("aside", listing.is_aside)];
    let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name.to_owned());
    attributes(stated).chain(flags).map(|word| format!(" {word}")).collect()
}

fn row(section: &Section, name: &str, Fact { value, package, .. }: &Fact) -> Vec<String> {
    let is_setting = section.kind.nature == Nature::Setting;
    let masked = |text| if is_setting { tidy_option(name, text) } else { tidy_string(text) };
    let mut values = value.alternatives().iter().map(|text| masked(text));
    let first = match values.next() {
        Some(text) if [ABSENT, PRESENT].contains(&text.as_str()) => quoted(&text),
        Some(text) => spelt(&text),
        None if *value == Value::Absent => ABSENT.to_owned(),
        None => PRESENT.to_owned(),
    };
    let source = package.source.spelling().or(package.is_index_shown.then(|| INDEX.to_owned()));
    let stated =
        [("from", source), ("build", package.build.clone()), ("channel", package.channel.clone())];
    let demands = package.required_by.iter();
    let demands = demands.map(|it| match it.specifier.as_str() {
        "" => ("for", Some(it.by.to_string())),
        specifier => ("for", Some(format!("{}:{specifier}", it.by))),
    });
    let others = values.map(|text| ("or", Some(text))).chain(stated).chain(demands);
    [spelt(&tidy_string(name)), first].into_iter().chain(attributes(others)).collect()
}

fn attributes(
    pairs: impl IntoIterator<Item = (&'static str, Option<String>)>,
) -> impl Iterator<Item = String> {
    let word = |(name, value): (_, Option<String>)| {
        Some(spelt(&format!("{name}={}", tidy_string(&value?))))
    };
    pairs.into_iter().filter_map(word)
}
