//! Commands that a shell echoes: after a prompt, or traced by `set -x`.

use super::command::begin;
use super::markers::Marker;
use super::out::Out;
use super::scan::{self, contains, first_word, split_once, starts_with_any};
use super::stream::Stream;

/// No prompt is longer.
const LONGEST_PROMPT: usize = 240;

pub const MARKERS: &[Marker] = &[
    ("$ ", typed),
    ("% ", |stream, out, rest| starts_with_any(rest, BUILD_TOOLS) && typed(stream, out, rest)),
    ("> ", |stream, out, rest| starts_with_any(rest, BUILD_TOOLS) && typed(stream, out, rest)),
    ("❯ ", typed),
    ("λ ", typed),
    ("╰─❯ ", typed),
    ("➜  ", oh_my_zsh),
    ("+ ", traced),
    ("++ ", traced),
    ("+++ ", |stream, out, rest| {
        !starts_with_any(rest, &["b/", "/dev/null"])
            && !rest.contains(&b'\t')
            && traced(stream, out, rest)
    }),
    ("++++ ", traced),
    ("PS ", powershell),
    ("PS> ", typed),
    ("C:\\", windows),
    ("c:\\", windows),
    ("D:\\", windows),
    ("d:\\", windows),
    ("E:\\", windows),
    ("F:\\", windows),
    ("bash-", versioned_shell),
    ("sh-", versioned_shell),
    ("/ # ", typed),
    ("%SRC_DIR%", windows),
];

/// After a sign that prose uses too, only these make a command.
const BUILD_TOOLS: &[&str] = &[
    "pip ",
    "pip3 ",
    "python ",
    "python3 ",
    "uv ",
    "poetry ",
    "conda ",
    "mamba ",
    "micromamba ",
    "cmake -",
    "cmake .",
    "ninja -",
    "meson ",
    "sphinx-build ",
    "docker build",
];

/// A command after a prompt. A person typed it, so nothing else is still running.
pub fn typed(stream: &mut Stream, out: &mut Out, command: &[u8]) -> bool {
    let command = command.trim_ascii();
    if stream.job.prints_file || !(command.is_empty() || is_command(command)) {
        return false;
    }
    if !command.is_empty() {
        // Package managers echo their scripts with `$ ` in the middle of a container build.
        if !stream.containers.is_running_step() {
            stream.surface(out);
        }
        begin(stream, out, command);
    }
    true
}

fn traced(stream: &mut Stream, out: &mut Out, command: &[u8]) -> bool {
    let program = first_word(command);
    // Installers, diffs and lists write `+ ` too.
    let is_assignment = split_once(program, "=").is_some_and(|(_, value)| !value.starts_with(b"="));
    let is_listed = !is_assignment
        && (contains(program, "==")
            || (program.contains(&b'@') && !program.contains(&b'/'))
            || command[program.len()..].trim_ascii_start().starts_with(b"= ")
            || (program.first().is_some_and(u8::is_ascii_uppercase) && !program.contains(&b'/'))
            || is_versioned_row(command));
    if stream.job.prints_file || is_listed || !is_command(command) {
        return false;
    }
    // Each part of a pipeline is traced, and the output is still that of the first.
    if !matches!(program, b"tee" | b"sort" | b"ts") {
        begin(stream, out, command);
    }
    true
}

/// `numpy 1.26.4 py312_0 conda-forge`, from a table that lost its indentation.
fn is_versioned_row(text: &[u8]) -> bool {
    let mut words = text.split(|byte| *byte == b' ').filter(|word| !word.is_empty());
    contains(text, "  ") && words.nth(1).and_then(scan::after_decimal).is_some()
}

fn is_command(text: &[u8]) -> bool {
    let program = first_word(text);
    let starts_well = |byte: &u8| byte.is_ascii_alphabetic() || b"./_~$'\"[(:&{!".contains(byte);
    program.first().is_some_and(starts_well)
        && (program == b":"
            || program.contains(&b'=')
            || !matches!(program.last(), Some(b':' | b',')))
}

