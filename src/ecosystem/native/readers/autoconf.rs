//! The checks of a `configure` script, as it prints them and as its `config.log` has them.

use super::{compile, first_path};
use crate::ecosystem::native::kind::switch;
use crate::ecosystem::native::{COMPILER, FEATURE};
use crate::model::{Location, Value};
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::{after_any, base_name, contains_any, lists, pattern};

pub const READER: Registration = Registration::starting::<Autoconf>(&[
    "checking ",
    "configure:",
    VARIABLES,
    "CFLAGS='",
    "CXXFLAGS='",
    "CPPFLAGS='",
    "FFLAGS='",
    "FCFLAGS='",
]);

const VARIABLES: &str = "## Output variables. ##";
/// The programs that every script looks for, and that decide nothing of what is built.
const PLUMBING: &str = "gawk mawk nawk awk sed grep egrep fgrep mt dlltool dumpbin link ar as \
    ranlib strip objdump file nm ld dsymutil nmedit lipo otool otool64 config gcc cc clang cl g++ \
    c++ gpp aCC CC cxx cc++ clang++ cl.exe";

#[derive(Default)]
struct Autoconf {
    /// In `config.log`, the check whose result is still to come.
    question: Option<String>,
    /// The language whose compiler is being tried.
    language: Option<&'static str>,
    lists_variables: bool,
}

impl Reader for Autoconf {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if let Some(check) = line.text.strip_prefix("checking ") {
            if let Some((question, answer)) = check.split_once("... ") {
                self.check(question, answer, line.at, events);
            }
        } else if let Some(logged) = line.text.strip_prefix("configure:") {
            let logged = logged.split_once(": ").map_or("", |(_, text)| text);
            if let Some(question) = logged.strip_prefix("checking ") {
                self.question = Some(question.to_owned());
            } else if let Some(answer) = logged.strip_prefix("result: ")
                && let Some(question) = self.question.take()
            {
                self.check(&question, answer, line.at, events);
            }
        } else if line.text == VARIABLES {
            self.lists_variables = true;
        } else if self.lists_variables {
            compile::read_variable(line.text, line.at, events);
        }
        Next::Triggered
    }

    fn end(&mut self, _events: &mut Events) {
        *self = Autoconf::default();
    }
}

impl Autoconf {
    fn check(&mut self, question: &str, answer: &str, at: Location, events: &mut Events) {
        let answer = answer.trim_start_matches("(cached) ");
        if let Some((language, command)) = self.compiler(question, answer) {
            state_compiler(language, command, at, events);
        } else if let Some((name, enabled)) = feature(question, answer) {
            let (name, value) = (name.to_owned(), switch(enabled));
            events.emit(at, Event::Fact { kind: FEATURE, name, value });
        }
    }

    /// A compiler that was given is not looked for, and is first named where it is tried with `-g`.
    fn compiler<'a>(
        &mut self,
        question: &'a str,
        answer: &'a str,
    ) -> Option<(&'static str, &'a str)> {
        if let Some(asked) = question.strip_prefix("whether ") {
            if let Some((_, language)) = asked.split_once(" GNU ") {
                self.language = match language.trim_end_matches(" compiler") {
                    "C" => Some("C"),
                    "C++" => Some("CXX"),
                    "Fortran" => Some("Fortran"),
                    _ => None,
                };
            }
            let command = asked.strip_suffix(" accepts -g")?;
            return Some((self.language.take()?, command));
        }
        let language = match question.strip_prefix("for ")?.rsplit('-').next()? {
            "gcc" => "C",
            "g++" => "CXX",
            "gfortran" => "Fortran",
            _ => return None,
        };
        (answer != "no" && !question[4..].contains(' ')).then_some((language, answer))
    }
}

/// A script knows its compiler only by the program's name.
fn state_compiler(language: &str, command: &str, at: Location, events: &mut Events) {
    let Some(program) = command.split(' ').rfind(|word| !word.starts_with('-')) else { return };
    let (name, value) = (language.to_owned(), Value::is(base_name(program)));
    match first_path(program) {
        Some(origin) => events.emit(at, Event::Found { kind: COMPILER, name, value, origin }),
        None => events.emit(at, Event::Fact { kind: COMPILER, name, value }),
    }
}

/// `for zstd.h... yes`, `for library containing dlopen... -ldl` or `whether to enable SIMD... no`
fn feature<'a>(question: &'a str, answer: &str) -> Option<(&'a str, bool)> {
    let choices = ["whether to enable ", "whether to build ", "whether to use ", "whether to "];
    let name = after_any(question, &choices).or_else(|| question.strip_prefix("for "));
    let name = name.or_else(|| question.strip_suffix(" usability"))?;
    let program = name.rsplit('-').next()?;
    // These name the compiler or its flags, and so would be other facts under another compiler.
    let is_about_tools = contains_any(name, &[" option ", " flag", "suffix of", "/bin/"])
        || lists(PLUMBING, program)
        || pattern!(r"^(?:an?|BSD-|ld used|grep that|GNU|sysroot) ").is_match(name);
    let word = answer.split([' ', ',']).next()?;
    let is_found = word == "yes"
        || word == name
        || word.starts_with('/')
        || name.starts_with("library containing ") && word != "no";
    (!is_about_tools && (is_found || word == "no")).then_some((name, is_found))
}
