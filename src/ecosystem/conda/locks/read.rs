//! Reads `environment.yml`, whether a person or `conda env export` wrote it.

use crate::ecosystem::conda::kind::is_range;
use crate::ecosystem::conda::{CONDA_PACKAGE, channel};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::ecosystem::python::locks::comments::read_comment;
use crate::ecosystem::python::locks::requirements::{Line, add_line};
use crate::lockfile::export::{comments, is_incomplete};
use crate::lockfile::yaml::{self, Scalar};
use crate::lockfile::{Format, Head, Mistake, ReadError, inventory, sole_section};
use crate::model::{Coverage, Fact, Kind, Snapshot, Value};
use crate::text::pattern;

pub const FORMAT: Format = Format { recognises, read };

fn recognises(head: &Head) -> bool {
    let is_named = head.name.ends_with(".yml") || head.name.ends_with(".yaml");
    let keys = ["name:", "channels:", "dependencies:", "prefix:", "variables:", "platforms:"];
    let fits =
        |line: &str| line.starts_with([' ', '-']) || keys.iter().any(|key| line.starts_with(key));
    head.lines().any(|line| line.starts_with("dependencies:"))
        && (is_named || head.lines().all(fits))
}

fn read(text: &str) -> Result<Snapshot, ReadError> {
    let scalars = yaml::scalars(text)?;
    let under =
        |path| scalars.iter().filter(move |value| value.path == path && !value.text.is_empty());
    let specs =
        under("dependencies").map(|value| Spec::parse(&value.text).ok_or_else(|| mistake(value)));
    let specs: Vec<Spec> = specs.collect::<Result<_, _>>()?;
    // An export lists all that conda solved for, and gives each its whole version.
    let is_export = specs.iter().all(|spec| spec.version.is_some())
        && (specs.iter().all(|spec| spec.build.is_some())
            || specs.iter().any(|spec| spec.name == "ca-certificates"));
    let is_whole = is_export && !comments(text).any(|line| is_incomplete(line, CONDA_PACKAGE));
    let mut conda =
        sole_section(CONDA_PACKAGE, if is_whole { Coverage::Complete } else { Coverage::Partial });
    conda.facts =
        specs.iter().map(|spec| (spec.name.to_lowercase(), spec.fact(is_export))).collect();
    let channels: Vec<&Scalar> =
        under("channels").filter(|value| value.text != "nodefaults").collect();
    // conda may add its default channels to those of a file that a person wrote.
    let is_closed = is_export || under("channels").any(|value| value.text == "nodefaults");
    if is_closed && let [only] = channels[..] {
        for fact in conda.facts.values_mut() {
            fact.package.channel =
                fact.package.channel.take().or_else(|| channel::name(&only.text));
        }
    }
    // The `pip:` list omits the Python packages that conda brings.
    let mut pip = sole_section(PYTHON_PACKAGE, Coverage::Partial);
    for value in under("dependencies.pip") {
        add_line(&mut pip, &Line::parse(&value.text).ok_or_else(|| mistake(value))?);
    }
    comments(text).for_each(|comment| read_comment(&mut pip, comment));
    // Such a file only uses conda to get a Python, and a build without conda can match it.
    if !pip.facts.is_empty() && specs.iter().all(|spec| ["python", "pip"].contains(&spec.name)) {
        let python = specs.iter().find(|spec| spec.name == "python").and_then(|spec| spec.version);
        pip.runtime = python.map(str::to_owned);
        return Ok(inventory(&[PYTHON_PACKAGE, Kind::TOOL], [pip]));
    }
    // conda needs these beside that list. Bare, they say nothing of where a build has them from.
    if !pip.facts.is_empty() {
        conda.facts.retain(|name, fact| {
            !["python", "pip"].contains(&&**name) || fact.value != Value::Present
        });
    }
    let sections = [conda, pip].into_iter().filter(|section| !section.facts.is_empty());
    Ok(inventory(&[CONDA_PACKAGE, PYTHON_PACKAGE], sections))
}

fn mistake(Scalar { text, line, column, .. }: &Scalar) -> Mistake {
    Mistake { line: *line, column: *column, message: format!("`{text}` names no package") }
}

/// `channel::name=version=build`, or the same with spaces.
struct Spec<'a> {
    channel: Option<&'a str>,
    name: &'a str,
    /// `None` for a range.
    version: Option<&'a str>,
    range: Option<String>,
    /// conda reads `name=3.11` as `3.11.*`.
    is_prefix: bool,
    build: Option<&'a str>,
}

impl<'a> Spec<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let parts = pattern!(r"^(?:([^ ]+)::)?([A-Za-z0-9_][A-Za-z0-9_.+-]*)([ =<>!~\[].*)?$");
        let parts = parts.captures(text.trim())?;
        let rest = parts.get(3).map_or("", |rest| rest.as_str());
        let pin = pattern!(
            r"^ *(==|=|) *([0-9A-Za-z][0-9A-Za-z_.+!]*?)(\.?\*)?(?:[= ]+([0-9A-Za-z_.+*]+))?$"
        );
        let pin = pin.captures(rest);
        let part = |group| Some(pin.as_ref()?.get(group)?.as_str());
        let is_short = part(2).is_some_and(|version| version.split('.').count() < 3);
        Some(Spec {
            channel: parts.get(1).map(|channel| channel.as_str()),
            name: parts.get(2)?.as_str(),
            version: part(2),
            range: Some(rest.replace(' ', "")).filter(|range| is_range(range)),
            is_prefix: part(3).is_some() || (part(1) == Some("=") && part(4).is_none() && is_short),
            build: part(4).filter(|build| *build != "*"),
        })
    }

    fn fact(&self, is_export: bool) -> Fact {
        let value = match self.version {
            Some(version) if self.is_prefix && !is_export => Value::Is(format!("{version}.*")),
            version => version.or(self.range.as_deref()).map_or(Value::Present, Value::is),
        };
        let mut fact = Fact::new(value, None);
        fact.package.build = self.build.map(str::to_owned);
        fact.package.channel = self.channel.and_then(channel::name);
        fact
    }
}
