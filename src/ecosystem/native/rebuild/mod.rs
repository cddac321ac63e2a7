//! Gives each trial of `bisect` its CMake options and compile flags.

mod changes;
mod safe;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use super::flags::aspect_of;
use super::locks::cache_entry;
use super::{CMAKE_OPTION, COMPILE_FLAG, COMPILER};
use crate::bisect::{
    BUILD_FOLDER, Candidate, Choice, Environment, Error, Rebuilder, Refusal, Setup,
};
use crate::model::{Kind, Snapshot};
use crate::text::shell::quoted;
use changes::{Changes, LANGUAGES, Values};

/// The variable that names the script for `cmake -C`.
const SCRIPT: &str = "BUILDDRIFT_CMAKE_INIT";

struct Settings {
    changes: Changes,
    has_changed_options: bool,
    /// Whether either build shows a compiler or an option, so that the command may ask for the script.
    is_native: bool,
}

pub fn plan(builds: [&Snapshot; 2], setup: &mut Setup) -> anyhow::Result<()> {
    let plan = &mut setup.plan;
    let (before, changes) = (plan.candidates.len(), Changes::between(builds, plan));
    let has_changed_options = plan.candidates.iter().any(|it| it.change.kind == CMAKE_OPTION);
    let kinds = [CMAKE_OPTION, COMPILE_FLAG, COMPILER];
    let is_native = builds.iter().any(|build| kinds.iter().any(|kind| build.main(*kind).is_some()));
    let mut settings = Settings { changes, has_changed_options, is_native };
    if plan.candidates.is_empty() {
        plan.candidates = settings.compiled_flags();
    }
    if plan.candidates.len() > before {
        plan.obstacle = None;
    }
    setup.rebuilders.push(Box::new(settings));
    Ok(())
}

fn chosen<'a>(values: &'a Values, kind: Kind, choice: &Choice) -> Vec<(&'a str, Option<&'a str>)> {
    let side = |name: &str| usize::from(!choice.reverts(kind, name));
    values.iter().map(|(name, both)| (name.as_str(), both[side(name)].as_deref())).collect()
}

impl Settings {
    fn compiled_flags(&mut self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (candidate, values) in std::mem::take(&mut self.changes.compiled) {
            if self.changes.flags.insert(candidate.change.name.clone(), values).is_none() {
                candidates.push(candidate);
            }
        }
        candidates
    }

    /// The flags in `start`, with each aspect that the trial decides for this variable replaced.
    fn flags(&self, choice: &Choice, variable: &str, start: &str) -> Option<String> {
        let mut words: Vec<&str> = start.split_whitespace().collect();
        let mut is_decided = false;
        for (name, flags) in chosen(&self.changes.flags, COMPILE_FLAG, choice) {
            if let Some((owner, aspect)) = name.split_once(' ')
                && variable_of(owner) == variable
            {
                words.retain(|word| aspect_of(word) != Some(aspect));
                words.extend(flags);
                is_decided = true;
            }
        }
        is_decided.then(|| words.join(" "))
    }

    fn variables(
        &self,
        choice: &Choice,
        inherited: impl Fn(&str) -> String,
    ) -> BTreeMap<String, String> {
        let names =
            self.changes.flags.keys().filter_map(|name| name.split(' ').next().map(variable_of));
        let with_flags =
            |name: &str| Some((name.to_owned(), self.flags(choice, name, &inherited(name))?));
        names
            .filter(|name| name.contains("FLAGS") && quoted(name) == *name)
            .filter_map(with_flags)
            .collect()
    }

    /// An option for a language's flags hides its variable, so the trial's flags go into both.
    fn script(&self, choice: &Choice) -> Vec<String> {
        let options = chosen(&self.changes.options, CMAKE_OPTION, choice).into_iter();
        let line = |(name, value): (&str, Option<&str>)| {
            let language = LANGUAGES.iter().find(|(it, _)| name == format!("CMAKE_{it}_FLAGS"));
            let flags = language.and_then(|(_, variable)| self.flags(choice, variable, value?));
            Some(cache_entry(name, flags.as_deref().or(value)?))
        };
        options.filter_map(line).collect()
    }
}

fn variable_of(owner: &str) -> &str {
    LANGUAGES
        .iter()
        .find(|(language, _)| *language == owner)
        .map_or(owner, |(_, variable)| variable)
}

impl Rebuilder for Settings {
    fn build(&mut self, choice: &Choice, environment: &mut Environment) -> Result<(), Error> {
        let path = environment.scratch.join("options.cmake");
        std::fs::write(&path, self.script(choice).join("\n") + "\n").map_err(Error::Scratch)?;
        environment.set(SCRIPT, path);
        let inherited =
            |name: &str| environment.get(name).unwrap_or_default().to_string_lossy().into_owned();
        for (name, value) in self.variables(choice, inherited) {
            environment.set(name, value);
        }
        Ok(())
    }

    fn recipe(&self, choice: &Choice) -> Vec<String> {
        let variables = self.variables(choice, |_| String::new()).into_iter();
        let mut lines: Vec<String> =
            variables.map(|(name, value)| format!("export {name}={}", quoted(&value))).collect();
        if self.is_native {
            lines.push("cat > options.cmake << 'END'".to_owned());
            lines.extend(self.script(choice));
            lines.push("END".to_owned());
            lines.push(format!(
                "export {SCRIPT}=\"$PWD/options.cmake\" {BUILD_FOLDER}=\"$(mktemp -d)\""
            ));
        }
        lines
    }

    fn widen(&mut self, _: &Path, why: Option<&Refusal>) -> Result<Vec<Candidate>, Error> {
        Ok(if why.is_none() { self.compiled_flags() } else { Vec::new() })
    }

    fn doubt(&self, _: &Path, command: &[&OsStr]) -> Option<String> {
        let is_used = command.iter().any(|word| word.to_string_lossy().contains(SCRIPT));
        (self.has_changed_options && !is_used).then(|| format!(
            "CMake's options reach only a command that takes them: sh -c 'cmake -C \"${SCRIPT}\" -B \"${BUILD_FOLDER}\" && cmake --build \"${BUILD_FOLDER}\"'"
        ))
    }
}
