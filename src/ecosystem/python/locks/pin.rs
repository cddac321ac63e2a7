//! Decides whether a Python package can be asked for again, so that no pin installs something else.

use crate::lockfile::is_on_disk;
use crate::model::{
    Coverage, Fact, PackageSource, Remark, RemarkKind, Requirer, Section, Snapshot,
};
use crate::text::{base_name, pattern};

/// How to fetch the very package that a build had.
#[derive(Debug, PartialEq)]
pub enum Pin<'a> {
    Version(&'a str),
    /// A version such as `2.3.0+rocm6.0`, which only the index that it came from holds.
    LocalVersion(&'a str),
    /// An address that names a commit or a release.
    Url(&'a str),
    /// Why nothing would.
    Impossible(&'static str),
}

impl<'a> Pin<'a> {
    pub fn of(name: &str, fact: &'a Fact) -> Self {
        let version = fact.value.text().filter(|version| is_version(version));
        if !pattern!("^[a-z0-9][a-z0-9-]*$").is_match(name) {
            return Pin::Impossible("not a valid package name");
        }
        match (&fact.package.source, version) {
            (PackageSource::Project, _) => {
                Pin::Impossible("the project itself; install it from its source")
            }
            (PackageSource::Local, _) => {
                Pin::Impossible("installed from a file or folder on that machine")
            }
            (PackageSource::Commit(_), _) => {
                Pin::Impossible("installed from a repository whose address is not known")
            }
            (PackageSource::Url(url), _) => Pin::of_url(url, version),
            (PackageSource::Index, Some(version)) if version.contains('+') => {
                Pin::LocalVersion(version)
            }
            (PackageSource::Index, Some(version)) => Pin::Version(version),
            (PackageSource::Index, None) => Pin::Impossible("the input shows no single version"),
        }
    }

    fn of_url(url: &'a str, version: Option<&str>) -> Self {
        let is_plain = pattern!(r"^(?:(?:git|hg|svn|bzr)\+[a-z]+|https?)://[!-~]+$").is_match(url);
        let last_part = url.split('#').next().and_then(|url| url.rsplit('/').next()).unwrap_or(url);
        if url.contains("****") {
            Pin::Impossible("its address holds a credential")
        } else if is_on_disk(url) {
            Pin::Impossible("installed from a repository on that machine")
        } else if !is_plain || url.contains("##") || url.contains("${") || url.ends_with('\\') {
            Pin::Impossible("its address is not one that pip takes")
        } else if pattern!("[@/=][0-9a-f]{40}|@[0-9a-f]{7,}(?:#|$)").is_match(url)
            || version.is_some_and(|version| last_part.contains(version))
        {
            Pin::Url(url)
        } else {
            Pin::Impossible("its address names no commit or release, so it may have moved")
        }
    }

    /// The line of a requirements file, or why there is none.
    pub fn requirement(&self, name: &str) -> Result<String, &'static str> {
        match self {
            Pin::Version(version) => Ok(format!("{name}=={version}")),
            Pin::Url(url) => Ok(format!("{name} @ {url}")),
            Pin::LocalVersion(_) => Err(
                "a special build that public indexes lack; install it first, from the index that it came from",
            ),
            Pin::Impossible(why) => Err(why),
        }
    }
}

/// `name==version` where the version is known and is part of the environment.
pub fn described(name: &str, fact: &Fact) -> String {
    match fact.value.text() {
        Some(range) if is_range(range) => format!("{name}{range}"),
        Some(version) if fact.package.source != PackageSource::Project => {
            format!("{name}=={version}")
        }
        _ => name.to_owned(),
    }
}

/// Who required a package, sorted. A file is named without that machine's folders.
pub fn requirers(fact: &Fact) -> Vec<String> {
    let named = fact.package.required_by.iter().filter_map(|requirement| match &requirement.by {
        Requirer::Lockfile | Requirer::Unstated => None,
        Requirer::File(path) if path.starts_with('/') || path.contains(':') => {
            Some(format!("-r {}", base_name(path)))
        }
        Requirer::File(path) => Some(format!("-r {path}")),
        other => Some(other.to_string()),
    });
    named.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Whether pip, left to resolve a build's pins, may refuse them or add to them.
pub fn defy_resolving(build: &Snapshot, packages: &Section) -> bool {
    let still_holds = |remark: &Remark| {
        matches!(&remark.kind, RemarkKind::Conflict { package, dependency, installed, .. }
            if packages.facts.contains_key(package)
                && packages.facts.get(dependency).and_then(|it| it.value.text()) == installed.as_deref())
    };
    let mut commands = build.steps.iter().flat_map(|step| &step.commands);
    build.remarks.iter().any(still_holds)
        || (packages.coverage == Coverage::Complete
            && commands.any(|it| it.text.contains(" --no-deps")))
}

/// Whether a value is a requirement's range, such as `>=1,<2`.
pub fn is_range(text: &str) -> bool {
    text.starts_with(['<', '>', '=', '!', '~'])
        && text.parse::<pep440_rs::VersionSpecifiers>().is_ok()
}

fn is_version(text: &str) -> bool {
    !text.contains(char::is_whitespace) && text.parse::<pep440_rs::Version>().is_ok()
}
