//! What an index lists for one project: files, grouped into releases.

use std::collections::BTreeMap;

use jiff::Timestamp;
use pep440_rs::{Version, VersionSpecifiers};
use url::Url;

use crate::ecosystem::python::python_name;
use crate::text::tidy_string;

const SOURCE_ENDINGS: [&str; 5] = [".tar.gz", ".zip", ".tar.bz2", ".tgz", ".tar.xz"];

#[derive(Debug, Clone)]
pub struct Project {
    pub(super) releases: BTreeMap<Version, Release>,
}

/// The wheels and source archives of one version.
#[derive(Debug, Clone, Default)]
pub struct Release {
    /// Never empty.
    pub files: Vec<File>,
}

#[derive(Debug, Clone)]
pub struct File {
    pub name: String,
    /// Absolute, and without user, password and fragment.
    pub url: Url,
    /// Algorithm → digest. It may be empty.
    pub hashes: BTreeMap<String, String>,
    pub uploaded: Option<Timestamp>,
    /// The reason, which may be empty, if the file was yanked.
    pub yanked: Option<String>,
    pub requires_python: Option<String>,
}

impl Project {
    /// Leaves out files that no installer would take, such as eggs.
    pub(super) fn new(name: &str, files: Vec<File>) -> Project {
        let mut releases = BTreeMap::<_, Release>::new();
        for file in files {
            let Some(version) = file.version(name) else { continue };
            releases.entry(version).or_default().files.push(file);
        }
        Project { releases }
    }

    /// Whether the index gives upload times for it.
    pub fn is_dated(&self) -> bool {
        self.releases.values().any(|release| release.released().is_some())
    }

    /// `1.0` finds `1.0.0`, and not `1.0+cpu`.
    pub fn release(&self, version: &str) -> Option<&Release> {
        self.releases.get(&version.parse().ok()?)
    }

    /// The oldest first.
    pub fn releases(&self) -> impl DoubleEndedIterator<Item = (&Version, &Release)> {
        self.releases.iter()
    }

    /// The release that an installer would have taken at a time.
    pub fn newest_by(&self, time: Timestamp, python: Option<&Version>) -> Option<&Version> {
        let was_there = |file: &File| {
            file.uploaded.is_some_and(|it| it <= time)
                && file.yanked.is_none()
                && python.is_none_or(|python| file.admits_python(python))
        };
        let mut finals = self.releases().rev().filter(|(version, _)| !version.any_prerelease());
        finals.find(|(_, release)| release.files.iter().any(was_there)).map(|(version, _)| version)
    }
}

impl Release {
    /// When its first file was uploaded. Wheels for a newer Python can follow years later.
    pub fn released(&self) -> Option<Timestamp> {
        self.files.iter().filter_map(|file| file.uploaded).min()
    }

    /// The reason, which may be empty, if every file was yanked.
    pub fn yanked(&self) -> Option<&str> {
        let reasons: Option<Vec<&str>> =
            self.files.iter().map(|file| file.yanked.as_deref()).collect();
        reasons?.into_iter().max_by_key(|reason| reason.len())
    }
}

impl File {
    /// `None` if the link leads nowhere that a download could come from.
    pub(super) fn new(name: &str, link: &str, page: &Url) -> Option<File> {
        let mut url =
            page.join(link).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let hash = url.fragment().and_then(|fragment| fragment.split_once('='));
        let hashes = hash.map(|(name, digest)| (name.to_owned(), digest.to_owned()));
        url.set_fragment(None);
        url.set_username("").and_then(|()| url.set_password(None)).ok()?;
        Some(File {
            name: tidy_string(name.trim()),
            url,
            hashes: hashes.into_iter().collect(),
            uploaded: None,
            yanked: None,
            requires_python: None,
        })
    }

    pub fn is_wheel(&self) -> bool {
        self.name.ends_with(".whl")
    }

    /// Whether its `requires-python` admits this version. As in pip, a malformed one admits any.
    pub fn admits_python(&self, python: &Version) -> bool {
        let required = self.requires_python.as_ref().and_then(|text| text.parse().ok());
        required.is_none_or(|required: VersionSpecifiers| required.contains(python))
    }

    /// Files have no version key. A source archive's name may itself hold hyphens.
    fn version(&self, project: &str) -> Option<Version> {
        let source = || SOURCE_ENDINGS.iter().find_map(|ending| self.name.strip_suffix(ending));
        let stem = self.name.strip_suffix(".whl").or_else(source)?;
        let (end, _) = stem
            .match_indices('-')
            .take(project.len())
            .find(|(at, _)| python_name(&stem[..*at]) == project)?;
        let rest = &stem[end + 1..];
        let version = if self.is_wheel() { rest.split('-').next()? } else { rest };
        version.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_come_from_file_names() {
        let page = Url::parse("https://index.example/simple/zope-sql/").unwrap();
        let files = [
            "zope.sql-1.10.tar.gz",
            "Zope_SQL-1.10.0-1-py3-none-any.whl",
            "zope-sql-1.9.zip",
            "zope_sql-2.0+cpu-cp312-cp312-linux_x86_64.whl",
            "zope.sql-0.1-py2.7.egg",
            "zope-sql-extras-3.0.tar.gz",
        ];
        let files = files.map(|name| File::new(name, name, &page).unwrap());
        let project = Project::new("zope-sql", files.into());
        let found: Vec<_> = project
            .releases
            .iter()
            .map(|(version, release)| format!("{version}: {}", release.files.len()))
            .collect();
        assert_eq!(found, ["1.9: 1", "1.10: 2", "2.0+cpu: 1"]);
        assert!(project.release("1.9.0").is_some() && project.release("2.0").is_none());
    }
}
