//! Keeps secrets out of the state: the shapes that any log is cleared of, and the values of the
//! command's own variables, which only we can know.

use std::cmp::Reverse;

use super::CommandLine;
use crate::framing::strip_escapes;
use crate::text::{lists, pattern, shell, tidy, tidy_option};

const MASK: &str = "****";
/// A shorter value would be found all over a log.
const SHORTEST: usize = 6;
/// A shorter value, such as `postgres`, is masked only where it is a whole word.
const SHORTEST_WITHIN_WORDS: usize = 12;
const SECRET_WORDS: &str =
    "TOKEN SECRET SECRETS PASSWORD PASSWD PASSPHRASE CREDENTIAL CREDENTIALS WEBHOOK";

/// The secret values, longest first, since one may hold another.
pub struct Mask(Vec<String>);

impl Mask {
    pub fn of(command: &CommandLine) -> Mask {
        let inherited = std::env::vars_os()
            .map(|(name, value)| [name, value].map(|it| it.to_string_lossy().into_owned()));
        let mut variables: Vec<[String; 2]> = inherited.collect();
        for shell::Invocation { assignments, words, .. } in shell::invocations(&command.script()) {
            let assigned = assignments.iter().chain(&words).filter_map(|word| word.split_once('='));
            variables.extend(assigned.map(|(name, value)| [name, value].map(str::to_owned)));
            let options =
                words.windows(2).filter(|it| it[0].starts_with("--") && !it[1].starts_with('-'));
            variables.extend(options.map(|pair| [pair[0].clone(), pair[1].clone()]));
        }
        let mut values = Vec::new();
        for [name, value] in &variables {
            if is_secret(name, value) {
                values.extend(value.lines().map(|line| line.trim().to_owned()));
            }
            values.extend(
                url::Url::parse(value).ok().and_then(|url| url.password().map(str::to_owned)),
            );
        }
        values.retain(|value| value.len() >= SHORTEST);
        values.sort_by_key(|value| Reverse(value.len()));
        Mask(values)
    }

    /// Output as it may be kept: with no secret and no colour, which could split one.
    pub fn apply(&self, output: &[u8]) -> String {
        let (mut plain, mut line) = (Vec::with_capacity(output.len()), Vec::new());
        for coloured in output.split(|byte| *byte == b'\n') {
            strip_escapes(coloured, &mut line);
            plain.extend(line.iter().chain(b"\n"));
        }
        plain.pop();
        let text = self.values(&String::from_utf8_lossy(&plain));
        // A carriage return tells which part of a line was drawn over, and `tidy` would drop it.
        let parts: Vec<_> = text.split('\r').map(|part| tidy(part.as_bytes())).collect();
        without_private_keys(&parts.join("\r"))
    }

    /// Masks the variables' values alone.
    pub fn values(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, value| without(&text, value))
    }
}

fn is_secret(name: &str, value: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let has_word = name.split(['_', '-']).any(|word| lists(SECRET_WORDS, word));
    // The value still decides: a switch, a version or a path is no secret.
    tidy_option(if has_word { "SECRET" } else { &name }, value.trim()) == MASK
}

fn without(text: &str, value: &str) -> String {
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for (start, _) in text.match_indices(value) {
        let end = start + value.len();
        let is_within_word = text[..start].ends_with(char::is_alphanumeric)
            || text[end..].starts_with(char::is_alphanumeric);
        if value.len() >= SHORTEST_WITHIN_WORDS || !is_within_word {
            masked.extend([&text[done..start], MASK]);
            done = end;
        }
    }
    masked + &text[done..]
}

/// A key's lines say nothing of a build, so no snapshot holds them, but a whole log would.
fn without_private_keys(text: &str) -> String {
    let key = pattern!(concat!(
        r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)",
        r"(?:[^\n]*?-----END |(?:\n[^\n]*(?:[A-Za-z0-9+/=]{20}|(?:Proc-Type|DEK-Info): .*)|\n[ A-Za-z0-9+/=]*(?m:$))+)"
    ));
    key.replace_all(text, format!("$1 {MASK} ")).into_owned()
}
