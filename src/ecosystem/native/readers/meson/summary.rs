//! The summary at the end of Meson's configure: the project's own sections, and the options given.

use std::collections::BTreeSet;

use super::options::{self, OPTIONS};
use crate::ecosystem::native::readers::NativeEvent;
use crate::ecosystem::native::readers::cmake::state_of;
use crate::model::Location;
use crate::readers::{Events, Line};
use crate::text::starts_with_any;

const MOST_LINES: u64 = 2000;
/// Each project's title stands at the margin, and so do a few notices.
const MOST_AT_MARGIN: usize = 6;

pub struct Summary {
    pub at: Location,
    margin: usize,
    at_margin: usize,
    /// The options given, once their heading has come.
    given: Option<BTreeSet<String>>,
}

impl Summary {
    pub fn after(line: &Line) -> Summary {
        Summary { at: line.at, margin: line.indent, at_margin: 0, given: None }
    }

    /// Returns whether the line belongs to it.
    pub fn take(&mut self, line: &Line, events: &mut Events) -> bool {
        if line.at > self.at.plus(MOST_LINES) {
            return false;
        } else if line.text.is_empty() {
            return true;
        } else if line.indent <= self.margin {
            self.at_margin += 1;
            let is_over = starts_with_any(line.text, &["Found ", "The Meson build system"]);
            return !is_over && self.at_margin <= MOST_AT_MARGIN;
        }
        self.at_margin = 0;
        if line.text == "User defined options" {
            self.given = Some(BTreeSet::new());
        } else if let Some((name, value)) = line.text.split_once(": ") {
            self.row(name.trim_end(), value.trim_start(), line.at, events);
        }
        true
    }

    fn row(&mut self, name: &str, value: &str, at: Location, events: &mut Events) {
        let word = value.split([' ', ',']).next().unwrap_or(value);
        match &mut self.given {
            Some(given) if OPTIONS.contains(&name) => {
                given.insert(name.to_owned());
                options::state(name, Some(value), at, events);
            }
            // Only these two bind Meson: it fails if it cannot build what is enabled.
            Some(_) if !matches!(word, "enabled" | "disabled") => {}
            _ => {
                if let Some(enabled) = state_of(word) {
                    events.own(at, NativeEvent::Feature { name: name.to_owned(), enabled });
                }
            }
        }
    }

    /// The log shows all of it, so an option that it does not list was not given.
    pub fn finish(self, at: Location, events: &mut Events) {
        let given = self.given.unwrap_or_default();
        for name in OPTIONS.iter().filter(|name| !given.contains(**name)) {
            options::state(name, None, at, events);
        }
    }
}
