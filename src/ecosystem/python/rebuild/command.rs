//! Whether a command would use a trial's environment, and leave the user's own alone.
//!
//! A command is fit only if every part of it is known to be. Shell scripts are read.

use std::io::Read;
use std::path::Path;

use crate::model::Step;
use crate::text::shell::{self, Invocation, program_name};
use crate::text::{lists, pattern};

/// They install packages, or choose an environment themselves.
const MANAGERS: &str = "pip uv uvx pipx tox nox hatch poetry pdm pipenv pip-sync conda mamba micromamba \
    pixi venv virtualenv ensurepip pre-commit pre_commit apt apt-get dnf yum apk brew";
const QUERIES: &str = "list freeze show check --version";
const HOUSEKEEPING: &str = "cd echo printf export unset set test [ [[ : true false exit for done fi } \
    cat ls pwd mkdir rm cp mv touch grep diff cmp tee head tail sort wc sed sleep date dirname which";
const DEEPEST: usize = 4;
const LONGEST_SCRIPT: u64 = 64 << 10;

/// Why trials cannot run this script, if they cannot.
pub fn unfit_for_trials(script: &str) -> Option<String> {
    objection(script, DEEPEST)
}

fn objection(script: &str, depth: usize) -> Option<String> {
    let Some(depth) = depth.checked_sub(1) else {
        return Some("its scripts nest too deep to tell what it runs".to_owned());
    };
    shell::invocations(script).iter().find_map(|command| {
        let mut words = command.assignments.iter().chain(&command.words);
        let within_word = words.find_map(|word| {
            if word.starts_with("PATH=") || word.starts_with("VIRTUAL_ENV=") {
                return Some(
                    "it chooses its own Python, by setting PATH or VIRTUAL_ENV".to_owned(),
                );
            }
            let (_, inner) = word.split_once("$(").or_else(|| word.split_once("=`"))?;
            objection(inner.rsplit_once([')', '`']).map_or(inner, |(inner, _)| inner), depth)
        });
        within_word.or_else(|| objection_to(&command.words, depth))
    })
}

fn objection_to(words: &[String], depth: usize) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    let unknown =
        || Some(format!("there is no telling what `{program}` installs, or which Python it runs"));
    let script =
        |path: &str| text_of(path.as_ref()).map_or_else(unknown, |it| objection(&it, depth));
    if let Some(manager) = manager(words) {
        return Some(format!("`{manager}` installs packages or picks an environment"));
    } else if let Some(inline) = shell::inline_script(words) {
        return objection(inline, depth);
    } else if is_activation(words) {
        return Some("it activates an environment".to_owned());
    } else if shell::is_shell(program) || lists("source .", program) {
        return arguments
            .iter()
            .find(|it| !it.starts_with('-'))
            .map_or_else(unknown, |it| script(it));
    } else if program == "timeout" {
        return objection_to(after_limit(arguments), depth);
    } else if lists(HOUSEKEEPING, program) {
        return None;
    } else if !program.contains(['/', '\\']) {
        return if is_python(program) || is_from_a_package(program) { None } else { unknown() };
    }
    let first_line = text_of(program.as_ref()).unwrap_or_default();
    let first_line = first_line.lines().next().and_then(|line| line.strip_prefix("#!"));
    match first_line.unwrap_or_default().split_whitespace().collect::<Vec<_>>()[..] {
        ["/usr/bin/env", interpreter, ..] if is_python(interpreter) => None,
        ["/usr/bin/env", interpreter, ..] | [interpreter, ..] if shell::is_shell(interpreter) => {
            script(program)
        }
        _ => Some(format!("`{program}` does not take its Python from PATH")),
    }
}

/// What follows the options and the duration of `timeout`.
fn after_limit(arguments: &[String]) -> &[String] {
    let is_its_own = |word: &&String| word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
    &arguments[arguments.iter().take_while(is_its_own).count()..]
}

