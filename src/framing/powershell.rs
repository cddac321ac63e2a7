//! Windows PowerShell saves what a program writes to standard error as error records: the first
//! line gets the program's name and a note on where it was called, and long lines are wrapped.

use super::lines::{LONGEST_LINE, Pieces, RawLine};
use super::scan::{contains, first_word, split_once, starts_with_any, width};

/// No console is narrower, so no shorter line was wrapped.
const NARROWEST: usize = 79;
const WIDEST: usize = 400;
const LONGEST_USUAL_WORD: usize = 20;
/// The width of a new console window, less the column that is left free.
const USUAL_WIDTH: usize = 119;

pub struct PowerShell {
    /// How many characters fit on a line.
    width: usize,
    /// The programs that have an error record, each with the ` : ` that follows it there.
    programs: Vec<Vec<u8>>,
    /// The line so far, while more of it may follow.
    held: Pieces,
    /// The width of the last piece of the held line.
    piece: usize,
    in_note: bool,
}

impl PowerShell {
    pub fn of(head: &[u8]) -> Option<PowerShell> {
        if !contains(head, "+ CategoryInfo  ") {
            return None;
        }
        let lines: Vec<&[u8]> = head.split(|byte| *byte == b'\n').map(without_return).collect();
        let mut programs = Vec::new();
        for (at, _) in lines.iter().enumerate().filter(|(_, line)| is_position(line)).take(50) {
            let record = lines[..at].iter().rev().take(12).find_map(|line| {
                split_once(line, " : ").filter(|(program, _)| !program.contains(&b' '))
            });
            programs.extend(record.map(|(program, _)| [program, b" : "].concat()));
        }
        let width = console_width(&lines);
        Some(PowerShell { width, programs, held: Pieces::default(), piece: 0, in_note: false })
    }

    pub fn line(&mut self, line: RawLine, each: &mut dyn FnMut(RawLine)) {
        if self.is_note(line.text) {
            return self.finish(each);
        }
        if !self.continues(line.text) {
            self.finish(each);
        }
        let mut text = line.text;
        if !self.held.is_open() {
            let record = self.programs.iter().find_map(|name| text.strip_prefix(name.as_slice()));
            text = record.unwrap_or(text);
        }
        self.held.push(line, text);
        self.piece = width(line.text);
    }

    pub fn finish(&mut self, each: &mut dyn FnMut(RawLine)) {
        self.held.release(each);
    }

    /// Whether the held line was broken because the first word of `next` did not fit.
    fn continues(&self, next: &[u8]) -> bool {
        let word = width(first_word(next));
        let last_word = || {
            self.held
                .text
                .iter()
                .rev()
                .take(2 * self.width)
                .take_while(|byte| **byte != b' ')
                .count()
        };
        let is_broken = if ends_between_words(&self.held.text) {
            (self.width.saturating_sub(word)..=self.width).contains(&self.piece)
        } else {
            // Only a word that is longer than a line is broken.
            self.piece == self.width && last_word() + word > self.width
        };
        word > 0 && is_broken && !next.starts_with(b"-- ") && self.held.text.len() < LONGEST_LINE
    }

    /// Whether the line is part of the note that follows a record's first line.
    fn is_note(&mut self, text: &[u8]) -> bool {
        let was_in_note = self.in_note;
        let goes_on =
            text.trim_ascii().is_empty() || starts_with_any(text, &["+ ", "    + ", "   "]);
        self.in_note = (was_in_note && goes_on && text != b" ") || is_position(text);
        if text.starts_with(b"    + FullyQualifiedErrorId") {
            self.in_note = false;
        }
        self.in_note || (was_in_note && goes_on)
    }
}

/// `At line:1 char:1` or `At C:\ci\build.ps1:4 char:1`, in any language.
fn is_position(line: &[u8]) -> bool {
    let mut parts = line.rsplitn(3, |byte| *byte == b':');
    let (Some(column), Some(middle), Some(start)) = (parts.next(), parts.next(), parts.next())
    else {
        return false;
    };
    let is_number =
        |text: &[u8]| !text.is_empty() && text.trim_ascii().iter().all(u8::is_ascii_digit);
    is_number(column)
        && start.first().is_some_and(|byte| !byte.is_ascii_whitespace())
        && split_once(middle.trim_ascii(), " ").is_some_and(|(row, word)| {
            is_number(row) && !word.iter().any(|byte| byte.is_ascii_digit() || *byte == b' ')
        })
}

/// Wrapping between words leaves the space. CMake ends lines with spaces of its own.
fn ends_between_words(line: &[u8]) -> bool {
    line.ends_with(b" ") && !line.ends_with(b"  ") && !line.ends_with(b"\") ")
}

/// The widest line that was broken between words, or just past it, the width at which long words are.
fn console_width(lines: &[&[u8]]) -> usize {
    let wrapped = lines.iter().filter(|line| ends_between_words(line) && !line.starts_with(b"-- "));
    let widest =
        wrapped.map(|line| width(line)).filter(|width| (NARROWEST..WIDEST).contains(width)).max();
    let Some(widest) = widest else { return USUAL_WIDTH };
    let words: Vec<usize> =
        lines.iter().filter(|line| !line.contains(&b' ')).map(|line| width(line)).collect();
    let recurs = |width: &usize| words.iter().filter(|word| *word == width).count() >= 2;
    (widest..widest + LONGEST_USUAL_WORD).find(recurs).unwrap_or(widest)
}

fn without_return(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r").unwrap_or(line)
}
