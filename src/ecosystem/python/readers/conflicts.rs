//! What pip says of requirements that are hard or impossible to meet.

use super::{Ending, Entry, Program, Report};
use crate::ecosystem::python::python_name;
use crate::model::RemarkKind;
use crate::readers::{Event, Events, Line, Next, Reader, Registration, fresh};
use crate::text::pattern;

use super::requirement::{is_version, split};

pub const READER: Registration = Registration {
    starts: &["INFO: pip is ", "The conflict is caused by:"],
    contains: &[", but you", ", which is not installed"],
    new: fresh::<Conflicts>,
};

#[derive(Default)]
struct Conflicts {
    /// Whether the lines list the requirements that could not be resolved.
    in_causes: bool,
}

impl Reader for Conflicts {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        if line.text.starts_with("The conflict is caused by:") {
            self.in_causes = true;
        } else if self.in_causes {
            self.in_causes = !line.text.is_empty() && !line.text.starts_with("To fix");
            unresolved(line, events);
        } else if let Some((_, rest)) = line.text.split_once("looking at multiple versions of ") {
            let package = rest.split(' ').next().and_then(split).map(|(name, _)| python_name(name));
            events.remark(line.at, package.map(|package| RemarkKind::Backtracking { package }));
        } else {
            unmet(line, events);
        }
        Next::line_if(self.in_causes)
    }

    fn end(&mut self, _: &mut Events) {
        self.in_causes = false;
    }
}

/// `requests 2.25.1 depends on urllib3<1.27 and >=1.21.1`.
fn unresolved(line: &Line, events: &mut Events) -> Option<()> {
    let (package, wanted) = line.text.split_once(" depends on ")?;
    let wanted = wanted.split(';').next()?.replace(" and ", ",");
    events.emit(line.at, conflict(package.split(' ').next()?, &wanted, None)?);
    Some(())
}

/// `flask 3.0.3 requires Werkzeug>=3, but you have werkzeug 2.3.8`, which also states both versions.
fn unmet(line: &Line, events: &mut Events) -> Option<()> {
    let found = pattern!(
        r"^(?:ERROR: )?([A-Za-z0-9._-]+) ([0-9][^ ]*) (?:requires|has requirement) (.+?), (?:but you(?:'ll)? have ([^ ]+) ([^ ]+?)\.?(?: which|$)|which is not installed)"
    )
    .captures(line.text)?;
    let installed =
        found.get(5).map(|version| version.as_str()).filter(|version| is_version(version));
    events.emit(line.at, conflict(&found[1], &found[3], installed)?);
    // Old pips say this before they install, of versions that may never arrive.
    if !line.text.contains("you'll have") {
        let mut report = Report::new(Program::Other, Ending::Mentioned);
        report.present.push(Entry::python(&found[1], Some(&found[2]), line.at));
        report
            .present
            .extend(found.get(4).map(|name| Entry::python(name.as_str(), installed, line.at)));
        events.report(line.at, report);
    }
    Some(())
}

fn conflict(package: &str, wanted: &str, installed: Option<&str>) -> Option<Event> {
    let (dependency, specifier) = split(wanted)?;
    Some(Event::Remark(RemarkKind::Conflict {
        package: python_name(split(package)?.0),
        dependency: python_name(dependency),
        specifier,
        installed: installed.map(str::to_owned),
    }))
}
