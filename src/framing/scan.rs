//! Small parsers for bytes, which neither allocate nor need valid UTF-8.

use std::str::FromStr;

pub use crate::text::starts_with_any;
use crate::text::{clip, tidy};

/// The longest name of a job, stage, step or label that is kept.
const LONGEST_NAME: usize = 400;

/// What follows the digits that `text` starts with, if it starts with any.
#[inline]
pub fn after_digits(text: &[u8]) -> Option<&[u8]> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &text[digits..])
}

/// What follows a start with this shape, in which `0` is any digit.
#[inline(always)]
pub fn after_shape<'a, const N: usize>(text: &'a [u8], shape: &[u8; N]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_first_chunk::<N>()?;
    // Eight bytes at once. XOR with the shape leaves at most 9 for a digit and 0 for any other
    // byte that fits, and adding the headroom carries anything larger into a byte's top bit.
    const TOPS: u64 = 0x8080_8080_8080_8080;
    let (mut misfits, mut at) = (0, 0);
    while at < N {
        let (found, wanted) = (word(&start[at..]), word(&shape[at..]));
        let digits = !((wanted ^ 0x3030_3030_3030_3030) + !TOPS) & TOPS;
        let headroom = !TOPS - (digits >> 7) * 9;
        misfits |= (found ^ wanted) | (found ^ wanted).wrapping_add(headroom);
        at += 8;
    }
    (misfits & TOPS == 0).then_some(rest)
}

/// The first eight bytes, padded with zeros.
#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    let (mut word, length) = ([0; 8], bytes.len().min(8));
    word[..length].copy_from_slice(&bytes[..length]);
    u64::from_le_bytes(word)
}

/// What follows a number with a decimal point.
#[inline]
pub fn after_decimal(text: &[u8]) -> Option<&[u8]> {
    after_digits(after_digits(text)?.strip_prefix(b".")?)
}

/// What follows one space, which editors trim from a line that holds nothing else.
#[inline]
pub fn after_space(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b' ', rest @ ..] => Some(rest),
        [] => Some(text),
        _ => None,
    }
}

pub fn split_once<'a>(text: &'a [u8], separator: &str) -> Option<(&'a [u8], &'a [u8])> {
    // Building a searcher costs more than searching a line does.
    let mut starts = memchr::memchr_iter(*separator.as_bytes().first()?, text);
    let at = starts.find(|at| text[*at..].starts_with(separator.as_bytes()))?;
    Some((&text[..at], &text[at + separator.len()..]))
}

pub fn rsplit_once<'a>(text: &'a [u8], separator: &str) -> Option<(&'a [u8], &'a [u8])> {
    let at = memchr::memmem::rfind(text, separator.as_bytes())?;
    Some((&text[..at], &text[at + separator.len()..]))
}

pub fn contains(text: &[u8], part: &str) -> bool {
    split_once(text, part).is_some()
}

pub fn first_word(text: &[u8]) -> &[u8] {
    text.split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

/// The number that `text` starts with.
pub fn number<T: FromStr>(text: &[u8]) -> Option<T> {
    let length = text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.')).count();
    std::str::from_utf8(&text[..length]).ok()?.trim_end_matches('.').parse().ok()
}

/// The number after the last `label` in `text`.
pub fn number_after<T: FromStr>(text: &[u8], label: &str) -> Option<T> {
    number(rsplit_once(text, label)?.1)
}

pub fn is_hex(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_hexdigit)
}

/// A name or short value, fit to be kept.
pub fn name(text: &[u8]) -> String {
    let text = text.trim_ascii();
    clip(&tidy(&text[..text.len().min(8 * LONGEST_NAME)]), LONGEST_NAME).into_owned()
}

/// How many characters `text` has.
pub fn width(text: &[u8]) -> usize {
    text.iter().filter(|byte| **byte & 0xc0 != 0x80).count()
}
