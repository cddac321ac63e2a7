//! Which crate an error of rustc's or Cargo's is about.
//!
//! Crates have everyday names such as `time` and `log`, so a bare word names none. Only a path that
//! starts with one does, a folder in the registry, or a name with its version.

use super::CARGO_PACKAGE;
use super::failures::PANIC;
use super::kind::{only_in, series, versions};
use crate::explain::expert::{
    Case, Clue, Expert, Id, Notes, OfClue, Owner, Reason, Rule, Scene, Vocabulary,
};
use crate::model::{Change, Frame, Identity, Speaker, Symptom};
use crate::text::pattern;

pub struct Cargo;

impl Expert for Cargo {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary { runners: ("cargo", Speaker::BuildSystem), ..Vocabulary::NONE }
    }

    fn owner(&self, _: &Case, frame: &Frame) -> Option<Owner> {
        let foreign = pattern!(r"(?:registry.src|git.checkouts|rustlib.src|^/rustc)[/\\]");
        let is_foreign = foreign.is_match(&frame.path);
        is_rust(frame).then_some(if is_foreign { Owner::Unknown } else { Owner::Project })
    }

    /// rustc sees only crates, and what their build scripts make of an interpreter.
    fn rules_out(&self, scene: &Scene, change: &Change) -> bool {
        let is_toolchain = pattern!(r"^(?:rust|rustc|rustup|cargo)(?:$|-)").is_match(&change.name);
        let is_seen = change.kind == CARGO_PACKAGE || matches!(change.thing, Identity::Runtime(_));
        scene.error.is_some_and(is_from_rustc) && !is_seen && !is_toolchain
    }

    fn clue_rules(&self) -> &'static [OfClue] {
        &[weigh_paths, weigh_places, weigh_versions]
    }
}

fn is_rust(frame: &Frame) -> bool {
    frame.extension() == "rs"
}

fn is_from_rustc(symptom: &Symptom) -> bool {
    symptom.label != PANIC && symptom.place().is_some_and(is_rust)
}

/// The changed crate of a name. In source code, its `-` is `_`.
fn changed(case: &Case, name: &str) -> Option<Id> {
    let find = |name| case.candidates.find(&Identity::Other(CARGO_PACKAGE, name));
    find(name.to_owned()).or_else(|| find(name.replace('_', "-")))
}

/// The changed crate of a name, if this version of it is one that came.
fn arrived(case: &Case, name: &str, version: &str) -> Option<Id> {
    let id = changed(case, name)?;
    let change = case.candidate(id).change();
    only_in(change.new.text()?, change.old.text().unwrap_or_default())
        .contains(&version)
        .then_some(id)
}

/// Whether a series is gone. Within one, a release promises to remove nothing.
fn may_break(change: &Change) -> bool {
    let [old, new] = [&change.old, &change.new].map(|side| side.text().unwrap_or_default());
    versions(old).any(|old| versions(new).all(|new| series(new) != series(old)))
}

fn weigh_paths(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    if !is_from_rustc(symptom) {
        return;
    }
    for path in missing_paths(symptom) {
        let Some(id) = changed(case, root(&path)) else { continue };
        let change = case.candidate(id).change();
        let rule = if may_break(change) { Rule::MissingModule } else { Rule::NamedInPassing };
        notes.cite(id, rule, clue, format!("`{path}` is missing, and belongs to {}", change.name));
    }
    let deprecated =
        symptom.message.strip_prefix("use of deprecated ").and_then(|rest| rest.split('`').nth(1));
    for path in quoted_paths(&symptom.message) {
        let Some(id) = changed(case, root(path)) else { continue };
        if deprecated.is_some_and(|item| item.starts_with(path)) {
            notes.cite(id, Rule::IssuedDeprecation, clue, format!("it deprecates `{path}`"));
        } else if !symptom.message.starts_with("unresolved import") {
            notes.cite(
                id,
                Rule::NamedInPassing,
                clue,
                format!("{} names it, in `{path}`", clue.noun()),
            );
        }
    }
}

fn root(path: &str) -> &str {
    path.split_once("::").map_or(path, |(root, _)| root)
}

