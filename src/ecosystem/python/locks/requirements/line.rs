//! One logical line of a requirements file.

use crate::ecosystem::python::locks::pin::is_range;
use crate::lockfile::is_on_disk;
use crate::model::{Fact, PackageSource, Requirement, Requirer, Value};
use crate::text::{base_name, pattern};

#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    Package(Wanted<'a>),
    /// `-r FILE`.
    Include(&'a str),
    /// An address that is installed under a name that the line omits.
    Unnamed,
    /// A folder or file on that machine, other than the project's own.
    Path,
    /// An option, or the project's folder.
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

/// pip takes any start of a long option for the whole.
const OPTIONS: &[&str] = &[
    "--all-releases",
    "--config-settings",
    "--constraint",
    "--editable",
    "--extra-index-url",
    "--find-links",
    "--hash",
    "--index-url",
    "--no-binary",
    "--no-index",
    "--no-require-hashes",
    "--only-binary",
    "--only-final",
    "--pre",
    "--prefer-binary",
    "--pypi-url",
    "--requirement",
    "--require-hashes",
    "--trusted-host",
    "--use-feature",
];

impl<'a> Line<'a> {
    /// `None` if pip would not take this line, which has no comment.
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim();
        if line.starts_with('-') {
            return of_options(line);
        }
        let line = without_options(line);
        let target = line.split(';').next().unwrap_or(line).trim_end();
        let is_archive =
            pattern!(r"(?i-u)\.(?:whl|zip|tgz|tar(?:\.[a-z0-9]+)?)(?:\[|$)").is_match(target);
        let is_path =
            pattern!(r"^(?:\.\.?(?:$|[/\\\[])|[^ \t]*[/\\][^ \t]*$|file:|\$\{)").is_match(target);
        match named(line) {
            Some(wanted) if !is_archive || target.contains('@') || wanted.version().is_some() => {
                Some(Line::Package(wanted))
            }
            _ => (is_path || (is_archive && !target.contains(' '))).then(|| located(line)),
        }
    }
}

/// A line of options alone, of which `-r` and `-e` install something.
fn of_options(line: &str) -> Option<Line<'_>> {
    let option = pattern!(r"(?:^|[ \t])(--[a-z-]+|-[^-])=?");
    let mut meaning = None;
    for found in option.captures_iter(line) {
        let argument = without_options(&line[found.get(0)?.end()..]).trim();
        let short = ["-c", "-C", "-e", "-f", "-i", "-r"];
        let mut known = short.iter().chain(OPTIONS).filter(|known| known.starts_with(&found[1]));
        match *known.next()? {
            "-r" | "--requirement" => return Some(Line::Include(argument)),
            "-e" | "--editable" => return Some(editable(argument)),
            _ => meaning = Some(Line::Other),
        }
    }
    meaning
}

fn without_options(line: &str) -> &str {
    let options = pattern!(r"[ \t](?:--[a-z]|-C)").find(line);
    line[..options.map_or(line.len(), |options| options.start())].trim_end()
}

impl Wanted<'_> {
    /// The one version that this allows.
    pub fn version(&self) -> Option<&str> {
        let exact = self.specifier.split(',').find_map(|clause| clause.strip_prefix("=="))?;
        Some(exact.trim_start_matches('=')).filter(|version| !version.ends_with('*'))
    }

    pub fn fact(&self) -> Fact {
        let range = Some(self.specifier.as_str()).filter(|range| is_range(range));
        let mut fact = Fact::new(self.version().or(range).map_or(Value::Present, Value::is), None);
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
        Some(location) if location.contains(['/', '\\', ':', '$']) => {
            (String::new(), source_at(location))
        }
        Some(_) => return None,
        // A variable's value is not in the file, so any version may meet it.
        None if wanted.contains("${") && !wanted.contains(['/', '\\']) => {
            (String::new(), PackageSource::Index)
        }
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
    let clauses: Option<Vec<String>> = text.trim().split_terminator(',').map(clause).collect();
    Some(clauses?.join(","))
}

/// `-e` takes a folder or an address, with a name before it or none.
fn editable(argument: &str) -> Line<'_> {
    let argument = argument.trim_matches(['"', '\'']);
    let named = named(argument).filter(|wanted| wanted.source != PackageSource::Index);
    named.map_or_else(|| located(argument), Line::Package)
}

/// A path or address, which names its package only in `#egg=` or as a wheel on disk.
fn located(line: &str) -> Line<'_> {
    // An address may hold a semicolon, so a marker's has a space beside it.
    let marker = if line.contains("://") { pattern!("; | ;") } else { pattern!(";") }.find(line);
    let location = line[..marker.map_or(line.len(), |marker| marker.start())].trim_end();
    let wanted = |name, specifier, source| {
        Line::Package(Wanted { name, specifier, source, is_conditional: marker.is_some() })
    };
    if let Some((address, fragment)) = location.split_once("#egg=") {
        let (name, more) = fragment.split_once('&').unwrap_or((fragment, ""));
        let address =
            if more.is_empty() { address.to_owned() } else { format!("{address}#{more}") };
        let name = name.split(['[', ' ', '=']).next().unwrap_or(name);
        return wanted(name, String::new(), source_at(&address));
    }
    let wheel = pattern!(r"^([A-Za-z0-9_.]+)-([0-9][A-Za-z0-9_.+!]*)-.+\.whl(?:\[|$)");
    match wheel.captures(base_name(location)).map(|found| found.extract().1) {
        _ if source_at(location) != PackageSource::Local || location.starts_with("${") => {
            Line::Unnamed
        }
        Some([name, version]) => wanted(name, format!("=={version}"), PackageSource::Local),
        None if matches!(location.split('[').next(), Some("." | "./")) => Line::Other,
        None => Line::Path,
    }
}

pub fn source_at(location: &str) -> PackageSource {
    if location.contains("://") && !is_on_disk(location) {
        PackageSource::Url(location.to_owned())
    } else {
        PackageSource::on_disk(location)
    }
}
