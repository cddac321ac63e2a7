//! Programs that answer `--version` with a bare number, which only the command gives a name.

use std::collections::VecDeque;

use super::{NativeEvent, split_version};
use crate::model::{Location, Value};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::shell::Invocation;
use crate::text::starts_with_any;

pub const READER: Registration = Registration::starting::<Answers>(&[]);

/// Each program, and the tool whose version it prints.
const TERSE: &[(&str, &str)] = &[
    ("ninja", "ninja"),
    ("ninja-build", "ninja"),
    ("meson", "meson"),
    ("doxygen", "doxygen"),
    ("micromamba", "micromamba"),
    ("mamba", "mamba"),
    ("hipconfig", "hip"),
    ("pkg-config", "pkg-config"),
    ("pkgconf", "pkgconf"),
    ("pipx", "pipx"),
    ("tox", "tox"),
    ("nox", "nox"),
    ("node", "node"),
    ("npm", "npm"),
    ("yarn", "yarn"),
    ("pnpm", "pnpm"),
];

/// How many lines each command of a script may print before an answer is no longer expected.
const PATIENCE: usize = 12;

enum Question {
    Tool(&'static str),
    /// `pkg-config --modversion NAME`
    Module(String),
}

#[derive(Default)]
struct Answers {
    questions: VecDeque<Question>,
    lines_left: usize,
}

impl Reader for Answers {
    fn script(&mut self, commands: &[Invocation], _at: Location, _events: &mut Events) {
        let heard = commands.iter().filter(|command| !command.redirected);
        let heard = heard.take_while(|command| !may_print_number(command));
        self.questions = heard.filter_map(question).collect();
        self.lines_left = PATIENCE * commands.len();
    }

    fn after_script(&self) -> Next {
        Next::line_if(!self.questions.is_empty() && self.lines_left > 0)
    }

    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        self.lines_left = self.lines_left.saturating_sub(1);
        if let Some(version) = bare_version(line.text) {
            match self.questions.pop_front() {
                Some(Question::Tool(name)) => events.tool(line.at, name, version),
                Some(Question::Module(name)) => {
                    events.own(
                        line.at,
                        NativeEvent::Package { name, value: Value::is(version), origin: None },
                    );
                }
                None => {}
            }
        } else if self.answers_otherwise(line.text) {
            self.questions.pop_front();
        }
        self.after_script()
    }

    fn end(&mut self, _events: &mut Events) {
        self.questions.clear();
    }
}

impl Answers {
    /// The program is missing or gave a banner, so the next number is another's.
    fn answers_otherwise(&self, text: &str) -> bool {
        match self.questions.front() {
            Some(Question::Tool(name)) => {
                text.starts_with(name) || (text.contains(name) && text.contains("not found"))
            }
            Some(Question::Module(name)) => text.starts_with("Package ") && text.contains(name),
            None => false,
        }
    }
}

/// After `python -c 'print(x.__version__)'` or `cat VERSION`, a bare number may be anyone's.
fn may_print_number(command: &Invocation) -> bool {
    let program = command.program();
    let names_version = |word: &String| word.to_ascii_lowercase().contains("version");
    let has_banner = matches!(command.arguments().last(), Some(last) if last.trim_start_matches('-') == "version")
        && program != "cat"
        && !program.ends_with("-config");
    command.arguments().iter().any(names_version)
        && !has_banner
        && !["export", "set"].contains(&program.as_ref())
        && question(command).is_none()
}

fn question(command: &Invocation) -> Option<Question> {
    let program = command.program();
    let (_, tool) = TERSE.iter().find(|(name, _)| *name == program)?;
    match command.arguments() {
        [flag] if flag == "--version" || flag == "-v" && program != "ninja" => {
            Some(Question::Tool(tool))
        }
        [flag, module] if flag == "--modversion" => Some(Question::Module(module.clone())),
        _ => None,
    }
}

/// `1.11.1`, `v20.1.0`, `1.9.8 (commit)` or `4.2.0 from /path`.
fn bare_version(text: &str) -> Option<&str> {
    let (version, rest) = split_version(text.strip_prefix('v').unwrap_or(text))?;
    let ends = starts_with_any(rest, &[" (", " from ", " imported from "]);
    (rest.is_empty() || ends).then_some(version)
}
