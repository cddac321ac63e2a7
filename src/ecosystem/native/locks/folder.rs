//! Reads a build folder of CMake: its cache, the compilers that it identified, and its compile commands.

use std::path::Path;

use super::database;
use super::read::{self, Cache};
use crate::ecosystem::native::{CMAKE_OPTION, CMAKE_PACKAGE, COMPILE_FLAG, COMPILER, GPU_TARGET};
use crate::lockfile::files::{entries, parsed};
use crate::lockfile::{ReadError, sole_section};
use crate::model::{Coverage, Fact, Kind, Origin, Section, Snapshot, Value};
use crate::text::pattern;

const WITH_COMMANDS: &[Kind] =
    &[Kind::TOOL, COMPILER, GPU_TARGET, CMAKE_OPTION, CMAKE_PACKAGE, COMPILE_FLAG];
const WITHOUT_COMMANDS: &[Kind] = &[Kind::TOOL, COMPILER, GPU_TARGET, CMAKE_OPTION, CMAKE_PACKAGE];

pub fn read(folder: &Path) -> Result<Option<Snapshot>, ReadError> {
    let Some(cache) = parsed(&folder.join("CMakeCache.txt"), read::parse)? else { return Ok(None) };
    let mut build = read::snapshot(&cache);
    let cmake = build.fact(Kind::TOOL, "cmake").and_then(|fact| fact.value.text());
    let found = [compilers(folder, cmake.unwrap_or_default())?, packages(&cache)];
    let commands = match parsed(&folder.join(database::NAME), database::sections) {
        // The rest of the folder is worth reading without it.
        Err(ReadError::Within { cause, .. }) if matches!(*cause, ReadError::TooLarge) => None,
        commands => commands?,
    };
    build.origin =
        Origin::Inventory(if commands.is_some() { WITH_COMMANDS } else { WITHOUT_COMMANDS });
    // The targets of the commands replace those that the cache asks for.
    for section in found.into_iter().chain(commands.into_iter().flatten()) {
        if !section.facts.is_empty() {
            build.sections.retain(|known| known.kind != section.kind);
            build.sections.push(section);
        }
    }
    Ok(Some(build))
}

/// Each version of CMake that configured the folder left its own answers there.
fn compilers(folder: &Path, cmake: &str) -> Result<Section, ReadError> {
    let mut section = sole_section(COMPILER, Coverage::Partial);
    let is_current = |name: &str| name.split('-').next() == Some(cmake);
    for answers in entries(&folder.join("CMakeFiles"), is_current)? {
        for file in entries(&answers, |name| name.ends_with("Compiler.cmake"))? {
            section.facts.extend(parsed(&file, |text| Ok(compiler(text)))?.flatten());
        }
    }
    Ok(section)
}

fn compiler(text: &str) -> Option<(String, Fact)> {
    let first = pattern!(r#"set\(CMAKE_(\w+)_COMPILER "([^"]*)""#).captures(text)?;
    let (_, [language, path]) = first.extract();
    let value = |name| {
        let (_, rest) = text.split_once(&format!("set(CMAKE_{language}_COMPILER_{name} \""))?;
        rest.split('"').next()
    };
    let id = value("ID").filter(|id| !id.is_empty())?;
    let identity = format!("{id} {}", value("VERSION").unwrap_or_default());
    let fact = Fact::new(Value::is(identity.trim_end()), None).found_at(Some(path.to_owned()));
    Some((language.to_owned(), fact))
}

/// The packages whose config file was found, and those that a find module reported.
fn packages(cache: &Cache) -> Section {
    let mut section = sole_section(CMAKE_PACKAGE, Coverage::Partial);
    for (key, entry) in cache {
        let text = entry.value.as_str();
        let path = pattern!(r"(?:^|\[)((?:/|[A-Za-z]:/)[^\];]+)").captures(text);
        let origin = path.map(|path| path[1].to_owned());
        if let Some(name) = key.strip_prefix("FIND_PACKAGE_MESSAGE_DETAILS_") {
            let version = pattern!(r"\[v([^(\]]+)\([^\]]*\]$").captures(text);
            let value = version.map_or(Value::Present, |version| Value::is(&version[1]));
            section.facts.insert(name.to_owned(), Fact::new(value, None).found_at(origin));
        } else if let Some(name) = key.strip_suffix("_DIR")
            && entry.is_package_folder
            && origin.is_some()
        {
            let fact = Fact::new(Value::Present, None).found_at(origin);
            section.facts.entry(name.to_owned()).or_insert(fact);
        }
    }
    section
}
