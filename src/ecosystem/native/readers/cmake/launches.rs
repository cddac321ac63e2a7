//! Finds the commands that start CMake: in scripts, in other programs' output, and behind pip.

use super::command::{Configure, Seen};
use super::printed;
use super::variables::Variables;
use crate::ecosystem::native::readers::NativeEvent;
use crate::model::Location;
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::text::shell::{self, Invocation};
use crate::text::starts_with_any;

pub const COMMANDS: Registration = Registration {
    starts: &[],
    contains: &["cmake ", "cmake.exe", "cmake'"],
    new: fresh::<Launches>,
};

/// Of further configure commands in one script, only what they share is kept.
const MOST_COMMANDS: usize = 64;
/// A printed command that goes on past this many bytes is known only in part.
const LONGEST_COMMAND: usize = 64 << 10;

#[derive(Default)]
struct Launches {
    variables: Variables,
    /// A printed command whose last line ended in a backslash.
    continued: Option<(Location, String)>,
}

impl Reader for Launches {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let (at, text) = match self.continued.take() {
            Some((at, text)) => (at, text + "\n" + line.text),
            None if printed::may_configure(line.text) => (line.at, line.text.to_owned()),
            None => return Next::Triggered,
        };
        if text.ends_with('\\') && text.len() < LONGEST_COMMAND {
            self.continued = Some((at, text));
        } else if let Some(configure) = printed::configure(&text, at) {
            events.own(at, NativeEvent::Commands(vec![configure]));
        }
        Next::line_if(self.continued.is_some())
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        let inner: Vec<Invocation> = commands.iter().flat_map(inner_commands).collect();
        let commands = commands.iter().chain(&inner);
        let closes =
            |command: &Invocation| ["fi", "esac", "done"].contains(&command.program().as_ref());
        let mut blocks_ahead = commands.clone().filter(|command| closes(command)).count();
        let mut found: Vec<Configure> = Vec::new();
        let mut folder = None;
        let mut is_preamble = true;
        for command in commands {
            // No block opens before a command has run that could be its condition.
            is_preamble &= matches!(command.program().as_ref(), "" | "export" | "set");
            // The words that open a block are gone by now, so all before its end may be inside it.
            let is_conditional = blocks_ahead > 0 && !is_preamble;
            blocks_ahead -= usize::from(closes(command));
            self.variables.follow(command, !is_conditional);
            if matches!(command.program().as_ref(), "cd" | "pushd" | "popd") {
                folder = self.variables.expanded(command).arguments().last().cloned();
            }
            let Some(mut configure) = self.configure(command, at) else { continue };
            if configure.build_folder.is_none() && !configure.uses_preset {
                configure.build_folder =
                    folder.clone().filter(|folder| !folder.ends_with(['.', '-']));
            }
            let is_full = found.len() >= MOST_COMMANDS;
            match found.last_mut() {
                Some(last)
                    if is_full || is_conditional && last.build_folder == configure.build_folder =>
                {
                    last.keep_common(&configure)
                }
                _ => found.push(configure),
            }
        }
        // A Python build may or may not start CMake, so the output could not be told apart.
        if found.iter().any(|configure| configure.evidence != Seen::Delegated) {
            found.retain(|configure| configure.evidence != Seen::Delegated);
        }
        if !found.is_empty() {
            events.own(at, NativeEvent::Commands(found));
        }
    }

    fn end(&mut self, _events: &mut Events) {
        self.continued = None;
    }
}

impl Launches {
    fn configure(&self, command: &Invocation, at: Location) -> Option<Configure> {
        let names_cmake =
            command.words.iter().any(|word| word.contains("cmake") || word.contains("CMAKE"));
        let direct = names_cmake.then(|| Configure::of(&self.variables.expanded(command), at));
        direct.flatten().or_else(|| self.delegated(command, at))
    }

    /// The options that a Python build would hand to CMake.
    fn delegated(&self, command: &Invocation, at: Location) -> Option<Configure> {
        let program = command.program();
        if !starts_with_any(&*program, &["pip", "python", "uv"]) {
            return None;
        }
        let at = at.plus(command.word_lines[0]);
        let mut words = self.variables.words("CMAKE_ARGS", command);
        for word in command.arguments() {
            words.extend(word.split_once("cmake.define.").map(|(_, text)| format!("-D{text}")));
            let arguments = word.split_once("cmake.args=").map(|(_, text)| text.split(';'));
            words.extend(arguments.into_iter().flatten().map(str::to_owned));
        }
        let configure = Configure::of_words(words.iter().map(|word| (word.as_str(), at)));
        let evidence = Seen::Delegated;
        (!configure.definitions.is_empty()).then_some(Configure {
            at,
            hides_options: true,
            evidence,
            ..configure
        })
    }
}

/// The commands of `bash -c '…'`, which may itself run in a container.
fn inner_commands(command: &Invocation) -> Vec<Invocation> {
    let runs_script = |words: &[String]| {
        words[0].ends_with("sh")
            && words[1].starts_with('-')
            && words[1].ends_with('c')
            && words[2].contains("cmake")
    };
    let Some(at) = command.words.windows(3).position(runs_script) else { return Vec::new() };
    let mut inner = shell::invocations(&command.words[at + 2]);
    for line in inner.iter_mut().flat_map(|inner| &mut inner.word_lines) {
        *line += command.word_lines[at + 2];
    }
    inner
}
