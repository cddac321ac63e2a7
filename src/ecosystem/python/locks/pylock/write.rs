//! Writes `pylock.toml`. pip and uv refuse a name and version alone, so each release lists its files.

use std::collections::BTreeMap;

use crate::ecosystem::python::{PYTHON_PACKAGE, version_in};
use crate::lockfile::export::Export;
use crate::lockfile::native::quoted;
use crate::lockfile::pin::{self, Pin};
use crate::model::Snapshot;
use crate::text::pattern;

/// A wheel or source archive on an index.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct File {
    pub name: String,
    /// Without credentials.
    pub url: String,
    pub sha256: String,
}

/// The names and versions whose files [`write()`] needs.
pub fn releases(snapshot: &Snapshot) -> Vec<(&str, &str)> {
    let packages = snapshot.main(PYTHON_PACKAGE).into_iter().flat_map(|main| main.present());
    let release = |(name, fact)| match Pin::of(name, fact) {
        Pin::Version(version) | Pin::LocalVersion(version) => Some((name, version)),
        Pin::Url(_) | Pin::Impossible(_) => None,
    };
    packages.filter_map(release).collect()
}

/// `files` holds each package's files for the version that the build had.
pub fn write(snapshot: &Snapshot, files: &BTreeMap<&str, Vec<File>>) -> Export {
    let Some(section) = snapshot.main(PYTHON_PACKAGE) else { return Export::default() };
    let mut export = Export::new("Install with `pip install -r FILE`.", snapshot, &[section]);
    export.line("lock-version = \"1.0\"\ncreated-by = \"builddrift\"");
    // An older Python may need backports that this build did not.
    let minor = version_in(snapshot).and_then(|python| pattern!(r"^[0-9]+\.[0-9]+").find(python));
    if let Some(minor) = minor {
        export.line(&format!("requires-python = \">={}\"", minor.as_str()));
    }
    for (name, fact) in section.present() {
        let source = match Pin::of(name, fact) {
            Pin::Version(version) | Pin::LocalVersion(version) => {
                release(version, files.get(name).map_or(&[], Vec::as_slice))
            }
            Pin::Url(url) => repository(url),
            Pin::Impossible(why) => Err(why),
        };
        export.line("");
        match source {
            Ok(source) => export.entry(&format!("[[packages]]\nname = {}\n{source}", quoted(name))),
            Err(why) => export.leave_out(&pin::described(name, fact), why),
        }
    }
    export
}

fn release(version: &str, files: &[File]) -> Result<String, &'static str> {
    let table = |File { name, url, sha256 }: &File| {
        let (name, url, sha256) = (quoted(name), quoted(url), quoted(sha256));
        format!("{{ name = {name}, url = {url}, hashes = {{ sha256 = {sha256} }} }}")
    };
    let ending =
        |ending: &'static str| files.iter().filter(move |file| file.name.ends_with(ending));
    let sdist = ending(".tar.gz").chain(ending(".zip")).next();
    let mut wheels: Vec<String> =
        ending(".whl").map(|wheel| format!("    {},\n", table(wheel))).collect();
    wheels.sort();
    if sdist.is_none() && wheels.is_empty() {
        return Err("the index has no file of this version with a SHA-256 hash");
    }
    let mut lines = vec![format!("version = {}", quoted(version))];
    lines.extend(sdist.map(|sdist| format!("sdist = {}", table(sdist))));
    lines.extend((!wheels.is_empty()).then(|| format!("wheels = [\n{}]", wheels.concat())));
    Ok(lines.join("\n"))
}

fn repository(url: &str) -> Result<String, &'static str> {
    let parts = pattern!(r"^git\+(.+)@([0-9a-f]{40})(?:#subdirectory=([^&]+))?$").captures(url);
    let parts =
        parts.ok_or("pylock.toml needs a hash or a whole commit, and the input shows none")?;
    let (url, commit) = (quoted(&parts[1]), quoted(&parts[2]));
    let folder = parts.get(3).map(|folder| format!(", subdirectory = {}", quoted(folder.as_str())));
    let folder = folder.unwrap_or_default();
    Ok(format!("vcs = {{ type = \"git\", url = {url}, commit-id = {commit}{folder} }}"))
}
