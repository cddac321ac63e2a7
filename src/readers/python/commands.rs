//! What an echoed script will do to Python environments.
//!
//! A command states no facts. It says where the output that follows belongs, and whether to expect any.

use super::requirement::{self, prefix_of_program};
use super::{Program, PythonEvent};
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::snapshot::{Location, python_name};
use crate::text::shell::{Invocation, program_name};

pub const READER: Registration =
    Registration { starts: &[], contains: &[], new: fresh::<Commands> };

/// Options of the installers and their wrappers whose value is the next word.
const VALUED: &[&str] = &[
    "-r",
    "--requirement",
    "-c",
    "--constraint",
    "-e",
    "--editable",
    "-t",
    "--target",
    "--prefix",
    "--root",
    "-i",
    "--index-url",
    "--extra-index-url",
    "--index",
    "-f",
    "--find-links",
    "-p",
    "--python",
    "-n",
    "--name",
    "-w",
    "--wheel-dir",
    "-d",
    "--dest",
    "--with",
    "--extra",
    "--group",
    "--directory",
    "--project",
    "--prompt",
    "--cache-dir",
    "--trusted-host",
    "--progress-bar",
    "--upgrade-strategy",
    "--only-binary",
    "--no-binary",
    "--timeout",
    "--retries",
    "--color",
    "--format",
    "--log",
    "-C",
    "--config-settings",
    "--package",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Create { prefix: String, sees_system: bool },
    Activate(Target),
    Deactivate,
    Run(Run),
}

/// The environment that a command addresses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// Whichever is first on `PATH`.
    Ambient,
    /// The active one if there is one, and else the project's.
    ActiveOrProject,
    Project,
    System,
    Prefix(String),
    /// A folder or a tool's own environment, which the build does not run in.
    Aside(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub program: Program,
    pub target: Target,
    pub effect: Effect,
    /// The packages and requirements files on the command line.
    pub asked: Vec<String>,
    /// Those of them that it gives as `name @ place`.
    pub located: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Installs,
    InstallsQuietly,
    /// A dry run, a download or a wheel build.
    Rehearses,
    /// `whole` unless the listing is filtered.
    Lists {
        whole: bool,
        as_pins: bool,
    },
    /// Runs something else, and perhaps installs for that.
    Uses,
}

#[derive(Default)]
struct Commands;

impl Reader for Commands {
    fn output(&mut self, _: &Line, _: &mut Events) -> Next {
        Next::Triggered
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        events.python(at, PythonEvent::Script(commands.iter().flat_map(actions).collect()));
    }
}

/// `uv run` brings the project's environment up to date before it runs its command.
fn actions(command: &Invocation) -> impl Iterator<Item = Action> {
    let is_wrapper = command.program() == "uv" && unwrapped(&command.words).1 != Target::Ambient;
    let sync = is_wrapper.then(|| Call { words: command.arguments(), command }.uv());
    sync.flatten().into_iter().chain(action(command))
}

pub fn action(command: &Invocation) -> Option<Action> {
    let (words, target) = unwrapped(&command.words);
    let (program, arguments) = words.split_first()?;
    let mut name = program_name(program);
    let mut call = Call { words: arguments, command };
    if name.starts_with("python") || name.starts_with("pypy") || name == "py" || name.contains('$')
    {
        let at = arguments.iter().position(|word| word.starts_with("-m"))?;
        let joined = arguments[at].len() > 2;
        name = if joined { arguments[at][2..].to_owned() } else { arguments.get(at + 1)?.clone() };
        call.words = &arguments[at + if joined { 1 } else { 2 }..];
    }
    let by_path = prefix_of_program(program).map(|prefix| Target::Prefix(prefix.to_owned()));
    let target = by_path.clone().unwrap_or(target);
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "pip" => call.pip(Program::Pip, target),
        "uv" => call.uv(),
        "poetry" | "pdm" | "pipenv" => call.project_manager(),
        "pytest" | "py.test" => call.run(Program::Pytest, target, Effect::Uses),
        "pipdeptree" => {
            call.run(Program::Listing, target, Effect::Lists { whole: false, as_pins: true })
        }
        "venv" | "virtualenv" => Some(Action::Create {
            prefix: call.operands().last()?.to_owned(),
            sees_system: call.has(&["--system-site-packages"]),
        }),
        "conda" | "mamba" | "micromamba" => call.conda_activation(),
        "deactivate" => Some(Action::Deactivate),
        "activate" | "activate.bat" | "activate.ps" | "activate.fish" => {
            match call.operands().next() {
                Some(environment) => Some(Action::Activate(conda_target(environment))),
                None => Some(Action::Activate(by_path.unwrap_or(Target::System))),
            }
        }
        _ => None,
    }
}

