//! The times and other stamps that services and wrappers put before each line.

use super::labels;
use super::scan::{after_decimal, after_digits, after_shape, after_space};

/// A byte order mark, and what it becomes when read as Windows-1252, code page 437 or 850.
const BYTE_ORDER_MARKS: &[&str] = &["\u{feff}", "ï»¿", "∩╗┐", "´╗┐", "я╗┐"];
const MONTHS: &[u8] = b"JanFebMarAprMayJunJulAugSepOctNovDec";

/// Takes stamps off the lines of one stream.
#[derive(Default)]
pub struct Stamps {
    /// Whether a time of day was seen with one space after it. Until then a second space is
    /// taken for part of the stamp, as Jenkins writes it, rather than for indentation.
    single_spaced: bool,
}

impl Stamps {
    /// What follows the stamp or byte order mark that `text` starts with.
    #[inline(always)]
    pub fn strip<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        match text {
            [b'0'..=b'9', b':', ..] => after_half_day(after_shape(text, b"0:00:00")?),
            [b'0'..=b'9', _, b':', ..] => self.after_time_of_day(text),
            [b'0'..=b'9', ..] => match after_date_and_time(text) {
                Some(rest) => after_space(rest),
                // TheRock's elapsed seconds.
                None => after_decimal(text)?.strip_prefix(b"\t"),
            },
            [b'[', inner @ ..] if matches!(inner, [_, _, b':', ..] | [_, _, _, _, b'-', ..]) => {
                let rest = after_date_and_time(inner).or_else(|| after_clock(inner))?;
                let rest = rest.strip_prefix(b"]")?;
                after_teamcity_status(rest).or_else(|| after_space(rest))
            }
            [b'[', b'A'..=b'Z' | b'a'..=b'z', ..] => labels::after_idle_label(text),
            [_, _, _, b' ', _, _, b' ', _, _, b':', ..] => after_month_and_time(text),
            [b'S', b't', b'e', b'p', b' ', b'#', step @ ..] => after_cloud_build_step(step),
            [b'D', b'E', b'B', b'U', b'G', b' ', source @ ..] => after_mock_source(source),
            [0x80..=0xff, ..] => after_byte_order_mark(text),
            _ => None,
        }
    }

    fn after_time_of_day<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        let rest = after_clock(text)?;
        if let Some(rest) = after_half_day(rest) {
            return Some(rest);
        }
        let rest = after_space(rest)?;
        self.single_spaced |= rest.first().is_some_and(|byte| *byte != b' ');
        Some(if self.single_spaced { rest } else { after_space(rest).unwrap_or(rest) })
    }
}

/// What follows all the stamps that a line starts with.
pub fn unstamped(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = Stamps::default().strip(text) {
        text = rest;
    }
    text
}

pub fn after_byte_order_mark(text: &[u8]) -> Option<&[u8]> {
    BYTE_ORDER_MARKS.iter().find_map(|mark| text.strip_prefix(mark.as_bytes()))
}

/// What follows `2026-01-02T03:04:05.678Z` and its usual variations.
#[inline]
pub fn after_date_and_time(text: &[u8]) -> Option<&[u8]> {
    // GitHub's and Azure's form is by far the most common.
    if let Some(rest) = after_shape(text, b"0000-00-00T00:00:00.0000000Z") {
        return Some(rest);
    }
    after_other_date_and_time(text)
}

fn after_other_date_and_time(text: &[u8]) -> Option<&[u8]> {
    let [b'T' | b' ', time @ ..] = after_shape(text, b"0000-00-00")? else { return None };
    Some(match after_clock(time)? {
        [b'Z', rest @ ..] => rest,
        [b'+' | b'-', zone @ ..] => after_shape(zone, b"00:00").or(after_shape(zone, b"0000"))?,
        rest => rest,
    })
}

fn after_clock(text: &[u8]) -> Option<&[u8]> {
    match after_shape(text, b"00:00:00")? {
        [b'.' | b',', fraction @ ..] => after_digits(fraction),
        rest => Some(rest),
    }
}

/// What follows `Jan 02 03:04:05 `, as `ts` writes it. syslog pads the day with a space.
fn after_month_and_time(text: &[u8]) -> Option<&[u8]> {
    let (month, rest) = text.split_at_checked(3)?;
    MONTHS.chunks(3).find(|name| *name == month)?;
    after_space(after_clock(after_shape(rest, b" 00 ").or(after_shape(rest, b"  0 "))?)?)
}

/// Netlify follows the time with ` PM: `.
fn after_half_day(text: &[u8]) -> Option<&[u8]> {
    after_space(text.strip_prefix(b" AM:").or_else(|| text.strip_prefix(b" PM:"))?)
}

/// TeamCity follows the time with a status letter, tabs and perhaps `[Step 1/2] `.
fn after_teamcity_status(text: &[u8]) -> Option<&[u8]> {
    let [b' ' | b'i' | b'W' | b'E' | b'F', b':', rest @ ..] = text else { return None };
    let rest = after_space(&rest[rest.iter().take_while(|byte| **byte == b'\t').count()..])?;
    let step = rest
        .strip_prefix(b"[Step ")
        .and_then(after_digits)
        .and_then(|rest| rest.strip_prefix(b"/"));
    Some(
        step.and_then(after_digits)
            .and_then(|rest| after_space(rest.strip_prefix(b"]")?))
            .unwrap_or(rest),
    )
}

/// Google Cloud Build writes `Step #2: ` or `Step #2 - "name": `.
fn after_cloud_build_step(text: &[u8]) -> Option<&[u8]> {
    let mut rest = after_digits(text)?;
    if let Some(name) = rest.strip_prefix(b" - \"") {
        rest = &name[memchr::memchr(b'"', name)? + 1..];
    }
    after_space(rest.strip_prefix(b":")?)
}

/// mock writes `DEBUG util.py:461:  ` before what dnf prints.
fn after_mock_source(text: &[u8]) -> Option<&[u8]> {
    after_digits(text.strip_prefix(b"util.py:")?)?.strip_prefix(b":  ")
}

/// The time that `text` starts with, if it names its zone.
pub fn time_of(text: &[u8]) -> Option<jiff::Timestamp> {
    let text = text.strip_prefix(b"[").unwrap_or(text);
    let length = text.len() - after_date_and_time(text)?.len();
    std::str::from_utf8(&text[..length]).ok()?.parse().ok()
}
