//! What tells two packages of one version apart: their commit, source, build or origin.

use super::{Fact, Kind, Package, PackageSource};
use crate::text::{base_name, pattern};

/// Reports show this much of a commit.
const SHORT_COMMIT: usize = 12;

/// How two packages differ besides their versions, in a few words for each.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variants {
    /// Two commits or files of one source, as any two of its versions are.
    Revisions([String; 2]),
    /// Another source or sort of build, which no step in the version accounts for.
    Makes([String; 2]),
}

impl Variants {
    /// `None` unless both facts show what differs.
    pub fn between(kind: Kind, old: &Fact, new: &Fact) -> Option<Variants> {
        let makes = kind.rules.builds(&old.package, &new.package);
        let makes = makes.or_else(|| of_code(old, new)).or_else(|| of_origins(old, new));
        makes.map(Variants::Makes).or_else(|| of_sources(&old.package, &new.package))
    }

    /// The old one, and the new.
    pub fn words(&self) -> &[String; 2] {
        let (Variants::Revisions(words) | Variants::Makes(words)) = self;
        words
    }
}

fn of_code(old: &Fact, new: &Fact) -> Option<[String; 2]> {
    let (old, new) = old.package.code.zip(new.package.code)?;
    (old != new).then(|| [old, new].map(|code| code.words().to_owned()))
}

fn of_origins(old: &Fact, new: &Fact) -> Option<[String; 2]> {
    let paths = [old.package.origin.as_deref()?, new.package.origin.as_deref()?];
    let [was, is] = paths.map(|path| {
        let place = without_accidents(install_prefix(path));
        // Many installs have their version in their folder's name.
        if old.value == new.value { place } else { place.replace(char::is_numeric, "") }
    });
    (was != is).then(|| paths.map(|path| format!("from {}", install_prefix(path))))
}

/// The folder that holds a path's `bin`, `lib`, `include` or `share`.
fn install_prefix(path: &str) -> &str {
    let part = pattern!(r"[/\\](?:s?bin|lib(?:32|64|exec)?|include|share)(?:[/\\]|$)").find(path);
    match part.map_or(path, |part| &path[..part.start()]) {
        // `/bin` and `/lib` are links into it.
        "" => "/usr",
        prefix => prefix,
    }
}

/// A folder without what differs between two users or two runs: the home's name, and hashes.
fn without_accidents(folder: &str) -> String {
    let folder = folder.replace('\\', "/").to_lowercase();
    let accidents = pattern!("^(?:(?:[a-z]:)?/(?:home|users)/[^/]+|/root)(?:/|$)|[0-9a-f]{12,}|/$");
    accidents.replace_all(&folder, "").into_owned()
}

fn of_sources(old: &Package, new: &Package) -> Option<Variants> {
    let makes = || Some(Variants::Makes([old, new].map(described)));
    match (old.source.address(), new.source.address()) {
        (Some(old), Some(new)) => old.against(&new),
        (Some(_), None) if new.is_index_shown => makes(),
        (None, _) if old.is_index_shown && new.source != PackageSource::Index => makes(),
        _ => None,
    }
}

fn described(package: &Package) -> String {
    match (package.source.address(), &package.source) {
        (Some(address), _) => address.described(),
        (None, PackageSource::Index) => "from an index".to_owned(),
        (None, _) => "from a path".to_owned(),
    }
}

/// A repository or an archive, however it is spelt.
#[derive(Debug)]
struct Address<'a> {
    /// Without scheme, user or port. `None` where it is not shown, or is a path on one machine.
    place: Option<String>,
    /// A commit, a branch or tag, or an archive's file name.
    revision: Option<&'a str>,
}

impl PackageSource {
    fn address(&self) -> Option<Address<'_>> {
        match self {
            PackageSource::Url(url) => Some(Address::parse(url)),
            PackageSource::Commit(commit) => Some(Address { place: None, revision: Some(commit) }),
            PackageSource::Index | PackageSource::Project | PackageSource::Local => None,
        }
    }

    /// The commit that it names, perhaps abbreviated.
    pub fn commit(&self) -> Option<&str> {
        self.address()?.revision.filter(|revision| is_commit(revision))
    }

    /// A path on one machine says nothing to another, but the commit of a repository there does.
    pub fn on_disk(url: &str) -> PackageSource {
        let commit = Address::parse(url).revision.filter(|revision| is_commit(revision));
        commit.map_or(PackageSource::Local, |commit| PackageSource::Commit(commit.to_owned()))
    }

    /// The source that has this [`Self::spelling`].
    pub fn spelt(name: Option<String>) -> PackageSource {
        match name {
            None => PackageSource::Index,
            Some(name) if name == "project" => PackageSource::Project,
            Some(name) if name == "local" => PackageSource::Local,
            Some(name) => match name.strip_prefix('@') {
                Some(commit) => PackageSource::Commit(commit.to_owned()),
                None => PackageSource::Url(name),
            },
        }
    }

    /// As locks and JSON spell it.
    pub fn spelling(&self) -> Option<String> {
        match self {
            PackageSource::Index => None,
            PackageSource::Project => Some("project".to_owned()),
            PackageSource::Local => Some("local".to_owned()),
            PackageSource::Commit(commit) => Some(format!("@{commit}")),
            PackageSource::Url(url) => Some(url.clone()),
        }
    }
}

impl<'a> Address<'a> {
    fn parse(url: &'a str) -> Self {
        let url = url.split(['#', '?']).next().unwrap_or(url);
        let (scheme, rest) = url.split_once(':').unwrap_or(("", url));
        let rest = rest.strip_prefix("//").unwrap_or(rest);
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let host = authority.rsplit('@').next().unwrap_or(authority);
        let host = pattern!(":[0-9]*$").replace(host, "").replace(':', "/");
        let (path, revision) = match path.split_once('@') {
            _ if !scheme.contains('+') && scheme != "git" => {
                (path.rsplit_once('/').map_or("", |(folder, _)| folder), Some(base_name(path)))
            }
            Some((path, revision)) => (path, Some(revision)),
            None => (path, None),
        };
        let path = path.trim_end_matches('/').trim_end_matches(".git");
        let place = (!scheme.ends_with("file")).then(|| format!("{host}/{path}").to_lowercase());
        Address { place, revision: revision.filter(|revision| !revision.is_empty()) }
    }

    fn against(&self, new: &Address) -> Option<Variants> {
        let revisions = self.revision.zip(new.revision);
        let has_moved =
            revisions.is_some_and(|(old, new)| match (is_commit(old), is_commit(new)) {
                (true, true) => !old.starts_with(new) && !new.starts_with(old),
                (false, false) => old != new,
                // A branch may well be at that commit.
                _ => false,
            });
        if self.place.as_ref().zip(new.place.as_ref()).is_some_and(|(old, new)| old != new) {
            return Some(Variants::Makes([self, new].map(Address::described)));
        }
        let (old, new) = revisions?;
        has_moved.then(|| Variants::Revisions([old, new].map(described_revision)))
    }

    fn described(&self) -> String {
        let parts = self.place.clone().into_iter().chain(self.revision.map(described_revision));
        parts.collect::<Vec<_>>().join(", ")
    }
}

fn described_revision(revision: &str) -> String {
    if is_commit(revision) { format!("commit {revision:.SHORT_COMMIT$}") } else { revision.into() }
}

fn is_commit(revision: &str) -> bool {
    revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}