/// The command inside `source`, `poetry run` or `conda run -n NAME`, and where that runs it.
fn unwrapped(words: &[String]) -> (&[String], Target) {
    let program = words.first().map(|word| program_name(word)).unwrap_or_default();
    let rest = words.get(1..).unwrap_or_default();
    if program == "source" || program == "." {
        return (rest, Target::Ambient);
    }
    let mut operands = operand_positions(rest);
    let (Some("run"), Some(inner)) = (operands.next().map(|at| rest[at].as_str()), operands.next())
    else {
        return (words, Target::Ambient);
    };
    let (options, inner) = rest.split_at(inner);
    match program.as_str() {
        "poetry" | "pdm" | "pipenv" => (inner, Target::Project),
        "uv" if ["pip", "python", "pytest"].contains(&inner[0].as_str()) => {
            (inner, Target::Project)
        }
        "conda" | "mamba" | "micromamba" => {
            let named = option(options, &["-n", "--name", "-p", "--prefix"]);
            (inner, named.map_or(Target::Ambient, conda_target))
        }
        _ => (words, Target::Ambient),
    }
}

fn conda_target(environment: &str) -> Target {
    match environment {
        "base" | "root" => Target::System,
        path if path.contains(['/', '\\']) => Target::Prefix(path.to_owned()),
        name => Target::Prefix(format!("envs/{name}")),
    }
}

fn operand_positions(words: &[String]) -> impl Iterator<Item = usize> {
    let is_value = |at: usize| at > 0 && VALUED.contains(&words[at - 1].as_str());
    (0..words.len()).filter(move |at| !words[*at].starts_with('-') && !is_value(*at))
}

fn options<'a>(words: &'a [String], names: &[&str]) -> impl Iterator<Item = &'a str> {
    words.iter().enumerate().filter_map(|(at, word)| match word.split_once('=') {
        Some((name, value)) if names.contains(&name) => Some(value),
        _ if names.contains(&word.as_str()) => words.get(at + 1).map(String::as_str),
        _ => None,
    })
}

fn option<'a>(words: &'a [String], names: &[&str]) -> Option<&'a str> {
    options(words, names).next()
}

/// The arguments of one installer.
struct Call<'a> {
    words: &'a [String],
    command: &'a Invocation,
}

