//! Splits an echoed script into its commands and their words.
//!
//! Echoed commands come from many shells, and are often cut or badly quoted, so this never fails,
//! and a backslash escapes only what it must: `C:\a\b` stays a path.

use std::borrow::Cow;

/// One program and its arguments.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Invocation {
    /// `NAME=value` words before the program.
    pub assignments: Vec<String>,
    /// The program, then its arguments, without quotes or redirections. Empty for a bare assignment.
    pub words: Vec<String>,
    /// For each of `words`, how many lines into the script it starts.
    pub word_lines: Vec<u64>,
    /// Whether standard output goes to a file or a filter rather than to the log.
    pub redirected: bool,
    /// The same for standard error.
    pub errors_redirected: bool,
    /// Whether it stands under an `if` or after a test, and so may never run.
    pub is_conditional: bool,
}

/// Room that spares most words a second allocation.
const USUAL_WORD: usize = 48;

/// Words that only introduce the real program.
const LEAD_INS: &[&str] = &[
    "sudo",
    "env",
    "time",
    "exec",
    "call",
    "then",
    "do",
    "else",
    "if",
    "!",
    "{",
    "&",
    "nice",
    "eval",
    "travis_retry",
    "travis_wait",
    "timeout",
    "retry",
    "xargs",
    "nohup",
    "stdbuf",
];

impl Invocation {
    /// The program's file name in lower case, without folders or `.exe`.
    pub fn program(&self) -> Cow<'_, str> {
        let word = self.words.first().map_or("", String::as_str);
        // Every reader asks this of every command, and most words are such a name already.
        let is_plain = word.bytes().all(|byte| !matches!(byte, b'A'..=b'Z' | b'/' | b'\\' | b'.'));
        if is_plain { word.into() } else { program_name(word).into() }
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    pub fn has(&self, any_of: &[&str]) -> bool {
        self.arguments().iter().any(|word| any_of.contains(&word.as_str()))
    }

    /// The value of an option, spelt `--name value` or `--name=value`.
    pub fn option(&self, names: &[&str]) -> Option<&str> {
        option(self.arguments(), names)
    }
}

/// Each value of an option among `words`.
pub fn options<'a>(words: &'a [String], names: &[&str]) -> impl Iterator<Item = &'a str> {
    words.iter().enumerate().filter_map(|(at, word)| match word.split_once('=') {
        Some((name, value)) if names.contains(&name) => Some(value),
        _ if names.contains(&word.as_str()) => words.get(at + 1).map(String::as_str),
        _ => None,
    })
}

pub fn option<'a>(words: &'a [String], names: &[&str]) -> Option<&'a str> {
    options(words, names).next()
}

/// A path's file name in lower case, without `.exe`.
pub fn program_name(path: &str) -> String {
    let mut name = super::base_name(path).to_ascii_lowercase();
    name.truncate(name.strip_suffix(".exe").map_or(name.len(), str::len));
    name
}

/// The commands of a script, in order, with those of a `sh -c` in its place.
pub fn invocations(script: &str) -> Vec<Invocation> {
    let mut commands = Vec::new();
    for outer in split(script) {
        match &outer.words[..] {
            [_, flags, inner]
                if ["sh", "bash"].contains(&outer.program().as_ref())
                    && flags.starts_with('-')
                    && flags.ends_with('c') =>
            {
                commands.extend(split(inner).into_iter().map(|mut command| {
                    command.word_lines.iter_mut().for_each(|line| *line += outer.word_lines[2]);
                    command.redirected |= outer.redirected;
                    command.errors_redirected |= outer.errors_redirected;
                    command.is_conditional |= outer.is_conditional;
                    command
                }));
            }
            _ => commands.push(outer),
        }
    }
    commands
}

