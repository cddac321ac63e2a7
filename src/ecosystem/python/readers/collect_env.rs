//! The packages in the report of `torch.utils.collect_env`, and of the projects that copied it.
//! It lists only those that it finds relevant.

use super::requirement::frozen;
use super::{Entry, Program, Report};
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::after_any;

pub const READER: Registration = Registration::starting::<CollectEnv>(&["[pip3] ", "[pip] "]);

#[derive(Default)]
struct CollectEnv {
    rows: Vec<Entry>,
}

impl Reader for CollectEnv {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        match after_any(line.text, READER.starts).and_then(|pin| frozen(pin, line.at)) {
            Some(entry) if self.rows.len() < super::MOST_ENTRIES => {
                events.emit(line.at, Event::Cited);
                self.rows.push(entry);
            }
            _ => self.end(events),
        }
        Next::line_if(!self.rows.is_empty())
    }

    fn end(&mut self, events: &mut Events) {
        events.listing(Report::mention(Program::Other, std::mem::take(&mut self.rows)));
    }
}
