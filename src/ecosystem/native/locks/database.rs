//! Reads `compile_commands.json`: the flags and GPU targets of every file of a build.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::ecosystem::native::flags::Ways;
use crate::ecosystem::native::readers::compile::Compilation;
use crate::ecosystem::native::readers::flagged_targets;
use crate::ecosystem::native::{COMPILE_FLAG, GPU_TARGET};
use crate::lockfile::{Format, Head, Mistake, from_json, inventory, sole_section};
use crate::model::{Coverage, Fact, Section, Value};
use crate::text::pattern;

pub const NAME: &str = "compile_commands.json";

pub const FORMAT: Format =
    Format { recognises, read: |text| Ok(inventory(&[GPU_TARGET, COMPILE_FLAG], sections(text)?)) };

/// An entry has one of `command` and `arguments`.
#[derive(Deserialize)]
struct Entry {
    file: String,
    #[serde(default)]
    command: String,
    #[serde(default)]
    arguments: Vec<String>,
}

fn recognises(head: &Head) -> bool {
    let opening = pattern!(r#"^\s*\[\s*\{\s*"(?:directory|command|arguments|file|output)""#);
    head.name == NAME || opening.is_match(head.text) && head.text.contains("\"directory\"")
}

pub fn sections(text: &str) -> Result<Vec<Section>, Mistake> {
    let mut ways: BTreeMap<String, Ways> = BTreeMap::new();
    let mut targets = sole_section(GPU_TARGET, Coverage::Complete);
    for Entry { file, command, arguments } in from_json::<Vec<Entry>>(text)? {
        let command = if arguments.is_empty() { command } else { arguments.join(" ") };
        for (target, code) in flagged_targets(&command) {
            let known = targets.facts.entry(target.name().to_owned());
            let fact = known.or_insert(Fact::new(Value::Present, None));
            fact.package.code = fact.package.code.max(code);
        }
        let words = Vec::from_iter(command.split_whitespace());
        if let Some(Compilation { language, settings }) = Compilation::of(&words, &file) {
            for (aspect, flags) in settings.aspects() {
                ways.entry(format!("{language} {aspect}")).or_default().add(flags);
            }
        }
    }
    // Partial, since it does not show the variables that a log does.
    let mut flags = sole_section(COMPILE_FLAG, Coverage::Partial);
    flags.facts = ways.into_iter().map(|(name, it)| (name, Fact::new(it.value(), None))).collect();
    Ok([targets, flags].into_iter().filter(|section| !section.facts.is_empty()).collect())
}
