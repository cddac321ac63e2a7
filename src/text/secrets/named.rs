//! Credentials that are known by their name: `API_TOKEN=…`, `password: …`, `--token …`.

use std::ops::Range;

use super::{is_reference, opens_expansion};
use crate::text::{contains_any, starts_with_any};

/// Every name of a credential holds one of these.
pub const HINTS: &[&str] = &[
    "oken",
    "OKEN",
    "ecret",
    "ECRET",
    "PASS",
    "assw",
    "assph",
    "KEY",
    "Key",
    "_key",
    "-key",
    "ikey",
    "redential",
    "REDENTIAL",
    "_PAT",
    "_PWD",
    "_AUTH",
    "_auth",
    "sig=",
    "ignature=",
    "-pass",
    "_pass",
    "epass",
    "ypass",
    "-pwd",
    "-auth",
];

/// How the name of a credential ends, in any case, without its `_` and `-`.
const ENDINGS: &[&str] = &[
    "TOKEN",
    "SECRET",
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "CREDENTIAL",
    "CREDENTIALS",
    "APIKEY",
    "ACCESSKEY",
    "ACCOUNTKEY",
    "AUTHKEY",
    "LICENSEKEY",
    "PRIVATEKEY",
    "STOREPASS",
    "KEYPASS",
    "SECRETKEY",
];
/// These end many other names too, so they count only in capitals, as variables are written.
const VARIABLE_ENDINGS: &[&str] = &["_KEY", "_PASS", "_PAT", "_PWD", "_AUTH"];
const PLAIN_KEYS: &[&str] = &["CACHE_KEY", "PUBLIC_KEY", "SORT_KEY", "PRIMARY_KEY"];
/// An option with one of these words in its name picks a feature or a size, if its value is a word or a number.
const SETTINGS: &[&str] = &["WITH", "USE", "ENABLE", "DISABLE", "HAVE", "MAX", "MIN"];
const SWITCHES: &[&str] = &[
    "", "on", "off", "true", "false", "yes", "no", "y", "n", "0", "1", "none", "null", "auto",
    "enabled", "disabled", "default", "read", "write",
];

/// The secrets whose names lie at these places, which are in order.
pub fn find(text: &str, hints: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let (mut secrets, mut done) = (Vec::new(), 0);
    for hint in hints {
        if hint < done {
            continue;
        }
        let (before, after) = (&text.as_bytes()[done..hint], &text.as_bytes()[hint..]);
        let start = hint - before.iter().rev().take_while(is_in_name).count();
        done = hint + after.iter().take_while(is_in_name).count();
        let name = Name { before: &text[..start], text: &text[start..done] };
        let Some(suspicion) = name.suspicion() else { continue };
        let Some(rest) = name.after_separator(&text[done..]) else { continue };
        let Some(value) = name.value(rest) else { continue };
        let offset = text.len() - rest.len();
        done = offset + value.end;
        if name.hides(&rest[value.clone()], suspicion) {
            secrets.push(offset + value.start..done);
        }
    }
    secrets
}

struct Name<'a> {
    before: &'a str,
    text: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Suspicion {
    /// As `API_TOKEN`.
    Firm,
    /// As `TOKEN_FOR_CI` and `TOKEN_FILE`: the value decides.
    Slight,
}

