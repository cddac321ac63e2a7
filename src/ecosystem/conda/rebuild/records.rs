//! Two solved environments, and the mixes of them in which every package has what it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rattler_conda_version::{ParseStrictness, VersionSpec};
use serde::Deserialize;

use crate::lockfile::files::{entries, parsed};
use crate::lockfile::{ReadError, from_json};

pub type Names = BTreeSet<String>;

/// One file of `conda-meta`.
#[derive(Deserialize)]
pub struct Record {
    pub name: String,
    pub version: String,
    pub build: String,
    pub url: String,
    #[serde(default)]
    depends: Vec<String>,
    #[serde(default)]
    constrains: Option<Vec<String>>,
}

pub type Records = BTreeMap<String, Record>;

pub fn read(prefix: &Path) -> Result<Records, ReadError> {
    let mut records = Records::new();
    for path in entries(&prefix.join("conda-meta"), |name| name.ends_with(".json"))? {
        records.extend(parsed(&path, from_json::<Record>)?.map(|it| (it.name.clone(), it)));
    }
    Ok(records)
}

impl Record {
    pub fn spec(&self) -> String {
        format!("{}={}={}", self.name, self.version, self.build)
    }

    pub fn needs(&self, name: &str) -> bool {
        self.depends.iter().any(|spec| split(spec).0 == name)
    }

    /// Whether it can be installed beside `other`, which is what an environment has under `name`.
    fn bears(&self, name: &str, other: Option<&Record>) -> bool {
        let Some(other) = other else { return !self.needs(name) };
        let specs = self.depends.iter().chain(self.constrains.iter().flatten());
        specs.map(|spec| split(spec)).filter(|(it, _)| *it == name).all(|(_, wanted)| {
            let mut words = wanted.split_whitespace();
            let fits = |build| glob::Pattern::new(build).is_ok_and(|it| it.matches(&other.build));
            words.next().is_none_or(|range| admits(range, &other.version))
                && words.next().is_none_or(fits)
        })
    }
}

/// `libzlib >=1.3,<2 *_0` is a name, and a range and a build.
fn split(spec: &str) -> (&str, &str) {
    spec.split_at(spec.find([' ', '=', '<', '>', '!', '~']).unwrap_or(spec.len()))
}

pub fn admits(range: &str, version: &str) -> bool {
    let range = VersionSpec::from_str(range, ParseStrictness::Lenient).ok();
    range.zip(version.parse().ok()).is_some_and(|(range, version)| range.matches(&version))
}

/// For each package that differs, all that must be old if it is, itself included.
pub fn ties(old: &Records, new: &Records) -> BTreeMap<String, Names> {
    let url = |records: &'_ Records, name: &str| records.get(name).map(|it| it.url.clone());
    let names = BTreeSet::from_iter(old.keys().chain(new.keys()));
    let differing: Vec<&String> =
        names.into_iter().filter(|it| url(old, it) != url(new, it)).collect();
    let clash = |one: &String, other: &String| {
        let (is_old, is_new) = (old.get(one), new.get(other));
        is_old.is_some_and(|it| !it.bears(other, is_new))
            || is_new.is_some_and(|it| !it.bears(one, is_old))
    };
    let ties =
        crate::bisect::Ties::among(differing.len(), |a, b| clash(differing[a], differing[b]));
    let with = |at| ties.around([at].into()).into_iter().map(|it| differing[it].clone()).collect();
    differing.iter().enumerate().map(|(at, name)| (name.to_string(), with(at))).collect()
}

/// The packages that nothing else asks for.
pub fn roots(records: &Records) -> impl Iterator<Item = &Record> {
    records.values().filter(|it| !records.values().any(|other| other.needs(&it.name)))
}

/// Each after what it needs, since a list of files is linked in its order.
pub fn in_order(mut rest: Vec<&Record>) -> Vec<&Record> {
    let mut ordered = Vec::new();
    while !rest.is_empty() {
        let is_ready = |it: &&Record| !rest.iter().any(|other| it.needs(&other.name));
        ordered.push(rest.remove(rest.iter().position(is_ready).unwrap_or_default()));
    }
    ordered
}