fn split(script: &str) -> Vec<Invocation> {
    let mut splitter = Splitter::default();
    let mut chars = script.chars().peekable();
    let mut quote = None;
    while let Some(c) = chars.next() {
        let next = chars.peek().copied();
        match (quote, c, next) {
            (None | Some('"'), '\\', Some('\n')) | (None, '`' | '^', Some('\n')) => {
                chars.next();
                splitter.line += 1;
            }
            (None, '\\', Some(escaped @ ('"' | '\'' | ' ' | ';' | '$' | '(' | ')')))
            | (Some('"'), '\\', Some(escaped @ '"')) => {
                chars.next();
                splitter.push(escaped);
            }
            (None | Some('"'), '$', Some('(')) => {
                splitter.push(c);
                let mut depth = 0;
                for inner in chars.by_ref() {
                    splitter.push(inner);
                    depth += i32::from(inner == '(') - i32::from(inner == ')');
                    if depth == 0 {
                        break;
                    }
                }
            }
            (Some(open), _, _) if c == open => quote = None,
            (Some(_), _, _) => splitter.push(c),
            (None, '"' | '\'', _) => {
                quote = Some(c);
                splitter.open_word();
            }
            // A command's output as a value. Elsewhere a backtick may be PowerShell's escape.
            (None, '`', Some('a'..='z')) if splitter.awaits_value() => {
                splitter.push(c);
                while let Some(inner) = chars.next_if(|c| *c != '\n') {
                    splitter.push(inner);
                    if inner == '`' {
                        break;
                    }
                }
            }
            (None, '#', _) if splitter.word.is_none() => {
                while chars.next_if(|c| *c != '\n').is_some() {}
            }
            (None, '&' | '|', _) if next == Some(c) => {
                chars.next();
                splitter.end_command();
                splitter.after_test = splitter.done.last().is_some_and(|last| {
                    last.is_conditional || ["[", "[[", "test"].contains(&last.program().as_ref())
                });
            }
            (None, '|', _) => splitter.pipe(),
            // A list that is echoed without its quotes, as in `-DTARGETS=a;b`, stays one word.
            (None, ';', Some(after)) if !after.is_whitespace() && splitter.in_option() => {
                splitter.push(c)
            }
            (None, ';' | '\n', _) => {
                splitter.end_command();
                splitter.line += u64::from(c == '\n');
            }
            (None, '(', _) if splitter.word.is_none() && splitter.words.is_empty() => {}
            (None, ' ' | '\t', _) => splitter.end_word(),
            (None, _, _) => splitter.push(c),
        }
    }
    splitter.end_command();
    splitter.done
}

#[derive(Default)]
struct Splitter {
    done: Vec<Invocation>,
    words: Vec<(String, u64)>,
    word: Option<(String, u64)>,
    line: u64,
    after_pipe: bool,
    after_test: bool,
    open_ifs: usize,
}

impl Splitter {
    fn open_word(&mut self) -> &mut String {
        &mut self.word.get_or_insert_with(|| (String::with_capacity(USUAL_WORD), self.line)).0
    }

    fn push(&mut self, c: char) {
        self.open_word().push(c);
        self.line += u64::from(c == '\n');
    }

    fn in_option(&self) -> bool {
        self.word.as_ref().is_some_and(|(word, _)| word.contains('='))
    }

    fn awaits_value(&self) -> bool {
        self.word.as_ref().is_some_and(|(word, _)| word.ends_with('='))
    }

    fn end_word(&mut self) {
        self.words.extend(self.word.take());
    }

    fn pipe(&mut self) {
        self.end_command();
        self.after_pipe = true;
    }