impl Name<'_> {
    fn suspicion(&self) -> Option<Suspicion> {
        let bare = self.text.replace(['_', '-'], "").to_ascii_uppercase();
        let ends = |endings: &[&str]| endings.iter().any(|ending| self.text.ends_with(ending));
        let is_firm = ENDINGS.iter().any(|ending| bare.ends_with(ending))
            || (ends(VARIABLE_ENDINGS) && !ends(PLAIN_KEYS))
            || ["_auth", "--pass", "--pwd", "--auth"].contains(&self.text)
            || ["_pass", "-pass"]
                .iter()
                .any(|ending| self.text.ends_with(ending) && self.is_account())
            || (self.is_in_query() && (bare == "SIG" || bare.ends_with("SIGNATURE")));
        let is_slight =
            || self.text == "PASS" || contains_any(self.text, &["TOKEN_", "SECRET_", "PASSWORD_"]);
        if is_firm { Some(Suspicion::Firm) } else { is_slight().then_some(Suspicion::Slight) }
    }

    /// `--db-pass`, unlike a compiler's `-Rpass` and `--first-pass`.
    fn is_account(&self) -> bool {
        contains_any(self.text, &["db", "user", "admin", "proxy", "smtp", "sql", "auth", "login"])
    }

    /// Whether a space alone parts it from its value: `--token x`, `-storepass x`, `config set token x`.
    fn takes_next_word(&self) -> bool {
        // A setting's name may have a section before it: `profile.ci.token`.
        let in_section = |c: char| c.is_ascii_alphanumeric() || "./:_-".contains(c);
        let near =
            &self.before[self.before.floor_char_boundary(self.before.len().saturating_sub(200))..];
        let before = near.trim_end_matches(in_section).trim_end();
        let setters = [" config set", " configure set", " config", "setx", "setenv", "ENV"];
        let is_option = self.text.starts_with("--")
            || (self.before.ends_with(' ')
                && self.text.starts_with('-')
                && !self.text.contains('_'));
        is_option || setters.iter().any(|setter| before.ends_with(setter))
    }

    fn is_in_query(&self) -> bool {
        self.before.ends_with(['?', '&']) || self.before.ends_with("&amp;")
    }

    /// What follows `=`, `:STRING=`, `: `, ` = ` or an option's space.
    fn after_separator<'a>(&self, after: &'a str) -> Option<&'a str> {
        let unquoted = after.trim_start_matches(['"', '\'']);
        let untyped = after
            .strip_prefix(':')
            .map_or(after, |typed| typed.trim_start_matches(|c: char| c.is_ascii_uppercase()));
        if let Some(rest) = untyped.strip_prefix('=') {
            return Some(rest).filter(|rest| !rest.starts_with('='));
        }
        if self.takes_next_word() && !after.starts_with(" = ") {
            let rest = after.strip_prefix(' ')?.trim_start_matches([' ', '\\', '\n']);
            let is_prose = starts_with_any(rest, &["via ", "is ", "or ", "to "]);
            return Some(rest).filter(|rest| !is_prose && !rest.starts_with(['-', '<', '[']));
        }
        // In a sentence, as in `unexpected token: foo`, the word names nothing.
        let is_quoted = unquoted.len() < after.len();
        let is_variable = !self.text.contains(|c: char| c.is_ascii_lowercase());
        let is_header = self.text.starts_with(['X', 'x']) && self.text[1..].starts_with('-');
        let line = self.before.trim_end_matches([' ', '\t']);
        let is_setting = (line.is_empty() || line.ends_with('\n'))
            && !self.text.contains(|c: char| c.is_ascii_uppercase());
        let separators: &[&str] = if is_quoted { &[":"] } else { &[": ", " = "] };
        let rest = separators.iter().find_map(|separator| unquoted.strip_prefix(separator))?;
        let rest = rest.trim_start_matches(' ');
        // `'token': 'x'`, unlike the message `No module named 'token': not installed`.
        let is_entry = is_quoted && rest.starts_with(['"', '\'']);
        (is_entry || !is_quoted && (is_variable || is_header || is_setting)).then_some(rest)
    }

    /// Where the value is in `rest`, inside any quotes.
    fn value(&self, rest: &str) -> Option<Range<usize>> {
        let unescaped = rest.strip_prefix('\\').filter(|rest| rest.starts_with(['"', '\'']));
        let opened = unescaped.unwrap_or(rest);
        let own_quote = opened.chars().next().filter(|c| matches!(c, '"' | '\''));
        // `"TOKEN="` ends where its value would start.
        if own_quote.is_some_and(|quote| self.before.ends_with(quote))
            && !opened[1..].starts_with(|c: char| c.is_alphanumeric())
        {
            return None;
        }
        let start = rest.len() - opened.len() + usize::from(own_quote.is_some());
        let value = &rest[start..];
        if opens_expansion(value) {
            return None;
        }
        let value = match own_quote {
            Some(quote) if unescaped.is_some() => {
                value.split([quote, '\n']).next()?.trim_end_matches('\\')
            }
            Some(quote) => {
                &value[..closing(value, quote).unwrap_or(value.find('\n').unwrap_or(value.len()))]
            }
            None => value[..self.unquoted_length(value)].trim_end_matches([';', ',', ' ']),
        };
        Some(start..start + value.len())
    }

    fn unquoted_length(&self, value: &str) -> usize {
        // The whole word may be quoted, as in a shell's trace: `'-DPASSWORD=two words'`.
        let opened = self.before;
        let quote = opened.chars().next_back().filter(|c| matches!(c, '"' | '\''));
        let in_word = quote.is_some_and(|quote| {
            !opened[..opened.len() - 1].ends_with('=') && closing(value, quote).is_some()
        });
        let ends = |&(at, c): &(usize, char)| {
            let next = &value[at + c.len_utf8()..];
            match c {
                '\n' => true,
                ' ' | '"' if value[..at].ends_with('\\') && (c == ' ' || in_word) => false,
                '"' | '\'' if in_word && quote != Some(c) => false,
                ' ' | '\t' => !in_word || next.starts_with('-'),
                '&' => self.is_in_query() || next.starts_with('&'),
                ';' => next.starts_with("-D"),
                '"' | '\'' => !next.starts_with(|c: char| c.is_alphanumeric()),
                _ => false,
            }
        };
        value.char_indices().find(ends).map_or(value.len(), |(at, _)| at)
    }

    fn hides(&self, value: &str, suspicion: Suspicion) -> bool {
        let has = |class: fn(&u8) -> bool| value.bytes().any(|byte| class(&byte));
        let (has_letter, has_digit) = (has(u8::is_ascii_alphabetic), has(u8::is_ascii_digit));
        if suspicion == Suspicion::Slight
            && !(value.len() >= 12 && has_letter && has_digit && !value.contains("://"))
        {
            return false;
        }
        let is_plain = !(has_letter && has_digit || has(u8::is_ascii_punctuation));
        let mut words = self.text.trim_start_matches("-D").split('_');
        let is_setting = is_plain && words.any(|word| SETTINGS.contains(&word));
        let value = value.trim_end_matches(')');
        let is_harmless = SWITCHES.iter().any(|word| value.eq_ignore_ascii_case(word))
            || is_reference(value)
            || is_version(value)
            || is_path(value)
            || self.is_code(value);
        !is_setting && !is_harmless
    }

    /// A traceback's source line: `token = lexer.next()`, `login(token=self.token)`.
    fn is_code(&self, value: &str) -> bool {
        let is_lower = |text: &str| {
            text.bytes().all(|byte| byte.is_ascii_lowercase() || b"_.".contains(&byte))
        };
        let callee = value.split_once(['(', '[']).map(|(callee, _)| callee);
        let is_argument = value == self.text || value.starts_with("self.");
        is_lower(self.text) && callee.map_or(is_argument && is_lower(value), is_lower)
    }
}

/// Where the quote that `value` is inside ends, if it does on this line.
fn closing(value: &str, quote: char) -> Option<usize> {
    let is_escaped = |at: usize| quote == '"' && value[..at].ends_with('\\');
    let end =
        value.match_indices([quote, '\n']).find(|(at, found)| *found == "\n" || !is_escaped(*at));
    end.filter(|(_, found)| *found != "\n").map(|(at, _)| at)
}

/// Packages have such names too: `tiktoken=0.7.0`, `libsecret: 0.21.4`.
fn is_version(value: &str) -> bool {
    let mut numbers = value.trim_start_matches(['^', '~', '>', '=']).splitn(2, '.');
    let is_short_number = |text: &str| {
        (1..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
    };
    numbers.next().is_some_and(is_short_number)
        && numbers.next().is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Where a key is kept is no secret. Base64 can start with a slash, but has capitals and no dot.
fn is_path(value: &str) -> bool {
    let is_rooted = starts_with_any(value, &["/", "./", "../", "~/", "<"])
        || matches!(value.get(1..3), Some(":\\" | ":/"));
    is_rooted
        && value[1..].contains(['/', '\\'])
        && (value.contains('.') || !value.contains(|c: char| c.is_ascii_uppercase()))
}