fn quoted_paths(text: &str) -> impl Iterator<Item = &str> {
    let paths =
        pattern!(r"[`<&](?:mut )?([a-z][a-z0-9_]*(?:::[A-Za-z0-9_]+)+)").captures_iter(text);
    paths.filter_map(|found| Some(found.get(1)?.as_str()))
}

/// The paths that rustc could not follow, where their first part may be a crate that it has.
fn missing_paths(error: &Symptom) -> Vec<String> {
    let labels = error.detail.join("\n");
    if error.message.starts_with("unresolved import") {
        let is_unlinked = pattern!("(?:unlinked|undeclared|missing) crate").is_match(&labels);
        // Of a crate, rustc says "in the root".
        let is_module = |path: &str| {
            let (module, name) = path.split_once("::").unwrap_or_default();
            labels.contains(&format!("no `{name}` in `{module}`"))
        };
        let paths = quoted_paths(&error.message).filter(|path| !is_unlinked && !is_module(path));
        return paths.map(str::to_owned).collect();
    }
    let lookup =
        pattern!(r"(?:cannot|could not) find [a-z, ]*`([A-Za-z0-9_]+)` in (crate )?`([a-z0-9_]+)`");
    let Some(found) = lookup.captures(&error.message) else { return Vec::new() };
    let path = format!("{}::{}", &found[3], &found[1]);
    // Without the word "crate", only the source shows that the path starts there.
    let source = error.place().map_or("", |place| &place.source);
    let mut written = pattern!("[A-Za-z0-9_:]+").find_iter(source);
    let is_crate = found.get(2).is_some() || written.any(|it| it.as_str().starts_with(&path));
    Vec::from_iter(is_crate.then_some(path))
}

/// The changed crate in whose folder of the registry a file is.
fn changed_owner(case: &Case, frame: &Frame) -> Option<Id> {
    let folder = pattern!(r"registry[/\\]src[/\\][^/\\]+[/\\]([^/\\.]+)-([0-9]+\.[^/\\]+)");
    let (_, [name, version]) = folder.captures(&frame.path)?.extract();
    arrived(case, name, version)
}

fn weigh_places(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    let Some((place, declarations)) = symptom.frames.split_last() else { return };
    let compiler = case.candidates.named("rustc");
    let mut cite = |id, rule, frame: &Frame, words| {
        let text = format!("{} {words} ({})", clue.noun(), frame.file_name());
        notes.add_for(id, rule, clue, Reason::in_new(text, frame.at));
    };
    if let Some(id) = changed_owner(case, place) {
        // A panic may be its caller's fault, and a new compiler may refuse the old release too.
        if is_from_rustc(symptom) && symptom.is_error() && compiler.is_none() {
            cite(id, Rule::DoesNotCompile, place, "is in its own source");
        } else {
            cite(id, Rule::RaisingFrame, place, "arose in its code");
        }
    }
    for frame in declarations {
        if let Some(id) = changed_owner(case, frame) {
            cite(id, Rule::DeclaringHeader, frame, "is about what it declares");
        }
    }
    if let Some(id) = compiler
        && is_from_rustc(symptom)
    {
        notes.cite(id, Rule::Messenger, clue, format!("it printed {}", clue.noun()));
    }
}

/// Cargo names a crate with its version when it needs a newer compiler, or its build script fails.
fn weigh_versions(case: &Case, clue: &Clue, notes: &mut Notes) {
    let named = pattern!(r"(?:^|`)([A-Za-z0-9_-]+)(?:@| v)([0-9][^ `]*)");
    for line in clue.symptom.lines() {
        let Some((_, [name, version])) = named.captures(line).map(|it| it.extract()) else {
            continue;
        };
        let Some(id) = arrived(case, name, version) else { continue };
        if line.contains(" requires rustc ") {
            let is_same_compiler = case.candidates.named("rustc").is_none();
            let rule = if is_same_compiler { Rule::Named } else { Rule::NamedInPassing };
            notes.cite(id, rule, clue, format!("{version} needs a newer rustc"));
        } else if line.starts_with("failed to run custom build command") {
            notes.cite(id, Rule::RaisingFrame, clue, "its build script failed");
        }
    }
}
