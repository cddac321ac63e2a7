//! `python setup.py install` and `develop`.

use super::requirement::{is_name, is_version};
use super::{Entry, Program, Report};
use crate::model::PackageSource;
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::after_any;

pub const READER: Registration =
    Registration::starting::<EasyInstall>(&["Adding ", PROCESSING, FINISHED]);

const PROCESSING: &str = "Processing dependencies for ";
const FINISHED: &str = "Finished processing dependencies for ";

#[derive(Default)]
struct EasyInstall;

impl Reader for EasyInstall {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let added = line
            .text
            .strip_suffix(" to easy-install.pth file")
            .and_then(|text| text.strip_prefix("Adding ")?.split_once(' '));
        let project =
            after_any(line.text, &[PROCESSING, FINISHED]).and_then(|pin| pin.split_once("=="));
        // A version from before PEP 440 follows `===`.
        let project = project.map(|(name, version)| (name, version.trim_start_matches('=')));
        // When it is indented, pip is running it, and will report the result itself.
        if let Some((name, version)) = added
            .or(project)
            .filter(|(name, version)| line.indent == 0 && is_name(name) && is_version(version))
        {
            let source = project.map(|_| PackageSource::Project);
            let entry = Entry::python(name, Some(version), line.at).sourced(source);
            events.report(line.at, Report::mention(Program::Other, vec![entry]));
        }
        Next::Triggered
    }
}