impl Call<'_> {
    fn has(&self, any_of: &[&str]) -> bool {
        self.words.iter().any(|word| any_of.contains(&word.as_str()))
    }

    fn operands(&self) -> impl Iterator<Item = &str> {
        operand_positions(self.words).map(|at| self.words[at].as_str())
    }

    fn run(&self, program: Program, target: Target, effect: Effect) -> Option<Action> {
        let names = self
            .operands()
            .skip(1)
            .filter_map(requirement::split)
            .map(|(name, _)| python_name(name));
        let files = options(self.words, &["-r", "--requirement"]).map(str::to_owned);
        let located = self
            .operands()
            .filter_map(requirement::split)
            .filter(|(_, rest)| rest.starts_with('@'));
        let located = located.map(|(name, _)| python_name(name)).collect();
        Some(Action::Run(Run {
            program,
            target,
            effect,
            asked: names.chain(files).collect(),
            located,
        }))
    }

    fn installing(&self) -> Effect {
        let is_quiet = |word: &String| {
            let short = word
                .strip_prefix('-')
                .filter(|flags| flags.chars().all(|flag| "qUIyn".contains(flag)));
            word == "--quiet" || short.is_some_and(|flags| flags.contains('q'))
        };
        if self.has(&["--dry-run", "--check", "--lock"]) {
            Effect::Rehearses
        } else if self.words.iter().any(is_quiet) {
            Effect::InstallsQuietly
        } else {
            Effect::Installs
        }
    }

    fn pip(&self, program: Program, target: Target) -> Option<Action> {
        let interpreter = option(self.words, &["--python", "-p"])
            .filter(|path| path.contains(['/', '\\']) || path.contains("venv"));
        let chosen = interpreter.map(|path| {
            let is_program = program_name(path).starts_with("python");
            Target::Prefix(
                prefix_of_program(path).filter(|_| is_program).unwrap_or(path).to_owned(),
            )
        });
        let aside = option(self.words, &["-t", "--target", "--prefix", "--root"])
            .map(|folder| Target::Aside(folder.to_owned()));
        let target = aside.or(chosen).unwrap_or(target);
        let partial = [
            "-o",
            "--outdated",
            "-u",
            "--uptodate",
            "-e",
            "--editable",
            "--user",
            "--not-required",
            "--exclude",
            "--exclude-editable",
            "--path",
        ];
        let whole = !self.command.redirected && !self.has(&partial);
        match self.operands().find(|word| *word != "pip")? {
            // uv reports on standard error, which `>` does not take away.
            "install" | "sync" | "uninstall" => match self.installing() {
                Effect::Installs if self.command.redirected && program == Program::Pip => {
                    self.run(program, target, Effect::InstallsQuietly)
                }
                effect => self.run(program, target, effect),
            },
            "download" | "wheel" | "lock" => self.run(program, target, Effect::Rehearses),
            "freeze" => self.run(Program::Listing, target, Effect::Lists { whole, as_pins: true }),
            "list" | "show" => {
                let as_pins = option(self.words, &["--format"]) == Some("freeze");
                self.run(Program::Listing, target, Effect::Lists { whole, as_pins })
            }
            _ => None,
        }
    }

    fn uv(&self) -> Option<Action> {
        let mut operands = self.operands();
        let project =
            if self.has(&["--active"]) { Target::ActiveOrProject } else { Target::Project };
        match (operands.next()?, operands.next()) {
            ("pip", _) if self.has(&["--system"]) => self.pip(Program::Uv, Target::System),
            ("pip", _) => self.pip(Program::Uv, Target::ActiveOrProject),
            ("sync" | "add" | "remove", _) if !self.has(&["--no-sync", "--script"]) => {
                self.run(Program::Uv, project, self.installing())
            }
            ("tool", Some("install" | "upgrade")) => {
                let tool = requirement::split(operands.next()?)?.0;
                self.run(Program::Uv, Target::Aside(python_name(tool)), self.installing())
            }
            ("run", _) if !self.has(&["--with", "--isolated", "--no-project", "--script"]) => {
                self.run(Program::Uv, project, Effect::Uses)
            }
            _ => None,
        }
    }

    fn project_manager(&self) -> Option<Action> {
        let manager = Program::ProjectManager;
        match self.operands().next()? {
            "install" | "sync" | "add" | "remove" | "update" => {
                self.run(manager, Target::ActiveOrProject, self.installing())
            }
            "self" => self.run(manager, Target::Aside(self.command.program()), self.installing()),
            "graph" => self.run(
                Program::Listing,
                Target::Project,
                Effect::Lists { whole: false, as_pins: true },
            ),
            _ => None,
        }
    }

    fn conda_activation(&self) -> Option<Action> {
        let mut operands = self.operands();
        match operands.next()? {
            "activate" => {
                Some(Action::Activate(operands.next().map_or(Target::System, conda_target)))
            }
            "deactivate" => Some(Action::Deactivate),
            _ => None,
        }
    }
}