/// Reads a prompt that names a user, a host or a folder: `(env) dev@box:~/src$ make`.
pub fn named(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    let start = &text[..text.len().min(LONGEST_PROMPT)];
    let mut signs = memchr::memchr3_iter(b'$', b'#', b'%', start);
    let Some(at) = signs.find(|at| matches!(text.get(at + 1), None | Some(b' '))) else {
        return false;
    };
    is_prompt(&text[..at], text[at]) && typed(stream, out, &text[at + 1..])
}

fn is_prompt(mut prompt: &[u8], sign: u8) -> bool {
    while let Some(rest) = prompt.strip_prefix(b"(").and_then(after_environment) {
        prompt = rest;
    }
    if prompt.is_empty() {
        return sign == b'$';
    }
    let word = first_word(prompt);
    let word = word.strip_prefix(b"[").unwrap_or(word);
    let is_name = |name: &[u8]| {
        !name.is_empty()
            && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte))
    };
    let has_user = split_once(word, "@").is_some_and(|(user, host)| {
        is_name(user) && host.first().is_some_and(u8::is_ascii_alphanumeric)
    });
    let words = prompt.trim_ascii_end().split(|byte| *byte == b' ').count();
    let is_folder = starts_with_any(word, &["~", "/"]) && words == 1
        || (prompt[0] != b' ' && prompt.trim_ascii_end().ends_with(b"]") && prompt.contains(&b'['))
        || (prompt[0] != b' '
            && split_once(word, ":").is_some_and(|(host, folder)| {
                is_name(host) && !folder.is_empty() && !prompt.ends_with(b" ")
            }))
        || prompt == "└─".as_bytes()
        || prompt == "╰─".as_bytes();
    let is_percentage = sign == b'%' && prompt.last().is_some_and(u8::is_ascii_digit);
    (has_user && words <= 5 && !is_percentage) || (sign == b'$' && words <= 2 && is_folder)
}

/// What follows the `(name) ` that an activated environment puts before a prompt, given what
/// follows the bracket.
fn after_environment(inner: &[u8]) -> Option<&[u8]> {
    let end = inner.iter().take(120).position(|byte| matches!(byte, b')' | b' '))?;
    inner[end..].strip_prefix(b") ")
}

/// Reads the prompts that have no `$` or `@`, given what follows the bracket before them.
pub fn in_environment(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    let Some(prompt) = after_environment(rest) else { return false };
    let windows_path = prompt.get(1..).and_then(|path| path.strip_prefix(b":\\"));
    // conda-build writes its work folder so.
    let windows_path = windows_path.or_else(|| prompt.strip_prefix(b"%SRC_DIR%"));
    prompt.strip_prefix(b"PS ").is_some_and(|rest| powershell(stream, out, rest))
        || windows_path.is_some_and(|rest| windows(stream, out, rest))
        || prompt.strip_prefix("❯ ".as_bytes()).is_some_and(|rest| typed(stream, out, rest))
        || prompt.strip_prefix("➜  ".as_bytes()).is_some_and(|rest| oh_my_zsh(stream, out, rest))
}

fn powershell(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    matches!(rest, [_, b':', b'\\', ..] | [b'/', ..])
        && windows(stream, out, rest.get(3..).unwrap_or(rest))
}

/// `C:\src>cmake ..`, given what follows the drive.
fn windows(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    let Some(at) = memchr::memchr(b'>', &rest[..rest.len().min(LONGEST_PROMPT)]) else {
        return false;
    };
    let folder = &rest[..at];
    let is_folder = !folder.iter().any(|byte| b":\"<|*?".contains(byte))
        && !folder.ends_with(b" ")
        && !folder.ends_with(b" 2")
        && ![" -", " /"].iter().any(|option| contains(folder, option));
    is_folder && typed(stream, out, &rest[at + 1..])
}

/// `bash-5.2# make`, given what follows the hyphen.
fn versioned_shell(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    matches!(scan::after_decimal(rest), Some([b'$' | b'#', command @ ..]) if typed(stream, out, command))
}

/// `➜  project git:(main) ✗ make`, given what follows the arrow.
fn oh_my_zsh(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    let mut command = rest[first_word(rest).len()..].trim_ascii_start();
    for decoration in ["git:(", "✗"] {
        if command.starts_with(decoration.as_bytes()) {
            command = command[first_word(command).len()..].trim_ascii_start();
        }
    }
    !first_word(rest).ends_with(b":") && typed(stream, out, command)
}
