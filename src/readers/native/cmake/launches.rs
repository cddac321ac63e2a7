//! Finds the commands that start CMake: in scripts, in other programs' output, and behind pip.

use super::command::{Configure, Evidence};
use crate::readers::native::{NativeEvent, emit};
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::snapshot::Location;
use crate::text::pattern;
use crate::text::shell::{self, Invocation};

pub const COMMANDS: Registration = Registration {
    starts: &[],
    contains: &["cmake ", "cmake.exe", "cmake', "],
    new: fresh::<Launches>,
};

/// The most configure commands read from one script.
const MOST_COMMANDS: usize = 64;

#[derive(Default)]
struct Launches {
    /// What `CMAKE_ARGS` was last set to. Python build backends pass it on.
    exported: Option<Configure>,
}

impl Reader for Launches {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        // Verbose builds print `cmake -E` for every file.
        if ["-D", " -G", "--preset"].iter().any(|flag| line.text.contains(flag))
            && let Some(configure) = printed(line)
        {
            emit(events, configure.at, NativeEvent::Commands(vec![configure]));
        }
        Next::Triggered
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        let branches =
            commands.iter().any(|command| matches!(command.program().as_str(), "fi" | "esac"));
        let mut found: Vec<Configure> = Vec::new();
        let mut folder = None;
        for command in commands {
            if matches!(command.program().as_str(), "cd" | "pushd") {
                folder = command.arguments().last();
            }
            let Some(mut configure) =
                Configure::of(command, at).or_else(|| self.delegated(command, at))
            else {
                continue;
            };
            if configure.build_folder.is_none() && !configure.uses_preset {
                configure.build_folder = folder.filter(|folder| !folder.ends_with('.')).cloned();
            }
            let is_full = found.len() >= MOST_COMMANDS;
            match found.last_mut() {
                Some(last)
                    if is_full || branches && last.build_folder == configure.build_folder =>
                {
                    last.keep_common(&configure)
                }
                _ => found.push(configure),
            }
        }
        if !found.is_empty() {
            emit(events, at, NativeEvent::Commands(found));
        }
    }
}

impl Launches {
    /// The options that a Python build would hand to CMake.
    fn delegated(&mut self, command: &Invocation, at: Location) -> Option<Configure> {
        let at = at.plus(command.word_lines.first().copied().unwrap_or(0));
        let program = command.program();
        let exports = matches!(program.as_str(), "export" | "set" | "");
        let exported = command.arguments().iter().filter(|_| exports);
        let own = command.assignments.iter().chain(exported).find_map(|word| {
            let words = shell::invocations(&format!("cmake {}", word.strip_prefix("CMAKE_ARGS=")?));
            Some(Configure::of_words(
                words.first()?.arguments().iter().map(|word| (word.as_str(), at)),
            ))
        });
        if exports {
            self.exported = own.or(self.exported.take());
            return None;
        }
        if !["pip", "python", "uv"].iter().any(|name| program.starts_with(name)) {
            return None;
        }
        let mut configure = own.or_else(|| self.exported.clone()).unwrap_or_default();
        for word in command.arguments() {
            let define = word.split_once("cmake.define.").map(|(_, text)| format!("-D{text}"));
            let arguments = word.split_once("cmake.args=").map(|(_, text)| text.split(';'));
            let words = define.as_deref().into_iter().chain(arguments.into_iter().flatten());
            configure
                .definitions
                .extend(Configure::of_words(words.map(|word| (word, at))).definitions);
        }
        (!configure.definitions.is_empty()).then(|| Configure {
            at,
            hides_options: true,
            evidence: Evidence::Delegated,
            ..configure
        })
    }
}

/// A command in a line of output: bare, after words like `Running:`, or as a Python list.
fn printed(line: &Line) -> Option<Configure> {
    let announcement = pattern!(concat!(
        r"^(?:\[[^\]]{1,40}\] *)*(?:-- |\++ |[$>] )?(?:(?:INFO|RUN|Run|run|Exec|exec|Call|Command|command)",
        r#"[A-Za-z :-]{0,24}?(?::|>|ing) +)?(?:[^ ]*cmd(?:\.exe)? /[Cc] ")?"#
    ));
    let script = &line.text[announcement.find(line.text)?.end()..];
    let script = match script.strip_prefix("['") {
        Some(list) => {
            format!("'{}", list.trim_end_matches(']').replace("', '", "' '").replace(r"\\", r"\"))
        }
        None => script.to_owned(),
    };
    let commands = shell::invocations(&script);
    let mut configure = commands.iter().find_map(|command| Configure::of(command, line.at))?;
    // The output of a labelled command comes under its label, where this line is not seen.
    configure.evidence =
        if configure.subproject.is_some() { Evidence::Silenced } else { Evidence::Printed };
    configure.hides_options |= line.text.ends_with('\\');
    Some(configure)
}
