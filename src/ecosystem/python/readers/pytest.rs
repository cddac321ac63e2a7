//! pytest's header. It drops the `pytest-` of plugins, so they are tools and not packages.

use super::requirement::{is_version, prefix_of_program, split_dashed};
use super::{Entry, Program, Report, Subject};
use crate::readers::{Events, Line, Next, Reader, Registration};

pub const READER: Registration = Registration::starting::<Pytest>(&["platform ", "plugins: "]);

#[derive(Default)]
struct Pytest {
    in_session: bool,
}

impl Reader for Pytest {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        match line.text.strip_prefix("plugins: ") {
            Some(plugins) if std::mem::take(&mut self.in_session) => {
                for (name, version) in plugins.split(", ").filter_map(split_dashed) {
                    events.tool(line.at, &format!("pytest:{}", name.to_ascii_lowercase()), version);
                }
            }
            _ => self.in_session = header(line, events).is_some(),
        }
        Next::Triggered
    }
}

/// `platform linux -- Python 3.12.1, pytest-8.3.3, pluggy-1.5.0 -- /venv/bin/python`.
fn header(line: &Line, events: &mut Events) -> Option<()> {
    let (_, rest) = line.text.split_once(" -- Python ")?;
    let (versions, program) = rest
        .rsplit_once(" -- ")
        .filter(|(_, path)| path.contains(['/', '\\']))
        .unwrap_or((rest, ""));
    let mut words = versions.split([',', ' ', '[']);
    let python = words.next().filter(|version| is_version(version))?;
    let packages =
        words.filter_map(split_dashed).filter(|(name, _)| ["pytest", "pluggy"].contains(name));
    let present: Vec<Entry> =
        packages.map(|(name, version)| Entry::python(name, Some(version), line.at)).collect();
    events.tool(
        line.at,
        "pytest",
        present.iter().find(|entry| entry.name == "pytest")?.version.as_deref()?,
    );
    events.tool(line.at, "python", python);
    let subject = prefix_of_program(program)
        .map_or(Subject::Unstated, |prefix| Subject::Prefix(prefix.to_owned()));
    let runtime = Some(python.to_owned());
    events
        .report(line.at, Report { subject, runtime, ..Report::mention(Program::Pytest, present) });
    Some(())
}