fn unversioned(program: &str) -> String {
    program_name(program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned()
}

fn is_python(program: &str) -> bool {
    unversioned(program) == "python"
}

fn is_activation(words: &[String]) -> bool {
    lists("source .", &words[0]) && words.get(1).is_some_and(|it| program_name(it) == "activate")
}

fn manager(words: &[String]) -> Option<String> {
    let (mut program, mut arguments) = (words.first()?.as_str(), &words[1..]);
    if is_python(program) {
        let at = arguments.iter().position(|it| it.starts_with("-m") || !it.starts_with('-'))?;
        (program, arguments) = match &arguments[at..] {
            [flag, module, rest @ ..] if flag == "-m" => (module.as_str(), rest),
            [setup, rest @ ..] if setup == "setup.py" => {
                return rest.iter().any(|it| lists("install develop", it)).then(|| setup.clone());
            }
            [joined, rest @ ..] => (joined.strip_prefix("-m")?, rest),
            [] => return None,
        };
    }
    let name = unversioned(program);
    let only_asks = name == "pip" && arguments.first().is_some_and(|it| lists(QUERIES, it));
    (lists(MANAGERS, &name) && !only_asks).then_some(name)
}

/// Whether a trial's environment would have its own copy of the program, ahead on `PATH`.
fn is_from_a_package(program: &str) -> bool {
    let Ok(path) = which::which(program) else { return false };
    let is_in_virtualenv =
        path.ancestors().nth(2).is_some_and(|it| it.join("pyvenv.cfg").is_file());
    let is_shim = path.parent().is_some_and(|it| it.ends_with("shims"));
    let names_python = |text: String| {
        text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python"))
    };
    is_in_virtualenv || is_shim || text_of(&path).is_some_and(names_python)
}

/// `None` for a file that is too long to be judged whole.
fn text_of(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let file = path.is_file().then(|| std::fs::File::open(path))?.ok()?;
    let length = file.take(LONGEST_SCRIPT).read_to_end(&mut bytes).ok()?;
    ((length as u64) < LONGEST_SCRIPT).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

/// What a step ran besides its installs, as `bisect` should be given it.
pub fn trial_command(step: &Step) -> Option<String> {
    let of_tox = pattern!(r"^[^ ]+: exit -?[0-9]+ \([0-9.]+ seconds\) .*?> (.+) pid=[0-9]+$");
    let failed =
        step.tail.iter().find_map(|line| Some(of_tox.captures(&line.text)?.get(1)?.as_str()));
    let scripts =
        failed.map_or_else(|| step.commands.iter().map(|it| &*it.text).collect(), |it| vec![it]);
    let mut commands: Vec<_> = scripts.into_iter().flat_map(|it| work_of(it, DEEPEST)).collect();
    while commands.pop_if(|it| lists(HOUSEKEEPING, &it.program())).is_some() {}
    let typed = |it: &Invocation| {
        let lead = (!it.assignments.is_empty()).then(|| "env".to_owned());
        shell::joined(&[Vec::from_iter(lead), it.assignments.clone(), it.words.clone()].concat())
    };
    match &commands[..] {
        [] => None,
        // Quoting would change what a variable or a pattern means.
        _ if commands.iter().flat_map(|it| &it.words).any(|word| word.contains(['$', '*'])) => None,
        [only] => Some(typed(only)),
        _ => Some(format!(
            "sh -c {}",
            shell::quoted(&commands.iter().map(typed).collect::<Vec<_>>().join(" && "))
        )),
    }
}

/// The commands of a script that a trial should run, each taking its Python from `PATH`.
fn work_of(script: &str, depth: usize) -> Vec<Invocation> {
    let mut work = Vec::new();
    for mut command in shell::invocations(script) {
        command
            .assignments
            .retain(|it| !it.starts_with("PATH=") && !it.starts_with("VIRTUAL_ENV="));
        command.words = inner_command(&command.words).to_vec();
        let Some(program) = command.words.first() else { continue };
        let file = if shell::is_shell(program) { command.words.last() } else { Some(program) };
        let own_script = file.filter(|it| it.ends_with(".sh")).and_then(|it| text_of(it.as_ref()));
        if let Some(text) = own_script
            && let Some(depth) = depth.checked_sub(1)
            && unfit_for_trials(&text).is_some()
        {
            work.extend(work_of(&text, depth));
        } else if manager(&command.words).is_none()
            && !is_activation(&command.words)
            && (program == "cd" || !lists(HOUSEKEEPING, program))
        {
            if pattern!(r"[/\\](?:bin|Scripts)[/\\][^/\\]+$").is_match(program) {
                command.words[0] = program_name(program);
            }
            work.push(command);
        }
    }
    work
}

/// The command within `uv run`, `poetry run` or `conda run -n NAME`.
fn inner_command(words: &[String]) -> &[String] {
    const TAKES_VALUE: &str = "-n --name -p --prefix --python -e --environment --with --extra --group \
        --exclude-newer --resolution --project --directory --index --index-url --with-requirements";
    let (Some(manager), Some(run)) = (manager(words), words.iter().position(|word| word == "run"))
    else {
        return words;
    };
    // What follows `tox run` is tox's own.
    let mut rest = if manager == "tox" { &[] } else { &words[run + 1..] };
    while let [option, ..] = rest
        && option.starts_with('-')
    {
        rest = rest.get(1 + usize::from(lists(TAKES_VALUE, option))..).unwrap_or_default();
    }
    rest
}
