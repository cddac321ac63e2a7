//! What virtualenv says of the environments that it creates, and conda of the one that it runs pip in.

use super::requirement::{frozen, prefix_of_program};
use super::{Age, Entry, Manager, Program, Report, Subject};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::pattern;

pub const READER: Registration = Registration::starting::<Virtualenv>(&[
    "created virtual environment ",
    "creator ",
    "added seed packages: ",
    "New python executable in ",
    "['/",
    "['C:",
]);

#[derive(Default)]
struct Virtualenv {
    python: Option<String>,
    prefix: Option<String>,
}

impl Reader for Virtualenv {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let (text, at) = (line.text, line.at);
        if let Some(found) =
            pattern!(r"^created virtual environment CPython([0-9]+\.[0-9]+\.[0-9]+)").captures(text)
        {
            events.tool(at, "python", &found[1]);
            self.python = Some(found[1].to_owned());
        } else if let Some(program) = text.strip_prefix("New python executable in ") {
            prefix_of_program(program)
                .into_iter()
                .for_each(|prefix| events.environment(at, prefix, Manager::User, Age::New));
        } else if let Some((program, _)) = text
            .strip_prefix("['")
            .and_then(|rest| rest.split_once("', '-m', 'pip', 'install', '-U', '-r'"))
        {
            if let Some(prefix) = prefix_of_program(program).filter(|prefix| prefix.contains("env"))
            {
                events.environment(at, prefix, Manager::User, Age::Existing);
            }
        } else if let Some((prefix, _)) =
            text.split_once("(dest=").and_then(|(_, rest)| rest.split_once(", "))
        {
            self.prefix = Some(prefix.to_owned());
            events.created(at, prefix, Manager::User, self.python.take());
        } else if let Some(pins) = text.strip_prefix("added seed packages: ") {
            let mut present: Vec<Entry> = pins
                .split(", ")
                .take(super::MOST_ENTRIES)
                .filter_map(|pin| frozen(pin, at))
                .collect();
            // Over a restored cache it lists every version that ever lay there, and so states none.
            present.dedup_by(|next, first| {
                (next.name == first.name).then(|| first.version = None).is_some()
            });
            let subject = self.prefix.take().map_or(Subject::Unstated, Subject::Prefix);
            events.report(at, Report { subject, ..Report::mention(Program::Other, present) });
        }
        Next::Triggered
    }
}