    fn end_command(&mut self) {
        self.end_word();
        match self.words.first().map(|(word, _)| word.as_str()) {
            Some("then") => self.open_ifs += 1,
            Some("fi" | "elif") => self.open_ifs = self.open_ifs.saturating_sub(1),
            _ => {}
        }
        let is_conditional = std::mem::take(&mut self.after_test) || self.open_ifs > 0;
        let mut command = Invocation { is_conditional, ..Invocation::default() };
        let mut words = std::mem::take(&mut self.words).into_iter();
        let mut after_lead_in = false;
        while let Some((word, line)) = words.next() {
            let leading = command.words.is_empty();
            if let Some(target) =
                ["&>", "1>", "2>", ">"].iter().find_map(|arrow| word.strip_prefix(arrow))
            {
                command.redirected |= !word.starts_with('2') && !target.starts_with('&');
                command.errors_redirected |= word.starts_with(['2', '&'])
                    && (command.redirected || !target.starts_with('&'));
                if target.trim_start_matches('>').is_empty() {
                    words.next();
                }
            } else if leading && is_assignment(&word) {
                command.assignments.push(word);
            } else if leading
                && (LEAD_INS.contains(&word.as_str())
                    || (after_lead_in
                        && word.starts_with(|c: char| c == '-' || c.is_ascii_digit())))
            {
                after_lead_in = true;
            } else {
                command.words.push(word);
                command.word_lines.push(line);
            }
        }
        if command.words.is_empty() && command.assignments.is_empty() {
            return;
        }
        let filters =
            !["tee", "cat", "sort", "ts", "tee-object"].contains(&command.program().as_ref());
        if std::mem::take(&mut self.after_pipe)
            && filters
            && let Some(previous) = self.done.last_mut()
        {
            previous.redirected = true;
        }
        self.done.push(command);
    }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// One word of a POSIX shell.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./=:,+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// The program of a script that is one command, and only handles files or steers the shell.
pub fn chore(script: &str) -> Option<&str> {
    let (program, _) = script.split_once(' ').unwrap_or((script, ""));
    let program = program.trim_matches('\'');
    let is_chore = matches!(
        program,
        "cp" | "mv"
            | "ln"
            | "mkdir"
            | "touch"
            | "chmod"
            | "dirname"
            | "basename"
            | "readlink"
            | "["
            | "[["
            | "test"
            | "for"
            | "case"
            | "shift"
            | "true"
            | ":"
    );
    let is_more = |byte| matches!(byte, b';' | b'&' | b'|' | b'\n' | b'(' | b'`');
    (is_chore && !script.bytes().any(is_more)).then_some(program)
}

/// Whether these words run `builddrift capture`, perhaps through a wrapper such as `uv run`.
pub fn is_capture(words: &[String]) -> bool {
    words.windows(2).any(|pair| pair[1] == "capture" && program_name(&pair[0]) == "builddrift")
}

/// A command of a POSIX shell.
pub fn joined(words: &[String]) -> String {
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// A long command, as lines that continue each other.
pub fn wrapped(words: &[String]) -> Vec<String> {
    const WIDEST: usize = 96;
    let mut lines: Vec<String> = Vec::new();
    for word in words.iter().map(|word| quoted(word)) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDEST => *line += &format!(" {word}"),
            Some(line) => {
                *line += " \\";
                lines.push(format!("  {word}"));
            }
            None => lines.push(word),
        }
    }
    lines
}

pub fn is_shell(program: &str) -> bool {
    super::lists("sh bash dash zsh ksh", &program_name(program))
}

/// The script of `sh -c SCRIPT`, or of `bash -eo pipefail -c SCRIPT`.
pub fn inline_script(words: &[String]) -> Option<&str> {
    let (program, arguments) = words.split_first()?;
    let is_flags = |word: &str| word.starts_with('-') && !word.starts_with("--");
    let is_setting = |word: &&String| word.starts_with(['-', '+']) || *word == "pipefail";
    let settings = arguments.iter().take_while(is_setting).count();
    let is_inline = arguments[..settings].iter().any(|word| is_flags(word) && word.contains('c'));
    (is_shell(program) && is_inline).then_some(arguments.get(settings)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(script: &str) -> Vec<Vec<String>> {
        invocations(script).into_iter().map(|command| command.words).collect()
    }

    #[test]
    fn splits_commands_and_removes_quotes() {
        assert_eq!(
            words("sudo -H pip install 'a>=1' \"b c\" # note\ncd x && A=1 make 2>&1; ls"),
            [vec!["pip", "install", "a>=1", "b c"], vec!["cd", "x"], vec!["make"], vec!["ls"]]
        );
    }

    #[test]
    fn keeps_windows_paths_and_unquoted_lists() {
        assert_eq!(words(r"C:\a\cmake.exe -DT=a;b"), [[r"C:\a\cmake.exe", "-DT=a;b"]]);
    }

    #[test]
    fn knows_the_line_of_each_word() {
        assert_eq!(invocations("cd x\ncmake \\\n  -DA=1")[1].word_lines, [1, 2]);
    }

    #[test]
    fn output_to_a_file_or_filter_is_redirected_and_to_tee_is_not() {
        let redirected = |script| invocations(script)[0].redirected;
        assert!(redirected("pip freeze > pins.txt"));
        assert!(redirected("pip freeze | grep sphinx"));
        assert!(!redirected("pip freeze 2>&1 | tee pins.txt"));
    }
}
