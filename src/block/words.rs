//! The words of a line. One that is not plain is a JSON string in ASCII.

use std::fmt::Write;

use crate::text::tidy_string;

pub struct Word {
    pub text: String,
    pub is_quoted: bool,
}

pub fn spelt(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\";\\#$%^".contains(&byte);
    if !text.is_empty() && text.bytes().all(is_plain) { text.to_owned() } else { quoted(text) }
}

/// CI runners obey `##[`, `gh` writes an escape as `^[`, and a web page shows two spaces as one.
pub fn quoted(text: &str) -> String {
    let (mut quoted, mut last) = (String::from('"'), 0);
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => quoted.extend(['\\', byte.into()]),
            Ok(byte @ b' '..=b'~')
                if !matches!((last, byte), (b'#' | b'^', b'[') | (b' ', b' ')) =>
            {
                quoted.push(byte.into())
            }
            _ => _ = write!(quoted, "\\u{unit:04x}"),
        }
        last = u8::try_from(unit).unwrap_or(0);
    }
    quoted + "\""
}

/// The words before the `;` that ends a whole line.
pub fn split(line: &str) -> Option<Vec<Word>> {
    let (mut rest, mut words) = (line.strip_suffix(';')?.trim_start(), Vec::new());
    while !rest.is_empty() {
        let is_quoted = rest.starts_with('"');
        let (text, end) = if is_quoted {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            (tidy_string(&strings.next()?.ok()?), strings.byte_offset())
        } else {
            let end = rest.find(char::is_whitespace).unwrap_or(rest.len());
            (tidy_string(&rest[..end]), end)
        };
        words.push(Word { text, is_quoted });
        rest = rest[end..].trim_start();
    }
    Some(words)
}

/// `name=value`, or a name alone.
pub fn attributes(words: &[Word]) -> impl Iterator<Item = (&str, &str)> {
    words.iter().map(|word| word.text.split_once('=').unwrap_or((&word.text, "")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_words_come_back_and_no_cut_line_does(texts in prop::collection::vec("[a-c \";\\\\#\\[^\té😀]{0,8}", 1..5)) {
            let line = texts.iter().map(|text| spelt(text)).collect::<Vec<_>>().join(" ") + ";";
            prop_assert!(line.is_ascii() && !line.contains("#[") && !line.contains("  "));
            let read: Vec<String> = split(&line).unwrap().into_iter().map(|word| word.text).collect();
            prop_assert_eq!(read, texts);
            prop_assert!((0..line.len()).all(|end| split(&line[..end]).is_none()));
        }
    }
}
