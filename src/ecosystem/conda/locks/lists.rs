//! What `conda list` prints when it is saved alone: `--explicit`, `--export`, or the bare rows.

use crate::ecosystem::conda::{CONDA_PACKAGE, channel};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::lockfile::{Format, Head, Mistake, ReadError, add_alternative, inventory, sole_section};
use crate::model::{Coverage, Fact, Snapshot, Value};
use crate::text::pattern;

pub const FORMAT: Format = Format { recognises, read };

/// The locks of conda-lock and pixi, which hold every platform's packages at once.
pub const FOR_MANY_PLATFORMS: Format = Format {
    recognises: |head| {
        let has = |key: &str| head.lines().any(|line| line.trim_end() == key);
        head.lines().next().is_some_and(|line| pattern!("^version: [0-9]+$").is_match(line))
            && (has("environments:") || has("  content_hash:"))
    },
    read: |_| {
        let instead = "the output of `conda list --explicit`, or the environment's folder,";
        Err(ReadError::NotRead { what: "a lock of conda-lock or pixi", instead })
    },
};

const EXPLICIT: &str = "@EXPLICIT";
/// Only a whole export starts so.
const EXPORT_HEADER: &str = "# This file may be used to create an environment using:";

struct Row<'a> {
    name: &'a str,
    version: &'a str,
    build: &'a str,
    channel: Option<&'a str>,
}

impl<'a> Row<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let address = pattern!(
            r"^(?:(?<channel>[^ ]+)/)?(?<name>[^ /]+)-(?<version>[^ /-]+)-(?<build>[^ /-]+)\.(?:conda|tar\.bz2)(?:#[^ ]*)?$"
        );
        let cells = pattern!(concat!(
            r"^(?<name>[A-Za-z0-9_][A-Za-z0-9_.+-]*)(?:=|[ \t]+)(?<version>[A-Za-z]?[0-9][A-Za-z0-9_.+!-]*)",
            r"(?:=|[ \t]+)(?<build>[A-Za-z0-9_.+]+|<pip>)(?:[ \t]+(?<channel>[^ \t]+))?$"
        ));
        let found = cells.captures(line).or_else(|| address.captures(line))?;
        let part = |name| found.name(name).map(|part| part.as_str());
        let (name, version, build) = (part("name")?, part("version")?, part("build")?);
        Some(Row { name, version, build, channel: part("channel") })
    }

    /// Other tables have a name, a version and a word too, but no build such as `h4bc722e_1`.
    fn is_surely_condas(&self) -> bool {
        pattern!("_[0-9]+(?:_[a-z]+)?$").is_match(self.build)
    }
}

/// The lines that should be rows, with their numbers. A pasted table may have a title and a fence.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_heading = |(number, line): &(usize, &str)| {
        line.is_empty()
            || *line == EXPLICIT
            || line.starts_with(['#', '─', '-', '`'])
            || pattern!("^Name +Version +Build").is_match(line)
            || (*number == 1 && !line.contains(|c: char| c.is_ascii_digit()))
    };
    (1..).zip(text.lines().map(str::trim)).filter(move |line| !is_heading(line))
}

fn is_explicit(text: &str) -> bool {
    text.lines().any(|line| line.trim() == EXPLICIT)
}

fn recognises(head: &Head) -> bool {
    // With that line the table names its environment, and is read as any log is.
    if head.text.contains("packages in environment") {
        return false;
    }
    let parsed: Option<Vec<Row>> = rows(head.text).map(|(_, line)| Row::parse(line)).collect();
    head.lines().next().is_some_and(|line| line.trim() == EXPLICIT)
        || parsed.is_some_and(|rows| rows.iter().any(Row::is_surely_condas))
}

fn read(text: &str) -> Result<Snapshot, ReadError> {
    // Bare rows may be what `grep` left, and none of these forms has to list what pip installed.
    let is_whole = is_explicit(text) || text.starts_with(EXPORT_HEADER);
    let coverage = if is_whole { Coverage::Complete } else { Coverage::Partial };
    let mut conda = sole_section(CONDA_PACKAGE, coverage);
    let mut pip = sole_section(PYTHON_PACKAGE, Coverage::Partial);
    for (line, content) in rows(text) {
        let mistake =
            || Mistake { line, column: 1, message: format!("`{content}` names no package") };
        let Row { name, version, build, channel } = Row::parse(content).ok_or_else(mistake)?;
        let mut fact = Fact::new(Value::is(version), None);
        if channel == Some("pypi") || matches!(build, "pypi_0" | "dev_0" | "<pip>") {
            add_alternative(&mut pip, name, fact);
        } else {
            fact.package.build = Some(build.to_owned());
            fact.package.channel = channel.and_then(channel::name);
            add_alternative(&mut conda, name, fact);
        }
    }
    let sections = [conda, pip].into_iter().filter(|section| !section.facts.is_empty());
    Ok(inventory(&[CONDA_PACKAGE, PYTHON_PACKAGE], sections))
}
