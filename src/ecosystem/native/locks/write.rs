//! Writes a script for `cmake -C`. It has no `FORCE`, so a `-D` beside it still wins.

use std::collections::BTreeMap;

use super::{AMD_LISTS, GENERATOR, NVIDIA_LIST, is_compiler};
use crate::ecosystem::native::{CMAKE_OPTION, COMPILER, GPU_TARGET};
use crate::lockfile::{Export, Target};
use crate::model::{Role, RootKind, Section, Snapshot, TargetCode};
use crate::text::{base_name, pattern};

pub const TARGET: Target = Target {
    name: "cmake",
    help: "Options and GPU targets for `cmake -C`",
    needs: "CMake option or GPU target that can be set",
    holds: |kind| [CMAKE_OPTION, GPU_TARGET].contains(&kind),
    is_named: |name| name.ends_with(".cmake"),
    write: |request| Ok(write(request.build)),
};

fn write(snapshot: &Snapshot) -> Export {
    let sections = snapshot.portable_sections();
    let main =
        |kind| sections.iter().find(|section| section.kind == kind && section.role == Role::Main);
    let (given, targets) = (main(CMAKE_OPTION), main(GPU_TARGET));
    let shown: Vec<&Section> = given.into_iter().chain(targets).collect();
    let mut export = Export::new("Configure with `cmake -C FILE -S SOURCE -B BUILD`.");
    export.note_gaps(snapshot, &shown);
    if given.is_none() {
        export.leave_out("every option", "the input shows no configure command");
    }
    let stated = given.into_iter().flat_map(Section::present);
    let mut options: BTreeMap<&str, String> = stated
        .filter_map(|(name, fact)| Some((name, fact.value.alternatives().first()?.clone())))
        .collect();
    if let Some(targets) = targets {
        add_targets(&mut options, targets, snapshot.fact(COMPILER, "HIP").is_some());
    }
    options.iter().for_each(|(name, value)| set(&mut export, name, value));
    export
}

/// Lists the targets that were built, unless an option already names them: `native` does not.
fn add_targets(options: &mut BTreeMap<&str, String>, targets: &Section, is_hip_language: bool) {
    let names = || targets.present().map(|(name, _)| name);
    let amd: Vec<&str> = names().filter(|name| name.starts_with("gfx")).collect();
    let nvidia = Vec::from_iter(targets.present().filter_map(|(name, fact)| {
        let suffix = if fact.package.code == Some(TargetCode::Ptx) { "-virtual" } else { "" };
        Some(format!("{}{suffix}", name.strip_prefix("sm_")?))
    }));
    let nvidia = Vec::from_iter(nvidia.iter().map(String::as_str));
    let amd_list = AMD_LISTS.into_iter().find(|list| options.contains_key(list));
    let amd_list = amd_list.unwrap_or(AMD_LISTS[if is_hip_language { 2 } else { 0 }]);
    for (list, built) in [(amd_list, amd), (NVIDIA_LIST, nvidia)] {
        let is_named =
            |target: &&str| options.get(list).is_some_and(|value| value.contains(target));
        if !built.iter().all(is_named) {
            options.insert(list, built.join(";"));
        }
    }
}

fn set(export: &mut Export, name: &str, value: &str) {
    let program = base_name(value);
    let value = if value.contains("****") {
        return export.leave_out(name, "its value is a credential");
    } else if !holds_path(name, value) {
        value
    } else if is_compiler(name) && !holds_path(name, program) {
        export.leave_out(&format!("the folder of {name}"), "a path on that machine; PATH decides");
        program
    } else {
        return export.leave_out(name, "it holds a path on that machine; pass it with -D");
    };
    export.entry(&cache_entry(name, value));
}

/// A line of the script, in which neither the name nor the value can be CMake's code.
pub fn cache_entry(name: &str, value: &str) -> String {
    let r#type = match value.to_ascii_uppercase().as_str() {
        _ if name == GENERATOR => "INTERNAL",
        "ON" | "OFF" | "TRUE" | "FALSE" => "BOOL",
        _ => "STRING",
    };
    let is_bare = pattern!("^[A-Za-z_][A-Za-z0-9_]*$").is_match(name);
    let name = if is_bare { name.to_owned() } else { quoted(name) };
    format!("set({name} {} CACHE {type} \"\")", quoted(value))
}

fn holds_path(name: &str, value: &str) -> bool {
    // MSVC's flags start with a slash too, so among flags a path needs a second one.
    let is_folder = value.starts_with('/') && !name.contains("FLAGS") && !value.contains(' ');
    is_folder
        || RootKind::ALL.iter().any(|root| value.contains(root.placeholder()))
        || pattern!(r#"(?:^|[ ;,="']|-[ILBF]|-isystem|file://)(?:/[^ /;]+/|[A-Za-z]:[/\\]|~/)"#)
            .is_match(value)
}

/// A quoted argument. Unlike a bracketed one, it can break up the `##[` that CI runners obey.
fn quoted(text: &str) -> String {
    let escaped = pattern!(r#"["\\$@#]"#).replace_all(text, r"\$0");
    format!("\"{}\"", escaped.replace('\n', "\\n"))
}
