//! The variables that a log shows being set, for the commands that are echoed before they are expanded.

use std::borrow::Cow;
use std::collections::BTreeMap;

use regex::Captures;

use crate::ecosystem::native::readers::windows_assignment;
use crate::text::pattern;
use crate::text::shell::{self, Invocation};

/// Past these limits a variable is not known, and stays as the log spells it.
const MOST_VARIABLES: usize = 256;
const LONGEST_VALUE: usize = 8 << 10;
/// How many bytes expansion may add to one command.
const MOST_GROWTH: usize = 64 << 10;

#[derive(Default)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Follows a command that only sets variables. One that may not have run leaves them unknown.
    pub fn follow(&mut self, command: &Invocation, surely_runs: bool) {
        let windows = windows_assignment(command);
        let words = match command.program().as_ref() {
            _ if windows.is_some() => windows.as_slice(),
            "" => &command.assignments,
            "export" | "local" | "declare" | "readonly" | "unset" | "for" | "read" => {
                command.arguments()
            }
            _ => return,
        };
        for word in words {
            let (name, value) = word.split_once('=').unzip();
            let value = value.map(|value| self.expand(value, &mut { LONGEST_VALUE }).into_owned());
            if name.is_some() || command.program() != "export" {
                self.0.remove(name.unwrap_or(word).trim_end_matches('+'));
            }
            // The output of a command, an array and a masked secret are not in the log.
            let is_known = |value: &String| {
                value.len() < LONGEST_VALUE && !value.contains(['(', '`']) && !value.contains("***")
            };
            if let Some((name, value)) = name.zip(value.filter(is_known))
                && surely_runs
                && self.0.len() < MOST_VARIABLES
            {
                self.0.insert(name.to_owned(), value);
            }
        }
    }

    /// `command` as the shell would run it. A word that is one variable becomes its words.
    pub fn expanded(&self, command: &Invocation) -> Invocation {
        let mut expanded = Invocation { words: vec![], word_lines: vec![], ..command.clone() };
        let mut room = MOST_GROWTH;
        for (word, line) in command.words.iter().zip(&command.word_lines) {
            let text = self.expand(word, &mut room);
            let is_list = text != word.as_str() && !word.starts_with('-') && text.contains(" -");
            let words = if is_list { words_of(&text) } else { vec![text.into_owned()] };
            for text in words.into_iter().filter(|text| !text.is_empty() || word.is_empty()) {
                expanded.words.push(text);
                expanded.word_lines.push(*line);
            }
        }
        expanded
    }

    /// The words of a variable, which `command` may set for itself.
    pub fn words(&self, name: &str, command: &Invocation) -> Vec<String> {
        let own =
            command.assignments.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
        let value = own.or(self.0.get(name).map(String::as_str));
        value.map(|value| words_of(&self.expand(value, &mut { MOST_GROWTH }))).unwrap_or_default()
    }

    fn expand<'a>(&self, text: &'a str, room: &mut usize) -> Cow<'a, str> {
        if self.0.is_empty() || !text.contains(['$', '%']) {
            return Cow::Borrowed(text);
        }
        let reference = pattern!(
            r"\$(?:env:)?([A-Za-z0-9_]+)|\$\{(?:env:)?([A-Za-z0-9_]+)\}|%([A-Za-z0-9_]+)%"
        );
        reference.replace_all(text, |found: &Captures| {
            let value = found.iter().skip(1).flatten().find_map(|name| self.0.get(name.as_str()));
            let value = value.filter(|value| value.len() <= *room);
            *room -= value.map_or(0, String::len);
            value.map_or(&found[0], String::as_str).to_owned()
        })
    }
}

fn words_of(text: &str) -> Vec<String> {
    // The program in front keeps a leading `NAME=value` among the words.
    let command =
        shell::invocations(&format!("cmake {}", text.replace('\n', " "))).into_iter().next();
    command.map(|command| command.arguments().to_vec()).unwrap_or_default()
}
