//! What a command printed, reduced to what tells one failure from another.

use std::collections::{BTreeSet, VecDeque};

use regex::Regex;

use crate::text::{clip, pattern, tidy_string};

const TAIL_LINES: usize = 20;
const MOST_EXCEPTIONS: usize = 256;
const WIDEST_LINE: usize = 400;

#[derive(Debug, Clone, Default)]
pub struct Transcript {
    tail: VecDeque<String>,
    /// The first line that `--fail-on` matched.
    matched: Option<String>,
    /// Python's exceptions, generalised.
    exceptions: BTreeSet<String>,
    last_exception: Option<String>,
    /// The last line that speaks of trouble, for programs that print no exception.
    last_complaint: Option<String>,
    /// The line after that one.
    sequel: Option<String>,
}

impl Transcript {
    pub fn read(&mut self, line: &str, fail_on: Option<&Regex>) {
        let kept = |text: &str| clip(&tidy_string(text.trim_end()), WIDEST_LINE).into_owned();
        if self.matched.is_none() && fail_on.is_some_and(|pattern| pattern.is_match(line)) {
            self.matched = Some(kept(line.trim()));
        }
        let exception = pattern!(r"^(?:E +)?([A-Za-z_][A-Za-z0-9_.]*(?:Error|Exception)(?::.*)?)$");
        if let Some(found) = exception.captures(line) {
            let text = kept(&found[1]);
            if self.exceptions.len() < MOST_EXCEPTIONS {
                self.exceptions.insert(generalised(&text));
            }
            self.last_exception = Some(text);
        } else if pattern!("(?i-u)error|exception|fail|fatal|warning").is_match(line) {
            (self.last_complaint, self.sequel) = (Some(kept(line.trim())), None);
        } else if self.sequel.is_none() && !line.trim().is_empty() {
            self.sequel = Some(kept(line.trim()));
        }
        if !line.trim().is_empty() {
            self.tail.push_back(kept(line));
            self.tail.drain(..self.tail.len().saturating_sub(TAIL_LINES));
        }
    }

    pub fn is_matched(&self) -> bool {
        self.matched.is_some()
    }

    /// The one line that best says what went wrong.
    pub fn headline(&self) -> Option<String> {
        let complaint = self.last_complaint.as_ref().map(|line| match &self.sequel {
            Some(sequel) if line.ends_with(':') => format!("{line} {sequel}"),
            _ => line.clone(),
        });
        let certain = self.matched.as_ref().or(self.last_exception.as_ref());
        certain.cloned().or(complaint).or_else(|| self.tail.back().cloned())
    }

    pub fn tail(&self) -> impl Iterator<Item = &str> {
        self.tail.iter().map(String::as_str)
    }

    /// Whether this shows any of the trouble that `original` shows.
    pub fn echoes(&self, original: &Transcript) -> bool {
        if self.exceptions.is_empty() && original.exceptions.is_empty() {
            let complaint = |of: &Transcript| of.last_complaint.as_deref().map(generalised);
            return complaint(self) == complaint(original);
        }
        !self.exceptions.is_disjoint(&original.exceptions)
    }
}

/// Without the paths, addresses and numbers that differ from run to run.
fn generalised(line: &str) -> String {
    let volatile = pattern!(r"[^ ]*[/\\][^ ]*|(?:0x)?[0-9a-f]*[0-9][0-9a-f]*");
    volatile.replace_all(line, "#").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn echoes(later: &str, original: &str) -> bool {
        let read = |text: &str| {
            let mut transcript = Transcript::default();
            text.lines().for_each(|line| transcript.read(line, None));
            transcript
        };
        read(later).echoes(&read(original))
    }

    #[test]
    fn a_failure_is_known_by_its_exception_and_not_by_its_noise() {
        let original = "E   OSError: <Kiln at 0x7f3a> lost /tmp/a1/x\n1 failed in 0.31s";
        assert!(echoes("KeyError: 'x'\nOSError: <Kiln at 0x55be> lost /tmp/zz/x", original));
        assert!(!echoes("ImportError: no glaze\n1 failed in 0.31s", original));
        assert!(!echoes("1 failed in 0.31s", original));
    }

    #[test]
    fn without_an_exception_the_last_complaint_counts() {
        assert!(echoes("step 2\nbuild failed after 12s", "step 9\nbuild failed after 7s"));
        assert!(!echoes("error: no theme", "error: bad link"));
        assert!(echoes("", "checking"));
    }
}
