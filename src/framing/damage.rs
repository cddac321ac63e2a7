//! Copies that have lost too much to be trusted. A version that is broken in two reads as another.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use super::head::{self, known};
use super::powershell::PowerShell;
use super::prefix::Prefix;
use super::scan::{contains, first_word, starts_with_any, width};
use super::signal::Sink;
use super::stamps::unstamped;

/// How wide a terminal or a mail can be.
const WIDTHS: std::ops::RangeInclusive<usize> = 40..=300;
const USUAL_WIDTHS: &[usize] = &[72, 76, 80, 100, 120, 132];

#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error(
        "its lines are wrapped at {width} columns, as line {line} is, which breaks names and \
         versions apart; save the log to a file (`> build.log 2>&1`) or download the raw log"
    )]
    Wrapped { width: usize, line: usize },
    #[error(
        "its lines are cut off at {width} columns, as line {line} is; save the log to a file \
         (`> build.log 2>&1`) or download the raw log"
    )]
    CutOff { width: usize, line: usize },
}

/// What is wrong with the log that starts with these bytes, if that touches lines that `sink` reads.
pub fn damage(start: &[u8], sink: &dyn Sink) -> Option<Damage> {
    let mut head = Vec::new();
    crate::text::decoded(start).read_to_end(&mut head).ok()?;
    // Its wrapping can be undone.
    if PowerShell::of(&head).is_some() {
        return None;
    }
    let lines = head::lines(&head);
    // A progress bar starts its line many times.
    let drawn_once = lines.iter().filter(|line| !line.contains(&b'\r'));
    let widest = drawn_once.map(|line| width(line)).max().filter(|it| WIDTHS.contains(it))?;
    let mut first_words = BTreeMap::<&[u8], usize>::new();
    lines.iter().for_each(|line| *first_words.entry(first_word(line)).or_default() += 1);
    let prefix = Prefix::of(&lines, sink);
    let has_margin = |line: &[u8]| {
        unstamped(line).len() < line.len()
            || matches!(line, [b'#', b'0'..=b'9', ..])
            || prefix.as_ref().is_some_and(|prefix| prefix.split(line).is_some())
    };

    let (mut at_edge, mut between_words, mut cut_off) = (Vec::new(), Vec::new(), Vec::new());
    let mut is_continued = false;
    for (number, [line, next]) in (1..).zip(lines.array_windows()) {
        let text = unstamped(line).trim_ascii_start();
        let is_read = std::mem::take(&mut is_continued)
            || has_margin(line)
            || starts_with_any(text, &["$ ", "+ "])
            || sink.knows(text)
            || sink.literals().all(text).owners != 0;
        // GitHub stamps only the first line of a message.
        if !is_read || is_padded(text) || line.contains(&b'\r') || text.starts_with(b"##[") {
            continue;
        }
        let (is_full, rest) = (width(line) == widest, next.strip_prefix(b" ").unwrap_or(next));
        let word = first_word(rest);
        let is_usual_start = first_words.get(word).is_some_and(|lines| *lines > 2);
        let starts_line = has_margin(next)
            || known(next, sink).is_some()
            || (!has_margin(line) && (is_usual_start || starts_a_message(word)));
        if is_full && (line.ends_with("…".as_bytes()) || ends_in_pagers_mark(line)) {
            cut_off.push(number);
        } else if !word.is_empty() && !starts_line {
            let lacks_room = width(line) + width(word) >= widest;
            if lacks_room && continues_list(text, next) {
                return Some(Damage::Wrapped { width: widest, line: number });
            } else if is_full {
                at_edge.push(number);
                is_continued = true;
            } else if lacks_room && matches!(line.last(), Some(b' ' | b',')) {
                between_words.push(number);
                is_continued = true;
            }
        }
    }
    // One line of any log is the widest, so one alone counts only if it breaks a version or a bracket.
    let is_sure = |number: &usize| {
        let next = lines[*number].trim_ascii();
        let closes_bracket = next.ends_with(b")") && !next.contains(&b'(');
        USUAL_WIDTHS.contains(&widest) && (closes_bracket || ends_in_version(first_word(next)))
    };
    let breaks = BTreeSet::from_iter(at_edge.iter().chain(&between_words));
    // Lines of one form have one width by themselves.
    let forms: BTreeSet<_> = breaks
        .iter()
        .map(|number| first_word(unstamped(&lines[*number - 1]).trim_ascii_start()))
        .collect();
    if forms.len() >= 2 || breaks.len() >= 4 || at_edge.iter().any(is_sure) {
        return Some(Damage::Wrapped { width: widest, line: **breaks.first()? });
    }
    (cut_off.len() >= 2).then(|| Damage::CutOff { width: widest, line: cut_off[0] })
}

/// Rules, tables and progress bars fill the screen's width on purpose.
fn is_padded(text: &[u8]) -> bool {
    ["   ", "===", "---", "___", "***", "!!!", "....", "━", "─"].iter().any(|it| contains(text, it))
        || text.ends_with(b"%]")
}

/// `less -S` and `journalctl` end a line that goes on with `>`.
fn ends_in_pagers_mark(line: &[u8]) -> bool {
    line.ends_with(b">") && !line.contains(&b'<')
}

fn starts_a_message(word: &[u8]) -> bool {
    let is_capitalised =
        word.first().is_some_and(u8::is_ascii_uppercase) && !word.iter().any(u8::is_ascii_digit);
    is_capitalised || matches!(word, [b'[' | b'#', ..] | [.., b':'] | b"--")
}

/// `… idna-3.7 six-1.16.0` and then a line of nothing but more of them.
fn continues_list(line: &[u8], next: &[u8]) -> bool {
    let is_item = |word: &[u8]| {
        let mut parts = word.rsplitn(2, |byte| *byte == b'-');
        let is_version =
            |it: &[u8]| it.first().is_some_and(u8::is_ascii_digit) && ends_in_version(it);
        parts.next().is_some_and(is_version) && parts.next().is_some()
    };
    let last_words = line.trim_ascii().rsplit(|byte| *byte == b' ').take(2);
    last_words.chain(next.trim_ascii().split(|byte| *byte == b' ')).all(is_item)
}

fn ends_in_version(word: &[u8]) -> bool {
    let word = word.strip_suffix(b")").unwrap_or(word);
    let number = word.iter().rev().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    word.last().is_some_and(u8::is_ascii_digit) && (number == word.len() || word.contains(&b'.'))
}
