//! The lines in which pip takes up a requirement, and says who asked for it.

use super::Entry;
use super::requirement::{self, archive, is_version, prefix_of_site};
use crate::ecosystem::python::python_name;
use crate::model::{Location, PackageSource, Requirement, Requirer};
use crate::text::{base_name, split_at_first};

/// A `Collecting`, `Processing` or `Obtaining` line.
pub struct Wanted {
    pub name: Option<String>,
    pub requirement: Requirement,
    pub source: Option<PackageSource>,
}

/// A `Requirement already satisfied` line.
pub struct Satisfied {
    pub entry: Entry,
    pub requirement: Requirement,
    pub prefix: Option<String>,
    pub python: Option<String>,
}

/// The folder that the last such line named, as the next nearly always does, and what it shows.
#[derive(Default)]
pub struct Site {
    path: String,
    prefix: Option<String>,
    python: Option<String>,
}

impl Wanted {
    /// `links` are the folders of `--find-links`.
    pub fn parse(verb: &str, text: &str, links: &[String], at: Location) -> Option<Wanted> {
        let (what, chain) = split_at_first(text, " (from ")
            .map_or((text, None), |(what, chain)| (what, Some(chain)));
        let (named, location) =
            match (verb, split_at_first(what, " from "), requirement::split(what)) {
                (_, Some((name, location)), _) if location.contains(['/', '\\']) => {
                    (requirement::split(name), Some(location.to_owned()))
                }
                ("Collecting", _, Some((name, specifier))) => match specifier.strip_prefix('@') {
                    Some(location) => (Some((name, String::new())), Some(location.to_owned())),
                    None => (Some((name, specifier)), None),
                },
                // conda-build hides its work folder, and those of Windows often hold a space.
                ("Processing", ..)
                    if ["$SRC_DIR", "%SRC_DIR%"].contains(&what)
                        || (what.get(1..3) == Some(":\\") && archive(what).is_none()) =>
                {
                    (None, Some(what.to_owned()))
                }
                _ if what.contains(['/', '\\'])
                    && (verb == "Processing" || what.contains(":/"))
                    && !what.contains(' ') =>
                {
                    let egg = what
                        .split_once("#egg=")
                        .and_then(|(_, egg)| requirement::split(egg.split('&').next()?));
                    (
                        egg.or(archive(what).map(|(name, _)| (name, String::new()))),
                        Some(what.to_owned()),
                    )
                }
                _ => return None,
            };
        let is_file = location
            .as_deref()
            .is_some_and(|path| !path.contains("://") && archive(path).is_some());
        // Other programs say `Processing /some/file` too.
        let is_folder = |path: &str| !has_file_ending(base_name(path));
        if verb == "Processing" && named.is_none() && !is_folder(what) {
            return None;
        }
        let name = named.as_ref().map(|(name, _)| python_name(name));
        let by = requirer(chain, name.as_deref());
        // A dependency that arrives as a file was found by `--find-links`, which stands in for an index.
        let folder = location.as_deref().and_then(|path| path.rsplit(['/', '\\']).nth(1));
        let is_linked = links.iter().any(|link| Some(link.as_str()) == folder);
        // The project's own wheel is asked for in the command, and no requirements file lists it.
        let is_own = location.as_deref().is_some_and(requirement::is_in_checkout)
            && !matches!(by, Requirer::File(_));
        let is_found = is_file && (matches!(by, Requirer::Package(_)) || (is_linked && !is_own));
        let source =
            if is_found { None } else { location.as_deref().and_then(requirement::source) };
        let specifier = named.map(|(_, specifier)| specifier).unwrap_or_default();
        Some(Wanted { name, requirement: Requirement { by, specifier, at: Some(at) }, source })
    }
}

impl Satisfied {
    pub fn parse(text: &str, at: Location, site: &mut Site) -> Option<Satisfied> {
        let text = text.strip_prefix("already ").or(text.strip_prefix("not upgraded "))?;
        let (_, text) = split_at_first(text, ": ")?;
        let (text, version) = match text.strip_suffix(')').and_then(|text| text.rsplit_once(" (")) {
            Some((text, version)) if is_version(version) => (text, Some(version)),
            _ => (text, None),
        };
        let (text, chain) = split_at_first(text, " (from ")
            .map_or((text, None), |(text, chain)| (text, Some(chain)));
        let (what, path) = text.rsplit_once(" in ")?;
        let (name, specifier) =
            requirement::split(split_at_first(what, " from ").map_or(what, |it| it.0))?;
        let specifier = if specifier.starts_with('@') { String::new() } else { specifier };
        // Old pips print no version, but one that meets an exact pin has that version.
        let pinned = specifier.strip_prefix("==").filter(|version| is_version(version));
        let entry = Entry::python(name, version.or(pinned), at);
        let by = requirer(chain, Some(&entry.name));
        if site.path != path {
            let (prefix, python) = (prefix_of_site(path), super::python_in_path(path));
            *site = Site { path: path.to_owned(), prefix, python };
        }
        Some(Satisfied {
            entry,
            requirement: Requirement { by, specifier, at: Some(at) },
            prefix: site.prefix.clone(),
            python: site.python.clone(),
        })
    }
}

fn has_file_ending(file: &str) -> bool {
    let ending = file.rsplit_once('.').map_or("", |(_, ending)| ending);
    (1..=4).contains(&ending.len()) && ending.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// The first link of `a>=1->b->-r requirements.txt (line 3))`, passing over the package's own extras.
fn requirer(chain: Option<&str>, own_name: Option<&str>) -> Requirer {
    let Some(chain) = chain else { return Requirer::Unstated };
    let links = chain.strip_suffix(')').unwrap_or(chain).split("->").filter_map(|link| {
        if let Some(file) = link.strip_prefix("-r ").or_else(|| link.strip_prefix("-c ")) {
            return Some(Requirer::File(
                split_at_first(file, " (line ").map_or(file, |it| it.0).to_owned(),
            ));
        }
        if link.ends_with(".toml") {
            return Some(Requirer::File(link.to_owned()));
        }
        let name = python_name(requirement::split(link)?.0);
        (Some(name.as_str()) != own_name).then_some(Requirer::Package(name))
    });
    links.into_iter().next().unwrap_or(Requirer::CommandLine)
}
