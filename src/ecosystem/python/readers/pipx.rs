//! pipx, which gives each tool an environment and names only the tool itself.

use super::requirement::{is_name, is_version};
use super::{Entry, Program, Report, Subject};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::pattern;

pub const READER: Registration =
    Registration::starting::<Pipx>(&["installed package ", "upgraded package ", "package "]);

#[derive(Default)]
struct Pipx;

impl Reader for Pipx {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let stated = pattern!(concat!(
            r"^(?:installed )?package ([^ ]+) ([^ ,]+)(?: \([^ ]+\))?, (?:installed using )?Python [0-9]",
            r"|^upgraded package ([^ ]+) from [^ ]+ to ([^ ]+)(?: \(location|$)"
        ));
        if let Some((_, [name, version])) = stated.captures(line.text).map(|it| it.extract())
            && is_name(name)
            && is_version(version)
        {
            let entry = Entry::python(name, Some(version), line.at);
            let subject = Subject::Tool(entry.name.clone());
            events.report(
                line.at,
                Report { subject, ..Report::mention(Program::Other, vec![entry]) },
            );
        }
        Next::Triggered
    }
}
