//! Writes `pylock.toml`. pip and uv refuse a name and version alone, so each release lists its files.

use anyhow::{Context, Result};

use crate::ecosystem::python::index::{self, File, Index, Release};
use crate::ecosystem::python::locks::comments::begin;
use crate::ecosystem::python::locks::pin::{self, Pin};
use crate::ecosystem::python::{PYTHON_PACKAGE, version_in};
use crate::lockfile::export::quoted;
use crate::lockfile::{Export, Request, Target};
use crate::text::{pattern, tidy_string};

pub const TARGET: Target = Target {
    name: "pylock",
    help: "pylock.toml with each file's URL and hash; needs an index",
    needs: "Python package that can be pinned",
    holds: |kind| kind == PYTHON_PACKAGE,
    is_named: |name| name.starts_with("pylock.") && name.ends_with(".toml"),
    write,
};

fn write(request: &Request) -> Result<Export> {
    let snapshot = request.build;
    let Some(section) = snapshot.main(PYTHON_PACKAGE) else { return Ok(Export::default()) };
    let released = section.present().filter(|(name, fact)| {
        matches!(Pin::of(name, fact), Pin::Version(_) | Pin::LocalVersion(_))
    });
    let mut projects = index_of(request)?.projects(released.map(|(name, _)| name));
    let mut export = begin("Install with `pip install -r FILE`.", snapshot, &[section]);
    export.line("lock-version = \"1.0\"\ncreated-by = \"builddrift\"");
    // An older Python may need backports that this build did not.
    let minor = version_in(snapshot).and_then(|python| pattern!(r"^[0-9]+\.[0-9]+").find(python));
    if let Some(minor) = minor {
        export.line(&format!("requires-python = \">={}\"", minor.as_str()));
    }
    for (name, fact) in section.present() {
        let source = match Pin::of(name, fact) {
            Pin::Version(version) | Pin::LocalVersion(version) => {
                let project = match projects.remove(name) {
                    Some(Err(index::Error::NoProject { .. })) => None,
                    project => project.transpose()?,
                };
                let listed = project.as_ref().and_then(|project| project.release(version));
                if listed.and_then(Release::yanked).is_some() {
                    export
                        .warnings
                        .push(format!("{name} {version} has been yanked from the index"));
                }
                release(version, listed.map_or(&[], |listed| &listed.files))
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
    if request.file_name.as_deref().is_some_and(|name| !(TARGET.is_named)(name)) {
        let rule =
            "pip and uv read this format only from a file named pylock.toml or pylock.NAME.toml";
        export.warnings.push(rule.to_owned());
    }
    Ok(export)
}

fn index_of(request: &Request) -> Result<Index> {
    Ok(request.index_url.map(Index::new).or_else(Index::in_variables).context(
        "pylock.toml needs each file's URL and hash from an index; give --index-url (or set PIP_INDEX_URL or UV_DEFAULT_INDEX), or use --format requirements, which needs none",
    )??)
}

/// `None` for a file without a SHA-256 hash.
fn table(file: &File) -> Option<String> {
    let mut url = file.url.clone();
    // A signed link's query is a credential, and soon expires.
    if tidy_string(url.as_str()) != url.as_str() {
        url.set_query(None);
    }
    let (name, url) = (quoted(&file.name), quoted(&tidy_string(url.as_str())));
    let sha256 = quoted(file.hashes.get("sha256")?);
    Some(format!("{{ name = {name}, url = {url}, hashes = {{ sha256 = {sha256} }} }}"))
}

fn release(version: &str, files: &[File]) -> Result<String, &'static str> {
    let ending = |ending: &'static str| {
        files.iter().filter(move |file| file.name.ends_with(ending)).filter_map(table)
    };
    let sdist = ending(".tar.gz").chain(ending(".zip")).next();
    let mut wheels: Vec<String> = ending(".whl").map(|wheel| format!("    {wheel},\n")).collect();
    wheels.sort();
    if sdist.is_none() && wheels.is_empty() {
        return Err("the index has no file of this version with a SHA-256 hash");
    }
    let mut lines = vec![format!("version = {}", quoted(version))];
    lines.extend(sdist.map(|sdist| format!("sdist = {sdist}")));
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
