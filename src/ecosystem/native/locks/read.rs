//! Reads `CMakeCache.txt`.

use std::collections::BTreeMap;

use super::{AMD_LISTS, GENERATOR, NVIDIA_LIST, is_compiler};
use crate::ecosystem::native::readers::TargetList;
use crate::ecosystem::native::{CMAKE_OPTION, GPU_TARGET};
use crate::lockfile::{Format, Head, Mistake, ReadError, inventory, sole_section};
use crate::model::{Coverage, Fact, Kind, Root, RootKind, Roots, Section, Snapshot, Value};
use crate::text::{pattern, tidy_string};

pub const FORMAT: Format = Format { recognises, read };

pub type Cache = BTreeMap<String, Entry>;

pub struct Entry {
    /// CMake's own bookkeeping, which nobody sets.
    is_internal: bool,
    /// Whether `find_package` made it, as the comment above it says.
    pub is_package_folder: bool,
    pub value: String,
}

fn recognises(head: &Head) -> bool {
    let mut entries = head.lines().filter(|line| !line.starts_with("//")).peekable();
    let is_named = head.name.starts_with("cmakecache")
        && entries.peek().is_some_and(|line| entry(line).is_some());
    is_named
        || (head.text.starts_with("# This is the CMakeCache file")
            && entries.all(|line| entry(line).is_some()))
}

fn entry(line: &str) -> Option<(String, Entry)> {
    let parts = pattern!(r#"^(?:"([^"]*)"|([^:=]+)):([A-Z]+)=(.*)$"#).captures(line.trim())?;
    let name = parts.get(1).or(parts.get(2))?.as_str().to_owned();
    // CMake quotes a value that ends in a space.
    let quoted = parts[4].strip_prefix('\'').and_then(|value| value.strip_suffix('\''));
    let is_internal = matches!(&parts[3], "INTERNAL" | "STATIC");
    Some((
        name,
        Entry {
            is_internal,
            is_package_folder: false,
            value: quoted.unwrap_or(&parts[4]).to_owned(),
        },
    ))
}

pub fn read(text: &str) -> Result<Snapshot, ReadError> {
    Ok(snapshot(&parse(text)?))
}

pub fn parse(text: &str) -> Result<Cache, Mistake> {
    let (mut cache, mut is_package_folder) = (Cache::new(), false);
    for (line, number) in text.lines().zip(1..) {
        // Only the whole line shows that its value is a credential.
        let line = tidy_string(line.trim());
        if !(line.is_empty() || line.starts_with('#') || line.starts_with("//")) {
            let message = || format!("`{line}` is not `NAME:TYPE=VALUE`");
            let mistake = || Mistake { line: number, column: 1, message: message() };
            let (name, entry) = entry(&line).ok_or_else(mistake)?;
            cache.insert(name, Entry { is_package_folder, ..entry });
            is_package_folder = false;
        }
        is_package_folder |=
            line.starts_with("//The directory containing a CMake configuration file");
    }
    Ok(cache)
}

pub fn snapshot(cache: &Cache) -> Snapshot {
    let sections = [options(cache), tools(cache), gpu_targets(cache)];
    let sections = sections.into_iter().filter(|section| !section.facts.is_empty());
    let folders =
        [(RootKind::Source, "CMAKE_HOME_DIRECTORY"), (RootKind::Build, "CMAKE_CACHEFILE_DIR")];
    let roots = folders.into_iter().filter_map(|(kind, name)| {
        Some(Root { kind, path: cache.get(name)?.value.clone() }).filter(|root| root.path.len() > 1)
    });
    let kinds = &[Kind::TOOL, GPU_TARGET, CMAKE_OPTION];
    Snapshot { roots: Roots(roots.collect()), ..inventory(kinds, sections) }
}

/// The cache holds every default too, where a log shows only the options that were given.
fn options(cache: &Cache) -> Section {
    let mut section = sole_section(CMAKE_OPTION, Coverage::Superset);
    for (name, Entry { is_internal, value, .. }) in cache {
        // CMake replaces the `clang++` that it was given with the path that it found.
        let value = match value.rsplit_once('/') {
            Some((_, program)) if is_compiler(name) => {
                Value::OneOf(vec![value.clone(), program.to_owned()])
            }
            _ => Value::is(value),
        };
        if !is_internal || name == GENERATOR {
            section.facts.insert(name.clone(), Fact::new(value, None));
        }
    }
    section
}

fn tools(cache: &Cache) -> Section {
    let mut section = sole_section(Kind::TOOL, Coverage::Partial);
    let part = |part| Some(cache.get(&format!("CMAKE_CACHE_{part}_VERSION"))?.value.as_str());
    if let Some(parts) =
        ["MAJOR", "MINOR", "PATCH"].into_iter().map(part).collect::<Option<Vec<_>>>()
    {
        section.facts.insert("cmake".to_owned(), Fact::new(Value::Is(parts.join(".")), None));
    }
    section
}

fn gpu_targets(cache: &Cache) -> Section {
    let list = |name: &str| {
        cache.get(name).map(|entry| entry.value.as_str()).filter(|list| !list.is_empty())
    };
    let items = |list: Option<&'_ str>| -> Vec<String> {
        list.into_iter().flat_map(|list| list.split([';', ',', ' '])).map(str::to_owned).collect()
    };
    let amd = items(AMD_LISTS.into_iter().find_map(list))
        .into_iter()
        .filter(|item| item.starts_with("gfx"));
    let nvidia = items(list(NVIDIA_LIST)).into_iter().filter_map(|item| {
        Some(format!("sm_{}", &pattern!("^([0-9]+[a-z]?)(?:-real|-virtual)?$").captures(&item)?[1]))
    });
    // A project may drop a requested target that its compiler lacks.
    let mut section = sole_section(GPU_TARGET, Coverage::Superset);
    section.facts = amd.chain(nvidia).map(|name| (name, Fact::new(Value::Present, None))).collect();
    let asked = list(NVIDIA_LIST).and_then(|list| TargetList::of_variable(NVIDIA_LIST, list));
    for (target, code) in asked.unwrap_or_default().codes {
        if let Some(fact) = section.facts.get_mut(target.name()) {
            fact.package.code = Some(code);
        }
    }
    section
}
