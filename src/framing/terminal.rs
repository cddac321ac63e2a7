//! Removes what a terminal would act on rather than show.

use wide::u8x16;

use super::scan::{after_digits, starts_with_any};

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const LONGEST_HIDDEN_MARKER: usize = 200;

/// What pagers, browsers and `gh` leave in the place of an escape byte.
const SPELT_ESCAPES: &[&str] = &["^[", "\u{241b}", "\u{fffd}", "\u{2190}", "ESC", "#x1B"];

/// Copies `line` to `clean` without escape sequences, and applies its backspaces.
/// Carriage returns stay, since a stamp or label before one still holds for the text after it.
pub fn strip_escapes(mut line: &[u8], clean: &mut Vec<u8>) {
    clean.clear();
    let mut saved_cursor = None;
    while let Some(at) = next_control(line) {
        clean.extend_from_slice(&line[..at]);
        let rest = &line[at + 1..];
        if line[at] == BACKSPACE {
            while clean.pop().is_some_and(|byte| byte & 0xc0 == 0x80) {}
            line = rest;
            continue;
        }
        let (sequence, mut after) = rest.split_at(sequence_length(rest));
        match sequence {
            b"7" => saved_cursor = Some(clean.len()),
            // What was drawn since the cursor was saved is a status bar elsewhere on the screen.
            b"8" => clean.truncate(saved_cursor.take().unwrap_or(clean.len())),
            b"[G" | b"[0G" | b"[1G" => clean.push(b'\r'),
            // The carriage return that ends a hidden marker is often lost.
            b"[0K" if ends_in_hidden_marker(clean) => clean.push(b'\r'),
            // Jenkins conceals its own notes in the log that it keeps on disk.
            b"[8m" if after.starts_with(b"ha:") => {
                after = &after[memchr::memchr(ESCAPE, after).unwrap_or(after.len())..];
            }
            _ => {}
        }
        line = after;
    }
    clean.extend_from_slice(line);
    while clean.pop_if(|byte| *byte == b'\r').is_some() {}
}

/// Colour codes stand so close together that a call to `memchr` seldom pays.
#[inline]
fn next_control(text: &[u8]) -> Option<usize> {
    let mut skipped = 0;
    while let Some(block) = text[skipped..].first_chunk::<16>() {
        let [escapes, backspaces] =
            [ESCAPE, BACKSPACE].map(|it| u8x16::from_array(*block).simd_eq(u8x16::splat(it)));
        match (escapes | backspaces).to_bitmask() {
            0 => skipped += block.len(),
            found => return Some(skipped + found.trailing_zeros() as usize),
        }
    }
    text[skipped..]
        .iter()
        .position(|byte| [ESCAPE, BACKSPACE].contains(byte))
        .map(|at| skipped + at)
}

/// Whether `text` is one of the markers that GitLab and Travis hide from a terminal.
pub fn is_hidden_marker(text: &[u8]) -> bool {
    starts_with_any(text, &["section_start:", "section_end:", "travis_fold:", "travis_time:"])
}

fn ends_in_hidden_marker(text: &[u8]) -> bool {
    let end = &text[text.len().saturating_sub(LONGEST_HIDDEN_MARKER)..];
    end.rsplit(u8::is_ascii_whitespace).next().is_some_and(is_hidden_marker)
}

/// The length of the sequence that follows an escape byte.
fn sequence_length(rest: &[u8]) -> usize {
    let run = |from: usize, last: u8| {
        let end =
            from + rest[from..].iter().take_while(|byte| (0x20..=last).contains(*byte)).count();
        end + usize::from(rest.get(end).is_some_and(|byte| (0x30..=0x7e).contains(byte)))
    };
    match rest.first() {
        Some(b'[') => run(1, 0x3f),
        // Titles, links and Buildkite's stamps end at a bell, or at the escape that closes them.
        Some(b']' | b'_' | b'P' | b'^') => memchr::memchr2(BELL, ESCAPE, rest)
            .map_or(rest.len(), |end| end + usize::from(rest[end] == BELL)),
        _ => run(0, 0x2f),
    }
}

/// Whether colour codes were saved with their escape byte lost or spelt out.
pub fn has_spelt_escapes(head: &[u8]) -> bool {
    ["[0m", "[0;m", ";00m", "[0K"].iter().any(|reset| {
        memchr::memmem::find_iter(head, reset).any(|at| {
            let open = memchr::memrchr(b'[', &head[at.saturating_sub(8)..=at]);
            let before = open.map(|open| &head[..at.saturating_sub(8) + open]);
            // A script that prints colours spells them too, and says nothing of the file.
            let in_script = |before: &[u8]| {
                [&b"\x1b"[..], b"033", b"\\e", b"1b", b"1B"].iter().any(|end| before.ends_with(end))
                    && !before.ends_with(b"#x1B")
            };
            before.is_some_and(|before| !in_script(before))
        })
    })
}

/// Copies `line` to `restored` with an escape byte before each colour code.
pub fn restore_escapes(mut line: &[u8], restored: &mut Vec<u8>) {
    restored.clear();
    while let Some(at) = memchr::memchr(b'[', line) {
        let (before, rest) = (&line[..at], &line[at + 1..]);
        restored.extend_from_slice(before);
        let spelt = SPELT_ESCAPES.iter().find(|escape| restored.ends_with(escape.as_bytes()));
        let spelt = spelt.map(|escape| escape.len());
        let digits =
            rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';' | b'?')).count();
        let is_code = match rest.get(digits) {
            Some(b'm' | b'K') if after_digits(rest).is_some() => {
                spelt.is_some() || !matches!(rest[digits + 1..], [b']', ..] | [b's', b']', ..])
            }
            Some(b'h' | b'l') if rest.starts_with(b"?25") => true,
            last => spelt.is_some() && last.is_some_and(|last| b"mKABCDGJhl".contains(last)),
        };
        if is_code {
            restored.truncate(restored.len() - spelt.unwrap_or(0));
            restored.push(ESCAPE);
        }
        restored.push(b'[');
        line = rest;
    }
    restored.extend_from_slice(line);
}

/// Whether a line's carriage returns end lines, as where two files were joined. A progress bar
/// repeats its first word, and lines seldom do so for long.
pub fn holds_many_lines(text: &[u8]) -> bool {
    const FEWEST_WORDS: usize = 8;
    if memchr::memchr_iter(b'\r', text).nth(FEWEST_WORDS).is_none() {
        return false;
    }
    let mut words = Vec::new();
    text.split(|byte| *byte == b'\r').any(|part| {
        let word = part.split(|byte| !byte.is_ascii_alphabetic()).find(|word| word.len() > 2);
        words.extend(word.filter(|word| !words.contains(word)));
        words.len() >= FEWEST_WORDS
    })
}

/// Splits a line at its carriage returns, into what was drawn over and what stayed on the screen.
pub fn last_drawn(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut end = text.len();
    let mut found = None;
    while let Some(at) = memchr::memrchr(b'\r', &text[..end]) {
        found = Some((&text[..at], &text[at + 1..end]));
        if !text[at + 1..end].trim_ascii().is_empty() {
            return found;
        }
        end = at;
    }
    found.map(|_| (&text[..0], &text[..end]))
}
