//! The names, pins and paths that installers print.

use super::Entry;
use crate::model::{Location, PackageSource};
use crate::text::{base_name, contains_any, starts_with_any};

const ARCHIVES: [&str; 5] = [".whl", ".tar.gz", ".zip", ".tar.bz2", ".tgz"];

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.bytes().all(is_name_byte)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._-".contains(&byte)
}

pub fn is_version(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.bytes().all(|byte| is_name_byte(byte) || b"+!".contains(&byte))
}

/// Whether this is one of the notes that pip sends to standard error, which can land within a listing.
pub fn is_aside(text: &str) -> bool {
    text.is_empty()
        || starts_with_any(
            text,
            &["[notice] ", "WARNING", "DEPRECATION", "You should consider", "You are using pip"],
        )
}

/// `requests[socks]>=2; os_name == "nt"` as its name and specifier. A URL's specifier starts with `@`.
pub fn split(text: &str) -> Option<(&str, String)> {
    let (name, rest) = text.split_at(text.bytes().take_while(|byte| is_name_byte(*byte)).count());
    let rest = rest.trim_start();
    let rest =
        rest.strip_prefix('[').map_or(Some(rest), |extras| Some(extras.split_once(']')?.1))?;
    let mut specifier = rest.split(';').next()?.to_owned();
    specifier.retain(|c| ![' ', '(', ')'].contains(&c));
    let is_specifier =
        specifier.is_empty() || specifier.starts_with(['=', '<', '>', '!', '~', '@']);
    (is_name(name) && is_specifier).then_some((name, specifier))
}

/// `flake8-2020-1.8.1` as its name and version.
pub fn split_dashed(text: &str) -> Option<(&str, &str)> {
    let dashes = || text.match_indices('-').map(|(at, _)| (&text[..at], &text[at + 1..]));
    // A version from before PEP 440 may hold a dash itself, as in `1.0-dev`.
    let is_dotted = |(_, rest): &(&str, &str)| {
        is_version(rest) && rest.split('-').next().is_some_and(|first| first.contains('.'))
    };
    let last = dashes().next_back().filter(|(_, version)| is_version(version));
    last.filter(is_dotted)
        .or_else(|| dashes().find(is_dotted))
        .or(last)
        .filter(|(name, _)| is_name(name))
}

/// The name and version in the path of a wheel or a source archive.
pub fn archive(path: &str) -> Option<(&str, &str)> {
    let file = base_name(path.split(['#', '?']).next()?);
    let stem = ARCHIVES.iter().find_map(|ending| file.strip_suffix(ending))?;
    if !file.ends_with(".whl") {
        return split_dashed(stem);
    }
    let mut parts = stem.split('-');
    parts.next().zip(parts.next()).filter(|(name, version)| is_name(name) && is_version(version))
}

/// Where a package at this path or URL came from. `None` for files that stand in for an index.
pub fn source(location: &str) -> Option<PackageSource> {
    let path = location.replace('\\', "/");
    if path.starts_with("git+file:") {
        return Some(PackageSource::on_disk(&path));
    }
    if path.contains("://") && !path.starts_with("file:") || path.starts_with("git+") {
        return Some(PackageSource::Url(location.to_owned()));
    }
    // Packages that conda built remember the folder of that build.
    let stand_ins = [
        "/pip/wheels/",
        "/pip/cache/wheels/",
        "/pypoetry/artifacts/",
        "/croot/",
        "conda-bld/",
        "/bld/",
        "/build_artifacts/",
    ];
    if contains_any(&path, &stand_ins) || path.ends_with("/work") {
        return None;
    }
    let is_others = contains_any(&path, &ARCHIVES) && !is_in_checkout(&path);
    Some(if is_others { PackageSource::Local } else { PackageSource::Project })
}

/// Whether an archive lies where the project's build puts its own. The `dist` of any other folder
/// is another project's.
pub fn is_in_checkout(path: &str) -> bool {
    let folders: Vec<&str> = path.split(['/', '\\']).collect();
    let Some(dist) = folders.iter().position(|folder| *folder == "dist") else {
        return folders.iter().any(|folder| [".tox", ".nox"].contains(folder));
    };
    match folders[..dist] {
        [] | ["." | ".."] | ["$PWD" | "$GITHUB_WORKSPACE" | "$CI_PROJECT_DIR"] => true,
        [.., ".tox" | ".nox"] | [.., ".tox" | ".nox", _] => true,
        // The workspaces of GitHub's and GitLab's runners.
        [.., "work" | "_work" | "__w" | "a", repository, checkout] => repository == checkout,
        [.., "builds", _, _] => true,
        _ => false,
    }
}

/// One line of `pip freeze`.
pub fn frozen(line: &str, at: Location) -> Option<Entry> {
    let sourced = |name, version, source| Some(Entry::python(name, version, at).sourced(source));
    if let Some(comment) = line.trim_start_matches('#').strip_prefix(" Editable ") {
        let (name, version) = comment.rsplit_once('(')?.1.strip_suffix(')')?.split_once("==")?;
        return sourced(name, Some(version), Some(PackageSource::Project));
    }
    if let Some(location) = line.strip_prefix("-e ") {
        // pip gives a checkout's remote for an editable install, so this is the project's own folder.
        let name =
            location.split_once("#egg=")?.1.split('&').next().filter(|name| is_name(name))?;
        return sourced(name, None, Some(PackageSource::Project));
    }
    if let Some((name, location)) = line.split_once(" @ ").filter(|(name, _)| is_name(name)) {
        return sourced(name, archive(location).map(|(_, version)| version), source(location));
    }
    let (name, version) = line.split_once("==")?;
    let version = version.trim_start_matches('=');
    (is_name(name) && is_version(version)).then(|| Entry::python(name, Some(version), at))
}

/// The folder that holds `lib`, given a path into `site-packages`.
pub fn prefix_of_site(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let lower = path.to_ascii_lowercase();
    let site = lower.find("site-packages").or_else(|| lower.find("dist-packages"))?;
    let end = lower[..site].rfind("/lib").unwrap_or(site);
    Some(path[..end].to_owned())
}

/// The folder that holds `bin`, given the path of a program in it.
pub fn prefix_of_program(path: &str) -> Option<&str> {
    let (folder, _) = path.rsplit_once(['/', '\\'])?;
    let (prefix, last) = folder.rsplit_once(['/', '\\']).unwrap_or((".", folder));
    Some(if last == "bin" || last.eq_ignore_ascii_case("scripts") { prefix } else { folder })
}
