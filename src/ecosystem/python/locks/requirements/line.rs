//! One logical line of a requirements file.

use crate::lockfile::is_on_disk;
use crate::model::{Fact, PackageSource, Requirement, Requirer, Value};

#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    Package(Wanted<'a>),
    /// `-r FILE`.
    Include(&'a str),
    /// An address that is installed under a name that the line omits.
    Unnamed,
    /// An option, or a folder such as the project's own.
    Other,
}

/// A requirement with a name.
#[derive(Debug, PartialEq)]
pub struct Wanted<'a> {
    pub name: &'a str,
    /// Without spaces or brackets.
    pub specifier: String,
    pub source: PackageSource,
    /// Whether a marker limits it to some platforms.
    pub is_conditional: bool,
}

const OPTIONS: [&str; 16] = [
    "-c",
    "-f",
    "-i",
    "--constraint",
    "--extra-index-url",
    "--find-links",
    "--hash",
    "--index-url",
    "--no-binary",
    "--no-index",
    "--only-binary",
    "--pre",
    "--prefer-binary",
    "--require-hashes",
    "--trusted-host",
    "--use-feature",
];

impl<'a> Line<'a> {
    /// `None` if pip would not take this line, which has no comment.
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim();
        if line.starts_with('-') {
            let (option, argument) = line.split_once([' ', '\t', '=']).unwrap_or((line, ""));
            return match option {
                "-r" | "--requirement" => Some(Line::Include(argument.trim())),
                "-e" | "--editable" => Some(located(argument.trim())),
                _ => OPTIONS.contains(&option).then_some(Line::Other),
            };
        }
        let line = line.split(" --").next().unwrap_or(line).trim_end();
        let is_location = line.starts_with(['.', '/']) || line.contains("://");
        named(line)
            .map(Line::Package)
            .or_else(|| (is_location && !line.contains(' ')).then(|| located(line)))
    }
}

impl Wanted<'_> {
    /// The one version that this allows.
    pub fn version(&self) -> Option<&str> {
        let exact = self.specifier.split(',').find_map(|clause| clause.strip_prefix("=="))?;
        Some(exact.trim_start_matches('=')).filter(|version| !version.ends_with('*'))
    }

    pub fn fact(&self) -> Fact {
        let mut fact = Fact::new(self.version().map_or(Value::Present, Value::is), None);
        fact.package.source = self.source.clone();
        if self.version().is_some() {
            let specifier = self.specifier.clone();
            fact.package.required_by.push(Requirement {
                by: Requirer::Lockfile,
                specifier,
                at: None,
            });
        }
        fact
    }
}

/// `name[extras] specifier ; marker` or `name[extras] @ url ; marker`.
fn named(line: &str) -> Option<Wanted<'_>> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let (name, rest) = line.split_at(line.find(|c| !in_name(c)).unwrap_or(line.len()));
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let rest = rest.trim_start();
    let rest = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest };
    let (wanted, marker) = rest.split_once(';').unwrap_or((rest, ""));
    let (specifier, source) = match wanted.trim().strip_prefix('@').map(str::trim) {
        Some(location) if location.contains('/') => (String::new(), source_at(location)),
        Some(_) => return None,
        None => (specifier(wanted)?, PackageSource::Index),
    };
    Some(Wanted { name, specifier, source, is_conditional: !marker.trim().is_empty() })
}

fn specifier(text: &str) -> Option<String> {
    let text = text.trim().trim_start_matches('(').trim_end_matches(')');
    let clause = |clause: &str| {
        let clause = clause.trim();
        let version = clause.trim_start_matches(['=', '<', '>', '!', '~']);
        let operator = clause.strip_suffix(version)?;
        let version = version.trim_start();
        let is_version = !version.is_empty()
            && version.chars().all(|c| c.is_ascii_alphanumeric() || ".*+!_-".contains(c));
        let is_operator = ["==", "===", ">=", "<=", ">", "<", "!=", "~="].contains(&operator);
        (is_operator && is_version).then(|| format!("{operator}{version}"))
    };
    let clauses: Option<Vec<String>> = text.split_terminator(',').map(clause).collect();
    Some(clauses?.join(","))
}

/// A folder or address, which names its package only in `#egg=`.
fn located(location: &str) -> Line<'_> {
    let Some((address, fragment)) = location.split_once("#egg=") else {
        return if source_at(location) == PackageSource::Local {
            Line::Other
        } else {
            Line::Unnamed
        };
    };
    let (name, more) = fragment.split_once('&').unwrap_or((fragment, ""));
    let address = if more.is_empty() { address.to_owned() } else { format!("{address}#{more}") };
    Line::Package(Wanted {
        name: name.split(['[', ' ']).next().unwrap_or(name),
        specifier: String::new(),
        source: source_at(&address),
        is_conditional: false,
    })
}

pub fn source_at(location: &str) -> PackageSource {
    if location.contains("://") && !is_on_disk(location) {
        PackageSource::Url(location.to_owned())
    } else {
        PackageSource::Local
    }
}
