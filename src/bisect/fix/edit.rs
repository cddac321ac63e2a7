//! Changes to the project's files, made in memory. Every byte that is not the entry's stays.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Constraint;
use crate::text::decoded;

const LARGEST_FILE: u64 = 4 << 20;

#[derive(Default)]
pub struct Placement {
    /// One for each file.
    pub edits: Vec<Edit>,
    /// The constraints that have no plain place, each with where to add it by hand.
    pub declined: Vec<(Constraint, String)>,
    /// What has to follow the edits.
    pub afterwards: Vec<String>,
}

#[derive(Clone)]
pub struct Edit {
    pub path: PathBuf,
    before: String,
    pub text: String,
    /// The file as it was read.
    bytes: Vec<u8>,
}

impl Placement {
    /// The file with the edits so far.
    pub fn open(&self, path: &Path) -> Option<Edit> {
        self.edits.iter().find(|it| it.path == path).cloned().or_else(|| Edit::open(path))
    }

    pub fn keep(&mut self, edit: Edit) {
        self.edits.retain(|it| it.path != edit.path);
        self.edits.push(edit);
    }
}

impl Edit {
    /// `None` unless it could be written back as it is.
    fn open(path: &Path) -> Option<Edit> {
        path.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST_FILE)?;
        let (bytes, mut text) = (std::fs::read(path).ok()?, String::new());
        decoded(&bytes[..]).read_to_string(&mut text).ok()?;
        let edit = Edit { path: path.to_owned(), before: text.clone(), text, bytes };
        (edit.encoded() == edit.bytes).then_some(edit)
    }

    /// In the encoding that the file had.
    pub fn encoded(&self) -> Vec<u8> {
        let marked = format!("\u{feff}{}", self.text);
        match self.bytes[..] {
            [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            [0xef, 0xbb, 0xbf, ..] => marked.into_bytes(),
            _ => self.text.clone().into_bytes(),
        }
    }

    /// Whether the file is still as it was read.
    pub fn is_current(&self) -> bool {
        std::fs::read(&self.path).is_ok_and(|bytes| bytes == self.bytes)
    }

    pub fn diff(&self) -> String {
        let name = self.path.display().to_string();
        let diff = similar::TextDiff::from_lines(&self.before, &self.text);
        diff.unified_diff().header(&name, &name).to_string()
    }

    pub fn replace(&mut self, range: Range<usize>, words: &str, comment: &str) {
        let start = self.line_start(range.start);
        self.text.replace_range(range, words);
        let comment = format!("{}{comment}{}", self.indentation(start), self.line_break());
        self.text.insert_str(start, &comment);
    }

    /// Adds a line after the one that holds `at`, and indents it alike.
    pub fn add_line(&mut self, at: usize, words: &str, comment: &str) {
        let (indentation, line_break) = (self.indentation(self.line_start(at)), self.line_break());
        let lines = format!("{indentation}{comment}{line_break}{indentation}{words}{line_break}");
        match self.text[at..].find('\n') {
            Some(end) => self.text.insert_str(at + end + 1, &lines),
            None if self.text[self.line_start(at)..].is_empty() => self.text += &lines,
            None => self.text += &format!("{line_break}{lines}"),
        }
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn indentation(&self, line_start: usize) -> String {
        self.text[line_start..].chars().take_while(|c| [' ', '\t'].contains(c)).collect()
    }

    fn line_break(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }
}
