//! One of CMake's status lines, without its `-- ` → what it found.

use crate::ecosystem::native::readers::{NativeEvent, first_path, split_version};
use crate::model::Value;
use crate::text::{after_any, contains_any, pattern, starts_with_any};

/// Words that follow `Found` in status lines and name no package.
const NOT_PACKAGES: &[&str] = &[
    "assembler",
    "version",
    "compiler",
    "components",
    "library",
    "libraries",
    "headers",
    "file",
    "at",
    "in",
    "target",
    "unsuitable",
    "architecture",
    "package",
    "dependency",
    "module",
    "system",
    "header",
    "include",
    "directory",
    "path",
    "executable",
    "GPU",
];

/// `The C compiler identification is Clang 19.0.0 with GNU-like command-line`
pub fn compiler(text: &str) -> Option<NativeEvent> {
    let (language, rest) = text.strip_prefix("The ")?.split_once(" compiler identification is ")?;
    let mut words = rest.split(' ');
    let id = words.next().filter(|id| *id != "unknown" && !id.ends_with(','))?;
    let version = words.next().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let identity = version.map_or_else(|| id.to_owned(), |version| format!("{id} {version}"));
    Some(NativeEvent::Compiler { language: language.to_owned(), identity })
}

/// `Check for working CXX compiler: /usr/bin/g++ - skipped`
pub fn compiler_path(text: &str) -> Option<NativeEvent> {
    let (language, rest) = text.strip_prefix("Check for working ")?.split_once(" compiler: ")?;
    // Only the result shows that the line is whole.
    let (path, _) = rest.split_once(" -")?;
    Some(NativeEvent::CompilerAt { language: language.to_owned(), path: first_path(path)? })
}

/// `Performing Test HAVE_X - Success` or `Looking for x.h - not found`
pub fn check(text: &str) -> Option<NativeEvent> {
    let rest =
        text.strip_prefix("Performing Test ").or_else(|| text.strip_prefix("Looking for "))?;
    let (name, result) = rest.split_once(" - ").or_else(|| rest.split_once(" -- "))?;
    let result = result.trim_start().to_ascii_lowercase();

    let failed = starts_with_any(
        &result,
        &["fail", "not found", "notfound", "no", "compiled but failed", "false"],
    );
    // `Looking for a CUDA compiler` answers with its path.
    let is_path = result.starts_with('/') || result.get(1..3) == Some(":/");
    let passed = starts_with_any(&result, &["success", "found", "yes", "true"]) || is_path;
    (passed || failed).then(|| NativeEvent::Check { name: name.trim_end().to_owned(), passed })
}

/// `Found ZLIB: … (found version "1.3")`, `Found libffi, version 3.4` or `Found LLVM 17.0.1`
pub fn found(text: &str) -> Option<NativeEvent> {
    if let Some(rest) = text.strip_prefix("Boost version: ") {
        return package("Boost", Value::is(split_version(rest)?.0));
    }
    let rest = text.strip_prefix("Found ").or_else(|| text.strip_prefix("found "))?.trim_start();
    let (name, rest) = rest.split_at(rest.find([':', ',', ' '])?);
    if NOT_PACKAGES.contains(&name) || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let value = if let Some(version) = rest.strip_prefix(", version") {
        version.split_whitespace().next().map_or(Value::Present, Value::is)
    } else if text.starts_with("found ") {
        return None;
    } else if let Some(details) = rest.strip_prefix(':').filter(|details| !details.starts_with(':'))
    {
        found_value(details.trim_start())?
    } else if rest.starts_with(" at /") {
        Value::Present
    } else {
        Value::is(leading_version(rest.trim_start())?.0)
    };
    let origin = if value == Value::Absent { None } else { first_path(rest) };
    Some(NativeEvent::Package { name: name.to_owned(), value, origin })
}

fn found_value(details: &str) -> Option<Value> {
    if let Some((_, rest)) = details.split_once("(found ")
        && let Some((_, version)) = rest.split_once("version \"")
    {
        let version = version.split_once('"')?.0.trim();
        return Some(if version.is_empty() { Value::Present } else { Value::is(version) });
    }
    if let Some((version, _)) =
        details.split_once("(found ").and_then(|(_, rest)| leading_version(rest))
    {
        return Some(Value::is(version));
    }
    if matches!(details, "FALSE" | "NO" | "OFF" | "0") || details.ends_with("NOTFOUND") {
        return Some(Value::Absent);
    }
    match leading_version(details) {
        Some((version, rest)) if rest.is_empty() || rest.starts_with(' ') => {
            Some(Value::is(version))
        }
        _ => (!details.is_empty()).then_some(Value::Present),
    }
}

/// `1.2`, `v1.2` or `version 1.2`, and what follows it.
fn leading_version(text: &str) -> Option<(&str, &str)> {
    let words = ["version: ", "version ", "ver. ", "v"];
    split_version(after_any(text, &words).unwrap_or(text))
}

/// What CMake and pkg-config say of a package that they did not find, in a status line or a message.
pub fn missing(text: &str) -> Option<NativeEvent> {
    if !contains_any(text, &["ould NOT find ", "ackage "]) {
        return None;
    }
    let parts = pattern!(concat!(
        r"^Could NOT find ([^ :,(]+)(?:$|[:,]| +\()",
        r#"|Could not find a package configuration file provided by "([^"]+)""#,
        r#"|Could not find a configuration file for package "([^"]+)""#,
        r"|^No package '([^']+)' found",
        r"|^[Pp]ackage '([^' <>=]+)[^']*'(?:, required by '[^']*',)? not found",
        r"|^Package ([^ ]+) was not found in the pkg-config",
        r"|^Package dependency requirement '([^' ]+)"
    ))
    .captures(text)?;
    package(parts.iter().skip(1).flatten().next()?.as_str().trim_end_matches('.'), Value::Absent)
}

pub fn ending(text: &str) -> Option<NativeEvent> {
    if text.starts_with("Configuring incomplete") {
        return Some(NativeEvent::ConfigureFailed);
    }
    let folder = text.strip_prefix("Build files have been written to:")?;
    Some(NativeEvent::Configured { build_folder: folder.trim_start().to_owned() })
}

fn package(name: &str, value: Value) -> Option<NativeEvent> {
    Some(NativeEvent::Package { name: name.to_owned(), value, origin: None })
}
