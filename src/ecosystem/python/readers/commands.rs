//! What an echoed script will do to Python environments.
//!
//! A command states no facts. It says where the output that follows belongs, and whether to expect any.

use super::arguments::{Call, conda_target, operand_positions};
use super::interpreter::{python_named, python_of};
use super::requirement::prefix_of_program;
use super::{Program, PythonEvent};
use crate::model::Location;
use crate::readers::{Events, Reader, Registration};

use crate::text::shell::{Invocation, is_capture, option, program_name};

pub const READER: Registration = Registration::starting::<Commands>(&[]);

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Create {
        prefix: String,
        sees_system: bool,
        python: Option<String>,
    },
    /// Sets an environment up without a word, perhaps with a version of Python.
    Choose(Target, Option<String>),
    Activate(Target),
    Deactivate,
    /// What comes after it has not happened when its block is printed.
    Capture,
    Run(Run),
}

/// The environment that a command addresses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// Whichever is first on `PATH`.
    Ambient,
    /// The same, through a program such as `python3.12`, of which a machine may have several.
    Interpreter(String),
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
    /// What it wants of each package that it names.
    pub wishes: Vec<(String, Wish)>,
    /// Whether it installs over what is there, with no uninstall.
    pub ignores_installed: bool,
    /// Whether every path that it names is in the project's `dist`.
    pub takes_own_archives: bool,
    /// The version of Python that it names.
    pub python: Option<String>,
    /// Whether it can touch only the installer's own packages, or only the project.
    pub spares_dependencies: bool,
    /// Whether the script may pass it over.
    pub is_conditional: bool,
    /// What would list the environment that it reaches.
    pub way_to_list: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wish {
    /// Any version that meets a specifier, which may be empty.
    Within(String),
    Newest,
    /// The one at a path or URL: `name @ place`.
    Located,
    Gone,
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

impl Effect {
    /// A tree of dependencies, whose roots are pins.
    pub const TREE: Effect = Effect::Lists { whole: false, as_pins: true };
}

#[derive(Default)]
struct Commands;

impl Reader for Commands {
    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        events.own(at, PythonEvent::Script(commands.iter().flat_map(actions).collect()));
    }
}

/// `uv run` brings the project's environment up to date before it runs its command.
pub(super) fn actions(command: &Invocation) -> impl Iterator<Item = Action> {
    let is_wrapper = command.program() == "uv" && unwrapped(&command.words).1 != Target::Ambient;
    let sync = is_wrapper.then(|| Call { words: command.arguments(), command }.uv());
    sync.flatten().into_iter().chain(action(command))
}

pub fn action(command: &Invocation) -> Option<Action> {
    if is_capture(&command.words) {
        return (!command.redirected).then_some(Action::Capture);
    }
    let (words, target) = unwrapped(&command.words);
    let (program, arguments) = words.split_first()?;
    let mut name = program_name(program);
    let mut call = Call { words: arguments, command };
    if name.starts_with("python") || name.starts_with("pypy") || name == "py" || name.contains('$')
    {
        let at = arguments
            .iter()
            .position(|word| word.starts_with("-m") || word == "setup.py" || word == "-Im")?;
        let is_apart = ["-m", "-Im"].contains(&arguments[at].as_str());
        let at = at + usize::from(is_apart);
        let word = arguments.get(at)?;
        name = word.strip_prefix("-m").unwrap_or(word).to_owned();
        call.words = &arguments[at + 1..];
    }
    let by_path = prefix_of_program(program).map(|prefix| Target::Prefix(prefix.to_owned()));
    let target = by_path.clone().unwrap_or(target);
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "pip" if target == Target::Ambient => {
            call.pip(Program::Pip, interpreter(program).unwrap_or(target))
        }
        "pip" => call.pip(Program::Pip, target),
        "uv" => call.uv(),
        "poetry" | "pdm" | "pipenv" => call.project_manager(),
        "pytest" | "py.test" => call.run(Program::Pytest, target, Effect::Uses),
        "pip-sync" => call.if_quiet(target),
        "setup.py" | "flit" | "piptools" if call.has(&["install", "develop", "sync"]) => {
            call.if_quiet(target)
        }
        "pipdeptree" => call.run(Program::Listing, target, Effect::TREE),
        "venv" | "virtualenv" => Some(Action::Create {
            prefix: call.operands().last()?.to_owned(),
            sees_system: call.has(&["--system-site-packages"]),
            python: match option(call.words, &["-p", "--python"]) {
                Some(chosen) => python_named(chosen),
                None => python_of(command),
            },
        }),
        "conda" | "mamba" | "micromamba" => call.conda(),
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

/// `python3` and `pip3` may be any Python 3, and so name none.
fn interpreter(program: &str) -> Option<Target> {
    let version = program.strip_prefix("python").or_else(|| program.strip_prefix("pip"))?;
    let version = if version == "2" { "2.7" } else { version };
    (version.starts_with(['2', '3']) && version.contains('.'))
        .then(|| Target::Interpreter(format!("python{version}")))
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
