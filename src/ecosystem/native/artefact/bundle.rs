//! Clang's offload bundle, and the package that its newer driver writes.

use anyhow::{Context, Result, ensure};

use super::contents::{Code, Contents};
use super::window::{Window, number};
use crate::ecosystem::native::readers::Target;

pub const MAGIC: &str = "__CLANG_OFFLOAD_BUNDLE__";
pub const PACKAGE_MAGIC: &[u8] = b"\x10\xff\x10\xad";

/// Room for the table of two hundred targets.
pub const TABLE_BYTES: u64 = 16 << 10;
/// Code for any AMD GPU, which the runtime compiles.
const PORTABLE: &str = "amdgcnspirv";

pub fn read(bundle: Window, contents: &mut Contents) -> Result<u64> {
    read_table(&bundle.first(TABLE_BYTES)?, bundle.size, contents)
}

/// Reads the table that starts a bundle of at most `room` bytes, and returns the bundle's size.
pub fn read_table(table: &[u8], room: u64, contents: &mut Contents) -> Result<u64> {
    let counted = table.strip_prefix(MAGIC.as_bytes()).context("a bundle lacks its mark")?;
    let count = number(counted, 0, 8)?;
    let (mut rest, mut end) = (&counted[8..], 0);
    for _ in 0..count {
        let (offset, size, length) =
            (number(rest, 0, 8)?, number(rest, 8, 8)?, number(rest, 16, 8)?);
        let split = rest[24..].split_at_checked(usize::try_from(length)?);
        let (id, after) = split.context("a bundle's table is cut short")?;
        (rest, end) = (after, offset.saturating_add(size).max(end));
        ensure!(end <= room, "a bundle's code lies beyond its end");
        if size > 0 {
            add_entry(&String::from_utf8_lossy(id), contents);
        }
    }
    Ok(end.max((table.len() - rest.len()) as u64))
}

/// An entry's ID is a kind, a triple and a target: `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+`.
pub fn add_entry(id: &str, contents: &mut Contents) {
    if !id.starts_with("host-") {
        let starts = ["-gfx", "-sm_", "-amdgcnspirv"].iter().find_map(|start| id.find(start));
        add_target(starts.map_or("", |start| &id[start + 1..]), contents);
    }
}

fn add_target(name: &str, contents: &mut Contents) {
    match Target::named(name) {
        Some(target) => contents.add_target(target.name(), Code::Unstated),
        None if name == PORTABLE => contents.add_target(name, Code::Unstated),
        None => _ = contents.unread.insert("code for a device of no known name"),
    }
}

/// A package has one image, and a table of strings in which `arch` names its target.
pub fn read_package(package: Window, contents: &mut Contents) -> Result<u64> {
    let table = package.first(TABLE_BYTES)?;
    let field = |at: u64, past: u64| number(&table, usize::try_from(at.saturating_add(past))?, 8);
    let string = |at: u64| {
        let rest = table.get(usize::try_from(at).ok()?..)?;
        std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()
    };
    let (size, entry) = (field(0, 8)?, field(0, 16)?);
    ensure!((32..=package.size).contains(&size), "a package's size is wrong");
    if number(&table, 4, 4)? != 1 {
        contents.unread.insert("a newer form of offload package");
        return Ok(size);
    }
    let (strings, count) = (field(entry, 8)?, field(entry, 16)?);
    let mut target = None;
    for index in 0..count {
        if string(field(strings, 16 * index)?) == Some("arch") {
            target = string(field(strings, 16 * index + 8)?);
        }
    }
    add_target(target.unwrap_or_default(), contents);
    Ok(size)
}
