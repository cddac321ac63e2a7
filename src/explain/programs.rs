//! What a step runs. Steps are paired by this before any ecosystem is asked, so the names of
//! installers and launchers stand here.

use crate::model::Step;
use crate::text::shell::{self, Invocation, program_name};
use crate::text::{lists, pattern};

const SHELL: &str = "cd echo export set source . cat ls mkdir rm cp mv chmod pwd env which printf \
    test [ true fi done date tee nproc df exit";
const SETUP: &str = "pip uv poetry pdm pipenv conda mamba micromamba apt apt-get dnf yum apk git \
    asdf pyenv venv virtualenv curl wget tar docker brew";
const HAS_SUBCOMMANDS: &str = "pip uv poetry pdm pipenv conda mamba micromamba apt apt-get dnf yum \
    apk git asdf docker mkdocs meson twine ruff cargo npm";

/// The programs that a step runs, leaving out the shell's housekeeping.
pub fn of(step: &Step) -> Vec<String> {
    commands(step).into_iter().map(|(program, _)| program).filter(|p| !lists(SHELL, p)).collect()
}

/// The program that a line would run, in a log that echoes commands with no prompt.
pub fn bare(line: &str) -> Option<&str> {
    let command = pattern!(r"^(?:python[0-9.]* -m )?([a-z][a-z0-9-]+)(?: [a-z./-]|$)");
    Some(command.captures(line)?.get(1)?.as_str())
}

/// Whether a step builds or tests, rather than installing, fetching or printing versions.
pub fn is_work(step: &Step) -> bool {
    commands(step).iter().any(|(program, arguments)| {
        let asks_version = arguments.iter().any(|word| word == "--version");
        !lists(SHELL, program) && !lists(SETUP, program) && !asks_version
    })
}

/// What a step runs, in a form that outlasts changes to its options: `pip install`, `sphinx`.
pub fn signature(step: &Step) -> String {
    let commands = commands(step);
    let command = commands.iter().find(|(program, _)| !lists(SHELL, program)).or(commands.first());
    let Some((program, arguments)) = command else {
        return step.name.split('@').next().unwrap_or_default().to_owned();
    };
    with_mode(program, arguments)
}

/// What one command runs, as [`signature`] names it. `None` for the shell's housekeeping.
pub fn run_by(invocation: &Invocation) -> Option<String> {
    let (program, arguments) = unwrapped(invocation)?;
    (!lists(SHELL, &program)).then(|| with_mode(&program, &arguments))
}

fn with_mode(program: &str, arguments: &[String]) -> String {
    let is_mode = |word: &&String| lists("--version --build --install -E", word);
    let operand = || {
        let takes_one = lists(HAS_SUBCOMMANDS, program) || program == "cat";
        arguments.iter().find(|word| takes_one && !word.starts_with('-'))
    };
    match arguments.iter().find(is_mode).or_else(operand) {
        Some(word) => format!("{program} {}", word.rsplit('/').next().unwrap_or_default()),
        None => program.to_owned(),
    }
}

fn commands(step: &Step) -> Vec<(String, Vec<String>)> {
    let invocations = step.commands.iter().flat_map(|command| shell::invocations(&command.text));
    invocations.filter_map(|invocation| unwrapped(&invocation)).collect()
}

/// The program behind `uv run`, `python -m` or `python script.py`, and its arguments.
fn unwrapped(invocation: &Invocation) -> Option<(String, Vec<String>)> {
    let mut words = invocation.words.as_slice();
    if words.get(1).is_some_and(|word| word == "run") && invocation.program() != "docker" {
        let program = words.iter().skip(2).position(|word| !word.starts_with('-'));
        words = &words[program.map_or(0, |at| at + 2)..];
    }
    if words.get(1).is_some_and(|word| word == "activate") {
        return None;
    }
    let (first, mut arguments) = words.split_first()?;
    let mut program = program_name(first);
    let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if lists("python pip", unversioned) {
        program = unversioned.to_owned();
    }
    let is_target = |word: &String| word.starts_with("-m") || word.ends_with(".py");
    if let Some(at) = arguments.iter().position(is_target).filter(|_| program == "python") {
        let at = at + usize::from(arguments[at] == "-m");
        program = program_name(arguments.get(at)?.trim_start_matches("-m"));
        arguments = &arguments[at + 1..];
    }
    let program = match program.as_str() {
        "sphinx-build" | "sphinx.cmd.build" => "sphinx".to_owned(),
        "py.test" => "pytest".to_owned(),
        _ => program,
    };
    Some((program, arguments.to_vec()))
}
